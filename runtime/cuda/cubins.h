// Compiled kernels by way of the kernel cache, when needed or ahead of time.
// Nothing here needs a GPU. Thread-safe.

#ifndef NDFFT_RUNTIME_CUDA_CUBINS_H_
#define NDFFT_RUNTIME_CUDA_CUBINS_H_

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "ndfft/runtime/cuda/compiler.h"
#include "ndfft/runtime/cuda/kernel_source.h"

namespace ndfft::gpu {

// Returns the cubin, with no log. It is compiled unless the cache has it from
// this NVRTC or from Precompile.
absl::StatusOr<Cubin> GetCubin(const KernelSource& source, int sm);

// Compiles, in parallel, the kernels that the cache lacks, and stores them for
// any machine. Returns FailedPrecondition if the cache cannot take them.
absl::Status Precompile(absl::Span<const KernelSource> sources, int sm);

}  // namespace ndfft::gpu

#endif  // NDFFT_RUNTIME_CUDA_CUBINS_H_
