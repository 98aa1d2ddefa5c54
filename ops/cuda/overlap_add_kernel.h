// NVRTC compiles this header, so it includes no standard one.

#ifndef NDFFT_OPS_CUDA_OVERLAP_ADD_KERNEL_H_
#define NDFFT_OPS_CUDA_OVERLAP_ADD_KERNEL_H_

#include "ndfft/ops/overlap_add.h"

namespace ndfft::gpu {

// A grid of any size writes every sample.
template <typename Real, typename Stored>
__global__ void OverlapAddKernel(internal::OverlapAdd job) {
  using internal::Count;
  const Count threads = Count{gridDim.x} * blockDim.x;
  for (Count i = Count{blockIdx.x} * blockDim.x + threadIdx.x;
       i < job.signals * job.length; i += threads) {
    internal::WriteSample<Real, Stored>(job, i / job.length, i % job.length);
  }
}

}  // namespace ndfft::gpu

#endif  // NDFFT_OPS_CUDA_OVERLAP_ADD_KERNEL_H_
