#include "ndfft/ops/dct.h"

#include <cstdint>
#include <numbers>
#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "ndfft/fft/arguments.h"
#include "ndfft/fft/call/invalid.h"
#include "ndfft/fft/call/operands.h"
#include "ndfft/fft/ir/transform.h"
#include "ndfft/fft/planning.h"
#include "ndfft/ops/one_shot.h"
#include "ndfft/runtime/status_macros.h"

namespace ndfft {
namespace {

using internal::Cosine;
using internal::Invalid;
using internal::Operand;
using internal::Transform;

// The DFT behind type 1 is twice as long.
constexpr int64_t kLongestCosine = (int64_t{1} << 31) - 2;

bool IsInverse(DctKind kind) {
  return kind == DctKind::kIdct || kind == DctKind::kIdst;
}

absl::StatusOr<Cosine> ResolveCosine(DctKind kind, const DctOptions& options) {
  NDFFT_RETURN_IF_ERROR(internal::CheckEnum(kind, DctKind::kIdst, "kind"));
  if (options.type < 1 || options.type > 4) {
    return Invalid("type is %d, but must be from 1 to 4", options.type);
  }
  Cosine cosine = {.type = options.type,
                   .sine = kind == DctKind::kDst || kind == DctKind::kIdst};
  // Types 2 and 3 undo each other, and the others themselves.
  if (IsInverse(kind) && (cosine.type == 2 || cosine.type == 3)) {
    cosine.type = 5 - cosine.type;
  }
  if (options.orthogonalize.value_or(options.norm == FftNorm::kOrtho)) {
    cosine.input_edge = std::numbers::sqrt2;
    cosine.output_edge = std::numbers::sqrt2 / 2;
  }
  return cosine;
}

absl::StatusOr<Transform> ResolveDct(Operand input, DctKind kind,
                                     const DctOptions& options,
                                     int default_axes = 0) {
  NDFFT_ASSIGN_OR_RETURN(const Cosine cosine, ResolveCosine(kind, options));
  NDFFT_ASSIGN_OR_RETURN(
      Transform transform,
      internal::ResolveFft(std::move(input), FftKind::kComplexForward,
                           {.axes = options.axes,
                            .lengths = options.lengths,
                            .norm = options.norm,
                            .precision = options.precision},
                           default_axes));
  const int64_t extension = cosine.type != 1 ? 0 : cosine.sine ? 1 : -1;
  double points = 1;
  for (const internal::Axis& axis : transform.axes) {
    if (axis.length + extension == 0 || axis.length > kLongestCosine) {
      return Invalid(
          "the length of axis %d is %d, but a %s of type %d needs %d to 2^31 - "
          "2",
          axis.dim, axis.length, cosine.sine ? "DST" : "DCT", options.type,
          extension < 0 ? 2 : 1);
    }
    points *= 2 * static_cast<double>(axis.length + extension);
  }
  transform.scale = internal::ScaleOf(options.norm, IsInverse(kind), points);
  transform.output.element.parts = transform.input.element.parts;
  transform.cosine = cosine;
  return transform;
}

absl::StatusOr<Tensor> Run(const Tensor& input, DctKind kind,
                           const DctOptions& options, int default_axes = 0) {
  return internal::RunOnce(
      ResolveDct(internal::OperandOf(input), kind, options, default_axes),
      {input});
}

}  // namespace

absl::StatusOr<Tensor> Dct(const Tensor& input, const DctOptions& options) {
  return Run(input, DctKind::kDct, options, 1);
}

absl::StatusOr<Tensor> Idct(const Tensor& input, const DctOptions& options) {
  return Run(input, DctKind::kIdct, options, 1);
}

absl::StatusOr<Tensor> Dst(const Tensor& input, const DctOptions& options) {
  return Run(input, DctKind::kDst, options, 1);
}

absl::StatusOr<Tensor> Idst(const Tensor& input, const DctOptions& options) {
  return Run(input, DctKind::kIdst, options, 1);
}

absl::StatusOr<Tensor> Dctn(const Tensor& input, const DctOptions& options) {
  return Run(input, DctKind::kDct, options);
}

absl::StatusOr<Tensor> Idctn(const Tensor& input, const DctOptions& options) {
  return Run(input, DctKind::kIdct, options);
}

absl::StatusOr<Tensor> Dstn(const Tensor& input, const DctOptions& options) {
  return Run(input, DctKind::kDst, options);
}

absl::StatusOr<Tensor> Idstn(const Tensor& input, const DctOptions& options) {
  return Run(input, DctKind::kIdst, options);
}

absl::StatusOr<TensorSpec> InferDctOutput(const TensorSpec& input, DctKind kind,
                                          const DctOptions& options) {
  NDFFT_ASSIGN_OR_RETURN(Operand operand, internal::OperandFor(input, "input"));
  return InferOutput(ResolveDct(std::move(operand), kind, options));
}

absl::StatusOr<DctPlan> DctPlan::Create(Device device, const TensorSpec& input,
                                        DctKind kind, const DctOptions& options,
                                        DimSpan output_strides) {
  NDFFT_ASSIGN_OR_RETURN(Operand operand, internal::OperandFor(input, "input"));
  return As<DctPlan>(CreatePlan(
      device, ResolveDct(std::move(operand), kind, options), output_strides));
}

absl::StatusOr<DctPlan> DctPlan::Adjoint() const {
  return As<DctPlan>(SharedAdjoint());
}

}  // namespace ndfft
