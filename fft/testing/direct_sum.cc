#include "ndfft/fft/testing/direct_sum.h"

#include <complex>
#include <cstddef>
#include <cstdint>
#include <numbers>
#include <utility>
#include <vector>

#include "absl/container/inlined_vector.h"
#include "ndfft/fft/ir/element.h"
#include "ndfft/fft/ir/transform.h"

namespace ndfft::testing {
namespace {

using internal::Axis;
using internal::Domain;
using internal::Operand;
using internal::Parts;
using internal::Transform;
using Index = absl::InlinedVector<int64_t, 6>;
using Value = std::complex<double>;

// In row-major order.
std::vector<Index> Indices(const Operand& operand) {
  std::vector<Index> indices = {{}};
  for (const int64_t extent : operand.shape) {
    for (const Index& start : std::exchange(indices, {})) {
      for (int64_t i = 0; i < extent; ++i) {
        indices.emplace_back(start).push_back(i);
      }
    }
  }
  return indices;
}

Value At(const Operand& operand, const double* values, const Index& at) {
  int64_t i = 0;
  for (size_t dim = 0; dim < at.size(); ++dim) {
    i += at[dim] * operand.strides[dim];
  }
  return operand.element.parts == Parts::kReal
             ? values[i]
             : Value(values[2 * i], values[2 * i + 1]);
}

// What the input entry at `from` is multiplied by on its way to `to`.
Value Coefficient(const Transform& t, Index from, Index to) {
  Value product = t.scale;
  for (const Axis& axis : t.axes) {
    const int64_t n = axis.length;
    const auto point = [&](Index& at, const Operand& operand, int64_t tail) {
      const int64_t i = std::exchange(at[axis.dim], 0);
      const int64_t from_end = operand.shape[axis.dim] - i;
      return from_end <= tail ? n - from_end : i;
    };
    const int64_t j = point(from, t.input, axis.input_tail);
    const int64_t k = point(to, t.output, axis.output_tail);
    if (j >= n || k >= n) return 0;
    if (&axis == &t.axes.back() && t.domain != Domain::kComplex) {
      const bool to_real = t.domain == Domain::kComplexToReal;
      const int64_t bin = to_real ? j : k;
      if (2 * bin > n) return 0;
      product *= 2 * bin % n == 0 ? t.edge_weight : to_real ? 2 : 1;
    }
    const double turns =
        static_cast<double>(j * k % n) / static_cast<double>(n);
    product *= std::polar(1.0, (t.inverse ? 2 : -2) * std::numbers::pi * turns);
  }
  return from == to ? product : 0;
}

// The same in a convolution.
Value Tap(const Transform& t, const internal::Filter& filter,
          const double* values, Index from, Index to) {
  Index tap = to;
  for (const Axis& axis : t.axes) {
    tap[axis.dim] += axis.output_first - from[axis.dim];
    if (tap[axis.dim] < 0 || tap[axis.dim] >= filter.operand.shape[axis.dim]) {
      return 0;
    }
    from[axis.dim] = to[axis.dim];
  }
  const Value value = from == to ? At(filter.operand, values, tap) : 0;
  return filter.conjugate ? std::conj(value) : value;
}

}  // namespace

std::vector<double> DirectSum(const Transform& transform, const double* input,
                              const double* filter) {
  const std::vector<Index> sources = Indices(transform.input);
  std::vector<double> output;
  for (const Index& to : Indices(transform.output)) {
    Value sum = 0;
    for (const Index& from : sources) {
      sum += At(transform.input, input, from) *
             (transform.filter
                  ? Tap(transform, *transform.filter, filter, from, to)
                  : Coefficient(transform, from, to));
    }
    output.push_back(sum.real());
    if (transform.output.element.parts != Parts::kReal) {
      output.push_back(sum.imag());
    }
  }
  return output;
}

}  // namespace ndfft::testing
