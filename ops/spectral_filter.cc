#include "ndfft/ops/spectral_filter.h"

#include <algorithm>
#include <cstdint>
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

// `spectrum` is the transform of x.
absl::StatusOr<Dims> OutputShape(const Transform& spectrum,
                                 const Operand& response) {
  const internal::OperandPair pair = {"x", spectrum.input, "response",
                                      response};
  Dims axes;
  for (const Axis& axis : spectrum.axes) axes.push_back(axis.dim);
  NDFFT_ASSIGN_OR_RETURN(Dims shape, pair.Broadcast(axes));
  for (const Axis& axis : spectrum.axes) {
    const int64_t bins = spectrum.output.shape[axis.dim];
    if (response.shape[axis.dim] != bins && response.shape[axis.dim] != 1) {
      return pair.Breaks(absl::StrCat("along axis ", axis.dim,
                                      " the response must have ", bins,
                                      " bins, or 1"));
    }
    shape[axis.dim] = std::min(shape[axis.dim], axis.length);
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
