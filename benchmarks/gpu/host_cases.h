// What a transform costs the host: copies, enqueueing and planning.

#ifndef NDFFT_BENCHMARKS_GPU_HOST_CASES_H_
#define NDFFT_BENCHMARKS_GPU_HOST_CASES_H_

#include <string>
#include <vector>

#include "ndfft/benchmarks/gpu/case.h"
#include "ndfft/benchmarks/workload.h"
#include "ndfft/runtime/stream.h"

namespace ndfft::benchmarks {

// Two ways from pageable host memory to a pageable buffer that is reused: the
// subject "round_trip" goes through the device, and "cpu" uses every core. A
// burst has a tenth of the timer's calls, since each waits for its result.
// `workload` must be row-major and not planar.
std::vector<Case> RoundTripCases(const Timer& timer, const Workload& workload);

// The time that a warm one-pass ExecuteInto and a cached Fft take to return.
std::vector<Case> EnqueueCases(const Stream& stream);

// These two need a process of their own, since it keeps the kernels that it has
// loaded. The disk cache is the caller's to empty or fill.

// The time of NdFftPlan::Create, once CUDA has started.
Case FirstPlanCase(const Stream& stream, const Workload& workload,
                   const std::string& subject);

// The kernels that Rfft compiles for 200 clips of random lengths.
Case ClipsCase(const Stream& stream);

}  // namespace ndfft::benchmarks

#endif  // NDFFT_BENCHMARKS_GPU_HOST_CASES_H_
