// The slab kernel: one pass over several whole axes. slab_config.h explains it.

#ifndef NDFFT_FFT_CUDA_KERNEL_SLAB_H_
#define NDFFT_FFT_CUDA_KERNEL_SLAB_H_

#include "ndfft/fft/cuda/kernel/arguments.h"
#include "ndfft/fft/cuda/kernel/chain.h"
#include "ndfft/fft/cuda/kernel/machine.h"
#include "ndfft/fft/cuda/kernel/slab_config.h"
#include "ndfft/fft/cuda/kernel/slab_half.h"

namespace ndfft::gpu {

// Each block runs one part of both halves. The head reaches into the others'
// shared memory, which exists only from their start to their end.
template <const SlabConfig& kConfig>
NDFFT_INLINE void RunInCluster(const SlabJob& job) {
  const HalfRunner<kConfig, true> head(job);
  const HalfRunner<kConfig, false> body(job);
  if constexpr (kConfig.backwards) {
    body.Run(Nothing(), Nothing());
    PublishSharedMemory();
    ClusterArrive();
    ClusterWait();
    head.Run(Nothing(), [] { ClusterArrive(); });
    ClusterWait();
  } else {
    constexpr Half kBody = kConfig.body;
    constexpr int kSlabBytes =
        kConfig.head.lanes * Element{kConfig.precision}.bytes();
    const int rest = kBody.lanes - job.part * kBody.block_lanes;
    const int slabs = rest < kBody.block_lanes ? rest : kBody.block_lanes;
    if (ThreadIndex() == 0) ExpectMail(slabs * kSlabBytes);
    ClusterArrive();
    head.Run([] { ClusterWait(); }, Nothing());
    AwaitMail();
    body.Run(Nothing(), Nothing());
  }
}

template <const SlabConfig& kConfig>
NDFFT_KERNEL(kConfig.threads, kConfig.resident_blocks)
void RunSlabs(NDFFT_PARAMETER Pointers pointers,
              NDFFT_PARAMETER TileArguments tiles,
              NDFFT_PARAMETER Array<LoopArguments, kConfig.outer_loops> outer,
              NDFFT_PARAMETER SlabArguments arguments) {
  AdmitNextKernel();
  AwaitEarlierKernels();
  const auto job = [&](void* ring, int tile, int part) NDFFT_INLINE_LAMBDA {
    return SlabJob{outer.at, arguments,
                   tiles,    PointersAt<kConfig>(tile, pointers, outer.at),
                   ring,     tile,
                   part};
  };
  constexpr unsigned kParts = kConfig.body.parts();
  const int tile = tiles.InTurn(static_cast<int>(BlockIndex() / kParts));
  const auto part = static_cast<int>(BlockIndex() % kParts);
  if constexpr (kConfig.route == Route::kNone) {
    HalfRunner<kConfig, false>(job(nullptr, tile, 0)).Run(Nothing(), Nothing());
  } else if constexpr (kConfig.route == Route::kCluster) {
    RunInCluster<kConfig>(job(nullptr, tile, part));
  } else {
    RunChain(Range<2>(), pointers, tiles,
             [&](auto i, const Link& link, const auto& midway)
                 NDFFT_INLINE_LAMBDA {
                   constexpr bool kInHead = (i.value == 0) != kConfig.backwards;
                   using Runner = HalfRunner<kConfig, kInHead>;
                   if constexpr (i.value == 0) {
                     Runner(job(link.target, link.tile, link.part))
                         .Run(midway, Nothing());
                   } else {
                     Runner(job(link.source, link.tile, link.part))
                         .Run(Nothing(), midway);
                   }
                 });
  }
}

}  // namespace ndfft::gpu

#endif  // NDFFT_FFT_CUDA_KERNEL_SLAB_H_
