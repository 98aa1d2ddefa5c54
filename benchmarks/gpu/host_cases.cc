#include "ndfft/benchmarks/gpu/host_cases.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <random>

#include "absl/status/status.h"
#include "ndfft/benchmarks/gpu/transform_cases.h"
#include "ndfft/benchmarks/random_input.h"
#include "ndfft/benchmarks/spot_check.h"
#include "ndfft/ops/cache.h"
#include "ndfft/ops/fft.h"
#include "ndfft/runtime/cpu/parallel_for.h"

namespace ndfft::benchmarks {
namespace {

size_t Bytes(const Tensor& tensor) {
  return tensor.element_count() * SizeOf(tensor.dtype());
}

// `x` and `y` are on the CPU, and `stream` is where the plan runs.
absl::Status RoundTrip(const NdFftPlan& plan, const Stream& stream,
                       const Tensor& x, const Tensor& y) {
  NDFFT_ASSIGN_OR_RETURN(
      const Tensor input,
      Tensor::FromHost(stream, x.dtype(), x.shape(), x.data(), Bytes(x)));
  NDFFT_ASSIGN_OR_RETURN(const Tensor output, plan.Execute(input));
  return output.ToHost(y.data(), Bytes(y));
}

absl::StatusOr<Measurement> PrepareRoundTrip(Timer timer,
                                             const Workload& workload,
                                             bool stay_on_cpu) {
  NDFFT_ASSIGN_OR_RETURN(const Stream cpu, Stream::Create(Device::Cpu()));
  if (stay_on_cpu) timer.stream = cpu;
  timer.calls = std::max(1, timer.calls / 10);
  NDFFT_ASSIGN_OR_RETURN(const NdFftPlan plan,
                         CreatePlan(timer.stream.device(), workload));
  const RandomInput input(workload.input);
  const SpotCheck check(workload, input);
  NDFFT_ASSIGN_OR_RETURN(const Tensor x, input.On(cpu));
  NDFFT_ASSIGN_OR_RETURN(
      const Tensor y,
      Tensor::Zeros(cpu, workload.output.dtype, workload.output.shape));
  return [=] {
    return timer.CheckAndTime(check, [&]() -> absl::StatusOr<Tensor> {
      NDFFT_RETURN_IF_ERROR(stay_on_cpu ? plan.ExecuteInto(x, y)
                                        : RoundTrip(plan, timer.stream, x, y));
      return y;
    });
  };
}

absl::StatusOr<Measurement> PrepareEnqueue(const Stream& stream,
                                           bool one_shot) {
  NDFFT_ASSIGN_OR_RETURN(
      const Workload workload,
      Resolve({.input = {DType::kC64, {4, 256}}, .options = {.axes = {1}}}));
  const RandomInput input(workload.input);
  NDFFT_ASSIGN_OR_RETURN(const NdFftPlan plan,
                         CreatePlan(stream.device(), workload));
  NDFFT_ASSIGN_OR_RETURN(const Tensor x, input.On(stream));
  NDFFT_ASSIGN_OR_RETURN(const Tensor y, one_shot ? Fft(x) : plan.Execute(x));
  NDFFT_RETURN_IF_ERROR(SpotCheck(workload, input).Verify(y).status());
  return [=] {
    return TimeEnqueueing(stream, [&] {
      return one_shot ? Fft(x).status() : plan.ExecuteInto(x, y);
    });
  };
}

// Also counts the kernels that `work` compiles.
template <typename Work>
absl::StatusOr<Figures> TimeOnce(const Work& work) {
  const int64_t before = GetCacheStats().kernels_compiled;
  const Stopwatch watch;
  NDFFT_RETURN_IF_ERROR(work());
  Figures figures = {watch.microseconds()};
  figures.others["kernels_compiled"] =
      static_cast<double>(GetCacheStats().kernels_compiled - before);
  return figures;
}

absl::StatusOr<Figures> TimeFirstPlan(const Stream& stream,
                                      const Workload& workload) {
  // An allocation starts all of CUDA that any program would, and no kernel.
  NDFFT_RETURN_IF_ERROR(Tensor::Empty(stream, DType::kF32, {1}).status());
  NDFFT_RETURN_IF_ERROR(stream.Synchronize());
  absl::StatusOr<NdFftPlan> plan;  // Its destruction is not timed.
  return TimeOnce([&] {
    plan = CreatePlan(stream.device(), workload);
    return plan.status();
  });
}

absl::Status TransformClip(const Tensor& samples, int64_t length) {
  NDFFT_ASSIGN_OR_RETURN(const Tensor clip, samples.Slice(0, 0, length));
  return Rfft(clip).status();
}

absl::StatusOr<Figures> TimeClips(const Stream& stream) {
  constexpr int64_t kShortest = 16'000;
  constexpr int64_t kLongest = 480'000;
  NDFFT_ASSIGN_OR_RETURN(const Tensor samples,
                         RandomInput({DType::kF32, {kLongest}}).On(stream));
  std::vector<absl::Status> results(200);
  return TimeOnce([&] {
    cpu::ParallelFor(
        cpu::MaxThreads(), std::ssize(results), [&](int64_t clip, int) {
          const auto draw = static_cast<int64_t>(std::mt19937(clip)());
          results[clip] = TransformClip(
              samples, kShortest + draw % (kLongest - kShortest + 1));
        });
    for (const absl::Status& result : results) NDFFT_RETURN_IF_ERROR(result);
    return stream.Synchronize();
  });
}

}  // namespace

std::vector<Case> RoundTripCases(const Timer& timer, const Workload& workload) {
  return {{workload.name, "round_trip",
           std::bind_front(PrepareRoundTrip, timer, workload, false)},
          {workload.name, "cpu",
           std::bind_front(PrepareRoundTrip, timer, workload, true)}};
}

std::vector<Case> EnqueueCases(const Stream& stream) {
  return {{"enqueue", "ExecuteInto",
           std::bind_front(PrepareEnqueue, stream, false)},
          {"enqueue", "Fft", std::bind_front(PrepareEnqueue, stream, true)}};
}

Case FirstPlanCase(const Stream& stream, const Workload& workload,
                   const std::string& subject) {
  return {workload.name, subject,
          [=] { return std::bind_front(TimeFirstPlan, stream, workload); }};
}

Case ClipsCase(const Stream& stream) {
  return {"clips", "Rfft", [=] { return std::bind_front(TimeClips, stream); }};
}

}  // namespace ndfft::benchmarks
