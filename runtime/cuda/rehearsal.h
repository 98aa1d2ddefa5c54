// While a program rehearses on the CPU, each plan and copy also compiles the
// kernels that it would need on a GPU.

#ifndef NDFFT_RUNTIME_CUDA_REHEARSAL_H_
#define NDFFT_RUNTIME_CUDA_REHEARSAL_H_

#include <optional>

#include "ndfft/runtime/cuda/limits.h"

namespace ndfft::gpu {

// Starts a rehearsal on every thread. Returns false if one is under way.
bool BeginRehearsal(const GpuLimits& gpu);
void EndRehearsal();

// The GPU that is being rehearsed for, if any.
std::optional<GpuLimits> RehearsedGpu();

}  // namespace ndfft::gpu

#endif  // NDFFT_RUNTIME_CUDA_REHEARSAL_H_
