// How one pass hands its results to the next: L2 keeps what it can of them.
// Passes that hand over nothing run side by side.

#ifndef NDFFT_FFT_CUDA_RELAY_H_
#define NDFFT_FFT_CUDA_RELAY_H_

#include <vector>

#include "absl/types/span.h"
#include "ndfft/fft/cuda/launch.h"
#include "ndfft/fft/cuda/model/shape.h"
#include "ndfft/fft/ir/pass.h"
#include "ndfft/runtime/cuda/limits.h"

namespace ndfft::gpu {

// The launches of a program's passes, each in its shape.
std::vector<Launch> PlanRelay(absl::Span<const internal::Pass> passes,
                              absl::Span<const PassShape> shapes,
                              const GpuLimits& limits);

}  // namespace ndfft::gpu

#endif  // NDFFT_FFT_CUDA_RELAY_H_
