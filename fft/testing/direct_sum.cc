#include "ndfft/fft/testing/direct_sum.h"

#include <algorithm>
#include <cmath>
#include <complex>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <numbers>
#include <utility>
#include <vector>

#include "ndfft/fft/ir/element.h"

namespace ndfft::testing {
namespace {

using internal::Axis;
using internal::Cosine;
using internal::Domain;
using internal::Filter;
using internal::Framing;
using internal::Operand;
using internal::Parts;
using internal::Shape;
using internal::Transform;
using Value = std::complex<double>;

// What entry `from` is multiplied by on its way to entry `to`.
using Matrix = std::function<Value(int64_t to, int64_t from)>;

// In row-major order.
std::vector<Shape> Indices(const Shape& shape) {
  std::vector<Shape> indices = {{}};
  for (const int64_t extent : shape) {
    for (const Shape& start : std::exchange(indices, {})) {
      for (int64_t i = 0; i < extent; ++i) {
        indices.emplace_back(start).push_back(i);
      }
    }
  }
  return indices;
}

struct Array {
  explicit Array(const Shape& shape)
      : shape(shape), values(Indices(shape).size()) {}

  // An extent of 1 stands for every index, so it broadcasts and it sums.
  Value& operator[](const Shape& at) {
    int64_t i = 0;
    for (size_t dim = 0; dim < shape.size(); ++dim) {
      i = i * shape[dim] + (shape[dim] == 1 ? 0 : at[dim]);
    }
    return values[i];
  }

