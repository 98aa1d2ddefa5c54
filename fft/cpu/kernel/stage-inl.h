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

// Takes the share of a prefetch list that falls to each butterfly.
class Prefetcher {
 public:
  HWY_INLINE Prefetcher(const Work& work, int radix)
      : list_(*work.prefetch),
        next_(list_.next),
        count_((list_.rate * radix + Prefetch::kRatePacks - 1) /
               Prefetch::kRatePacks) {}
  HWY_INLINE ~Prefetcher() { list_.next = next_; }

  HWY_INLINE void Step() {
    if (next_ == list_.end) return;
    const Prefetch::Lines* const stop =
        next_ + HWY_MIN(count_, list_.end - next_);
    do {
      // NOLINTBEGIN(performance-no-int-to-ptr): they may lie outside any array.
      __builtin_prefetch(reinterpret_cast<void*>(list_.source + next_->source),
                         0, 2);
      __builtin_prefetch(reinterpret_cast<void*>(list_.target + next_->target),
                         0, 2);
      // NOLINTEND(performance-no-int-to-ptr)
    } while (++next_ != stop);
  }

 private:
  Prefetch& list_;
  const Prefetch::Lines* next_;
  int64_t count_;
};

// Lane i of `x` holds neighbouring bins of the DFT of every kRadix-th point
// from i on. A transposition turns those lanes into the inputs of a butterfly.
template <typename T, int kRadix = kLanes<T>>
HWY_INLINE void CrossButterfly(Pack<T>* x, const std::byte* twiddles) {
  Vector<T> re[kLanes<T>];
  Vector<T> im[kLanes<T>];
  NDFFT_UNROLLED for (int i = 0; i < kLanes<T>; ++i) {
    re[i] = {x[i].re};
    im[i] = {x[i].im};
  }
  Transpose<T>(re);
  Transpose<T>(im);
  x[0] = {re[0].raw, im[0].raw};
  NDFFT_UNROLLED for (int i = 1; i < kRadix; ++i) {
    x[i] = Pack<T>{re[i].raw, im[i].raw} *
           LoadSplit<T>(twiddles + (i - 1) * kPackBytes);
  }
  Butterfly<kRadix, T>(x);
}

}  // namespace ndfft::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // NDFFT_FFT_CPU_KERNEL_STAGE_INL_H_
