// What the stages of a DFT share with the DFTs that need only one.

#if defined(NDFFT_FFT_CPU_KERNEL_STAGE_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef NDFFT_FFT_CPU_KERNEL_STAGE_INL_H_
#undef NDFFT_FFT_CPU_KERNEL_STAGE_INL_H_
#else
#define NDFFT_FFT_CPU_KERNEL_STAGE_INL_H_
#endif

#include <cstddef>
#include <cstdint>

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
    asm("" : "+r"(at_));
    std::byte* const at = at_;
    at_ += step_;
    return at;
  }

 private:
  std::byte* at_;
  int64_t step_;
};

// The view that holds for the second half of a column. Its data is not moved.
HWY_INLINE View SecondHalf(const View& view, Format format) {
  View half = view;
  if (format != Format::kSplit) return half;
  const int64_t way = view.second.backwards ? -1 : 1;
  half.imag *= way;
  half.next *= way;
  half.scale *= view.second.negated ? -1 : 1;
  return half;
}

// How many of kCount packs lie as the first half of a column does. An odd count
// takes no notice of halves.
template <int kCount>
inline constexpr int kFirstHalf = kCount % 2 == 0 ? kCount / 2 : kCount;

// Reads the inputs of a butterfly: kCount packs that are `spacing` apart, and
// spread over a whole column.
template <typename T, int kCount>
class SpreadReader {
 public:
  HWY_INLINE SpreadReader(const View& view, Format format, int64_t spacing)
      : SpreadReader(view, SecondHalf(view, format), format, spacing) {}

  HWY_INLINE void operator()(std::byte* column, int64_t first,
                             Pack<T>* x) const {
    constexpr int kHalf = kFirstHalf<kCount>;
    Cursor low(column + first * next_[0], spacing_ * next_[0]);
    NDFFT_UNROLLED for (int i = 0; i < kHalf; ++i) x[i] = read_[0](low.Next());
    Cursor high(column + shift_ + (first + kHalf * spacing_) * next_[1],
                spacing_ * next_[1]);
    NDFFT_UNROLLED for (int i = kHalf; i < kCount; ++i) {
      x[i] = read_[1](high.Next());
      // The product fuses into the butterfly's first addition.
      if (split_) x[i] = Scaled(x[i], sign_);
    }
  }

 private:
  HWY_INLINE SpreadReader(const View& view, const View& half, Format format,
                          int64_t spacing)
      : read_{{view, format}, {half, format}},
        next_{view.next, half.next},
        shift_(view.second.shift),
        spacing_(spacing),
        sign_(view.second.negated ? -1 : 1),
        split_(format == Format::kSplit) {}

  Reader<T> read_[2];
  int64_t next_[2];
  int64_t shift_;
  int64_t spacing_;
  T sign_;
  bool split_;
};

// Writes the outputs of one, likewise.
template <typename T, int kCount>
class SpreadWriter {
 public:
  HWY_INLINE SpreadWriter(const View& view, Format format, int64_t spacing)
      : SpreadWriter(view, SecondHalf(view, format), format, spacing) {}

  HWY_INLINE void operator()(const Pack<T>* x, std::byte* column,
                             int64_t first) const {
    constexpr int kHalf = kFirstHalf<kCount>;
    Cursor low(column + first * next_[0], spacing_ * next_[0]);
    NDFFT_UNROLLED for (int i = 0; i < kHalf; ++i) write_[0](x[i], low.Next());
    Cursor high(column + shift_ + (first + kHalf * spacing_) * next_[1],
                spacing_ * next_[1]);
    NDFFT_UNROLLED for (int i = kHalf; i < kCount; ++i) {
      write_[1](x[i], high.Next());
    }
  }

 private:
  HWY_INLINE SpreadWriter(const View& view, const View& half, Format format,
                          int64_t spacing)
      : write_{{view, format}, {half, format}},
        next_{view.next, half.next},
        shift_(view.second.shift),
        spacing_(spacing) {}

  Writer<T> write_[2];
  int64_t next_[2];
  int64_t shift_;
  int64_t spacing_;
};

HWY_INLINE Prefetcher PrefetcherFor(const Work& work, int step_packs) {
  return {*work.prefetch, 2 * step_packs};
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
