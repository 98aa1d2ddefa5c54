// What operator_benchmark times, and against what.

#ifndef NDFFT_BENCHMARKS_OPERATORS_JOBS_H_
#define NDFFT_BENCHMARKS_OPERATORS_JOBS_H_

#include <functional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "ndfft/fft/operator_plan.h"
#include "ndfft/runtime/device.h"
#include "ndfft/tensor/tensor_spec.h"

namespace ndfft::benchmarks {

enum class Memory {
  kApart,
  kOverwriting,  // With overwrite_input.
  kInPlace,      // The output starts where the input does.
};

struct Subject {
  std::string name;
  std::vector<TensorSpec> operands;
  std::function<absl::StatusOr<OperatorPlan>(Device)> plan;
  Memory memory = Memory::kApart;
  Dims output_strides = {};
};

struct Job {
  Subject subject;
  std::vector<Subject> baselines;  // The fastest counts.
};

// Each job has about 2^25 points on a GPU and 2^23 on the CPU, beyond the
// caches.
std::vector<Job> JobsFor(Device device);

}  // namespace ndfft::benchmarks

#endif  // NDFFT_BENCHMARKS_OPERATORS_JOBS_H_
