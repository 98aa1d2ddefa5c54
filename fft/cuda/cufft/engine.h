// The engine that runs a transform through cuFFT.

#ifndef NDFFT_FFT_CUDA_CUFFT_ENGINE_H_
#define NDFFT_FFT_CUDA_CUFFT_ENGINE_H_

#include <memory>

#include "absl/status/statusor.h"
#include "ndfft/fft/ir/executable.h"
#include "ndfft/fft/ir/transform.h"
#include "ndfft/runtime/device.h"

namespace ndfft::gpu {

// Binds `transform` to cuFFT on a GPU. An unscaled transform of the trailing
// dimensions of dense c64 or c128 operands is one call to cuFFT. Most others
// take a gather before it and a finish after it, both through scratch.
//
// Returns Unimplemented for a framing, a filter or a power spectrum, and
// otherwise the errors of Handle::Create.
absl::StatusOr<std::unique_ptr<internal::Executable>> CompileCufft(
    Device device, const internal::Transform& transform);

}  // namespace ndfft::gpu

#endif  // NDFFT_FFT_CUDA_CUFFT_ENGINE_H_
