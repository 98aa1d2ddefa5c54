#include "ndfft/fft/arguments.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <string_view>
#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_format.h"
#include "ndfft/fft/call/invalid.h"
#include "ndfft/fft/call/operands.h"
#include "ndfft/runtime/status_macros.h"
#include "ndfft/tensor/layout.h"

namespace ndfft::internal {
namespace {

// Leaves the planner room to widen and to pad every element, and still count
// the bytes of its scratch. No machine has a memory of this size.
constexpr int kMaxPointsLog2 = 52;

template <typename Enum>
absl::Status CheckEnum(Enum value, Enum last, std::string_view name) {
  if (value >= Enum{} && value <= last) return absl::OkStatus();
  return Invalid("%s is %v, but must be one of the enumerators", name, value);
}

bool IsInverse(FftKind kind) {
  return kind == FftKind::kComplexInverse || kind == FftKind::kRealInverse ||
         kind == FftKind::kHermitianInverse;
}

Domain DomainOf(FftKind kind) {
  if (TakesReal(kind)) return Domain::kRealToComplex;
  return kind == FftKind::kRealInverse || kind == FftKind::kHermitianForward
             ? Domain::kComplexToReal
             : Domain::kComplex;
}

// The rules that do not depend on an axis.
absl::Status CheckOptions(const Operand& input, FftKind kind,
                          const FftOptions& options) {
  NDFFT_RETURN_IF_ERROR(CheckEnum(kind, FftKind::kHermitianInverse, "kind"));
  NDFFT_RETURN_IF_ERROR(CheckEnum(options.norm, FftNorm::kNone, "norm"));
  NDFFT_RETURN_IF_ERROR(CheckEnum(options.engine, FftEngine::kCufft, "engine"));
  if (TakesReal(kind) && input.element.parts != Parts::kReal) {
    return Invalid("input is %s%v, but %v takes real values",
                   input.element.parts == Parts::kPlanar ? "planar " : "",
                   DTypeOf(input.element), kind);
  }
  if (options.modes.empty()) return absl::OkStatus();
  if (kind == FftKind::kHermitianForward ||
      kind == FftKind::kHermitianInverse) {
    return Invalid("modes is %s, but %v takes none", FormatDims(options.modes),
                   kind);
  }
  if (IsInverse(kind) && options.lengths.empty()) {
    return Invalid("lengths is empty, but %v with modes needs them", kind);
  }
  return absl::OkStatus();
}

absl::Status CheckOnePerAxis(DimSpan values, std::string_view name,
                             DimSpan axes) {
  if (values.empty() || values.size() == axes.size()) return absl::OkStatus();
  return Invalid("%s is %s, but must have one entry for each of the axes %s",
                 name, FormatDims(values), FormatDims(axes));
}

absl::StatusOr<int64_t> ResolveLength(const FftOptions& options, size_t i,
                                      int64_t dim, int64_t extent,
                                      bool doubles) {
  const int64_t length = !options.lengths.empty() ? options.lengths[i]
                         : doubles                ? 2 * (extent - 1)
                                                  : extent;
  if (length >= 1 && length <= kMaxLength) return length;
  if (!options.lengths.empty()) {
    return CheckLength(length, absl::StrFormat("lengths[%d]", i));
  }
  return CheckLength(
      length, absl::StrFormat("the default length of axis %d, of extent %d,",
                              dim, extent));
}

// Appends axis `i` of `axes` to `transform`, and returns its output extent.
absl::StatusOr<int64_t> AddAxis(const FftOptions& options, DimSpan axes,
                                size_t i, Transform& transform) {
  const bool halved =
      i + 1 == axes.size() && transform.domain != Domain::kComplex;
  const bool doubles = halved && transform.domain == Domain::kComplexToReal;
  const int64_t extent = transform.input.shape[axes[i]];
  NDFFT_ASSIGN_OR_RETURN(const int64_t length,
                         ResolveLength(options, i, axes[i], extent, doubles));
  Axis& axis = transform.axes.emplace_back(
      Axis{.dim = static_cast<int>(axes[i]), .length = length});
  const int64_t bins = halved ? length / 2 + 1 : length;
  if (options.modes.empty()) return doubles ? length : bins;

  const int64_t modes = options.modes[i];
  if (modes < 1 || modes > bins) {
    return Invalid("modes[%d] is %d, but length %d allows only 1 to %d", i,
                   modes, length, bins);
  }
  const int64_t tail = halved || modes == length ? 0 : modes / 2;
  if (!transform.inverse) {
    axis.output_tail = tail;
    return modes;
  }
  if (extent != modes) {
    return Invalid("modes[%d] is %d, but must equal the input's extent, %d", i,
                   modes, extent);
  }
  axis.input_tail = tail;
  return length;
}

double ScaleOf(FftNorm norm, const Transform& transform) {
  double points = 1;
  for (const Axis& axis : transform.axes) {
    points *= static_cast<double>(axis.length);
  }
  if (norm == FftNorm::kOrtho) return 1 / std::sqrt(points);
  const FftNorm scaled =
      transform.inverse ? FftNorm::kBackward : FftNorm::kForward;
  return norm == scaled ? 1 / points : 1;
}

}  // namespace

absl::Status CheckLength(int64_t length, std::string_view name) {
  if (length >= 1 && length <= kMaxLength) return absl::OkStatus();
  return Invalid("%s is %d, but must be from 1 to 2^32 - 1", name, length);
}

absl::StatusOr<Dims> AxesOrLast(DimSpan axes, int64_t default_count,
                                DimSpan shape) {
  if (!axes.empty()) return ResolveAxes(axes, shape, "axes");
  if (default_count > std::ssize(shape)) {
    return Invalid("axes defaults to the last %d, but shape %s has fewer",
                   default_count, FormatDims(shape));
  }
  Dims last(default_count);
  std::iota(last.begin(), last.end(), std::ssize(shape) - default_count);
  return last;
}

absl::Status SetOutput(Element element, DimSpan shape, Transform& transform) {
  Dims padded(shape.begin(), shape.end());
  for (const Axis& axis : transform.axes) {
    padded[axis.dim] = std::max(padded[axis.dim], axis.length);
  }
  double points = 1;
  for (const int64_t extent : padded) {
    points *= static_cast<double>(std::max<int64_t>(extent, 1));
  }
  if (points > static_cast<double>(int64_t{1} << kMaxPointsLog2)) {
    return Invalid(
        "the transform has shape %s, but a count above 2^%d overflows",
        FormatDims(padded), kMaxPointsLog2);
  }
  transform.output = RowMajorOperand(element, shape);
  return absl::OkStatus();
}

absl::StatusOr<Transform> ResolveFft(Operand input, FftKind kind,
                                     const FftOptions& options,
                                     int default_axes) {
  NDFFT_RETURN_IF_ERROR(CheckOptions(input, kind, options));
  const int64_t count = default_axes != 0         ? default_axes
                        : options.lengths.empty() ? std::ssize(input.shape)
                                                  : std::ssize(options.lengths);
  NDFFT_ASSIGN_OR_RETURN(const Dims axes,
                         AxesOrLast(options.axes, count, input.shape));
  NDFFT_RETURN_IF_ERROR(CheckOnePerAxis(options.lengths, "lengths", axes));
  NDFFT_RETURN_IF_ERROR(CheckOnePerAxis(options.modes, "modes", axes));

  Transform transform = {.domain = DomainOf(kind),
                         .inverse = IsInverse(kind),
                         .input = std::move(input)};
  Dims shape = transform.input.shape;
  for (size_t i = 0; i < axes.size(); ++i) {
    NDFFT_ASSIGN_OR_RETURN(shape[axes[i]],
                           AddAxis(options, axes, i, transform));
  }
  transform.scale = ScaleOf(options.norm, transform);
  const Parts parts = transform.domain == Domain::kComplexToReal
                          ? Parts::kReal
                          : Parts::kInterleaved;
  NDFFT_RETURN_IF_ERROR(
      SetOutput({transform.input.element.precision, parts}, shape, transform));
  return transform;
}

absl::StatusOr<Transform> AdjointOf(const Transform& transform) {
  Transform adjoint = transform;
  adjoint.inverse = !transform.inverse;
  for (Axis& axis : adjoint.axes) std::swap(axis.input_tail, axis.output_tail);
  if (transform.domain != Domain::kComplex) {
    // A real output counts each bin twice, once for its mirror image, except
    // for the edges, which have none. A real input gives each bin once.
    const bool from_real = transform.domain == Domain::kRealToComplex;
    const double weight = from_real ? 0.5 : 2;
    adjoint.domain =
        from_real ? Domain::kComplexToReal : Domain::kRealToComplex;
    adjoint.scale *= weight;
    adjoint.edge_weight /= weight;
  }
  adjoint.input =
      RowMajorOperand(transform.output.element, transform.output.shape);
  NDFFT_RETURN_IF_ERROR(
      SetOutput(transform.input.element, transform.input.shape, adjoint));
  return adjoint;
}

}  // namespace ndfft::internal
