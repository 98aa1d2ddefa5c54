// Transforms of data that is on the device already.

#ifndef NDFFT_BENCHMARKS_GPU_TRANSFORM_CASES_H_
#define NDFFT_BENCHMARKS_GPU_TRANSFORM_CASES_H_

#include <vector>

#include "absl/status/statusor.h"
#include "ndfft/benchmarks/gpu/case.h"
#include "ndfft/benchmarks/workload.h"
#include "ndfft/fft/nd_fft_plan.h"
#include "ndfft/fft/options.h"
#include "ndfft/runtime/device.h"

namespace ndfft::benchmarks {

absl::StatusOr<NdFftPlan> CreatePlan(Device device, const Workload& workload);

// The subject "default" for kAuto, and "fused" for kFused: the time of a plan's
// Execute, and the memory that it takes.
Case TransformCase(const Timer& timer, Workload workload, FftEngine engine);

// The subjects "c64" and "c32": the time of one 2048 x 1024 transform, and its
// error over the whole output against the CPU's in double precision.
std::vector<Case> PrecisionCases(const Timer& timer);

}  // namespace ndfft::benchmarks

#endif  // NDFFT_BENCHMARKS_GPU_TRANSFORM_CASES_H_
