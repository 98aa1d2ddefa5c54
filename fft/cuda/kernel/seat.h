// How the threads of a block share its lines.

#ifndef NDFFT_FFT_CUDA_KERNEL_SEAT_H_
#define NDFFT_FFT_CUDA_KERNEL_SEAT_H_

#include "ndfft/fft/math/unroll.h"

namespace ndfft::gpu {

// A thread's place among a block's lines.
struct Seat {
  int line;
  int rank;  // Among the threads of the line.
  bool taken;
};

// A block has more threads than seats if another sweep needs them.
constexpr Seat SeatOf(unsigned thread, unsigned lines, unsigned threads,
                      bool across) {
  return {static_cast<int>(across ? thread % lines : thread / threads),
          static_cast<int>(across ? thread / lines : thread % threads),
          thread < lines * threads};
}

// The threads that store a line together, if `threads` have transformed it.
constexpr int GatheringThreads(int threads, int block_threads) {
  constexpr int kPairsPerSector = 4;
  return threads < kPairsPerSector && block_threads >= kPairsPerSector
             ? kPairsPerSector
             : threads;
}

// Calls body(turn, i) for each i = rank + turn * kThreads below kCount.
template <int kCount, int kThreads>
NDFFT_INLINE void Share(const Seat& seat, const auto& body) {
  if (!seat.taken) return;
  NDFFT_UNROLL
  for (int turn = 0; turn < (kCount + kThreads - 1) / kThreads; ++turn) {
    const int i = seat.rank + turn * kThreads;
    if ((turn + 1) * kThreads <= kCount || i < kCount) body(turn, i);
  }
}

}  // namespace ndfft::gpu

#endif  // NDFFT_FFT_CUDA_KERNEL_SEAT_H_
