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

// The block takes one tile through every sweep from `kSweep` on.
template <const PassConfig& kPass, int kSweep>
NDFFT_INLINE void RunResidentSweeps(const Pointers& pointers,
                                    const TileArguments& tiles,
                                    const LoopArguments* loops,
                                    const SweepArguments* sweeps) {
  constexpr bool kLast = kSweep + 1 == kPass.sweep_count;
  const int tile = tiles.InTurn(static_cast<int>(BlockIndex()));
  Job job = {loops, sweeps[kSweep], tiles, pointers, tile, 0};
  if constexpr (kSweep > 0) job.pointers.source = SharedMemory();
  if constexpr (!kLast) job.pointers.target = SharedMemory();
  SweepRunner<kPass, kSweep>(job).Run([] {});
  if constexpr (!kLast) {
    Barrier();
    RunResidentSweeps<kPass, kSweep + 1>(pointers, tiles, loops, sweeps);
  }
}

// Followers do not wait for the kernels before their leader, so it admits them
// only once those are done.
template <Concurrency kConcurrency>
NDFFT_INLINE void Begin() {
  if constexpr (kConcurrency == Concurrency::kLeads) AwaitEarlierKernels();
  AdmitNextKernel();
  if constexpr (kConcurrency == Concurrency::kNone) AwaitEarlierKernels();
  if constexpr (kConcurrency == Concurrency::kFollows) SeeEarlierKernels();
}

template <const PassConfig& kPass>
NDFFT_KERNEL(kPass.threads, kPass.resident_blocks)
void RunPass(NDFFT_PARAMETER Pointers pointers,
             NDFFT_PARAMETER TileArguments tiles,
             NDFFT_PARAMETER Array<LoopArguments, kPass.all_loops> loops,
             NDFFT_PARAMETER Array<SweepArguments, kPass.sweep_count> sweeps) {
  Begin<kPass.concurrency>();
  if constexpr (kPass.chained) {
    RunChain(Range<kPass.sweep_count>(), pointers, tiles,
             [&](auto s, const Link& link, const auto& midway)
                 NDFFT_INLINE_LAMBDA {
                   Job job = {loops.at, sweeps.at[s], tiles,
                              pointers, link.tile,    link.part};
                   if constexpr (s.value > 0) job.pointers.source = link.source;
                   if constexpr (s.value + 1 < kPass.sweep_count) {
                     job.pointers.target = link.target;
                   }
                   SweepRunner<kPass, s.value>(job).Run(midway);
                 });
  } else if constexpr (kPass.sweep_count == 1) {
    // The usual case, which compiles faster with no function around it.
    const int tile = tiles.InTurn(static_cast<int>(BlockIndex()));
    const Job job = {loops.at, sweeps.at[0], tiles, pointers, tile, 0};
    SweepRunner<kPass, 0>(job).Run([] {});
  } else {
    RunResidentSweeps<kPass, 0>(pointers, tiles, loops.at, sweeps.at);
  }
  if constexpr (kPass.concurrency == Concurrency::kFollows) {
    AwaitEarlierKernels();
  }
}

}  // namespace ndfft::gpu

#endif  // NDFFT_FFT_CUDA_KERNEL_PASS_H_
