#include "ndfft/fft/nd_fft_plan.h"

#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "ndfft/fft/arguments.h"
#include "ndfft/fft/call/invalid.h"
#include "ndfft/fft/call/operands.h"
#include "ndfft/fft/call/plan.h"
#include "ndfft/fft/planning.h"
#include "ndfft/runtime/status_macros.h"

namespace ndfft {
namespace {

using internal::CreatePlan;
using internal::Operand;
using internal::OperandFor;
using internal::ResolveFft;
using internal::WithPlanarOutput;

}  // namespace

absl::StatusOr<TensorSpec> InferFftOutput(const TensorSpec& input, FftKind kind,
                                          const FftOptions& options) {
  NDFFT_ASSIGN_OR_RETURN(Operand operand, OperandFor(input, "input"));
  return InferOutput(ResolveFft(std::move(operand), kind, options));
}

absl::StatusOr<NdFftPlan> NdFftPlan::Create(Device device,
                                            const TensorSpec& input,
                                            FftKind kind,
                                            const FftOptions& options,
                                            DimSpan output_strides) {
  NDFFT_ASSIGN_OR_RETURN(Operand operand, OperandFor(input, "input"));
  return As<NdFftPlan>(CreatePlan(device,
                                  ResolveFft(std::move(operand), kind, options),
                                  output_strides, {}, options.engine));
}

absl::StatusOr<NdFftPlan> NdFftPlan::Create(const Tensor& like, FftKind kind,
                                            const FftOptions& options) {
  return As<NdFftPlan>(CreatePlan(
      like.device(), ResolveFft(internal::OperandOf(like), kind, options), {},
      {}, options.engine));
}

absl::StatusOr<NdFftPlan> NdFftPlan::CreatePlanar(
    Device device, const TensorSpec& input, FftKind kind,
    const FftOptions& options, const PlanarStrides& strides) {
  NDFFT_ASSIGN_OR_RETURN(Operand operand, OperandFor(input, "input"));
  if (IsComplex(input.dtype)) {
    return internal::Invalid("input is %v, but a plane must have a real type",
                             input);
  }
  if (!internal::TakesReal(kind)) {
    operand.element.parts = internal::Parts::kPlanar;
    NDFFT_ASSIGN_OR_RETURN(
        operand.imag_strides,
        StridesFor(operand, strides.input_imag, "the input's imaginary plane"));
  }
  return As<NdFftPlan>(CreatePlan(
      device, WithPlanarOutput(ResolveFft(std::move(operand), kind, options)),
      strides.output, strides.output_imag, options.engine));
}

absl::StatusOr<NdFftPlan> NdFftPlan::Create(const PlanarTensor& like,
                                            FftKind kind,
                                            const FftOptions& options) {
  NDFFT_RETURN_IF_ERROR(internal::CheckPlanes(like, "input"));
  return As<NdFftPlan>(CreatePlan(
      like.real.device(),
      WithPlanarOutput(ResolveFft(internal::OperandOf(like), kind, options)),
      {}, {}, options.engine));
}

absl::StatusOr<Tensor> NdFftPlan::Execute(const Tensor& input) const {
  return plan().Execute<Tensor>({input});
}

absl::StatusOr<PlanarTensor> NdFftPlan::ExecuteComplex(
    const PlanarTensor& input) const {
  return plan().Execute<PlanarTensor>({input});
}

absl::StatusOr<PlanarTensor> NdFftPlan::ForwardReal(const Tensor& input) const {
  return plan().Execute<PlanarTensor>({input});
}

absl::StatusOr<Tensor> NdFftPlan::InverseReal(const PlanarTensor& input) const {
  return plan().Execute<Tensor>({input});
}

absl::Status NdFftPlan::ExecuteInto(const Tensor& input, const Tensor& output,
                                    const ExecuteOptions& options) const {
  return plan().ExecuteInto({input}, output,
                            {options.workspace, options.overwrite_input});
}

absl::Status NdFftPlan::ExecuteInto(const PlanarTensor& input,
                                    const PlanarTensor& output,
                                    const ExecuteOptions& options) const {
  return plan().ExecuteInto({input}, output,
                            {options.workspace, options.overwrite_input});
}

absl::Status NdFftPlan::ExecuteInto(const Tensor& input,
                                    const PlanarTensor& output,
                                    const ExecuteOptions& options) const {
  return plan().ExecuteInto({input}, output,
                            {options.workspace, options.overwrite_input});
}

absl::Status NdFftPlan::ExecuteInto(const PlanarTensor& input,
                                    const Tensor& output,
                                    const ExecuteOptions& options) const {
  return plan().ExecuteInto({input}, output,
                            {options.workspace, options.overwrite_input});
}

absl::StatusOr<NdFftPlan> NdFftPlan::Adjoint() const {
  return As<NdFftPlan>(SharedAdjoint());
}

}  // namespace ndfft
