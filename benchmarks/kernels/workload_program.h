#ifndef NDFFT_BENCHMARKS_KERNELS_WORKLOAD_PROGRAM_H_
#define NDFFT_BENCHMARKS_KERNELS_WORKLOAD_PROGRAM_H_

#include "absl/status/statusor.h"
#include "ndfft/benchmarks/workload.h"
#include "ndfft/fft/ir/program.h"
#include "ndfft/runtime/cuda/limits.h"

namespace ndfft::benchmarks {

// The passes that the fused engine plans for `workload` on a GPU with `limits`.
absl::StatusOr<internal::Program> ProgramOf(const Workload& workload,
                                            const gpu::GpuLimits& limits);

}  // namespace ndfft::benchmarks

#endif  // NDFFT_BENCHMARKS_KERNELS_WORKLOAD_PROGRAM_H_
