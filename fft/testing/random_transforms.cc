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
using internal::Filter;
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
    const auto pick = [&](Domain halving, int64_t& extent, int64_t& tail,
                          bool& centered) {
      const int64_t full = Points(t, axis, halving);
      const bool halved = &axis == &t.axes.back() && t.domain == halving;
      extent = OneIn(3) ? Draw(1, full + 1) : full;
      centered = !halved && OneIn(4);
      if (!halved && !centered && extent <= full && OneIn(3)) tail = extent / 2;
    };
    pick(Domain::kComplexToReal, in[axis.dim], axis.input_tail,
         axis.input_centered);
    pick(Domain::kRealToComplex, out[axis.dim], axis.output_tail,
         axis.output_centered);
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

Transform RandomTransforms::Cosine(const Outline& outline) {
  const internal::Cosine cosine = {static_cast<int>(Draw(1, 4)), OneIn(2),
                                   OneIn(2) ? 1 : 1.5, OneIn(2) ? 1 : 0.75};
  Transform t = {.scale = 0.125, .axes = outline.axes, .cosine = cosine};
  Shape in = outline.shape;
  Shape out = outline.shape;
  for (Axis& axis : t.axes) {
    if (cosine.type == 1) axis.length = std::max<int64_t>(axis.length, 2);
    in[axis.dim] = OneIn(4) ? Draw(1, axis.length + 1) : axis.length;
    out[axis.dim] = OneIn(4) ? Draw(1, axis.length + 1) : axis.length;
  }
  const bool real = !OneIn(4);
  t.output = Whole(out, real, /*is_input=*/false);
  t.input =
      in == out && OneIn(2) ? t.output : Whole(in, real, /*is_input=*/true);
  return t;
}

Transform RandomTransforms::Convolution(const Outline& outline) {
  Transform t = {.axes = outline.axes};
  Shape in;
  Shape taps;
  Shape out;
  Broadcast(outline, in, taps, out);
  for (Axis& axis : t.axes) {
    in[axis.dim] = Draw(1, OneIn(3) ? (axis.length + 15) / 16 : axis.length);
    taps[axis.dim] = axis.length + 1 - in[axis.dim];
    const int64_t first = OneIn(2) ? 0 : Draw(-2, axis.length - 1);
    axis.output_first = first;
    out[axis.dim] = axis.length - first;
    if (OneIn(2)) {
      out[axis.dim] = Draw(std::max<int64_t>(1, 1 - first), out[axis.dim] + 1);
    }
  }
  const bool real_input = OneIn(2);
  const bool real_taps = real_input != OneIn(4);
  const bool real = real_input && real_taps;
  t.domain = real ? Domain::kRealToComplex : Domain::kComplex;
  t.input = Whole(in, real_input, /*is_input=*/true);
  t.output = Whole(out, real || OneIn(4), /*is_input=*/false);
  t.filter = {.operand = Whole(taps, real_taps, /*is_input=*/true),
              .reversed = OneIn(2),
              .input_reversed = OneIn(4)};
  return t;
}

Transform RandomTransforms::Filtering(const Outline& outline) {
  const bool real = OneIn(2);
  const bool crosses = OneIn(3);
  Transform t = {.domain = real ? Domain::kRealToComplex : Domain::kComplex,
                 .scale = 0.125,
                 .edge_weight = OneIn(3) ? 0.5 : 1,
                 .axes = outline.axes};
  Shape in;
  Shape other;
  Shape out;
  Broadcast(outline, in, other, out);
  for (const Axis& axis : t.axes) {
    const auto signal = [&] {
      return OneIn(3) ? Draw(1, axis.length + 1) : axis.length;
    };
    const int64_t spectrum = OneIn(5) ? 1 : Bins(axis, t.axes, real);
    in[axis.dim] = signal();
    other[axis.dim] = crosses ? signal() : spectrum;
    out[axis.dim] = crosses ? spectrum : signal();
  }
  if (!real) t.edge_weight = 1;
  t.output = Whole(out, (real && !crosses) || OneIn(4), /*is_input=*/false);
  t.input = Whole(in, real || OneIn(4), /*is_input=*/true);
  t.filter = {
      .kind = crosses ? Filter::Kind::kSignal : Filter::Kind::kResponse,
      .operand = Whole(other, (real && crosses) || OneIn(4), /*is_input=*/true),
      .reversed = OneIn(2),
      .input_reversed = crosses && OneIn(4)};
  return t;
}

Transform RandomTransforms::Framing(int64_t frames, int64_t length) {
  const bool real = OneIn(2);
  const int64_t batch = Draw(1, 3);
  internal::Framing framing = {
      .window = Whole({OneIn(2) ? length : Draw(1, length)}, true, true),
      .hop = OneIn(4) ? 1 : Draw(1, length + 1),
      .margin = OneIn(2) ? 0 : length / 2,
      .cuts_input = OneIn(2)};
  framing.joins_output = !framing.cuts_input || OneIn(3);
  const bool both = framing.cuts_input && framing.joins_output;
  framing.normalizes = !both && OneIn(2);
  framing.reflects = !framing.normalizes && !OneIn(3);
  const int64_t spanned =
      (frames - 1) * framing.hop + length - 2 * framing.margin;
  const int64_t samples =
      framing.normalizes
          ? Draw(1, spanned + 2 * length)
          : std::max(spanned + Draw(0, framing.hop - 1), framing.margin + 1);
  const Operand signal = Whole({batch, samples}, real, !framing.joins_output);
  Operand spectra = Whole({batch, frames, real ? length / 2 + 1 : length}, both,
                          framing.joins_output);
  if (!framing.joins_output && OneIn(3)) spectra.element.parts = Parts::kPower;
  Transform t = {.inverse = !framing.cuts_input,
                 .scale = 0.125,
                 .edge_weight = real && OneIn(2) ? 2.0 : 1.0,
                 .axes = {{.dim = 2, .length = length}},
                 .input = framing.cuts_input ? signal : spectra,
                 .output = framing.joins_output ? signal : spectra,
                 .framing = framing};
  if (real) {
    t.domain = t.inverse ? Domain::kComplexToReal : Domain::kRealToComplex;
  }
  if (both) t.filter = {.kind = Filter::Kind::kResponse, .operand = spectra};
  return t;
}

// Along each dimension, one of the three may have an extent of 1.
void RandomTransforms::Broadcast(const Outline& outline, Shape& in,
                                 Shape& filter, Shape& out) {
  in = filter = out = outline.shape;
  for (size_t dim = 0; dim < in.size(); ++dim) {
    Shape* const shapes[] = {&in, &filter, &filter, &out};
    if (OneIn(2)) (*shapes[Draw(0, 3)])[dim] = 1;
  }
}

// Never planar.
Operand RandomTransforms::Whole(const Shape& shape, bool real, bool is_input) {
  Operand operand = Dense(shape, real ? Parts::kReal : Parts::kInterleaved);
  if (layouts_ == Layouts::kAny) operand.strides = Strides(shape, is_input);
  return operand;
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
