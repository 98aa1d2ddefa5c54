// Packs in registers, and their ways to and from memory.

#if defined(NDFFT_FFT_CPU_KERNEL_PACK_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef NDFFT_FFT_CPU_KERNEL_PACK_INL_H_
#undef NDFFT_FFT_CPU_KERNEL_PACK_INL_H_
#else
#define NDFFT_FFT_CPU_KERNEL_PACK_INL_H_
#endif

#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

#include "hwy/highway.h"
#include "ndfft/fft/cpu/kernel/kernels.h"
#include "ndfft/fft/math/complex.h"

// Before a loop over an array that must stay in registers.
#define NDFFT_UNROLLED _Pragma("GCC unroll 16")

HWY_BEFORE_NAMESPACE();
namespace ndfft::cpu::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using internal::Complex;

template <typename T>
using Tag = hn::ScalableTag<T>;
template <typename T>
using Vector = hn::Vec<Tag<T>>;
template <typename T>
inline constexpr int kLanes = hn::MaxLanes(Tag<T>());
inline constexpr int kVectorBytes = kLanes<float> * sizeof(float);
inline constexpr int64_t kPackBytes = int64_t{2} * kVectorBytes;

// The butterflies use plain operators, which the compiler's own vectors have.
template <typename T>
struct Native {
  // NOLINTNEXTLINE(modernize-use-using): GCC would drop the attribute.
  typedef T Type __attribute__((vector_size(kVectorBytes)));
};
template <typename T>
using Pack = Complex<typename Native<T>::Type>;

template <typename T>
HWY_INLINE Vector<T> LoadVector(const std::byte* from) {
  Vector<T> vector = hn::LoadU(Tag<T>(), reinterpret_cast<const T*>(from));
  // Otherwise GCC loads it again for each use, and runs out of load ports.
#if HWY_ARCH_X86
  asm("" : "+v"(vector.raw));
#endif
  return vector;
}

template <typename T>
HWY_INLINE void StoreVector(Vector<T> vector, std::byte* to) {
  hn::StoreU(vector, Tag<T>(), reinterpret_cast<T*>(to));
}

template <typename T>
HWY_INLINE Pack<T> LoadSplit(const std::byte* from,
                             int64_t imag = kVectorBytes) {
  return {LoadVector<T>(from).raw, LoadVector<T>(from + imag).raw};
}

template <typename T>
HWY_INLINE void StoreSplit(const Pack<T>& z, std::byte* to,
                           int64_t imag = kVectorBytes) {
  StoreVector<T>(Vector<T>{z.re}, to);
  StoreVector<T>(Vector<T>{z.im}, to + imag);
}

// AVX2 shuffles are fast only within halves or between whole halves, so the
// next functions have a case for its width.

// Splits the interleaved values in `low` and `high`.
template <typename T>
HWY_INLINE Pack<T> Deinterleave(Vector<T> low, Vector<T> high) {
  const Tag<T> d;
  if constexpr (kVectorBytes == 32) {
    const auto a = hn::ConcatLowerLower(d, high, low).raw;
    const auto b = hn::ConcatUpperUpper(d, high, low).raw;
    if constexpr (sizeof(T) == 4) {
      return {__builtin_shufflevector(a, b, 0, 2, 8, 10, 4, 6, 12, 14),
              __builtin_shufflevector(a, b, 1, 3, 9, 11, 5, 7, 13, 15)};
    } else {
      return {__builtin_shufflevector(a, b, 0, 4, 2, 6),
              __builtin_shufflevector(a, b, 1, 5, 3, 7)};
    }
  } else {
    return {hn::ConcatEven(d, high, low).raw, hn::ConcatOdd(d, high, low).raw};
  }
}

template <typename T>
HWY_INLINE void Interleave(Vector<T> a, Vector<T> b, Vector<T>& low,
                           Vector<T>& high) {
  const Tag<T> d;
  low = hn::InterleaveWholeLower(d, a, b);
  high = hn::InterleaveWholeUpper(d, a, b);
}

