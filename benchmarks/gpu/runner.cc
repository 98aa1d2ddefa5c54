#include "ndfft/benchmarks/gpu/runner.h"

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <numeric>
#include <string>
#include <string_view>
#include <utility>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_replace.h"
#include "benchmark/benchmark.h"
#include "ndfft/runtime/cpu/parallel_for.h"
#include "ndfft/runtime/status_macros.h"

namespace ndfft::benchmarks {
namespace {

using Prepared = absl::StatusOr<Measurement>;

std::vector<Prepared> PrepareAll(const std::vector<Case>& cases) {
  // The subjects of a row share kernels. Side by side, one would only wait.
  std::vector<size_t> order(cases.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {},
                    [&](size_t i) { return std::pair(cases[i].subject, i); });
  std::vector<Prepared> prepared(cases.size());
  cpu::ParallelFor(cpu::MaxThreads(), std::ssize(cases), [&](int64_t i, int) {
    prepared[order[i]] = cases[order[i]].prepare();
  });
  return prepared;
}

// Flushes, so that a crash loses nothing.
void Write(std::ostream& out, const Case& subject, std::string_view metric,
           std::string_view value) {
  out << absl::StrFormat(
             "%s\t%s\t%s\t%s\n", subject.row, subject.subject, metric,
             absl::StrReplaceAll(value, {{"\t", " "}, {"\n", " | "}}))
      << std::flush;
}

// Returns false if the case failed.
bool Run(benchmark::State& state, const Case& subject, const Prepared& prepared,
         std::ostream& out) {
  Write(out, subject, "status", "running");
  const absl::StatusOr<Figures> figures =
      prepared.ok() ? (*prepared)() : prepared.status();
  if (absl::IsUnimplemented(figures.status())) {
    state.SkipWithMessage(std::string(figures.status().message()));
    Write(out, subject, "status", "skipped");
    return true;
  }
  if (!figures.ok()) {
    state.SkipWithError(figures.status().ToString());
    Write(out, subject, "status", figures.status().ToString());
    return false;
  }
  while (state.KeepRunning()) {
    state.SetIterationTime(figures->microseconds * 1e-6);
  }
  Write(out, subject, "us", absl::StrCat(figures->microseconds));
  for (const auto& [metric, value] : figures->others) {
    state.counters[metric] = value;
    Write(out, subject, metric, absl::StrFormat("%.12g", value));
  }
  if (!figures->plan.empty()) Write(out, subject, "plan", figures->plan);
  Write(out, subject, "status", "ok");
  return true;
}

}  // namespace

absl::StatusOr<bool> RunCases(const std::vector<Case>& cases,
                              const Stream& stream, std::ostream& figures) {
  const std::vector<Prepared> prepared = PrepareAll(cases);
  NDFFT_RETURN_IF_ERROR(stream.Synchronize());
  bool none_failed = true;
  for (size_t i = 0; i < cases.size(); ++i) {
    benchmark::RegisterBenchmark(
        absl::StrCat(cases[i].row, "/", cases[i].subject),
        [&, i](benchmark::State& state) {
          if (Run(state, cases[i], prepared[i], figures)) return;
          none_failed = false;
          if (!stream.Synchronize().ok()) std::_Exit(3);
        })
        ->Iterations(1)
        ->UseManualTime()
        ->Unit(benchmark::kMicrosecond);
  }
  benchmark::RunSpecifiedBenchmarks();
  benchmark::ClearRegisteredBenchmarks();
  return none_failed;
}

}  // namespace ndfft::benchmarks
