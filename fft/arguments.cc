#include "ndfft/fft/arguments.h"

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <optional>
#include <string_view>
#include <utility>

#include "absl/algorithm/container.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_format.h"
#include "ndfft/fft/call/invalid.h"
#include "ndfft/fft/call/operands.h"
#include "ndfft/runtime/status_macros.h"
#include "ndfft/tensor/layout.h"

namespace ndfft::internal {
namespace {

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
  NDFFT_RETURN_IF_ERROR(
      CheckEnum(options.centering, FftCentering::kBoth, "centering"));
  const bool hermitian =
      kind == FftKind::kHermitianForward || kind == FftKind::kHermitianInverse;
  if (hermitian && options.centering != FftCentering::kNone) {
    return Invalid("centering is %v, but %v takes none", options.centering,
                   kind);
  }
  if (options.modes.empty()) return absl::OkStatus();
  if (hermitian) {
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
  const auto centers = [&](FftCentering side) {
    return options.centering == side ||
           options.centering == FftCentering::kBoth;
  };
  const bool spectrum = centers(FftCentering::kSpectrum) && !halved;
  const bool signal = centers(FftCentering::kSignal);
  axis.input_centered = transform.inverse ? spectrum : signal;
  axis.output_centered = transform.inverse ? signal : spectrum;
  const int64_t bins = halved ? length / 2 + 1 : length;
  if (options.modes.empty()) return doubles ? length : bins;

  const int64_t modes = options.modes[i];
  if (modes < 1 || modes > bins) {
    return Invalid("modes[%d] is %d, but length %d allows only 1 to %d", i,
                   modes, length, bins);
  }
  const int64_t tail = halved || spectrum || modes == length ? 0 : modes / 2;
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

absl::StatusOr<Precision> ResultPrecision(const Operand& first,
                                          std::optional<DType> asked) {
  if (!asked) {
    return IsInteger(DTypeOf(first.element)) ? Precision::kF32
                                             : first.element.precision;
  }
  if (!IsValid(*asked) || IsComplex(*asked) || IsInteger(*asked)) {
    return Invalid("precision is %v, but must be a real floating type", *asked);
  }
  return ElementOf(*asked).precision;
}

absl::Status OperandPair::Breaks(std::string_view rule) const {
  return Invalid("%s is %s and %s is %s, but %s", first_name, Describe(first),
                 second_name, Describe(second), rule);
}

absl::StatusOr<Dims> OperandPair::Broadcast(DimSpan axes) const {
  if (first.shape.size() != second.shape.size()) {
    return Breaks("they must have one rank");
  }
  Dims shape = first.shape;
  for (int dim = 0; dim < std::ssize(shape); ++dim) {
    const int64_t other = second.shape[dim];
    if (other == 1 || absl::c_linear_search(axes, dim)) continue;
    if (shape[dim] != 1 && shape[dim] != other) {
      return Breaks(absl::StrFormat(
          "along batch dimension %d their extents must be equal, or one 1",
          dim));
    }
    shape[dim] = other;
  }
  return shape;
}

double ScaleOf(FftNorm norm, bool inverse, double points) {
  if (norm == FftNorm::kOrtho) return 1 / std::sqrt(points);
  return norm == (inverse ? FftNorm::kBackward : FftNorm::kForward) ? 1 / points
                                                                    : 1;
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
  double points = 1;
  for (size_t i = 0; i < axes.size(); ++i) {
    NDFFT_ASSIGN_OR_RETURN(shape[axes[i]],
                           AddAxis(options, axes, i, transform));
    points *= static_cast<double>(transform.axes.back().length);
  }
  transform.scale = ScaleOf(options.norm, transform.inverse, points);
  NDFFT_ASSIGN_OR_RETURN(const Precision precision,
                         ResultPrecision(transform.input, options.precision));
  const Parts parts = transform.domain == Domain::kComplexToReal
                          ? Parts::kReal
                          : Parts::kInterleaved;
  NDFFT_RETURN_IF_ERROR(SetOutput({precision, parts}, shape, transform));
  return transform;
}

absl::StatusOr<Transform> WithPlanarOutput(absl::StatusOr<Transform> resolved) {
  if (resolved.ok() && resolved->output.element.parts != Parts::kReal) {
    resolved->output.element.parts = Parts::kPlanar;
    resolved->output.imag_strides = resolved->output.strides;
  }
  return resolved;
}

}  // namespace ndfft::internal
