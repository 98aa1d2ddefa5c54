// Where the lines of a block lie.

#ifndef NDFFT_FFT_CUDA_KERNEL_LINES_H_
#define NDFFT_FFT_CUDA_KERNEL_LINES_H_

#include "ndfft/fft/cuda/kernel/arguments.h"
#include "ndfft/fft/cuda/kernel/config.h"
#include "ndfft/fft/cuda/kernel/seat.h"
#include "ndfft/fft/cuda/kernel/values.h"

namespace ndfft::gpu {

template <typename Index>
NDFFT_INLINE Index Quotient(Index n, const LoopArguments& loop) {
  if constexpr (sizeof(Index) == sizeof(Int64)) {
    return n / loop.extent;
  } else {
    const auto product = 1ULL * static_cast<unsigned>(n) * loop.multiplier;
    return static_cast<Index>(product >> loop.shift);
  }
}

// The offsets of turn `index` of nested loops. Those that a kernel never uses
// cost nothing.
template <int kLoops, typename Index>
NDFFT_INLINE Offsets<Index> OffsetsOf(Index index, const LoopArguments* loops) {
  Offsets<Index> sum;
  NDFFT_UNROLL
  for (int i = 0; i < kLoops; ++i) {
    const Index rest = i + 1 < kLoops ? Quotient(index, loops[i]) : 0;
    const Index turn = index - rest * static_cast<Index>(loops[i].extent);
    Advance(sum, loops[i].strides, turn);
    index = rest;
  }
  return sum;
}

// What a block does in one sweep: one part of the lines of one tile.
struct Job {
  const LoopArguments* loops;
  const SweepArguments& sweep;
  const TileArguments& tiles;
  Pointers pointers;  // With the cells in place of the source or the target.
  int tile;
  int part;
};

template <typename Index>
struct Line {
  Offsets<Index> offsets;
  // A line past the end loads the last one again, which spares every load a
  // test, and stores nothing.
  bool exists;
};

template <const PassConfig& kPass, int kSweep>
NDFFT_INLINE auto FindLine(const Job& job, const Seat& seat) {
  using Index = IndexOf<kPass.wide>;
  constexpr int kLines = kPass.sweeps[kSweep].lines;
  constexpr int kFirstLoop = kPass.sweeps[kSweep].first_loop;
  Offsets<Index> at = {.item = seat.line};
  bool exists = true;
  if constexpr (kPass.sweep_count > 1) {
    const auto lines = static_cast<Index>(job.sweep.lines);
    const Index line = Index{job.part} * kLines + seat.line;
    exists = line < lines;
    at = OffsetsOf<kPass.sweeps[kSweep].loops>(exists ? line : lines - 1,
                                               job.loops + kFirstLoop);
  }
  const auto items = static_cast<Index>(job.tiles.items);
  const Index item = Index{job.tile} * job.tiles.items_per_tile + at.item;
  const Offsets<Index> outer =
      OffsetsOf<kPass.outer_loops>(item < items ? item : items - 1, job.loops);
  if constexpr (kSweep == 0) {
    at.source += outer.source;
    at.source_imag += outer.source_imag;
  }
  if constexpr (kSweep + 1 == kPass.sweep_count) {
    at.target += outer.target;
    at.target_imag += outer.target_imag;
  }
  at.filter += outer.filter;
  at.table += outer.table;
  at.phase += outer.phase;
  at.origin += outer.origin;
  return Line<Index>{at, exists && item < items};
}

}  // namespace ndfft::gpu

#endif  // NDFFT_FFT_CUDA_KERNEL_LINES_H_
