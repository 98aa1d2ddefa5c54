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