  Shape shape;
  std::vector<Value> values;
};

Array Load(const Operand& operand, const void* data) {
  const auto* const reals = static_cast<const double*>(data);
  Array array(operand.shape);
  for (const Shape& at : Indices(operand.shape)) {
    int64_t i = 0;
    for (size_t dim = 0; dim < at.size(); ++dim) {
      i += at[dim] * operand.strides[dim];
    }
    array[at] = operand.element.parts == Parts::kReal
                    ? reals[i]
                    : Value(reals[2 * i], reals[2 * i + 1]);
  }
  return array;
}

Array Apply(Array x, int dim, int64_t extent, const Matrix& matrix) {
  Shape shape = x.shape;
  shape[dim] = extent;
  Array y(shape);
  for (const Shape& to : Indices(shape)) {
    Shape from = to;
    for (from[dim] = 0; from[dim] < x.shape[dim]; ++from[dim]) {
      y[to] += matrix(to[dim], from[dim]) * x[from];
    }
  }
  return y;
}

Value Turn(int64_t numerator, int64_t denominator) {
  return std::polar(1.0, 2 * std::numbers::pi *
                             static_cast<double>(numerator % denominator) /
                             static_cast<double>(denominator));
}

// The point that an entry stands for, or `length` if there is none.
int64_t PointOf(int64_t entry, int64_t extent, int64_t length, int64_t tail,
                bool centered) {
  if (!centered) {
    return extent - entry <= tail ? length - (extent - entry)
                                  : std::min(entry, length);
  }
  const int64_t point = entry - extent / 2;
  const bool held = point >= -(length / 2) && point <= (length - 1) / 2;
  return held ? (point + length) % length : length;
}

// Unscaled, and to the extents of `shape` along the axes.
Array Dft(Array x, const Transform& t, const Shape& shape) {
  for (const Axis& axis : t.axes) {
    const int64_t n = axis.length;
    const int64_t inputs = x.shape[axis.dim];
    const int64_t outputs = shape[axis.dim];
    const bool halved = &axis == &t.axes.back() && t.domain != Domain::kComplex;
    const bool to_real = t.domain == Domain::kComplexToReal;
    x = Apply(x, axis.dim, outputs, [&](int64_t to, int64_t from) -> Value {
      const int64_t j =
          PointOf(from, inputs, n, axis.input_tail, axis.input_centered);
      const int64_t k =
          PointOf(to, outputs, n, axis.output_tail, axis.output_centered);
      const int64_t bin = to_real ? j : k;
      if (j == n || k == n || (halved && 2 * bin > n)) return 0;
      const double edge = 2 * bin % n == 0 ? t.edge_weight : to_real ? 2 : 1;
      return (halved ? edge : 1) * Turn((t.inverse ? j : -j) * k, n);
    });
  }
  return x;
}

// As scipy.fft's manual has them.
double CosineTerm(const Cosine& cosine, int64_t n, int64_t k, int64_t j) {
  const auto wave = [&](int64_t numerator, int64_t denominator) {
    const Value turn = Turn(numerator, 2 * denominator);
    return cosine.sine ? turn.imag() : turn.real();
  };
  const int64_t shift = cosine.sine ? 1 : 0;
  const auto is_edge = [&](int64_t i) {
    return cosine.type == 1 ? !cosine.sine && (i == 0 || i == n - 1)
                            : i == shift * (n - 1);
  };
  const double in = is_edge(j) ? cosine.input_edge : 2;
  const double out = is_edge(k) ? cosine.output_edge : 1;
  switch (cosine.type) {
    case 1:
      return in * out * wave((j + shift) * (k + shift), n - 1 + 2 * shift);
    case 2:
      return 2 * out * wave((k + shift) * (2 * j + 1), 2 * n);
    case 3:
      return in * wave((j + shift) * (2 * k + 1), 2 * n);
    default:
      return 2 * wave((2 * j + 1) * (2 * k + 1), 4 * n);
  }
}

Array Dct(Array x, const Transform& t, const Cosine& cosine) {
  for (const Axis& axis : t.axes) {
    x = Apply(x, axis.dim, t.output.shape[axis.dim], [&](int64_t k, int64_t j) {
      return std::max(j, k) < axis.length
                 ? CosineTerm(cosine, axis.length, k, j)
                 : 0;
    });
  }
  return x;
}

Array Conjugated(Array x, bool conjugate) {
  for (Value& value : x.values) value = conjugate ? std::conj(value) : value;
  return x;
}

Array Convolution(Array a, Array b, const Transform& t, const Filter& filter) {
  a = Conjugated(a, filter.input_reversed);
  b = Conjugated(b, filter.reversed);
  Array y(t.output.shape);
  for (const Shape& i : Indices(a.shape)) {
    for (const Shape& j : Indices(b.shape)) {
      Shape to = i;
      bool meet = true;
      for (int dim = 0; dim < std::ssize(to); ++dim) {
        const auto* axis = std::ranges::find(t.axes, dim, &Axis::dim);
        if (axis == t.axes.end()) {
          meet &= i[dim] == j[dim] || a.shape[dim] == 1 || b.shape[dim] == 1;
          to[dim] = std::max(i[dim], j[dim]);
          continue;
        }
        to[dim] = (filter.input_reversed ? a.shape[dim] - 1 - i[dim] : i[dim]) +
                  (filter.reversed ? b.shape[dim] - 1 - j[dim] : j[dim]) -
                  axis->output_first;
        meet &= to[dim] >= 0 && to[dim] < y.shape[dim];
      }
      if (meet) y[to] += a[i] * b[j];
    }
  }
  return y;
}

Array Spectrum(const Array& x, const Transform& t) {
  Shape shape = x.shape;
  for (const Axis& axis : t.axes) {
    shape[axis.dim] = Bins(axis, t.axes, t.domain != Domain::kComplex);
  }
  return Dft(x, t, shape);
}

Array Product(Array a, Array b) {
  Shape shape = a.shape;
  std::ranges::transform(shape, b.shape, shape.begin(), std::ranges::max);
  Array y(shape);
  for (const Shape& at : Indices(shape)) y[at] = a[at] * b[at];
  return y;
}

// `shape` has the extents of the result along the axes.
Array Filtered(const Array& x, const Array& other, Transform t,
               const Filter& filter, const Shape& shape) {
  const Array spectrum = Conjugated(Spectrum(x, t), filter.input_reversed);
  t.edge_weight = 1;
  if (filter.kind == Filter::Kind::kSignal) {
    return Product(spectrum, Conjugated(Spectrum(other, t), filter.reversed));
  }
  t.inverse = true;
  if (t.domain != Domain::kComplex) t.domain = Domain::kComplexToReal;
  return Dft(Product(spectrum, Conjugated(other, filter.reversed)), t, shape);
}

// Cuts a signal into frames, or adds frames up to one.
void Frame(Array& signal, Array& frames, bool cuts, const Framing& framing,
           const Array& window) {
  const int64_t samples = signal.shape.back();
  const int64_t taps = window.shape[0];
  const int64_t lead = (frames.shape.back() - taps) / 2;
  const auto place = [&](int64_t frame, int64_t tap) {
    return frame * framing.hop + tap + lead - framing.margin;
  };
  std::vector<double> envelope(samples);
  for (const Shape& at : Indices({frames.shape.end()[-2], taps})) {
    const int64_t sample = place(at[0], at[1]);
    if (sample < 0 || sample >= samples) continue;
    envelope[sample] += std::norm(window.values[at[1]]);
  }
  for (const Shape& at : Indices(frames.shape)) {
    const int64_t tap = at.back() - lead;
    Shape to(at.begin(), at.end() - 1);
    int64_t& sample = to.back() = place(to.back(), tap);
    if (framing.reflects) {
      sample = samples - 1 - std::abs(samples - 1 - std::abs(sample));
    }
    if (tap < 0 || tap >= taps || sample < 0 || sample >= samples) continue;
    const Value weight =
        window.values[tap] *
        (framing.normalizes ? internal::Reciprocal(envelope[sample]) : 1);
    if (cuts) {
      frames[at] = weight * signal[to];
    } else {
      signal[to] += weight * frames[at];
    }
  }
}

// `shape` has the extents of the result along the axes.
Array Transformed(const Array& x, const Transform& t, const void* filter,
                  const Shape& shape) {
  if (t.cosine) return Dct(x, t, *t.cosine);
  if (!t.filter) return Dft(x, t, shape);
  const Array other = Load(t.filter->operand, filter);
  return t.filter->kind == Filter::Kind::kTaps
             ? Convolution(x, other, t, *t.filter)
             : Filtered(x, other, t, *t.filter, shape);
}

Array Framed(Array x, const Transform& t, const Framing& framing,
             const internal::Addresses& addresses) {
  const Array window = Load(framing.window, addresses.window);
  Shape shape = t.filter             ? t.filter->operand.shape
                : framing.cuts_input ? t.output.shape
                                     : t.input.shape;
  shape.back() = t.axes[0].length;
  if (framing.cuts_input) {
    Array frames(shape);
    Frame(x, frames, /*cuts=*/true, framing, window);
    x = frames;
  }
  x = Transformed(x, t, addresses.filter,
                  framing.joins_output ? shape : t.output.shape);
  if (!framing.joins_output) return x;
  Array signal(t.output.shape);
  Frame(signal, x, /*cuts=*/false, framing, window);
  return signal;
}

}  // namespace

std::vector<double> DirectSum(const Transform& transform,
                              const internal::Addresses& addresses) {
  const Array input = Load(transform.input, addresses.input);
  Array terms = transform.framing
                    ? Framed(input, transform, *transform.framing, addresses)
                    : Transformed(input, transform, addresses.filter,
                                  transform.output.shape);
  Array sums(transform.output.shape);
  for (const Shape& at : Indices(terms.shape)) {
    sums[at] += transform.scale * terms[at];
  }
  const Parts parts = transform.output.element.parts;
  std::vector<double> output;
  for (const Value& value : sums.values) {
    output.push_back(parts == Parts::kPower ? std::norm(value) : value.real());
    if (parts == Parts::kInterleaved) output.push_back(value.imag());
  }
  return output;
}

}  // namespace ndfft::testing
