#include "ndfft/fft/testing/random_transforms.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <vector>

#include "ndfft/fft/ir/element.h"
#include "ndfft/fft/ir/transform.h"

namespace ndfft::testing {
namespace {

using internal::Axis;
using internal::Domain;
using internal::Operand;
using internal::Parts;
using internal::Precision;
using internal::Transform;

// The points of `axis` at the end of `t` that the domain `halving` halves.
int64_t Points(const Transform& t, const Axis& axis, Domain halving) {
  const bool halved = &axis == &t.axes.back() && t.domain == halving;
  return halved ? axis.length / 2 + 1 : axis.length;
}

}  // namespace

Operand Dense(const Shape& shape, Parts parts) {
  Operand operand = {{Precision::kF64, parts}, shape, shape};
  int64_t stride = 1;
  for (size_t dim = shape.size(); dim-- > 0; stride *= shape[dim]) {
    operand.strides[dim] = stride;
  }
  return operand;
}

Transform RandomTransforms::Dft(const Outline& outline) {
  Transform t = Unplaced(outline);
  t.edge_weight = OneIn(3) ? 2 : 1;
  Shape in = outline.shape;
  Shape out = outline.shape;
  for (Axis& axis : t.axes) {
    const auto pick = [&](Domain halving, int64_t& extent, int64_t& tail) {
      const int64_t full = Points(t, axis, halving);
      const bool halved = &axis == &t.axes.back() && t.domain == halving;
      extent = OneIn(3) ? Draw(1, full + 1) : full;
      if (!halved && extent <= full && OneIn(3)) tail = extent / 2;
    };
    pick(Domain::kComplexToReal, in[axis.dim], axis.input_tail);
    pick(Domain::kRealToComplex, out[axis.dim], axis.output_tail);
  }
  const auto parts = [&](Domain real) {
    return t.domain == real || OneIn(10) ? Parts::kReal : Parts::kInterleaved;
  };
  t.input = Place(in, parts(Domain::kRealToComplex), /*is_input=*/true);
  t.output = Place(out, parts(Domain::kComplexToReal), /*is_input=*/false);
  if (in == out && t.input.element == t.output.element && OneIn(2)) {
    t.input = t.output;
  }
  return t;
}

Transform RandomTransforms::WholeDft(const Outline& outline) {
  Transform t = Unplaced(outline);
  const auto place = [&](Domain halving, Domain real, bool is_input) {
    Shape shape = outline.shape;
    for (const Axis& axis : t.axes) shape[axis.dim] = Points(t, axis, halving);
    const Parts parts = t.domain == real ? Parts::kReal : Parts::kInterleaved;
    return OneIn(4) ? Place(shape, parts, is_input) : Dense(shape, parts);
  };
  t.input = place(Domain::kComplexToReal, Domain::kRealToComplex, true);
  t.output = place(Domain::kRealToComplex, Domain::kComplexToReal, false);
  if (t.domain == Domain::kComplex && OneIn(4)) t.input = t.output;
  return t;
}

Transform RandomTransforms::Convolution(const Outline& outline) {
  Transform t = {.axes = outline.axes};
  Shape in = outline.shape;
  Shape taps = outline.shape;
  Shape out = outline.shape;
  for (Axis& axis : t.axes) {
    in[axis.dim] = Draw(1, axis.length);
    taps[axis.dim] = axis.length + 1 - in[axis.dim];
    axis.output_first = OneIn(2) ? 0 : Draw(0, axis.length - 1);
    out[axis.dim] = Draw(1, axis.length - axis.output_first);
  }
  const bool real = OneIn(2);
  const Parts parts = real ? Parts::kReal : Parts::kInterleaved;
  t.domain = real ? Domain::kRealToComplex : Domain::kComplex;
  t.input = Place(in, parts, /*is_input=*/true);
  t.output = Place(out, parts, /*is_input=*/false);
  Operand filter = Dense(taps, parts);
  if (layouts_ == Layouts::kAny) {
    filter.strides = Strides(taps, /*may_broadcast=*/false);
  }
  if (OneIn(2)) filter.strides[Draw(0, std::ssize(taps) - 1)] = 0;
  t.filter = {.operand = filter, .conjugate = OneIn(2)};
  return t;
}

Transform RandomTransforms::Framing(int64_t frames, int64_t length) {
  const int64_t hop = OneIn(4) ? 1 : Draw(1, length);
  const int64_t padding = OneIn(2) ? 0 : (length - 1) / 2;
  const int64_t samples =
      std::max(padding + 1, (frames - 1) * hop + length - 2 * padding);
  const int64_t step = layouts_ == Layouts::kAny && OneIn(4) ? -2 : 1;
  return {
      .domain = Domain::kRealToComplex,
      .axes = {{.dim = 1, .length = length}},
      .input = {{Precision::kF64, Parts::kReal}, {frames, samples}, {0, step}},
      .output = Place({frames, length / 2 + 1},
                      OneIn(2) ? Parts::kPower : Parts::kInterleaved,
                      /*is_input=*/false),
      .framing = {{.dim = 0, .hop = hop, .padding = padding}}};
}

Transform RandomTransforms::Unplaced(const Outline& outline) {
  return {.domain = static_cast<Domain>(Draw(0, 2)),
          .inverse = OneIn(2),
          .scale = OneIn(2) ? 1 : 0.375,
          .axes = outline.axes};
}

Shape RandomTransforms::Strides(const Shape& shape, bool may_broadcast) {
  std::vector<int> order(shape.size());
  std::iota(order.rbegin(), order.rend(), 0);
  if (OneIn(4)) std::ranges::shuffle(order, engine_);
  Shape strides(shape.size());
  int64_t stride = OneIn(10) ? 2 : 1;
  for (const int dim : order) {
    if (may_broadcast && OneIn(20)) continue;
    strides[dim] = OneIn(12) ? -stride : stride;
    stride = stride * shape[dim] + (OneIn(6) ? 1 : 0);
  }
  return strides;
}

Operand RandomTransforms::Place(const Shape& shape, Parts parts,
                                bool is_input) {
  if (layouts_ == Layouts::kRowMajor) return Dense(shape, parts);
  if (parts == Parts::kInterleaved && OneIn(4)) parts = Parts::kPlanar;
  Operand operand = {{Precision::kF64, parts}, shape, Strides(shape, is_input)};
  if (parts == Parts::kPlanar) {
    operand.imag_strides =
        OneIn(3) ? Strides(shape, is_input) : operand.strides;
  }
  return operand;
}

}  // namespace ndfft::testing
