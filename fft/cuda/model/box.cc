#include "ndfft/fft/cuda/model/box.h"

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <numeric>
#include <optional>
#include <utility>
#include <vector>

#include "ndfft/fft/cuda/model/tiling.h"
#include "ndfft/fft/planner/sort_by.h"

namespace ndfft::gpu {
namespace {

using internal::Loop;
using internal::Memory;
using internal::Pass;
using internal::Port;
using internal::Rotation;
using internal::Slot;
using internal::Strides;
using internal::Sweep;

struct Axis {
  int points = 1;
  bool halved = false;
  Rotation input = {.entries = 1};
  Rotation output = {.entries = 1};
  Strides strides = {};
};

// It has no entries if the port does more than rotate, pad and crop.
Rotation RotationOf(const Port& port, int64_t points, bool real) {
  const Parts parts = port.memory.element.parts;
  const Rotation rotation = FindRotation(port, points).value_or(Rotation{});
  const bool plain =
      parts != Parts::kPower && (parts == Parts::kReal) == real &&
      !(real && rotation.shift % 2 != 0) &&
      !(port.gains.conjugate && (real || port.memory.slot == Slot::kCell));
  return plain ? rotation : Rotation{};
}

Rotation InputOf(const Sweep& sweep) {
  return RotationOf(sweep.source, sweep.source_points(), sweep.real_source());
}

Rotation OutputOf(const Sweep& sweep) {
  return RotationOf(sweep.target, sweep.target_points(), sweep.real_target());
}

// Unlike a plain sweep, it may rotate, pad and crop, and have planar ends.
bool FitsABox(const Sweep& sweep) {
  const auto& [domain, length, source, source_weights, filter, twiddle_length,
               scale, target_weights, target, inner] = sweep;
  const Rotation input = InputOf(sweep);
  const Rotation output = OutputOf(sweep);
  return !source_weights && !filter && twiddle_length == 0 && !target_weights &&
         ComplexPoints(sweep) > 1 && input.entries > 1 && output.entries > 1 &&
         !(sweep.real_source() &&
           (source.memory.slot == Slot::kCell || output.shift != 0)) &&
         !(sweep.real_target() &&
           (target.memory.slot == Slot::kCell || input.shift != 0));
}

// The strides of the axis that has `stride` in the cell at one end of `sweep`.
// Its loop may have been merged with a faster one.
Strides AcrossSweep(const Sweep& sweep, int64_t Strides::* cell,
                    int64_t stride) {
  for (const Loop& loop : sweep.inner) {
    const int64_t unit = loop.strides.*cell;
    if (unit == 0 || stride % unit != 0 || stride / unit >= loop.extent) {
      continue;
    }
    const int64_t turns = stride / unit;
    return {.source = loop.strides.source * turns,
            .source_imag = loop.strides.source_imag * turns,
            .target = loop.strides.target * turns,
            .target_imag = loop.strides.target_imag * turns};
  }
  return {};
}

// Follows the axis of sweep `s` through the cells to both ends of the pass.
Axis AxisOf(const Pass& pass, int s) {
  const Sweep& sweep = pass.sweeps[s];
  Strides first = {.source = sweep.source.memory.stride,
                   .source_imag = sweep.source.memory.imag_stride};
  for (int i = s - 1; i >= 0; --i) {
    first = AcrossSweep(pass.sweeps[i], &Strides::target, first.source);
  }
  Strides last = {.target = sweep.target.memory.stride,
                  .target_imag = sweep.target.memory.imag_stride};
  for (int i = s + 1; i < std::ssize(pass.sweeps); ++i) {
    last = AcrossSweep(pass.sweeps[i], &Strides::source, last.target);
  }
  return {.points = ComplexPoints(sweep),
          .halved = sweep.domain != Domain::kComplex,
          .input = InputOf(sweep),
          .output = OutputOf(sweep),
          .strides = {.source = first.source,
                      .source_imag = first.source_imag,
                      .target = last.target,
                      .target_imag = last.target_imag}};
}

// The last digit of a split axis looks plain, but brings more lines with it.
bool HasOnlyTheseLines(const Pass& pass, const std::vector<Axis>& axes) {
  int64_t lines = 1;
  for (size_t s = 1; s < axes.size(); ++s) lines *= axes[s].input.entries;
  return internal::Count(pass.sweeps[0].inner) == lines;
}

BoxEnd EndOf(const Port& port, const internal::Loops& outer,
             int64_t Strides::* role) {
  BoxEnd end = {port.memory.element, port.gains.conjugate,
                port.memory.alignment};
  for (const Loop& loop : outer) {
    end.alignment =
        std::gcd(end.alignment, loop.strides.*role * end.element.bytes());
  }
  return end;
}

void AddAxis(const Axis& axis, Box& box) {
  const int a = box.axes();
  box.points.push_back(axis.points);
  if (axis.halved) box.halved = a;
  box.source.axes.strides[a] = axis.strides.source;
  box.source.axes.imag_strides[a] = axis.strides.source_imag;
  box.source.axes.entries[a] = static_cast<int>(axis.input.entries);
  box.source.shifts[a] = static_cast<int>(axis.input.shift);
  box.target.axes.strides[a] = axis.strides.target;
  box.target.axes.imag_strides[a] = axis.strides.target_imag;
  box.target.axes.entries[a] = static_cast<int>(axis.output.entries);
  box.target.shifts[a] = static_cast<int>(axis.output.shift);
}

// Only views whose rows coincide can be the same memory.
bool MayAlias(const Memory& source, const Memory& target, const Axis& slowest) {
  const bool shared =
      source.slot == target.slot ||
      (source.slot == Slot::kInput && target.slot == Slot::kOutput);
  return shared && (source.slot == Slot::kScratch || slowest.halved ||
                    slowest.strides.source * source.element.bytes() ==
                        slowest.strides.target * target.element.bytes());
}

// Whether the items are the fastest dimension at both ends, or at neither.
bool EndsAgreeOnItems(const Box& box) {
  const auto leads = [&](const BoxEnd& end) {
    return std::ranges::all_of(box.order, [&](int axis) {
      return std::abs(end.axes.strides[box.item_axis]) <=
             std::abs(end.axes.strides[axis]);
    });
  };
  return !box.interleaved() || (leads(box.source) && leads(box.target));
}

void OrderSamples(Box& box) {
  for (int axis = 0; axis < box.axes(); ++axis) box.order.push_back(axis);
  const Int64* strides = box.samples().axes.strides;
  internal::SortBy(box.order, [&](int axis) {
    const bool last = axis == box.item_axis && !box.interleaved();
    return std::pair(last, std::abs(strides[axis]));
  });
}

}  // namespace

std::optional<Box> AsBox(const Pass& pass, bool backwards) {
  if (pass.sweeps.size() < 2 || !std::ranges::all_of(pass.sweeps, FitsABox)) {
    return std::nullopt;
  }
  Box box = {
      .precision = pass.precision, .backwards = backwards, .outer = pass.outer};
  if (box.outer.empty()) box.outer.emplace_back();
  std::vector<Axis> axes;
  for (const Sweep& sweep : pass.sweeps) {
    axes.push_back(AxisOf(pass, static_cast<int>(axes.size())));
    box.scale *= sweep.scale;
    if (sweep.domain != Domain::kComplex) {
      box.domain = sweep.domain;
    }
  }
  if (box.domain ==
          (backwards ? Domain::kRealToComplex : Domain::kComplexToReal) ||
      !HasOnlyTheseLines(pass, axes) ||
      std::ranges::count(axes, true, &Axis::halved) > 1) {
    return std::nullopt;
  }
  internal::SortBy(axes, [&](const Axis& axis) {
    return std::abs(backwards ? axis.strides.source : axis.strides.target);
  });
  const Port& source = pass.sweeps.front().source;
  const Port& target = pass.sweeps.back().target;
  box.source = EndOf(source, box.outer, &Strides::source);
  box.target = EndOf(target, box.outer, &Strides::target);
  box.may_alias = MayAlias(source.memory, target.memory, axes.back());

  box.item_axis = ItemsInterleave(pass) ? 0 : static_cast<int>(axes.size());
  axes.insert(axes.begin() + box.item_axis, {.strides = box.outer[0].strides});
  for (const Axis& axis : axes) AddAxis(axis, box);
  OrderSamples(box);
  if (!EndsAgreeOnItems(box)) return std::nullopt;
  return box;
}

}  // namespace ndfft::gpu
