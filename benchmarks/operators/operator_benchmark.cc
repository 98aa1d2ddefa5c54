// Times each operator beside the plainer call that it should match, and prints
// a tab-separated table. peers.py adds the times of other libraries to it.
//
// A time is the best of several turns, in which the two alternate. The CPU runs
// one thread, which is charged only for the time that it has a core.

#include <time.h>  // NOLINT(modernize-deprecated-headers): for POSIX's clocks.

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <iostream>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "absl/flags/flag.h"
#include "absl/flags/parse.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/match.h"
#include "absl/strings/str_format.h"
#include "ndfft/benchmarks/operators/jobs.h"
#include "ndfft/benchmarks/random_input.h"
#include "ndfft/runtime/cpu/parallel_for.h"
#include "ndfft/runtime/status_macros.h"

ABSL_FLAG(bool, gpu, false, "Whether to run on the GPU instead of the CPU.");
ABSL_FLAG(std::string, jobs, "", "Only the jobs whose names contain this.");
ABSL_FLAG(int, turns, 5, "How often each call gets its turn.");
ABSL_FLAG(bool, explain, false, "Whether to print each plan to stderr.");

namespace ndfft::benchmarks {
namespace {

// A plan, with all the memory that it needs.
struct Call {
  OperatorPlan plan;
  std::vector<Tensor> operands;
  Tensor output;
  Tensor scratch;
  bool overwrite_input;
  double best = HUGE_VAL;  // Microseconds.