template <typename T>
inline constexpr int kStripLanes = kStripBytes / sizeof(T);

// Transposes each of the squares of kStripBytes that lie side by side in
// `rows`. Each perfect shuffle moves one bit of an index from rows to lanes.
template <typename T>
HWY_INLINE void TransposeBlocks(Vector<T>* rows) {
  const Tag<T> d;
  constexpr int kSide = kStripLanes<T>;
  NDFFT_UNROLLED for (int bit = 1; bit < kSide; bit *= 2) {
    Vector<T> next[kSide];
    NDFFT_UNROLLED for (int i = 0; i < kSide; i += 2) {
      next[i] = hn::InterleaveLower(d, rows[i / 2], rows[(i + kSide) / 2]);
      next[i + 1] = hn::InterleaveUpper(d, rows[i / 2], rows[(i + kSide) / 2]);
    }
    NDFFT_UNROLLED for (int i = 0; i < kSide; ++i) rows[i] = next[i];
  }
}

// Trades the lanes of `a` whose index has kBit for those of `b` that lack it.
template <int kBit, typename V, int... kLane>
HWY_INLINE void TradeLanes(V& a, V& b,
                           std::integer_sequence<int, kLane...> /*lanes*/) {
  constexpr int kOther = sizeof...(kLane);
  const auto first = a.raw;
  a.raw = __builtin_shufflevector(
      first, b.raw, ((kLane & kBit) != 0 ? kOther + kLane - kBit : kLane)...);
  b.raw = __builtin_shufflevector(
      first, b.raw, ((kLane & kBit) != 0 ? kOther + kLane : kLane + kBit)...);
}

// Transposes each of the squares that lie side by side in kSide vectors.
template <typename T, int kSide = kLanes<T>>
HWY_INLINE void Transpose(Vector<T>* rows) {
  if constexpr (kSide == kStripLanes<T>) {
    TransposeBlocks<T>(rows);
  } else {
    constexpr int kHalf = kSide / 2;
    NDFFT_UNROLLED for (int i = 0; i < kHalf; ++i) {
      TradeLanes<kHalf>(rows[i], rows[i + kHalf],
                        std::make_integer_sequence<int, kLanes<T>>());
    }
    Transpose<T, kHalf>(rows);
    Transpose<T, kHalf>(rows + kHalf);
  }
}

template <typename T>
HWY_INLINE Pack<T> Reversed(const Pack<T>& z) {
  const Tag<T> d;
  return {hn::Reverse(d, Vector<T>{z.re}).raw,
          hn::Reverse(d, Vector<T>{z.im}).raw};
}

// Before AVX2, Highway widens an f16 infinity or NaN as if its exponent were
// like any other, to a number from 2^16 up.
template <typename V>
HWY_INLINE V RestoreNotFinite(V wide) {
  if constexpr (HWY_TARGET <= HWY_AVX2) return wide;
  const hn::DFromV<V> d;
  return hn::Or(wide, hn::IfThenElseZero(hn::Abs(wide) >= hn::Set(d, 0x1p16F),
                                         hn::Inf(d)));
}

// Cuts doubles to the digits of a float, and makes the last one odd if any is
// lost. Rounding that to a half type gives what rounding them at once would.
template <typename V>
HWY_INLINE V RoundedToOdd(V doubles) {
  const hn::RebindToUnsigned<hn::DFromV<V>> d;
  const auto lost = hn::Set(d, (uint64_t{1} << 29) - 1);
  const auto bits = hn::BitCast(d, doubles);
  return hn::BitCast(hn::DFromV<V>(),
                     hn::AndNot(lost, bits | ((bits & lost) + lost)));
}

