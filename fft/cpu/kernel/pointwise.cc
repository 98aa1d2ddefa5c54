// What a sweep does to its packs before and after a DFT.

#include <cstddef>
#include <cstdint>
#include <cstring>

#include "ndfft/fft/cpu/kernel/kernels.h"
#include "ndfft/fft/math/butterfly.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ndfft/fft/cpu/kernel/pointwise.cc"
#include "hwy/foreach_target.h"  // Must come before highway.h.
#include "hwy/highway.h"
#include "ndfft/fft/cpu/kernel/pack-inl.h"

HWY_BEFORE_NAMESPACE();
namespace ndfft::cpu::HWY_NAMESPACE {
namespace {

template <bool kUnpack, typename T, typename Root>
HWY_INLINE void Pair(Pack<T>& low, Pack<T>& high, const Root& root) {
  if constexpr (kUnpack) {
    internal::UnpackSpectrum(low, high, root);
  } else {
    internal::PackSpectrum(low, high, root);
  }
}

// UnpackSpectrum gives twice the bins.
template <bool kUnpack>
View Halved(View view) {
  if (kUnpack) view.scale /= 2;
  return view;
}

// Its roots are scalars, for each k up to n / 4.
template <typename T, bool kUnpack>
void PairAcross(const View& in, const void* roots, Extent extent,
                const View& out) {
  const Reader<T> read(in);
  const Writer<T> write(Halved<kUnpack>(out));
  const View source = in;
  const View target = out;
  const int64_t half = extent.packs;
  for (int64_t k = 0; 2 * k <= half; ++k) {
    const Complex<T> root = static_cast<const Complex<T>*>(roots)[k];
    const int64_t mirror = kUnpack && k == 0 ? 0 : half - k;
    for (int64_t c = 0; c < extent.columns; ++c) {
      const std::byte* const from = source.data + c * source.column;
      std::byte* const to = target.data + c * target.column;
      Pack<T> low = read(from + k * source.next);
      Pack<T> high = read(from + mirror * source.next);
      if (!kUnpack && k == 0) low.im = high.im = hn::Zero(Tag<T>()).raw;
      Pair<kUnpack, T>(low, high, root);
      write(high, to + (half - k) * target.next);
      write(low, to + k * target.next);
    }
  }
}

// Its roots are packs. The last one ends at k = n / 4, and so may overlap the
// one before.
template <typename T, bool kUnpack>
void PairAlong(const View& in, const void* roots, Extent extent,
               const View& out) {
  const Reader<T> read(in);
  const Writer<T> write(Halved<kUnpack>(out));
  const View source = in;
  const View target = out;
  const int64_t source_point = source.next / kLanes<T>;
  const int64_t target_point = target.next / kLanes<T>;
  const int64_t half = extent.packs;
  for (int64_t c = 0; c < extent.columns; ++c) {
    std::byte* const from = source.data + c * source.column;
    std::byte* const to = target.data + c * target.column;
    if constexpr (kUnpack) {
      std::byte* const end = from + half * sizeof(T);
      std::memcpy(end, from, sizeof(T));
      std::memcpy(end + source.imag, from + source.imag, sizeof(T));
    }
    // Backwards, so that the copies above have landed when they are loaded.
    for (int64_t i = half / 2 / kLanes<T>; i >= 0; --i) {
      const int64_t k = HWY_MIN(i * kLanes<T>, half / 2 + 1 - kLanes<T>);
      const int64_t mirror = half - k + 1 - kLanes<T>;
      Pack<T> low = read(from + k * source_point);
      Pack<T> high = Reversed<T>(read(from + mirror * source_point));
      if (!kUnpack && i == 0) {
        const auto edge = hn::FirstN(Tag<T>(), 1);
        low.im = hn::IfThenZeroElse(edge, Vector<T>{low.im}).raw;
        high.im = hn::IfThenZeroElse(edge, Vector<T>{high.im}).raw;
      }
      Pair<kUnpack, T>(
          low, high,
          LoadSplit<T>(static_cast<const std::byte*>(roots) + i * kPackBytes));
      write(Reversed<T>(high), to + mirror * target_point);
      write(low, to + k * target_point);
    }
  }
}

template <typename T>
void Multiply(const View& a, const View& b, Extent extent, const View& out) {
  const Reader<T> read_a(a);
  const Reader<T> read_b(b);
  const Writer<T> write(out);
  const int64_t steps[] = {a.next, b.next, out.next};
  for (int64_t c = 0; c < extent.columns; ++c) {
    const std::byte* const left = a.data + c * a.column;
    const std::byte* const right = b.data + c * b.column;
    std::byte* const to = out.data + c * out.column;
    for (int64_t k = 0; k < extent.packs; ++k) {
      write(read_a(left + k * steps[0]) * read_b(right + k * steps[1]),
            to + k * steps[2]);
    }
  }
}

template <typename T>
void Twiddle(const View& in, const Twiddles& twiddles, Extent extent,
             const View& out) {
  const Reader<T> read(in);
  const Writer<T> write(out);
  const View source = in;
  const View target = out;
  const Twiddles roots = twiddles;
  const int64_t mask = (int64_t{1} << roots.shift) - 1;
  for (int64_t k = 0; k < extent.packs; ++k) {
    const Pack<T> lanes = LoadSplit<T>(roots.lanes + k * kPackBytes);
    for (int64_t c = 0; c < extent.columns; ++c) {
      const int64_t j = k * (roots.phase + c * roots.column_phase);
      const Complex<double> root =
          roots.fine[j & mask] * roots.coarse[j >> roots.shift];
      const Complex<T> rounded = {static_cast<T>(root.re),
                                  static_cast<T>(root.im)};
      write(read(source.data + k * source.next + c * source.column) *
                (lanes * rounded),
            target.data + k * target.next + c * target.column);
    }
  }
}

template <typename T>
void Taper(const View& x, const View& window, Extent extent) {
  const View data = x;
  const View weights = window;
  for (int64_t c = 0; c < extent.columns; ++c) {
    for (int64_t k = 0; k < extent.packs; ++k) {
      std::byte* const at = data.data + c * data.column + k * data.next;
      const Pack<T> z = LoadSplit<T>(at, data.imag);
      const Pack<T> w = LoadSplit<T>(
          weights.data + c * weights.column + k * weights.next, weights.imag);
      StoreSplit<T>({z.re * w.re, z.im * w.im}, at, data.imag);
    }
  }
}

template <typename T>
void AddPointwiseOf(Kernels& kernels) {
  kernels.unpack[Lanes::kAcross] = PairAcross<T, true>;
  kernels.unpack[Lanes::kAlong] = PairAlong<T, true>;
  kernels.pack[Lanes::kAcross] = PairAcross<T, false>;
  kernels.pack[Lanes::kAlong] = PairAlong<T, false>;
  kernels.multiply = Multiply<T>;
  kernels.twiddle = Twiddle<T>;
  kernels.taper = Taper<T>;
}

}  // namespace

void AddPointwise(Kernels& kernels) {
  if (kernels.precision == internal::Precision::kF64) {
    AddPointwiseOf<double>(kernels);
  } else {
    AddPointwiseOf<float>(kernels);
  }
}

}  // namespace ndfft::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
