// The functions of ndfft/tensor/copy.h for a GPU and a shape that is not empty.

#ifndef NDFFT_TENSOR_CUDA_COPY_H_
#define NDFFT_TENSOR_CUDA_COPY_H_

#include "absl/status/status.h"
#include "ndfft/runtime/device.h"
#include "ndfft/runtime/stream.h"
#include "ndfft/tensor/dtype.h"
#include "ndfft/tensor/tensor_spec.h"

namespace ndfft::gpu {

absl::Status CopyStrided(const Stream& stream, const TensorSpec& from,
                         const void* from_first, const TensorSpec& to,
                         void* to_first, DimSpan rotations);

absl::Status ZeroStrided(const Stream& stream, const TensorSpec& spec,
                         void* first);

absl::Status PrepareCopy(Device device, DType from, DType to);

// For the CPU's copies: during a rehearsal, compiles a GPU's kernel.
absl::Status RehearseCopy(DType from, DType to);

}  // namespace ndfft::gpu

#endif  // NDFFT_TENSOR_CUDA_COPY_H_
