// Each kernel that computes fetches a few cache lines of the next tile as it
// goes, so that memory is seldom idle, and never asked for more than it can
// queue. Copies wait for the caches as it is. Only transpositions take a share,
// and only of an array that no cache holds.

#ifndef NDFFT_FFT_CPU_KERNEL_PREFETCH_H_
#define NDFFT_FFT_CPU_KERNEL_PREFETCH_H_

#include <algorithm>
#include <array>
#include <cstdint>

namespace ndfft::cpu {

// Cache lines that are yet to be prefetched.
struct Prefetch {
  using Lines = std::array<int32_t, 2>;  // An offset from each base.
  static constexpr int kRateVectors = 128;

  // Into the second cache. The address may lie outside any array.
  [[gnu::always_inline]] static void Fetch(uintptr_t address) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    __builtin_prefetch(reinterpret_cast<void*>(address), 0, 2);
  }

  // Takes the share of the list that falls to a kernel's next `vectors`.
  [[gnu::always_inline]] void Step(int vectors) {
    if (next == end) return;
    const Lines* lines = next;
    int left = due + rate * vectors;
    for (; left > 0 && lines != end; left -= kRateVectors, ++lines) {
      Fetch(bases[0] + (*lines)[0]);
      Fetch(bases[1] + (*lines)[1]);
    }
    next = lines;
    due = left;
  }

  // The same for turn `i` of `count`, in a loop whose turns are too short to
  // ask in each.
  template <int kVectors>
  [[gnu::always_inline]] void Step(int64_t i, int64_t count) {
    constexpr int64_t kTurns = std::max(1, 16 / kVectors);
    if ((i & (kTurns - 1)) != 0) return;
    Step(kVectors * static_cast<int>(std::min(kTurns, count - i)));
  }

  const Lines* next = nullptr;
  const Lines* end = nullptr;
  uintptr_t bases[2] = {};
  int rate = 0;  // The entries to take while a kernel does kRateVectors.
  int due = 0;
};

}  // namespace ndfft::cpu

#endif  // NDFFT_FFT_CPU_KERNEL_PREFETCH_H_
