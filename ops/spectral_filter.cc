#include "ndfft/ops/spectral_filter.h"

#include <algorithm>
#include <cstdint>
#include <string>
#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "ndfft/fft/arguments.h"
#include "ndfft/fft/call/invalid.h"
#include "ndfft/fft/call/operands.h"
#include "ndfft/fft/ir/transform.h"
#include "ndfft/fft/planning.h"
#include "ndfft/ops/one_shot.h"
#include "ndfft/runtime/status_macros.h"

namespace ndfft {
namespace {

using internal::Axis;
using internal::Operand;
using internal::Parts;
using internal::Transform;

absl::Status Mismatch(const Operand& x, const Operand& response,
                      const std::string& rule) {
  return internal::Invalid("x is %s and response is %s, but %s", Describe(x),
                           Describe(response), rule);
}

// `spectrum` is the transform of x.
absl::StatusOr<Dims> OutputShape(const Transform& spectrum,
                                 const Operand& response) {
  const Operand& x = spectrum.input;
  if (x.shape.size() != response.shape.size()) {
    return Mismatch(x, response, "they must have one rank");
  }
  Dims shape = x.shape;
  for (int dim = 0; dim < std::ssize(shape); ++dim) {
    const int64_t own = spectrum.output.shape[dim];
    const int64_t given = response.shape[dim];
    const auto* axis = std::ranges::find(spectrum.axes, dim, &Axis::dim);
    if (axis != spectrum.axes.end()) {
      shape[dim] = std::min(shape[dim], axis->length);
      if (given == own || given == 1) continue;
      return Mismatch(
          x, response,
          absl::StrCat("along axis ", dim, " the response must have ", own,
                       " bins, or 1"));
    }
    if (given != own && given != 1 && own != 1) {
      return Mismatch(x, response,
                      absl::StrCat("along batch dimension ", dim,
                                   " their extents must be equal, or one 1"));
    }
    if (own == 1) shape[dim] = given;
  }
  return shape;
}

absl::StatusOr<Transform> Resolve(Operand x, Operand response,
                                  const SpectralFilterOptions& options) {
  const bool real = x.element.parts == Parts::kReal;
  const bool onesided = options.onesided.value_or(real);
  if (onesided && !real) {
    return internal::Invalid("x is %s, but onesided needs real values",
                             Describe(x));
  }
  // This norm gives the scale of the inverse.
  NDFFT_ASSIGN_OR_RETURN(
      Transform transform,
      internal::ResolveFft(
          std::move(x),
          onesided ? FftKind::kRealForward : FftKind::kComplexForward,
          {.axes = options.axes,
           .lengths = options.lengths,
           .norm = FftNorm::kForward,
           .precision = options.precision}));
  NDFFT_ASSIGN_OR_RETURN(const Dims shape, OutputShape(transform, response));
  NDFFT_RETURN_IF_ERROR(
      SetOutput({transform.output.element.precision,
                 onesided ? Parts::kReal : Parts::kInterleaved},
                shape, transform));
  transform.filter = {.kind = internal::Filter::Kind::kResponse,
                      .operand = std::move(response)};
  return transform;
}

absl::StatusOr<Transform> Resolve(const TensorSpec& x,
                                  const TensorSpec& response,
                                  const SpectralFilterOptions& options) {
  NDFFT_ASSIGN_OR_RETURN(Operand first, internal::OperandFor(x, "x"));
  NDFFT_ASSIGN_OR_RETURN(Operand second,
                         internal::OperandFor(response, "response"));
  return Resolve(std::move(first), std::move(second), options);
}

}  // namespace

absl::StatusOr<Tensor> SpectralFilter(const Tensor& x, const Tensor& response,
                                      const SpectralFilterOptions& options) {
  NDFFT_RETURN_IF_ERROR(
      internal::CheckSameStream(x, "x", response, "response"));
  return internal::RunOnce(
      Resolve(internal::OperandOf(x), internal::OperandOf(response), options),
      {x, response});
}

absl::StatusOr<TensorSpec> InferSpectralFilterOutput(
    const TensorSpec& x, const TensorSpec& response,
    const SpectralFilterOptions& options) {
  return InferOutput(Resolve(x, response, options));
}

absl::StatusOr<SpectralFilterPlan> SpectralFilterPlan::Create(
    Device device, const TensorSpec& x, const TensorSpec& response,
    const SpectralFilterOptions& options, DimSpan output_strides) {
  return As<SpectralFilterPlan>(
      CreatePlan(device, Resolve(x, response, options), output_strides));
}

}  // namespace ndfft
