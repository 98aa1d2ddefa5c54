#ifndef NDFFT_BENCHMARKS_GPU_RUNNER_H_
#define NDFFT_BENCHMARKS_GPU_RUNNER_H_

#include <ostream>
#include <vector>

#include "absl/status/statusor.h"
#include "ndfft/benchmarks/gpu/case.h"
#include "ndfft/runtime/stream.h"

namespace ndfft::benchmarks {

// Prepares the cases in parallel, then runs each as the Google Benchmark
// "ROW/SUBJECT", and writes its figures in the format of figures.py. Returns
// whether none failed, or the error if the device faulted before any ran.
//
// A CUDA fault spoils all later work of a process, so after one it exits, with
// status 3. compare_gpu.py then starts another for the rest.
absl::StatusOr<bool> RunCases(const std::vector<Case>& cases,
                              const Stream& stream, std::ostream& figures);

}  // namespace ndfft::benchmarks

#endif  // NDFFT_BENCHMARKS_GPU_RUNNER_H_
