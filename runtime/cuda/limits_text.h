// A GPU's limits as a line of text, which can travel to another machine.

#ifndef NDFFT_RUNTIME_CUDA_LIMITS_TEXT_H_
#define NDFFT_RUNTIME_CUDA_LIMITS_TEXT_H_

#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "ndfft/runtime/cuda/limits.h"

namespace ndfft::gpu {

// Prints "sm=90,multiprocessors=132,...".
std::string FormatLimits(const GpuLimits& limits);

// The way back. Returns InvalidArgument for a limit that is missing, or that no
// GPU could have.
absl::StatusOr<GpuLimits> ParseLimits(std::string_view text);

}  // namespace ndfft::gpu

#endif  // NDFFT_RUNTIME_CUDA_LIMITS_TEXT_H_
