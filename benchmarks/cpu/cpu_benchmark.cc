// Times ndfft and its peers in turn on each row of a table. compare_cpu.py is
// the usual way to run it.
//
// Each benchmark is "ROW/THREADS". It has a counter for each subject, in
// microseconds per call. The first subject's is the fastest of many short
// bursts, since a busy machine only ever adds time. The others' are that times
// the median of their ratios to it within a turn, since the machine's load
// comes and goes.

#include <time.h>  // NOLINT(modernize-deprecated-headers): for POSIX's clocks.

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <iostream>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "absl/flags/flag.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "benchmark/benchmark.h"
#include "ndfft/benchmarks/cpu/contender.h"
#include "ndfft/benchmarks/main.h"
#include "ndfft/benchmarks/random_input.h"
#include "ndfft/benchmarks/spot_check.h"
#include "ndfft/benchmarks/workload.h"
#include "ndfft/fft/nd_fft_plan.h"
#include "ndfft/runtime/status_macros.h"
#include "ndfft/runtime/stream.h"
#include "ndfft/tensor/dtype.h"

ABSL_FLAG(std::string, table, "benchmarks/cpu_workloads.tsv", "The workloads.");
ABSL_FLAG(std::vector<std::string>, subjects,
          std::vector<std::string>({"ndfft", "fftw"}),
          "Of ndfft, allocating, f16, bf16, mkl, fftw and eigen.");
ABSL_FLAG(std::vector<std::string>, threads, {"1"}, "The thread counts.");
ABSL_FLAG(bool, explain, false, "Whether to label each row with its plan.");
ABSL_FLAG(int, turns, 7, "How often each subject gets its turn.");

