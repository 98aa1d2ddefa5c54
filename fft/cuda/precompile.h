// Compiles a GPU's kernels where there is no GPU.

#ifndef NDFFT_FFT_CUDA_PRECOMPILE_H_
#define NDFFT_FFT_CUDA_PRECOMPILE_H_

#include "absl/status/status.h"
#include "ndfft/fft/ir/transform.h"
#include "ndfft/runtime/cuda/limits.h"

namespace ndfft::gpu {

// Puts into the kernel cache what a plan of `transform` loads on such a GPU.
absl::Status PrecompileFor(const GpuLimits& limits,
                           const internal::Transform& transform);

}  // namespace ndfft::gpu

#endif  // NDFFT_FFT_CUDA_PRECOMPILE_H_
