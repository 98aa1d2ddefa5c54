// What the stages of a DFT share with the DFTs that need only one.

#if defined(NDFFT_FFT_CPU_KERNEL_STAGE_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef NDFFT_FFT_CPU_KERNEL_STAGE_INL_H_
#undef NDFFT_FFT_CPU_KERNEL_STAGE_INL_H_
#else
#define NDFFT_FFT_CPU_KERNEL_STAGE_INL_H_
#endif

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "hwy/highway.h"
#include "ndfft/fft/cpu/kernel/kernels.h"
#include "ndfft/fft/cpu/kernel/pack-inl.h"
#include "ndfft/fft/math/butterfly.h"

HWY_BEFORE_NAMESPACE();
namespace ndfft::cpu::HWY_NAMESPACE {

using internal::Butterfly;

// Evenly spaced addresses. The compiler is kept from seeing how they relate: it
// would hold every multiple of the step in a register, and run out of them.
class Cursor {
 public:
  HWY_INLINE Cursor(std::byte* first, int64_t step) : at_(first), step_(step) {}

  HWY_INLINE std::byte* Next() {
    if (started_) Skip(step_);
    started_ = true;
    return at_;
  }

  HWY_INLINE void Skip(int64_t bytes) {
    at_ += bytes;
    asm("" : "+r"(at_));
  }

 private:
  std::byte* at_;
  int64_t step_;
  bool started_ = false;
};

// The inputs or the outputs of a butterfly: kCount packs that are `spacing`
// apart, and spread over a column. The first kHalf lie as its first half does.
template <typename T, int kCount, int kHalf>
class Spread {
 public:
  HWY_INLINE Spread(const View& view, Format format, int64_t spacing)
      : view_(view),
        format_(format),
        backwards_(view.second.backwards),
        stride_(spacing * view.next),
        read_(view),
        write_(view),
        read_high_(read_.InSecondHalf(view)),
        write_high_(write_.InSecondHalf(view)),
        sign_(hn::Set(Tag<T>(), view.second.negated ? T{-0.0} : T{0})) {}

  // With the format as a constant.
  HWY_INLINE Spread As(Format format) const {
    Spread spread = *this;
    spread.format_ = format;
    return spread;
  }

  // The first pack lies `offset` into `column`.
  HWY_INLINE void Read(std::byte* column, int64_t offset, Pack<T>* x) const {
    Cursor low(column + offset, stride_);
    NDFFT_UNROLLED for (int i = 0; i < kHalf; ++i) {
      x[i] = read_.As(format_)(low.Next());
    }
    Cursor high = High(low, column, offset);
    NDFFT_UNROLLED for (int i = kHalf; i < kCount; ++i) {
      x[i] = (is_split() ? read_high_ : read_).As(format_)(high.Next());
      if (is_split()) x[i].re = hn::Xor(Vector<T>{x[i].re}, sign_).raw;
    }
  }

  HWY_INLINE void Write(const Pack<T>* x, std::byte* column,
                        int64_t offset) const {
    Cursor low(column + offset, stride_);
    NDFFT_UNROLLED for (int i = 0; i < kHalf; ++i) {
      write_.As(format_)(x[i], low.Next());
    }
    Cursor high = High(low, column, offset);
    NDFFT_UNROLLED for (int i = kHalf; i < kCount; ++i) {
      (is_split() ? write_high_ : write_).As(format_)(x[i], high.Next());
    }
  }

 private:
  HWY_INLINE bool is_split() const { return format_ == Format::kSplit; }

  HWY_INLINE Cursor High(Cursor low, std::byte* column, int64_t offset) const {
    if (kHalf == kCount) return low;
    if (!is_split()) {
      low.Skip(view_.second.shift);
      return low;
    }
    const int64_t start = offset + kHalf * stride_;
    return {column + view_.second.shift + (backwards_ ? -start : start),
            backwards_ ? -stride_ : stride_};
  }

  const View& view_;
  Format format_;
  bool backwards_;
  int64_t stride_;
  Reader<T> read_;
  Writer<T> write_;
  Reader<T> read_high_;
  Writer<T> write_high_;
  Vector<T> sign_;
};

// Calls `body` with a Spread's kHalf as a constant. Halves take registers,
// which a kernel should not give up unless a view has them.
template <int kCount, typename Body>
HWY_INLINE void WithHalves(bool halves, const Body& body) {
  if constexpr (kCount % 2 == 0) {
    if (halves) return body(std::integral_constant<int, kCount / 2>());
  }
  body(std::integral_constant<int, kCount>());
}

template <typename T, int kSide>
HWY_INLINE void TransposePacks(Pack<T>* x) {
  Vector<T> re[kSide];
  Vector<T> im[kSide];
  NDFFT_UNROLLED for (int i = 0; i < kSide; ++i) {
    re[i] = Vector<T>{x[i].re};
    im[i] = Vector<T>{x[i].im};
  }
  Transpose<T, kSide>(re);
  Transpose<T, kSide>(im);
  NDFFT_UNROLLED for (int i = 0; i < kSide; ++i) x[i] = {re[i].raw, im[i].raw};
}

// Lane i of a line's share of `x` holds neighbouring bins of the DFT of every
// kSide-th point from i on. A transposition turns those lanes into the inputs
// of a butterfly.
template <typename T, int kSide>
HWY_INLINE void CrossButterfly(Pack<T>* x, const std::byte* twiddles) {
  TransposePacks<T, kSide>(x);
  NDFFT_UNROLLED for (int i = 1; i < kSide; ++i) {
    x[i] = x[i] * LoadSplit<T>(twiddles + (i - 1) * kPackBytes);
  }
  Butterfly<kSide, T>(x);
}

}  // namespace ndfft::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // NDFFT_FFT_CPU_KERNEL_STAGE_INL_H_