namespace ndfft::benchmarks {
namespace {

constexpr double kTurnMicroseconds = 15'000;
constexpr double kBurstMicroseconds = 300;

struct Subject {
  absl::StatusOr<Contender> (*make)(const Workload&, const Tensor&);
  DType single = DType::kF32;  // What stands in for f32.
};

absl::StatusOr<Subject> FindSubject(const std::string& name) {
  const std::map<std::string, Subject> subjects = {
      {"ndfft", {MakeReusing}},
      {"allocating", {MakeAllocating}},
      {"f16", {MakeReusing, DType::kF16}},
      {"bf16", {MakeReusing, DType::kBF16}},
      {"mkl", {MakeMkl}},
      {"fftw", {MakeFftw}},
      {"eigen", {MakeEigen}}};
  if (subjects.contains(name)) return subjects.at(name);
  return absl::InvalidArgumentError(absl::StrCat(
      "--subjects has \"", name, "\", which --helpfull does not list"));
}

// One thread is charged only for the time that it has a core.
double Microseconds(int threads) {
  timespec time = {};
  clock_gettime(threads == 1 ? CLOCK_THREAD_CPUTIME_ID : CLOCK_MONOTONIC,
                &time);
  return static_cast<double>(time.tv_sec) * 1e6 +
         static_cast<double>(time.tv_nsec) * 1e-3;
}

// Returns a contender whose result has been checked.
absl::StatusOr<Contender> Prepare(const Subject& subject, Workload row,
                                  const Stream& stream) {
  if (subject.single != DType::kF32) {
    DType& dtype = row.input.dtype;
    if (RealDType(dtype) != DType::kF32) {
      return absl::UnimplementedError("only f32 is compared with the halves");
    }
    dtype = IsComplex(dtype) ? ComplexDType(subject.single) : subject.single;
    NDFFT_ASSIGN_OR_RETURN(row, Resolve(row));
  }
  const RandomInput values(row.input);
  NDFFT_ASSIGN_OR_RETURN(const Tensor input, values.On(stream));
  NDFFT_ASSIGN_OR_RETURN(Contender contender, subject.make(row, input));
  // The second call shows that the first has spoiled nothing.
  NDFFT_RETURN_IF_ERROR(contender().status());
  NDFFT_ASSIGN_OR_RETURN(const Tensor* const result, contender());
  NDFFT_RETURN_IF_ERROR(SpotCheck(row, values).Verify(*result).status());
  return contender;
}

absl::StatusOr<double> TimeTurn(const Contender& contender, int threads) {
  const double end = Microseconds(threads) + kTurnMicroseconds;
  double best = HUGE_VAL;
  int calls = 1;
  // At least two bursts: the first finds another subject's data in the caches.
  for (int burst = 0; burst < 2 || Microseconds(threads) < end; ++burst) {
    const double start = Microseconds(threads);
    for (int i = 0; i < calls; ++i) NDFFT_RETURN_IF_ERROR(contender().status());
    best = std::min(best, (Microseconds(threads) - start) / calls);
    calls = static_cast<int>(kBurstMicroseconds / std::max(best, 0.01)) + 1;
  }
  return best;
}

using Contenders = std::vector<std::pair<std::string, Contender>>;

absl::Status TakeTurns(const Contenders& contenders, int threads,
                       benchmark::State& state) {
  std::map<std::string, std::vector<double>> ratios;
  double fastest = HUGE_VAL;
  while (state.KeepRunning()) {
    double first = 0;
    for (const auto& [name, contender] : contenders) {
      NDFFT_ASSIGN_OR_RETURN(const double time, TimeTurn(contender, threads));
      if (first == 0) first = time;
      ratios[name].push_back(time / first);
    }
    fastest = std::min(fastest, first);
    state.SetIterationTime(first * 1e-6);
  }
  for (auto& [name, list] : ratios) {
    std::ranges::sort(list);
    state.counters[name] = fastest * list[list.size() / 2];
  }
  return absl::OkStatus();
}

// No other plan is alive, so this one builds all its tables.
absl::StatusOr<double> TimePlan(const Workload& row, benchmark::State& state) {
  const double start = Microseconds(1);
  NDFFT_ASSIGN_OR_RETURN(
      const NdFftPlan plan,
      NdFftPlan::Create(Device::Cpu(), row.input, row.kind, row.options));
  const double time = Microseconds(1) - start;
  if (absl::GetFlag(FLAGS_explain)) state.SetLabel(plan.Explain());
  return time;
}

absl::Status Measure(const Workload& row, int threads,
                     benchmark::State& state) {
  NDFFT_ASSIGN_OR_RETURN(
      const Stream stream,
      Stream::Create(Device::Cpu(), {.cpu_threads = threads}));
  NDFFT_ASSIGN_OR_RETURN(state.counters["plan"], TimePlan(row, state));
  Contenders contenders;
  for (const std::string& name : absl::GetFlag(FLAGS_subjects)) {
    NDFFT_ASSIGN_OR_RETURN(const Subject subject, FindSubject(name));
    absl::StatusOr<Contender> contender = Prepare(subject, row, stream);
    if (absl::IsUnimplemented(contender.status())) continue;
    // On long lines Eigen is too inaccurate for the check. In some layouts MKL
    // heeds the imaginary parts that a real result must ignore.
    if ((name == "eigen" || name == "mkl") &&
        absl::IsDataLoss(contender.status())) {
      std::cerr << row.name << ": " << name << " is not timed, as "
                << contender.status().message() << "\n";
      continue;
    }
    if (!contender.ok()) {
      return {contender.status().code(),
              absl::StrCat(name, ": ", contender.status().message())};
    }
    contenders.emplace_back(name, *std::move(contender));
  }
  return TakeTurns(contenders, threads, state);
}

// Returns whether no row failed.
absl::StatusOr<bool> Run() {
  NDFFT_ASSIGN_OR_RETURN(const std::vector<Workload> rows,
                         ReadWorkloads(absl::GetFlag(FLAGS_table)));
  if (absl::GetFlag(FLAGS_turns) < 1) {
    return absl::InvalidArgumentError("--turns must be positive");
  }
  bool none_failed = true;
  for (const Workload& row : rows) {
    for (const std::string& text : absl::GetFlag(FLAGS_threads)) {
      int threads = 0;
      if (!absl::SimpleAtoi(text, &threads) || threads < 1) {
        return absl::InvalidArgumentError(absl::StrCat(
            "--threads has \"", text, "\", but takes positive integers"));
      }
      const auto run = [&row, &none_failed, threads](benchmark::State& state) {
        const absl::Status status = Measure(row, threads, state);
        if (status.ok()) return;
        state.SkipWithError(status.ToString());
        none_failed = false;
      };
      benchmark::RegisterBenchmark(absl::StrCat(row.name, "/", threads), run)
          ->Iterations(absl::GetFlag(FLAGS_turns))
          ->UseManualTime()
          ->Unit(benchmark::kMicrosecond);
    }
  }
  benchmark::RunSpecifiedBenchmarks();
  return none_failed;
}

}  // namespace
}  // namespace ndfft::benchmarks

// Exits with 1 if a row failed, and with 2 if none could start.
int main(int argc, char** argv) {
  namespace benchmarks = ndfft::benchmarks;
  return benchmarks::Main(argc, argv, "cpu_benchmark", benchmarks::Run,
                          /*if_any_failed=*/1);
}
