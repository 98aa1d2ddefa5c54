#include "ndfft/fft/planner/view.h"

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <limits>
#include <numeric>

namespace ndfft::internal {
namespace {

View::Shift Times(View::Shift shift, int64_t count) {
  return {shift.real * count, shift.imag * count};
}

void SetStride(View& view, int dim, View::Shift stride) {
  view.operand.strides[dim] = stride.real;
  if (!view.operand.imag_strides.empty()) {
    view.operand.imag_strides[dim] = stride.imag;
  }
}

void AddDim(View& view, int64_t extent, View::Shift stride) {
  Operand& operand = view.operand;
  operand.shape.push_back(extent);
  operand.strides.push_back(stride.real);
  if (!operand.imag_strides.empty()) {
    operand.imag_strides.push_back(stride.imag);
  }
}

// The frames of `view`, if `dim` counts them.
Frames* FramesAlong(View& view, int dim) {
  return view.frames && dim == view.rank() - 2 ? &*view.frames : nullptr;
}

}  // namespace

// Strides along extents of 1 may be anything, even too large to multiply.
View ViewOf(Slot slot, const Operand& operand) {
  View view = {.slot = slot, .operand = operand};
  for (int dim = 0; dim < view.rank(); ++dim) {
    if (operand.shape[dim] <= 1) SetStride(view, dim, {});
  }
  return view;
}

Memory MemoryOf(const View& view) {
  int64_t alignment = view.operand.alignment;
  const auto keep = [&](View::Shift shift) {
    alignment = std::gcd(alignment, std::gcd(shift.real, shift.imag) *
                                        view.operand.element.bytes());
  };
  keep(view.offset);
  std::ranges::for_each(view.turns, keep);
  return {.slot = view.slot,
          .element = view.operand.element,
          .offset = view.offset.real,
          .imag_offset = view.offset.imag,
          .alignment = static_cast<int>(alignment)};
}

int64_t Distance(const View& view, int dim) {
  const int64_t stride = view.operand.strides[dim];
  return view.shape()[dim] > 1 && stride != 0
             ? std::abs(stride)
             : std::numeric_limits<int64_t>::max();
}

bool IsEmpty(const View& view) {
  return std::ranges::find(view.shape(), 0) != view.shape().end();
}

View Sliced(View view, int dim, int64_t first, int64_t extent) {
  const View::Shift shift = Times(view.Stride(dim), first);
  view.offset = {view.offset.real + shift.real, view.offset.imag + shift.imag};
  view.operand.shape[dim] = extent;
  if (Frames* frames = FramesAlong(view, dim)) {
    frames->margin -= first * frames->hop;
  }
  return view;
}

View Flipped(View view, int dim) {
  const int64_t extent = view.shape()[dim];
  view = Sliced(view, dim, extent - 1, extent);
  SetStride(view, dim, Times(view.Stride(dim), -1));
  return view;
}

View Reversed(View view, const Axes& axes) {
  view.conjugate = !view.conjugate && !view.is_real();
  for (const Axis& axis : axes) view = Flipped(view, axis.dim);
  return view;
}

View Broadcast(View view, const Shape& shape) {
  for (int dim = 0; dim < view.rank(); ++dim) {
    if (view.shape()[dim] != 1) continue;
    view.operand.shape[dim] = shape[dim];
    SetStride(view, dim, {});
  }
  return view;
}

View Distinct(View view, const Axes& axes) {
  for (int dim = 0; dim < view.rank(); ++dim) {
    if (view.operand.strides[dim] == 0 &&
        std::ranges::find(axes, dim, &Axis::dim) == axes.end()) {
      view.operand.shape[dim] = 1;
    }
  }
  return view;
}

View Unfolded(View view, int dim, int64_t extent, int64_t step) {
  AddDim(view, extent, Times(view.Stride(dim), step));
  return view;
}

View AsParts(View view) {
  view.operand.element.parts = Parts::kReal;
  for (int64_t& stride : view.operand.strides) stride *= 2;
  view.offset.real *= 2;
  AddDim(view, 2, {1});
  return view;
}

View Turning(View view, int dim, int64_t step) {
  const Frames* frames = FramesAlong(view, dim);
  view.turns.push_back(frames == nullptr
                           ? Times(view.Stride(dim), step)
                           : Times(view.Stride(dim + 1), step * frames->hop));
  return view;
}

View Trimmed(View view, const Axes& axes, bool halved, bool Axis::* centered) {
  for (const Axis& axis : axes) {
    const int64_t extent = view.shape()[axis.dim];
    const int64_t points = Bins(axis, axes, halved);
    if (extent <= points) continue;
    const bool middle = centered != nullptr && axis.*centered;
    view = Sliced(view, axis.dim, middle ? extent / 2 - points / 2 : 0, points);
  }
  return view;
}

}  // namespace ndfft::internal
