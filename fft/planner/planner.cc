// Groups a schedule's steps into passes, and finds memory for what lies between
// them.

#include "ndfft/fft/planner/planner.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <numeric>
#include <optional>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/types/span.h"
#include "ndfft/fft/planner/bind.h"
#include "ndfft/fft/planner/schedule.h"
#include "ndfft/fft/planner/sort_by.h"
#include "ndfft/runtime/status_macros.h"

namespace ndfft::internal {
namespace {

// Keeps every byte count and every sum of a few of them within int64_t.
constexpr double kMostElements = 0x1p56;

// The steps of one pass, and the shape that it loads.
struct Group {
  absl::Span<const Step> steps;
  Shape shape;
};

// The shape before each step, and after the last.
std::vector<Shape> Shapes(const Schedule& schedule) {
  std::vector<Shape> shapes = {schedule.shape};
  for (const Step& step : schedule.steps) {
    shapes.push_back(shapes.back());
    shapes.back()[step.dim] = step.extent;
  }
  return shapes;
}

absl::Status CheckAddressable(const Schedule& schedule) {
  Shape bound = schedule.shape;
  for (const Step& step : schedule.steps) {
    bound[step.dim] = std::max(bound[step.dim], step.extent);
  }
  double count = 1;
  for (const int64_t extent : bound) count *= static_cast<double>(extent);
  if (count <= kMostElements) return absl::OkStatus();
  return absl::ResourceExhaustedError(
      absl::StrCat("an intermediate of shape [", absl::StrJoin(bound, ", "),
                   "] is larger than any memory"));
}

int64_t ScratchBytes(const View& dense) {
  int64_t bytes = dense.operand.element.bytes();
  for (const int64_t extent : dense.operand.shape) bytes *= extent;
  return AlignScratch(bytes);
}

// The cheapest way to cut the steps into passes.
std::vector<Group> GroupSteps(const Binder& binder, const Schedule& schedule,
                              const View& source, const View& target) {
  const absl::Span<const Step> steps = schedule.steps;
  const size_t count = steps.size();
  if (count == 1) return {{steps, schedule.shape}};

  const std::vector<Shape> shapes = Shapes(schedule);
  std::vector<double> cost(shapes.size(), HUGE_VAL);  // Of the steps from i on.
  std::vector<size_t> size(shapes.size(), 1);         // Of their first pass.
  cost[count] = 0;
  for (size_t i = count; i-- > 0;) {
    for (size_t end = i + 1; end <= std::min(count, i + size_t{kMostSweeps});
         ++end) {
      const std::optional<double> pass = binder.chip->Cost(
          binder.Bind(steps.subspan(i, end - i), shapes[i],
                      i == 0 ? source : binder.Dense(shapes[i]),
                      end == count ? target : binder.Dense(shapes[end])));
      if (pass && *pass + cost[end] < cost[i]) {
        cost[i] = *pass + cost[end];
        size[i] = end - i;
      }
    }
  }
  std::vector<Group> groups;
  for (size_t i = 0; i < count; i += size[i]) {
    groups.push_back({steps.subspan(i, size[i]), shapes[i]});
  }
  return groups;
}

bool CanHold(const View& target, const Shape& shape, Precision precision) {
  const Element element = target.operand.element;
  return element.precision == precision &&
         (element.parts == Parts::kInterleaved ||
          element.parts == Parts::kPlanar) &&
         std::ranges::equal(shape, target.operand.shape, std::less_equal());
}

// Returns the view that each pass loads, and last the one that the final pass
// stores. An intermediate lies in the target if it can. Otherwise it shares
// scratch with the next one if the pass between them works in place, and the
// two regions of scratch take turns if not.
std::vector<View> AssignMemory(const Binder& binder,
                               absl::Span<const Group> groups,
                               const View& source, const View& target,
                               int64_t& scratch_bytes) {
  struct Buffer {
    Shape shape;
    int region;
  };
  constexpr int kInTarget = -1;
  std::vector<Buffer> buffers;
  std::vector<int> home(groups.size() + 1, kInTarget);
  for (size_t i = groups.size() - 1; i > 0; --i) {
    const auto& [steps, shape] = groups[i];
    const bool in_place = steps.size() > 1 || steps[0].in_place;
    const int next = home[i + 1];
    if (CanHold(target, shape, binder.precision) &&
        (in_place || next != kInTarget)) {
      continue;
    }
    if (in_place && next != kInTarget) {
      Shape& shared = buffers[next].shape;
      std::ranges::transform(shared, shape, shared.begin(), std::ranges::max);
    } else {
      buffers.push_back(
          {shape, next == kInTarget ? 0 : 1 - buffers[next].region});
    }
    home[i] = static_cast<int>(buffers.size()) - 1;
  }

  int64_t bytes[2] = {};
  for (const auto& [shape, region] : buffers) {
    bytes[region] = std::max(bytes[region], ScratchBytes(binder.Dense(shape)));
  }
  std::vector<View> views(groups.size() + 1, target);
  views[0] = source;
  for (size_t i = 1; i < groups.size(); ++i) {
    if (home[i] == kInTarget) continue;
    const auto& [shape, region] = buffers[home[i]];
    views[i] = binder.Dense(shape, scratch_bytes + region * bytes[0]);
  }
  scratch_bytes += bytes[0] + bytes[1];
  return views;
}

// Appends the passes of `schedule`, which may use scratch from `reserved` on.
void AppendPasses(const Binder& binder, const Schedule& schedule,
                  const View& source, const View& target, int64_t reserved,
                  Program& program) {
  const std::vector<Group> groups =
      GroupSteps(binder, schedule, source, target);
  const std::vector<View> views =
      AssignMemory(binder, groups, source, target, reserved);
  program.scratch_bytes = std::max(program.scratch_bytes, reserved);
  for (size_t i = 0; i < groups.size(); ++i) {
    program.passes.push_back(
        binder.Bind(groups[i].steps, groups[i].shape, views[i], views[i + 1]));
  }
}

// Zeroes the output, as DFTs of one point that is never loaded.
Pass ZeroPass(Binder binder, const View& output) {
  Shape shape = output.operand.shape;
  View target = output;
  Step step = {.dim = static_cast<int>(shape.size())};
  step.sweep.source.placement.head = 0;
  shape.push_back(1);
  target.operand.strides.push_back(0);
  if (!target.operand.imag_strides.empty()) {
    target.operand.imag_strides.push_back(0);
  }
  const View nothing = {
      .operand = {.element = {binder.precision, Parts::kInterleaved},
                  .strides = Shape(shape.size(), 0)}};
  binder.framing.reset();
  return binder.Bind({step}, shape, nothing, target);
}

Binder BinderFor(const Transform& transform, const Chip& chip) {
  Binder binder = {
      .chip = &chip,
      .precision = ComputePrecision(transform.input.element.precision),
      .framing = transform.framing};
  const Shape& strides = transform.output.strides;
  binder.order.resize(strides.size());
  std::iota(binder.order.rbegin(), binder.order.rend(), 0);
  SortBy(binder.order, [&](int dim) { return std::abs(strides[dim]); });
  return binder;
}

bool IsEmpty(const Operand& operand) {
  return std::ranges::find(operand.shape, 0) != operand.shape.end();
}

// Strides along extents of 1 may be anything, even too large to multiply.
View ViewOf(Slot slot, Operand operand) {
  for (size_t dim = 0; dim < operand.shape.size(); ++dim) {
    if (operand.shape[dim] > 1) continue;
    operand.strides[dim] = 0;
    if (!operand.imag_strides.empty()) operand.imag_strides[dim] = 0;
  }
  return {.slot = slot, .operand = std::move(operand)};
}

}  // namespace

absl::StatusOr<Program> PlanProgram(const Transform& transform,
                                    const Chip& chip) {
  Binder binder = BinderFor(transform, chip);
  const View input = ViewOf(Slot::kInput, transform.input);
  const View output = ViewOf(Slot::kOutput, transform.output);
  const std::optional<Filter>& filter = transform.filter;
  Program program;
  if (IsEmpty(transform.input) || (filter && IsEmpty(filter->operand))) {
    program.passes.push_back(ZeroPass(binder, output));
  } else if (filter) {
    const ConvolutionSchedule schedule = ScheduleConvolution(transform, chip);
    NDFFT_RETURN_IF_ERROR(CheckAddressable(schedule.filter));
    NDFFT_RETURN_IF_ERROR(CheckAddressable(schedule.signal));
    binder.filter = binder.Dense(Shapes(schedule.filter).back());
    const int64_t reserved = ScratchBytes(binder.filter);
    AppendPasses(binder, schedule.filter,
                 ViewOf(Slot::kSecond, filter->operand), binder.filter,
                 reserved, program);
    AppendPasses(binder, schedule.signal, input, output, reserved, program);
  } else {
    const Schedule schedule = ScheduleTransform(transform, chip);
    NDFFT_RETURN_IF_ERROR(CheckAddressable(schedule));
    // Entries past the last point must end as zeros, so they are no scratch.
    View used = output;
    for (const Axis& axis : transform.axes) {
      int64_t& extent = used.operand.shape[axis.dim];
      extent = std::min(extent, OutputPoints(transform, axis));
    }
    if (used.operand.shape != output.operand.shape) {
      program.passes.push_back(ZeroPass(binder, output));
    }
    AppendPasses(binder, schedule, input, used, 0, program);
  }
  return program;
}

}  // namespace ndfft::internal
