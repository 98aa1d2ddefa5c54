#include "ndfft/fft/planner/schedule.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <tuple>
#include <utility>
#include <vector>

#include "ndfft/fft/planner/cosine_steps.h"
#include "ndfft/fft/planner/placements.h"
#include "ndfft/fft/planner/sort_by.h"

namespace ndfft::internal {
namespace {

using Jobs = std::vector<AxisJob>;

bool IsFastest(const View& view, int dim) {
  for (int other = 0; other < view.rank(); ++other) {
    if (Distance(view, other) < Distance(view, dim)) return false;
  }
  return true;
}

AxisJob::Side SideOf(int64_t length, int64_t entries, int64_t tail,
                     bool centered) {
  return {{.placement = centered ? Centered(length, entries)
                                 : Wrapped(length, entries, tail)},
          entries};
}

AxisJob JobFor(const Request& request, const Axis& axis, const Ends& ends) {
  const int64_t n = axis.length;
  const bool last = axis.dim == request.axes.back().dim;
  AxisJob job = {.dim = axis.dim,
                 .domain = last ? request.domain : Domain::kComplex,
                 .lines = LinesAlong(axis.dim, n, request.precision, ends),
                 .input = SideOf(n, ends.source.shape()[axis.dim],
                                 axis.input_tail, axis.input_centered),
                 .output = SideOf(n, ends.target.shape()[axis.dim],
                                  axis.output_tail, axis.output_centered),
                 .edge_weight = last ? request.edge_weight : 1};
  if (ends.source.frames && ends.window) {
    const int64_t taps = ends.window->shape()[0];
    job.input.port.placement = Framed(n, *ends.source.frames);
    job.input.weights = {.memory = {.slot = Slot::kWindow},
                         .placement = Band(n, taps, (n - taps) / 2)};
  }
  return job;
}

double Growth(const AxisJob& job) {
  return static_cast<double>(job.output.entries) /
         static_cast<double>(job.input.entries);
}

// Axes that shrink go first and axes that grow last, so that no sweep runs over
// lines that are all zero or never stored. Among equals, the fastest axis goes
// where the data is largest, next to its neighbours in memory.
void Order(Jobs& jobs, Domain domain, const Ends& ends) {
  SortBy(jobs, [&](const AxisJob& job) {
    double growth = Growth(job);
    if (job.domain == Domain::kRealToComplex) growth = 0;
    if (job.domain == Domain::kComplexToReal) growth = HUGE_VAL;
    const bool fastest_last = domain == Domain::kComplexToReal ||
                              (domain == Domain::kComplex && growth > 1);
    return std::pair(growth, fastest_last ? -Distance(ends.target, job.dim)
                                          : Distance(ends.source, job.dim));
  });
}

// The largest array between two of `jobs`, as a multiple of the input.
double Peak(const Jobs& jobs) {
  double size = 1;
  double peak = 0;
  for (size_t i = 0; i + 1 < jobs.size(); ++i) {
    size *= Growth(jobs[i]);
    peak = std::max(peak, size);
  }
  return peak;
}

// A halved axis must be next to the real data. As a complex axis, cut to half
// its bins, it takes twice the arithmetic but may go anywhere.
Jobs WithoutHalving(Jobs jobs) {
  for (AxisJob& job : jobs) {
    if (job.domain == Domain::kRealToComplex) {
      job.output.port.gains.edge_weight = job.edge_weight;
    } else if (job.domain == Domain::kComplexToReal) {
      job.input.port.gains.edge_weight = job.edge_weight / 2;
    }
    job.domain = Domain::kComplex;
  }
  return jobs;
}

// Orders `jobs`, and returns what that leaves to be multiplied by.
double OrderForLeastWork(Jobs& jobs, Domain domain, const Ends& ends) {
  constexpr double kWorthwhileSaving = 4;
  Order(jobs, domain, ends);
  const auto halved = [](const AxisJob& job) {
    return job.domain != Domain::kComplex;
  };
  if (jobs.size() == 1 || std::ranges::none_of(jobs, halved)) return 1;
  Jobs free = WithoutHalving(jobs);
  Order(free, Domain::kComplex, ends);
  double output = 1;
  for (const AxisJob& job : jobs) output *= Growth(job);
  if (Peak(jobs) <= std::max({1.0, output, kWorthwhileSaving * Peak(free)})) {
    return 1;
  }
  jobs = std::move(free);
  return domain == Domain::kComplexToReal ? 2 : 1;
}

// From the spectrum of `job` back to its output.
AxisJob Inverse(AxisJob job, const AxisJob::Side& spectrum) {
  if (job.domain != Domain::kComplex) job.domain = Domain::kComplexToReal;
  job.input = spectrum;
  job.edge_weight = 1;
  return job;
}

AxisJob::Side WholeSpectrum(const AxisJob& job) {
  const int64_t n = job.lines.length;
  const int64_t bins = job.domain == Domain::kComplex ? n : n / 2 + 1;
  return {{.placement = Band(n, bins)}, bins};
}

Steps ForwardSteps(AxisJob job, const Chip& chip) {
  job.output = WholeSpectrum(job);
  return TransformSteps(job, chip);
}

// Bluestein's algorithm takes a sweep's filter for itself, so the response
// weighs the load of the inverse.
Steps WeightedResponseSteps(const AxisJob& job, const Chip& chip) {
  AxisJob::Side spectrum = WholeSpectrum(job);
  spectrum.port.gains.conjugate = true;
  spectrum.weights = spectrum.port;
  spectrum.weights->memory.slot = Slot::kFilter;
  Steps steps = ForwardSteps(job, chip);
  Append(steps, TransformSteps(Inverse(job, spectrum), chip));
  return steps;
}

// Inverse DFTs are forward ones of the conjugate, which the end undoes.
void Finish(Steps& steps, bool conjugate, double scale) {
  Sweep& last = steps.back().sweep;
  last.target.gains.conjugate = conjugate;
  last.scale *= scale;
}

}  // namespace

Lines LinesAlong(int dim, int64_t length, Precision precision,
                 const Ends& ends) {
  Lines lines = {
      .length = length,
      .precision = precision,
      .contiguous = IsFastest(ends.source, dim) && IsFastest(ends.target, dim)};
  for (int other = 0; other < ends.target.rank(); ++other) {
    if (other != dim) lines.count *= ends.target.shape()[other];
  }
  return lines;
}

Steps ScheduleTransform(const Request& request, const Ends& ends,
                        const Chip& chip) {
  Jobs jobs;
  double scale = request.scale;
  for (const Axis& axis : request.axes) {
    const AxisJob job = JobFor(request, axis, ends);
    const bool needed =
        request.cosine || (jobs.empty() && &axis == &request.axes.back());
    if (axis.length > 1 || needed) {
      jobs.push_back(job);
    } else if (job.domain != Domain::kComplex) {
      scale *= request.edge_weight;
    }
  }
  scale *= OrderForLeastWork(jobs, request.domain, ends);
  Steps steps;
  for (const AxisJob& job : jobs) {
    Append(steps, request.cosine ? CosineSteps(job, *request.cosine, chip)
                                 : TransformSteps(job, chip));
  }
  steps.front().sweep.source.gains.conjugate =
      request.inverse && !ends.source.is_real();
  Finish(steps, request.inverse && !ends.target.is_real(), scale);
  return steps;
}

// The last axis goes there and back in one step, if a smooth one can be last.
Steps ScheduleResponse(const Request& request, const Ends& ends,
                       const Chip& chip) {
  Jobs jobs;
  for (const Axis& axis : request.axes) {
    jobs.push_back(JobFor(request, axis, ends));
  }
  SortBy(jobs, [&](const AxisJob& job) {
    return std::tuple(job.domain == Domain::kComplex, chip.IsSmooth(job.lines),
                      Distance(ends.source, job.dim));
  });
  const AxisJob joint = jobs.back();
  jobs.pop_back();
  Steps steps;
  for (const AxisJob& job : jobs) Append(steps, ForwardSteps(job, chip));
  Append(steps, chip.IsSmooth(joint.lines)
                    ? ResponseSteps(joint, chip)
                    : WeightedResponseSteps(joint, chip));
  std::ranges::reverse(jobs);
  for (const AxisJob& job : jobs) {
    Append(steps, TransformSteps(Inverse(job, WholeSpectrum(job)), chip));
  }
  Finish(steps, !ends.target.is_real(), request.scale);
  return steps;
}

Steps ScheduleSpectrum(absl::Span<const ConvolvedAxis> axes) {
  Steps steps;
  for (const auto& [job, factors] : axes) {
    Append(steps, ToSpectrumSteps(job, factors));
  }
  return steps;
}

Steps ScheduleConvolution(absl::Span<const ConvolvedAxis> axes,
                          bool real_output) {
  Steps back;
  double scale = 1;
  for (const auto& [job, factors] : axes) {
    Steps earlier = std::exchange(back, FromSpectrumSteps(job, factors));
    Append(back, earlier);
    scale /= static_cast<double>(job.lines.length);
  }
  Steps steps =
      JoinByFilter(ScheduleSpectrum(axes), {.slot = Slot::kFilter}, back);
  Finish(steps, !real_output, scale);
  return steps;
}

}  // namespace ndfft::internal
