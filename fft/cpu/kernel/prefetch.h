// Every kernel fetches a few cache lines of the next tile as it goes, so that
// memory is never idle, and never asked for more than it can queue.

#ifndef NDFFT_FFT_CPU_KERNEL_PREFETCH_H_
#define NDFFT_FFT_CPU_KERNEL_PREFETCH_H_

#include <cstdint>

namespace ndfft::cpu {

// Cache lines that are yet to be prefetched.
struct Prefetch {
  struct Lines {
    int32_t source;
    int32_t target;
  };
  static constexpr int kRateVectors = 128;

  const Lines* next = nullptr;
  const Lines* end = nullptr;
  uintptr_t source = 0;
  uintptr_t target = 0;
  int rate = 0;  // The entries to take while a kernel does kRateVectors.
};

// Takes the share of a list that falls to each step of a kernel's loop.
class Prefetcher {
 public:
  [[gnu::always_inline]] Prefetcher(Prefetch& list, int step_vectors)
      : list_(list), next_(list.next), share_(list.rate * step_vectors) {}
  Prefetcher(const Prefetcher&) = delete;
  Prefetcher& operator=(const Prefetcher&) = delete;
  [[gnu::always_inline]] ~Prefetcher() { list_.next = next_; }

  [[gnu::always_inline]] void Step() {
    if (next_ == list_.end) return;
    for (due_ += share_; due_ > 0 && next_ != list_.end;
         due_ -= Prefetch::kRateVectors, ++next_) {
      // NOLINTBEGIN(performance-no-int-to-ptr): they may lie outside any array.
      __builtin_prefetch(reinterpret_cast<void*>(list_.source + next_->source),
                         0, 2);
      __builtin_prefetch(reinterpret_cast<void*>(list_.target + next_->target),
                         0, 2);
      // NOLINTEND(performance-no-int-to-ptr)
    }
  }

 private:
  Prefetch& list_;
  const Prefetch::Lines* next_;
  int share_;
  int due_ = 0;
};

}  // namespace ndfft::cpu

#endif  // NDFFT_FFT_CPU_KERNEL_PREFETCH_H_
