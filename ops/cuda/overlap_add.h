#ifndef NDFFT_OPS_CUDA_OVERLAP_ADD_H_
#define NDFFT_OPS_CUDA_OVERLAP_ADD_H_

#include "absl/status/status.h"
#include "ndfft/ops/overlap_add.h"
#include "ndfft/runtime/cuda/kernel_source.h"
#include "ndfft/runtime/stream.h"
#include "ndfft/tensor/dtype.h"

namespace ndfft::gpu {

// The kernel for an output of the real type `dtype`.
KernelSource OverlapAddSource(DType dtype);

// Enqueues that kernel on `job`. The first call for a type compiles it.
absl::Status RunOverlapAdd(const Stream& stream, DType dtype,
                           internal::OverlapAdd job);

}  // namespace ndfft::gpu

#endif  // NDFFT_OPS_CUDA_OVERLAP_ADD_H_
