#ifndef NDFFT_RUNTIME_CUDA_PROBE_H_
#define NDFFT_RUNTIME_CUDA_PROBE_H_

#include "absl/status/status.h"

namespace ndfft::gpu {

// The GPUs that CUDA shows this process. 0 without a driver.
int CountGpus();

// Returns Unavailable, with the cause, unless ndfft can run on this GPU.
absl::Status CheckUsable(int ordinal);

}  // namespace ndfft::gpu

#endif  // NDFFT_RUNTIME_CUDA_PROBE_H_
