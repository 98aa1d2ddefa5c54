#include "ndfft/fft/planner/schedule.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <limits>
#include <utility>
#include <vector>

#include "ndfft/fft/ir/pass.h"
#include "ndfft/fft/ir/transform.h"
#include "ndfft/fft/planner/axis_steps.h"
#include "ndfft/fft/planner/chip.h"
#include "ndfft/fft/planner/sort_by.h"

namespace ndfft::internal {
namespace {

// The distance between neighbours along `dim`; infinite if there are none.
int64_t Distance(const Operand& operand, int dim) {
  return operand.shape[dim] > 1 && operand.strides[dim] != 0
             ? std::abs(operand.strides[dim])
             : std::numeric_limits<int64_t>::max();
}

bool IsFastest(const Operand& operand, int dim) {
  for (int other = 0; other < std::ssize(operand.shape); ++other) {
    if (Distance(operand, other) < Distance(operand, dim)) return false;
  }
  return true;
}

Domain DomainOf(const Transform& transform, const Axis& axis) {
  return axis.dim == transform.axes.back().dim ? transform.domain
                                               : Domain::kComplex;
}

Placement Band(int64_t length, int64_t entries, int64_t tail) {
  if (entries == length) tail = 0;
  return {.length = length, .head = entries - tail, .tail = tail};
}

int64_t Entries(const Placement& at) { return at.head + at.tail; }

Lines LinesAlong(const Transform& transform, const Axis& axis) {
  Lines lines = {
      .length = axis.length,
      .precision = ComputePrecision(transform.input.element.precision),
      .contiguous = IsFastest(transform.input, axis.dim) &&
                    IsFastest(transform.output, axis.dim)};
  for (int dim = 0; dim < std::ssize(transform.output.shape); ++dim) {
    if (dim != axis.dim) lines.count *= transform.output.shape[dim];
  }
  return lines;
}

AxisJob JobFor(const Transform& transform, const Axis& axis) {
  const Domain domain = DomainOf(transform, axis);
  const int64_t n = axis.length;
  const int64_t inputs =
      std::min(transform.input.shape[axis.dim],
               domain == Domain::kComplexToReal ? n / 2 + 1 : n);
  const int64_t outputs =
      std::min(transform.output.shape[axis.dim], OutputPoints(transform, axis));
  AxisJob job = {.dim = axis.dim,
                 .domain = domain,
                 .lines = LinesAlong(transform, axis),
                 .input = Band(n, inputs, axis.input_tail),
                 .output = Band(n, outputs, axis.output_tail),
                 .edge_weight = transform.edge_weight};
  if (transform.framing) {
    job.input = {.length = n,
                 .first = transform.framing->padding,
                 .head = transform.input.shape[axis.dim],
                 .framed = true};
  }
  return job;
}

// Axes that shrink go first and axes that grow last, so that no sweep runs over
// lines that are all zero or never stored. Among equals, the fastest axis goes
// where the data is largest, next to its neighbours in memory.
void Order(std::vector<AxisJob>& jobs, const Transform& transform) {
  const auto rank = [&](const AxisJob& job) {
    double growth = static_cast<double>(Entries(job.output)) /
                    static_cast<double>(Entries(job.input));
    if (job.domain == Domain::kRealToComplex) growth = 0;
    if (job.domain == Domain::kComplexToReal) growth = HUGE_VAL;
    const bool fastest_last =
        transform.domain == Domain::kComplexToReal ||
        (transform.domain == Domain::kComplex && growth > 1);
    return std::pair(growth, fastest_last ? -Distance(transform.output, job.dim)
                                          : Distance(transform.input, job.dim));
  };
  SortBy(jobs, rank);
}

void Append(Steps& steps, const Steps& more) {
  steps.insert(steps.end(), more.begin(), more.end());
}

// The axes of a convolution that do any work, fastest first; never none.
std::vector<Axis> ConvolvedAxes(const Transform& transform) {
  std::vector<Axis> axes(transform.axes.begin(), transform.axes.end());
  std::erase_if(axes, [](const Axis& axis) { return axis.length == 1; });
  if (axes.empty()) axes.push_back(transform.axes.back());
  SortBy(axes,
         [&](const Axis& axis) { return Distance(transform.input, axis.dim); });
  return axes;
}

}  // namespace

int64_t OutputPoints(const Transform& transform, const Axis& axis) {
  return DomainOf(transform, axis) == Domain::kRealToComplex
             ? axis.length / 2 + 1
             : axis.length;
}

Schedule ScheduleTransform(const Transform& transform, const Chip& chip) {
  Schedule schedule = {.shape = transform.input.shape, .steps = {}};
  std::vector<AxisJob> jobs;
  double scale = transform.scale;
  for (const Axis& axis : transform.axes) {
    const AxisJob job = JobFor(transform, axis);
    schedule.shape[axis.dim] =
        job.input.framed ? axis.length : Entries(job.input);
    const bool needed = jobs.empty() && &axis == &transform.axes.back();
    if (axis.length > 1 || needed) {
      jobs.push_back(job);
    } else if (job.domain != Domain::kComplex) {
      scale *= transform.edge_weight;
    }
  }
  Order(jobs, transform);
  for (const AxisJob& job : jobs) {
    Append(schedule.steps, TransformSteps(job, chip));
  }
  Sweep& first = schedule.steps.front().sweep;
  Sweep& last = schedule.steps.back().sweep;
  first.source.conjugate =
      transform.inverse && transform.input.element.parts != Parts::kReal;
  last.target.conjugate =
      transform.inverse && transform.output.element.parts != Parts::kReal;
  last.scale *= scale;
  return schedule;
}

ConvolutionSchedule ScheduleConvolution(const Transform& transform,
                                        const Chip& chip) {
  const Filter& second = *transform.filter;  // NOLINT: the caller's promise.
  Schedule filter = {.shape = second.operand.shape, .steps = {}};
  for (size_t dim = 0; dim < filter.shape.size(); ++dim) {
    if (second.operand.strides[dim] == 0) filter.shape[dim] = 1;
  }
  Schedule signal = {.shape = transform.input.shape, .steps = {}};
  for (const Axis& axis : transform.axes) {
    signal.shape[axis.dim] = std::min(signal.shape[axis.dim], axis.length);
    filter.shape[axis.dim] =
        std::min(second.operand.shape[axis.dim], axis.length);
  }

  Steps back;
  double scale = transform.scale;
  const std::vector<Axis> axes = ConvolvedAxes(transform);
  for (const Axis& axis : axes) {
    AxisJob job = {.dim = axis.dim, .lines = LinesAlong(transform, axis)};
    job.lines.real =
        transform.domain != Domain::kComplex && &axis == &axes.front();
    job.lines.filtered = &axis == &axes.back();
    const int64_t n = job.lines.length = chip.FastLength(job.lines);
    const Factors factors = chip.Split(job.lines);
    scale /= static_cast<double>(n);

    job.input = {.length = n, .head = filter.shape[axis.dim]};
    Append(filter.steps, ToSpectrumSteps(job, factors));
    job.input.head = signal.shape[axis.dim];
    Append(signal.steps, ToSpectrumSteps(job, factors));
    job.output = {.length = n,
                  .first = axis.output_first,
                  .head = transform.output.shape[axis.dim]};
    Steps earlier = std::exchange(back, FromSpectrumSteps(job, factors));
    Append(back, earlier);
  }
  filter.steps.front().sweep.source.conjugate = second.conjugate;
  signal.steps = JoinByFilter(std::move(signal.steps), {}, back);
  Sweep& last = signal.steps.back().sweep;
  last.target.conjugate = transform.domain == Domain::kComplex;
  last.scale = scale;
  return {std::move(filter), std::move(signal)};
}

}  // namespace ndfft::internal
