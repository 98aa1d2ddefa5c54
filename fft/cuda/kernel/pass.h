// The kernel: one pass, with its cells in shared memory or in L2.

#ifndef NDFFT_FFT_CUDA_KERNEL_PASS_H_
#define NDFFT_FFT_CUDA_KERNEL_PASS_H_

#include "ndfft/fft/cuda/kernel/arguments.h"
#include "ndfft/fft/cuda/kernel/chain.h"
#include "ndfft/fft/cuda/kernel/config.h"
#include "ndfft/fft/cuda/kernel/lines.h"
#include "ndfft/fft/cuda/kernel/machine.h"
#include "ndfft/fft/cuda/kernel/sweep.h"

namespace ndfft::gpu {

// The block takes one tile through every sweep.
template <PassConfig kPass, int kSweep>
NDFFT_INLINE void RunResidentSweep(Job job) {
  constexpr bool kLast = kSweep + 1 == kPass.sweep_count;
  if constexpr (kSweep > 0) job.pointers.source = SharedMemory();
  if constexpr (!kLast) job.pointers.target = SharedMemory();
  SweepRunner<kPass, kSweep>(job).Run([] {});
  if constexpr (!kLast) Barrier();
}

// The block takes one part of a tile through one sweep.
template <PassConfig kPass, int kSweep>
NDFFT_INLINE void RunChainedSweep(Job job, const Link& link,
                                  const auto& before_store) {
  if constexpr (kSweep > 0) job.pointers.source = link.source;
  if constexpr (kSweep + 1 < kPass.sweep_count) {
    job.pointers.target = link.target;
  }
  SweepRunner<kPass, kSweep>(job).Run(before_store);
}

template <PassConfig kPass>
NDFFT_KERNEL(kPass.threads, kPass.resident_blocks)
void RunPass(NDFFT_PARAMETER Pointers pointers,
             NDFFT_PARAMETER TileArguments tiles,
             NDFFT_PARAMETER Array<LoopArguments, kPass.all_loops> loops,
             NDFFT_PARAMETER Array<SweepArguments, kPass.sweep_count> sweeps) {
  AwaitEarlierKernels();
  if constexpr (kPass.chained) {
    RunChain<kPass.sweep_count>(
        pointers, tiles,
        [&](auto s, const Link& link, const auto& midway) NDFFT_INLINE_LAMBDA {
          RunChainedSweep<kPass, s.value>(
              {loops.at, sweeps.at[s], tiles, pointers, link.tile, link.part},
              link, midway);
        });
  } else {
    const auto tile = static_cast<int>(BlockIndex());
    Unroll<kPass.sweep_count>([&](auto s) NDFFT_INLINE_LAMBDA {
      RunResidentSweep<kPass, s.value>(
          {loops.at, sweeps.at[s], tiles, pointers, tile, 0});
    });
  }
}

}  // namespace ndfft::gpu

#endif  // NDFFT_FFT_CUDA_KERNEL_PASS_H_
