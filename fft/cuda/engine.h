// The fused GPU engine.

#ifndef NDFFT_FFT_CUDA_ENGINE_H_
#define NDFFT_FFT_CUDA_ENGINE_H_

#include <memory>

#include "absl/status/statusor.h"
#include "ndfft/fft/cuda/driver.h"
#include "ndfft/fft/ir/executable.h"
#include "ndfft/fft/ir/transform.h"
#include "ndfft/runtime/device.h"

namespace ndfft::gpu {

// Compiles the kernels of `transform` for a GPU, and uploads their tables.
absl::StatusOr<std::unique_ptr<internal::Executable>> CompileFused(
    Device device, const internal::Transform& transform);

// The driver of a GPU.
absl::StatusOr<const Driver*> DriverOf(Device device);

}  // namespace ndfft::gpu

#endif  // NDFFT_FFT_CUDA_ENGINE_H_
