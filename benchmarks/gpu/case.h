// One measurement, and the way that calls are timed.

#ifndef NDFFT_BENCHMARKS_GPU_CASE_H_
#define NDFFT_BENCHMARKS_GPU_CASE_H_

#include <algorithm>
#include <chrono>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "ndfft/benchmarks/spot_check.h"
#include "ndfft/runtime/status_macros.h"
#include "ndfft/runtime/stream.h"

namespace ndfft::benchmarks {

struct Figures {
  double microseconds = 0;
  std::map<std::string, double> others = {};
  std::string plan = {};
};

using Measurement = std::function<absl::StatusOr<Figures>()>;

struct Case {
  std::string row;      // The job.
  std::string subject;  // What does it.
  // Does the slow work that is not timed, on any thread, before any case is
  // measured. Returns Unimplemented if the subject cannot do the job.
  std::function<absl::StatusOr<Measurement>()> prepare;
};

class Stopwatch {
 public:
  double microseconds() const {
    return std::chrono::duration<double, std::micro>(Clock::now() - start_)
        .count();
  }

 private:
  using Clock = std::chrono::steady_clock;

  Clock::time_point start_ = Clock::now();
};

inline double Median(std::vector<double> values) {
  std::ranges::sort(values);
  return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

// Times calls on a stream as gpu_peers.py does.
struct Timer {
  Stream stream;
  int bursts = 7;
  int calls = 30;

  // Returns the median over the bursts of the wall-clock time per call. `call`
  // returns a StatusOr. As in Python, each result lives until the next exists,
  // so two outputs take turns in the cache.
  template <typename Call>
  absl::StatusOr<double> Microseconds(const Call& call) const {
    for (int warm_up = 0; warm_up < std::min(calls, 3); ++warm_up) {
      NDFFT_RETURN_IF_ERROR(call().status());
      NDFFT_RETURN_IF_ERROR(stream.Synchronize());
    }
    decltype(call()) result;
    std::vector<double> times;
    for (int burst = 0; burst < bursts; ++burst) {
      const Stopwatch watch;
      for (int i = 0; i < calls; ++i) {
        result = call();
        if (!result.ok()) return result.status();
      }
      NDFFT_RETURN_IF_ERROR(stream.Synchronize());
      times.push_back(watch.microseconds() / calls);
    }
    return Median(times);
  }

  // Times `call` only if its first result passes `check`.
  template <typename Call>
  absl::StatusOr<Figures> CheckAndTime(const SpotCheck& check,
                                       const Call& call) const {
    Figures figures;
    {
      NDFFT_ASSIGN_OR_RETURN(const auto result, call());
      NDFFT_ASSIGN_OR_RETURN(figures.others["error"], check.Verify(result));
    }
    NDFFT_ASSIGN_OR_RETURN(figures.microseconds, Microseconds(call));
    return figures;
  }
};

// Returns the time that `call`, which gives a Status, takes to return. Bursts
// are far shorter than CUDA's queue, so no call waits for room in it.
template <typename Call>
absl::StatusOr<Figures> TimeEnqueueing(const Stream& stream, const Call& call) {
  constexpr int kBursts = 101;
  constexpr int kCalls = 100;
  std::vector<double> times;
  for (int burst = 0; burst < kBursts; ++burst) {
    const Stopwatch watch;
    for (int i = 0; i < kCalls; ++i) NDFFT_RETURN_IF_ERROR(call());
    times.push_back(watch.microseconds() / kCalls);
    NDFFT_RETURN_IF_ERROR(stream.Synchronize());
  }
  return Figures{Median(times)};
}

}  // namespace ndfft::benchmarks

#endif  // NDFFT_BENCHMARKS_GPU_CASE_H_