template <typename To, typename V>
HWY_INLINE auto Converted(V vector) {
  using From = hn::TFromV<V>;
  const hn::Rebind<To, hn::DFromV<V>> d;
  const hn::Rebind<float, hn::DFromV<V>> floats;
  if constexpr (std::is_same_v<To, From>) {
    return vector;
  } else if constexpr (std::is_integral_v<From>) {
    const auto words =
        hn::PromoteTo(hn::RebindToSigned<decltype(floats)>(), vector);
    return Converted<To>(hn::ConvertTo(floats, words));
  } else if constexpr (std::is_same_v<From, hwy::float16_t>) {
    return Converted<To>(RestoreNotFinite(hn::PromoteTo(floats, vector)));
  } else if constexpr (sizeof(From) == 2) {
    return Converted<To>(hn::PromoteTo(floats, vector));
  } else if constexpr (sizeof(From) == 8 && sizeof(To) == 2) {
    return Converted<To>(hn::DemoteTo(floats, RoundedToOdd(vector)));
  } else if constexpr (sizeof(To) > sizeof(From)) {
    return hn::PromoteTo(d, vector);
  } else {
    return hn::DemoteTo(d, vector);
  }
}

// Loads the lanes of `d` from values of type Stored.
template <typename Stored, typename D>
HWY_INLINE hn::Vec<D> Widen(D /*d*/, const std::byte* from) {
  return Converted<hn::TFromD<D>>(hn::LoadU(
      hn::Rebind<Stored, D>(), reinterpret_cast<const Stored*>(from)));
}

template <typename Stored, typename V>
HWY_INLINE void Narrow(V vector, std::byte* to) {
  hn::StoreU(Converted<Stored>(vector), hn::Rebind<Stored, hn::DFromV<V>>(),
             reinterpret_cast<Stored*>(to));
}

// Fills the lanes of `d` with kCount pieces that lie `step` apart.
template <int kCount, typename D>
HWY_INLINE hn::Vec<D> LoadPieces(D d, const std::byte* from, int64_t step) {
  if constexpr (kCount == 1) {
    return hn::LoadU(d, reinterpret_cast<const hn::TFromD<D>*>(from));
  } else {
    const hn::Half<D> half;
    return hn::Combine(
        d, LoadPieces<kCount / 2>(half, from + kCount / 2 * step, step),
        LoadPieces<kCount / 2>(half, from, step));
  }
}

template <int kCount, typename V>
HWY_INLINE void StorePieces(V vector, std::byte* to, int64_t step) {
  const hn::DFromV<V> d;
  if constexpr (kCount == 1) {
    hn::StoreU(vector, d, reinterpret_cast<hn::TFromV<V>*>(to));
  } else {
    const hn::Half<decltype(d)> half;
    StorePieces<kCount / 2>(hn::LowerHalf(half, vector), to, step);
    StorePieces<kCount / 2>(hn::UpperHalf(half, vector), to + kCount / 2 * step,
                            step);
  }
}

// Loads kStripLanes neighbouring reals from each of as many rows as there are
// lanes. strip[i] gets real i of every row.
template <typename T, typename Stored>
HWY_INLINE void LoadStrip(const std::byte* from, int64_t row,
                          Vector<T> (&strip)[kStripLanes<T>]) {
  NDFFT_UNROLLED for (int i = 0; i < kStripLanes<T>; ++i) {
    strip[i] = Converted<T>(LoadPieces<kVectorBytes / kStripBytes>(
        hn::Rebind<Stored, Tag<T>>(), from + i * row, kStripLanes<T> * row));
  }
  TransposeBlocks<T>(strip);
}

template <typename T, typename Stored>
HWY_INLINE void StoreStrip(Vector<T> (&strip)[kStripLanes<T>], std::byte* to,
                           int64_t row) {
  TransposeBlocks<T>(strip);
  NDFFT_UNROLLED for (int i = 0; i < kStripLanes<T>; ++i) {
    StorePieces<kVectorBytes / kStripBytes>(Converted<Stored>(strip[i]),
                                            to + i * row, kStripLanes<T> * row);
  }
}

