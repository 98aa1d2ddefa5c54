#include "ndfft/ops/convolve.h"

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <string>
#include <utility>

#include "absl/algorithm/container.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "ndfft/fft/arguments.h"
#include "ndfft/fft/call/invalid.h"
#include "ndfft/fft/call/operands.h"
#include "ndfft/fft/ir/transform.h"
#include "ndfft/ops/cached_transform.h"
#include "ndfft/runtime/status_macros.h"
#include "ndfft/tensor/layout.h"

namespace ndfft {
namespace {

using internal::Axis;
using internal::Operand;
using internal::Transform;

absl::Status Mismatch(const Tensor& a, const Tensor& b,
                      const std::string& rule) {
  return internal::Invalid("a is %v%s and b is %v%s, but %s", a.dtype(),
                           internal::FormatDims(a.shape()), b.dtype(),
                           internal::FormatDims(b.shape()), rule);
}

absl::Status CheckOperands(const Tensor& a, const Tensor& b, DimSpan axes,
                           ConvolveMode mode) {
  if (mode < ConvolveMode::kFull || mode > ConvolveMode::kValid) {
    return internal::Invalid("mode is %v, but must be one of the enumerators",
                             mode);
  }
  if (a.rank() != b.rank() || RealDType(a.dtype()) != RealDType(b.dtype())) {
    return Mismatch(a, b, "they must have one rank and one precision");
  }
  bool a_covers = true;
  bool b_covers = true;
  for (int dim = 0; dim < a.rank(); ++dim) {
    const int64_t n = a.shape()[dim];
    const int64_t m = b.shape()[dim];
    const bool is_axis = absl::c_linear_search(axes, dim);
    if (is_axis && (n == 0 || m == 0)) {
      return Mismatch(a, b, absl::StrCat("axis ", dim, " must not be empty"));
    }
    if (n == m || n == 1 || m == 1) continue;
    if (!is_axis) {
      return Mismatch(a, b,
                      absl::StrCat("along batch dimension ", dim,
                                   " their extents must be equal, or one 1"));
    }
    (n < m ? a_covers : b_covers) = false;
  }
  if (mode == ConvolveMode::kValid && !a_covers && !b_covers) {
    return Mismatch(a, b,
                    "kValid needs one to be at least as large as the other "
                    "along every axis");
  }
  return internal::CheckSameStream(a, "a", b, "b");
}

// The axes that need a transform, in order, so that the halved one is the
// fastest in the output. A filter of one tap is just a broadcast product.
Dims EssentialAxes(Dims axes, const Tensor& a, const Tensor& b,
                   ConvolveMode mode) {
  absl::c_sort(axes);
  Dims essential;
  for (const int64_t dim : axes) {
    if (b.shape()[dim] == 1) continue;
    if (a.shape()[dim] == 1 && mode != ConvolveMode::kSame) continue;
    essential.push_back(dim);
  }
  if (essential.empty()) essential.push_back(axes.back());
  return essential;
}

int64_t KeptExtent(int64_t n, int64_t m, ConvolveMode mode) {
  if (mode == ConvolveMode::kFull) return n + m - 1;
  return mode == ConvolveMode::kSame ? n : std::abs(n - m) + 1;
}

// The filter's spectrum passes through memory, and the input's need not. This
// ranks the operands by how many distinct lines they have, then by size.
std::pair<int64_t, int64_t> Bulk(const Tensor& tensor, DimSpan axes) {
  int64_t lines = 1;
  for (int dim = 0; dim < tensor.rank(); ++dim) {
    if (!absl::c_linear_search(axes, dim) && tensor.strides()[dim] != 0) {
      lines *= tensor.shape()[dim];
    }
  }
  return {lines, tensor.element_count()};
}

// Gives `tensor` the output's batch. Entries past the length of an axis would
// reach no value that is kept, and are cut.
Operand Broadcast(const Tensor& tensor, const Transform& transform) {
  Operand operand = internal::OperandOf(tensor);
  operand.shape = transform.output.shape;
  for (const Axis& axis : transform.axes) {
    operand.shape[axis.dim] = std::min(tensor.shape()[axis.dim], axis.length);
  }
  for (int dim = 0; dim < tensor.rank(); ++dim) {
    if (operand.shape[dim] > tensor.shape()[dim]) operand.strides[dim] = 0;
  }
  return operand;
}

// Returns a transform with its domain, axes and output.
absl::StatusOr<Transform> ResolveOutput(const Tensor& a, const Tensor& b,
                                        DimSpan axes, ConvolveMode mode) {
  Dims shape(a.rank());
  for (int dim = 0; dim < a.rank(); ++dim) {
    shape[dim] = a.shape()[dim] == 1 ? b.shape()[dim] : a.shape()[dim];
  }
  const DType dtype = IsComplex(a.dtype()) ? a.dtype() : b.dtype();
  Transform transform = {.domain = IsComplex(dtype)
                                       ? internal::Domain::kComplex
                                       : internal::Domain::kRealToComplex};
  for (const int64_t dim : axes) {
    const int64_t full = a.shape()[dim] + b.shape()[dim] - 1;
    shape[dim] = KeptExtent(a.shape()[dim], b.shape()[dim], mode);
    const int64_t first = (full - shape[dim]) / 2;
    // What wraps around at this length lands before the first value kept.
    const int64_t length = full - first;
    NDFFT_RETURN_IF_ERROR(
        internal::CheckLength(length, "the length of the convolution"));
    transform.axes.push_back({.dim = static_cast<int>(dim),
                              .length = length,
                              .output_first = first});
  }
  NDFFT_RETURN_IF_ERROR(
      internal::SetOutput(internal::ElementOf(dtype), shape, transform));
  return transform;
}

absl::StatusOr<Tensor> Filtered(const Tensor& a, const Tensor& b,
                                const ConvolveOptions& options,
                                bool correlate) {
  NDFFT_ASSIGN_OR_RETURN(
      const Dims listed,
      internal::AxesOrLast(options.axes, a.rank(), a.shape()));
  NDFFT_RETURN_IF_ERROR(CheckOperands(a, b, listed, options.mode));
  const Dims axes = EssentialAxes(listed, a, b, options.mode);
  NDFFT_ASSIGN_OR_RETURN(Transform transform,
                         ResolveOutput(a, b, axes, options.mode));
  NDFFT_ASSIGN_OR_RETURN(const Tensor taps,
                         b.Flip(correlate ? DimSpan(listed) : DimSpan()));
  // Only a filter can be conjugated as it is read.
  const bool conjugate = correlate && IsComplex(b.dtype());
  const bool swap = !conjugate && Bulk(b, axes) > Bulk(a, axes);
  const Tensor& input = swap ? taps : a;
  const Tensor& filter = swap ? a : taps;
  transform.input = Broadcast(input, transform);
  transform.filter = {.operand = Broadcast(filter, transform),
                      .conjugate = conjugate};
  return internal::RunCached<Tensor>(transform, FftEngine::kFused, input,
                                     filter.data());
}

}  // namespace

absl::StatusOr<Tensor> Convolve(const Tensor& a, const Tensor& b,
                                const ConvolveOptions& options) {
  return Filtered(a, b, options, /*correlate=*/false);
}

absl::StatusOr<Tensor> Correlate(const Tensor& a, const Tensor& b,
                                 const ConvolveOptions& options) {
  return Filtered(a, b, options, /*correlate=*/true);
}

std::string ToString(ConvolveMode mode) {
  switch (mode) {
    case ConvolveMode::kFull:
      return "kFull";
    case ConvolveMode::kSame:
      return "kSame";
    case ConvolveMode::kValid:
      return "kValid";
  }
  return absl::StrCat(static_cast<int>(mode));
}

}  // namespace ndfft