  absl::Status Run() const {
    const auto bytes = static_cast<size_t>(scratch.element_count());
    return plan.ExecuteInto(
        operands, output,
        {{static_cast<std::byte*>(scratch.data()), bytes}, overwrite_input});
  }
};

// Integers are the bytes of random floats.
absl::StatusOr<Tensor> Draw(const TensorSpec& spec, const Stream& stream) {
  if (!IsInteger(spec.dtype)) return RandomInput(spec).On(stream);
  NDFFT_ASSIGN_OR_RETURN(const Tensor floats,
                         RandomInput({DType::kF32, spec.shape}).On(stream));
  return Tensor::Wrap(stream, spec, floats.data(),
                      std::make_shared<Tensor>(floats));
}

absl::StatusOr<Call> Prepare(const Subject& subject, const Stream& stream) {
  NDFFT_ASSIGN_OR_RETURN(const OperatorPlan plan,
                         subject.plan(stream.device()));
  std::vector<Tensor> operands;
  for (const TensorSpec& spec : subject.operands) {
    NDFFT_ASSIGN_OR_RETURN(Tensor operand, Draw(spec, stream));
    operands.push_back(std::move(operand));
  }
  const DimSpan shape = plan.output_shape();
  NDFFT_ASSIGN_OR_RETURN(const Tensor output,
                         Draw({plan.output_dtype(),
                               {shape.begin(), shape.end()},
                               subject.output_strides},
                              stream));
  Call call = {plan, operands, output, output,
               subject.memory != Memory::kApart};
  if (subject.memory == Memory::kInPlace) {
    // The complex side spans the more memory.
    Tensor& real = IsComplex(output.dtype()) ? call.operands[0] : call.output;
    const Tensor& complex = IsComplex(output.dtype()) ? output : operands[0];
    NDFFT_ASSIGN_OR_RETURN(real,
                           Tensor::Wrap(stream, real.spec(), complex.data()));
  }
  const size_t bytes = call.overwrite_input ? plan.overwriting_workspace_bytes()
                                            : plan.workspace_bytes();
  NDFFT_ASSIGN_OR_RETURN(
      call.scratch,
      Tensor::Empty(stream, DType::kU8, {static_cast<int64_t>(bytes)}));
  NDFFT_RETURN_IF_ERROR(call.Run());
  return call;
}

absl::StatusOr<double> Microseconds(const Stream& stream) {
  NDFFT_RETURN_IF_ERROR(stream.Synchronize());
  timespec time = {};
  clock_gettime(
      stream.device().is_cuda() ? CLOCK_MONOTONIC : CLOCK_THREAD_CPUTIME_ID,
      &time);
  return static_cast<double>(time.tv_sec) * 1e6 +
         static_cast<double>(time.tv_nsec) * 1e-3;
}

absl::Status TakeTurn(Call& call, const Stream& stream) {
  const int burst = stream.device().is_cuda() ? 30 : 1;
  NDFFT_ASSIGN_OR_RETURN(const double start, Microseconds(stream));
  for (int i = 0; i < burst; ++i) NDFFT_RETURN_IF_ERROR(call.Run());
  NDFFT_ASSIGN_OR_RETURN(const double stop, Microseconds(stream));
  call.best = std::min(call.best, (stop - start) / burst);
  return absl::OkStatus();
}

absl::Status Measure(const Job& job, const Stream& stream) {
  NDFFT_ASSIGN_OR_RETURN(Call ours, Prepare(job.subject, stream));
  std::pair<double, std::string> fastest = {HUGE_VAL, ""};
  for (const Subject& baseline : job.baselines) {
    NDFFT_ASSIGN_OR_RETURN(Call other, Prepare(baseline, stream));
    for (int turn = 0; turn < absl::GetFlag(FLAGS_turns); ++turn) {
      NDFFT_RETURN_IF_ERROR(TakeTurn(ours, stream));
      NDFFT_RETURN_IF_ERROR(TakeTurn(other, stream));
    }
    fastest = std::min(fastest, {other.best, baseline.name});
  }
  std::cout << absl::StrFormat("%s\t%.1f\t%s\t%.1f\t%.2f\t%d\n",
                               job.subject.name, ours.best, fastest.second,
                               fastest.first, ours.best / fastest.first,
                               ours.scratch.element_count())
            << std::flush;
  if (absl::GetFlag(FLAGS_explain)) std::cerr << ours.plan.Explain() << "\n";
  return absl::OkStatus();
}

// Fills the cache of kernels on all cores. Measure reports any error.
void CompileAll(const std::vector<Job>& jobs, Device device) {
  cpu::ParallelFor(cpu::MaxThreads(), std::ssize(jobs), [&](int64_t i, int) {
    jobs[i].subject.plan(device).IgnoreError();
    for (const Subject& other : jobs[i].baselines) {
      other.plan(device).IgnoreError();
    }
  });
}

absl::Status Run() {
  NDFFT_ASSIGN_OR_RETURN(const Device device, absl::GetFlag(FLAGS_gpu)
                                                  ? Device::Cuda()
                                                  : Device::Cpu());
  NDFFT_ASSIGN_OR_RETURN(const Stream stream,
                         Stream::Create(device, {.cpu_threads = 1}));
  std::vector<Job> jobs = JobsFor(device);
  std::erase_if(jobs, [](const Job& job) {
    return !absl::StrContains(job.subject.name, absl::GetFlag(FLAGS_jobs));
  });
  if (jobs.empty() || absl::GetFlag(FLAGS_turns) < 1) {
    return absl::InvalidArgumentError(
        "--jobs must be part of a job's name, and --turns positive");
  }
  if (device.is_cuda()) CompileAll(jobs, device);
  std::cout << "job\tus\tbaseline\tbaseline_us\tratio\tscratch_bytes\n";
  for (const Job& job : jobs) NDFFT_RETURN_IF_ERROR(Measure(job, stream));
  return absl::OkStatus();
}

}  // namespace
}  // namespace ndfft::benchmarks

int main(int argc, char** argv) {
  absl::ParseCommandLine(argc, argv);
  const absl::Status status = ndfft::benchmarks::Run();
  if (!status.ok()) {
    std::cerr << "operator_benchmark: " << status.message() << "\n";
  }
  return status.ok() ? 0 : 1;
}