// A complex bf16 is the upper halves of two floats in one word, so it needs no
// shuffles.
HWY_INLINE Pack<float> FromBF16Words(Vector<float> words) {
  const Tag<float> d;
  const auto bits = hn::BitCast(Tag<uint32_t>(), words);
  return {hn::BitCast(d, hn::ShiftLeft<16>(bits)).raw,
          hn::BitCast(d, bits & hn::Set(Tag<uint32_t>(), 0xffff0000)).raw};
}

// Each half of the values lies in kPieces pieces, and all are evenly spaced.
template <typename T, typename Stored, int kPieces = 1>
HWY_INLINE Pack<T> LoadInterleaved(const std::byte* from,
                                   int64_t half = kLanes<T> * sizeof(Stored)) {
  const int64_t step = half / kPieces;
  if constexpr (std::is_same_v<Stored, hwy::bfloat16_t> && sizeof(T) == 4) {
    return FromBF16Words(LoadPieces<2 * kPieces>(Tag<T>(), from, step));
  } else {
    const hn::Rebind<Stored, Tag<T>> d;
    return Deinterleave<T>(
        Converted<T>(LoadPieces<kPieces>(d, from, step)),
        Converted<T>(LoadPieces<kPieces>(d, from + half, step)));
  }
}

// Rounds to the upper half of each lane, with ties to even. A carry could turn
// a NaN into a number, so those stay as they are. All must be quiet ones.
HWY_INLINE Vector<uint32_t> RoundToUpperHalf(Vector<float> x) {
  const Tag<uint32_t> d;
  const auto bits = hn::BitCast(d, x);
  const auto odd = hn::ShiftRight<16>(bits) & hn::Set(d, 1);
  return bits + hn::IfThenZeroElse(hn::RebindMask(d, hn::IsNaN(x)),
                                   odd + hn::Set(d, 0x7fff));
}

HWY_INLINE Vector<float> ToBF16Words(const Pack<float>& z) {
  const Tag<uint16_t> d;
  const auto re = hn::ShiftRight<16>(RoundToUpperHalf(Vector<float>{z.re}));
  const auto im = RoundToUpperHalf(Vector<float>{z.im});
  return hn::BitCast(Tag<float>(),
                     hn::OddEven(hn::BitCast(d, im), hn::BitCast(d, re)));
}

template <typename T, typename Stored, int kPieces = 1>
HWY_INLINE void StoreInterleaved(const Pack<T>& z, std::byte* to,
                                 int64_t half = kLanes<T> * sizeof(Stored)) {
  const int64_t step = half / kPieces;
  if constexpr (std::is_same_v<Stored, hwy::bfloat16_t> && sizeof(T) == 4) {
    StorePieces<2 * kPieces>(ToBF16Words(z), to, step);
  } else {
    Vector<T> low;
    Vector<T> high;
    Interleave<T>(Vector<T>{z.re}, Vector<T>{z.im}, low, high);
    StorePieces<kPieces>(Converted<Stored>(low), to, step);
    StorePieces<kPieces>(Converted<Stored>(high), to + half, step);
  }
}

// The baseline converts f16 in software, which is too long to inline often.
template <typename T>
inline constexpr bool kHasHalfFormats = sizeof(T) == 4 && kVectorBytes > 16;

// Reads the packs of a view. Where `format` is a constant, so is the path.
template <typename T, int kPieces = 1>
class Reader {
 public:
  HWY_INLINE Reader(const View& view, Format format)
      : sign_(hn::Set(Tag<T>(), view.conjugate ? T{-0.0} : T{0})),
        imag_(view.imag),
        format_(format) {}
  HWY_INLINE explicit Reader(const View& view) : Reader(view, view.format) {}

  HWY_INLINE Reader As(Format format) const {
    Reader reader = *this;
    reader.format_ = format;
    return reader;
  }

