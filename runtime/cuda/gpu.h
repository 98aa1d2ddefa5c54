#ifndef NDFFT_RUNTIME_CUDA_GPU_H_
#define NDFFT_RUNTIME_CUDA_GPU_H_

#include <cstddef>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "ndfft/runtime/cuda/limits.h"
#include "ndfft/runtime/device.h"
#include "ndfft/runtime/stream.h"

namespace ndfft::gpu {

// Returns InvalidArgument if `device` is no GPU.
absl::StatusOr<GpuLimits> GetLimits(Device device);

// Enqueues the zeroing of device memory. It can be captured.
absl::Status ZeroAsync(const Stream& stream, void* data, size_t bytes);

}  // namespace ndfft::gpu

#endif  // NDFFT_RUNTIME_CUDA_GPU_H_
