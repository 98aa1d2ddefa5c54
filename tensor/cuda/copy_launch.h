// Describes a launch of the copy kernel. It needs no GPU and no toolkit.

#ifndef NDFFT_TENSOR_CUDA_COPY_LAUNCH_H_
#define NDFFT_TENSOR_CUDA_COPY_LAUNCH_H_

#include <cstdint>

#include "ndfft/runtime/cuda/kernel_source.h"
#include "ndfft/tensor/cuda/copy_kernel.h"
#include "ndfft/tensor/dtype.h"
#include "ndfft/tensor/tensor_spec.h"

namespace ndfft::gpu::copy {

// One kernel serves every layout of a pair of types.
KernelSource SourceFor(DType from, DType to);

struct Launch {
  Arguments arguments = {};  // With null addresses.
  int64_t blocks = 0;
};

// The specs are resolved, and have one shape, which is not empty.
Launch PlanLaunch(const TensorSpec& from, const TensorSpec& to,
                  DimSpan rotations);

}  // namespace ndfft::gpu::copy

#endif  // NDFFT_TENSOR_CUDA_COPY_LAUNCH_H_