  // Leaves the negation of the real parts to the caller.
  HWY_INLINE Reader InSecondHalf(const View& view) const {
    Reader reader = *this;
    const bool flips = view.conjugate != view.second.negated;
    reader.sign_ = hn::Set(Tag<T>(), flips ? T{-0.0} : T{0});
    reader.imag_ = view.second.backwards ? -imag_ : imag_;
    return reader;
  }

  HWY_INLINE Pack<T> operator()(const std::byte* from) const {
    return Adjusted(Load(from));
  }

  // Applies the view's conjugation.
  HWY_INLINE Pack<T> Adjusted(const Pack<T>& z) const {
    return {z.re, hn::Xor(Vector<T>{z.im}, sign_).raw};
  }

  // Does not.
  HWY_INLINE Pack<T> Load(const std::byte* from) const {
    if (format_ == Format::kSplit) return LoadSplit<T>(from, imag_);
    if constexpr (kHasHalfFormats<T>) {
      if (format_ == Format::kF16) {
        return LoadInterleaved<T, hwy::float16_t, kPieces>(from, imag_);
      }
      if (format_ == Format::kBF16) {
        return LoadInterleaved<T, hwy::bfloat16_t, kPieces>(from, imag_);
      }
    }
    return LoadInterleaved<T, T, kPieces>(from, imag_);
  }

 private:
  Vector<T> sign_;
  int64_t imag_;
  Format format_;
};

// Writes the packs of a view, likewise.
template <typename T, int kPieces = 1>
class Writer {
 public:
  HWY_INLINE Writer(const View& view, Format format)
      : re_factor_(static_cast<T>(view.scale)),
        im_factor_(view.conjugate ? -re_factor_ : re_factor_),
        imag_(view.imag),
        format_(format) {}
  HWY_INLINE explicit Writer(const View& view) : Writer(view, view.format) {}

  HWY_INLINE Writer As(Format format) const {
    Writer writer = *this;
    writer.format_ = format;
    return writer;
  }

  HWY_INLINE Writer InSecondHalf(const View& view) const {
    Writer writer = *this;
    writer.re_factor_ = view.second.negated ? -re_factor_ : re_factor_;
    writer.im_factor_ = view.second.negated ? -im_factor_ : im_factor_;
    writer.imag_ = view.second.backwards ? -imag_ : imag_;
    return writer;
  }

  // Applies the view's scale and conjugation.
  HWY_INLINE Pack<T> Adjusted(const Pack<T>& z) const {
    return {z.re * re_factor_, z.im * im_factor_};
  }

  HWY_INLINE void operator()(const Pack<T>& value, std::byte* to) const {
    Store(Adjusted(value), to);
  }

  // Does not.
  HWY_INLINE void Store(const Pack<T>& z, std::byte* to) const {
    if (format_ == Format::kSplit) return StoreSplit<T>(z, to, imag_);
    if constexpr (kHasHalfFormats<T>) {
      if (format_ == Format::kF16) {
        return StoreInterleaved<T, hwy::float16_t, kPieces>(z, to, imag_);
      }
      if (format_ == Format::kBF16) {
        return StoreInterleaved<T, hwy::bfloat16_t, kPieces>(z, to, imag_);
      }
    }
    StoreInterleaved<T, T, kPieces>(z, to, imag_);
  }

 private:
  T re_factor_;
  T im_factor_;
  int64_t imag_;
  Format format_;
};

// Calls `body` with the format as a constant, so that a loop asks only once.
template <typename T, typename Body>
HWY_INLINE void WithFormat(Format format, const Body& body) {
  if (format == Format::kSplit) return body(Format::kSplit);
  if constexpr (kHasHalfFormats<T>) {
    if (format == Format::kF16) return body(Format::kF16);
    if (format == Format::kBF16) return body(Format::kBF16);
  }
  body(Format::kInterleaved);
}

}  // namespace ndfft::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // NDFFT_FFT_CPU_KERNEL_PACK_INL_H_
