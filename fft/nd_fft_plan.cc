#include "ndfft/fft/nd_fft_plan.h"

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "ndfft/fft/arguments.h"
#include "ndfft/fft/call/aliasing.h"
#include "ndfft/fft/call/invalid.h"
#include "ndfft/fft/call/operands.h"
#include "ndfft/fft/engines.h"
#include "ndfft/fft/plan.h"
#include "ndfft/runtime/status_macros.h"
#include "ndfft/tensor/layout.h"

namespace ndfft {
namespace {

using internal::Operand;
using internal::Parts;
using internal::Plan;
using internal::Planes;
using internal::Transform;

absl::StatusOr<Operand> OperandFor(const TensorSpec& input) {
  NDFFT_RETURN_IF_ERROR(internal::CheckSpec(input, "input"));
  Operand operand =
      internal::RowMajorOperand(internal::ElementOf(input.dtype), input.shape);
  if (!input.strides.empty()) operand.strides = input.strides;
  return operand;
}

// Returns `given` as checked strides of `operand`, or its own if it is empty.
absl::StatusOr<Dims> StridesFor(const Operand& operand, DimSpan given,
                                std::string_view name) {
  if (given.empty()) return operand.strides;
  Dims strides(given.begin(), given.end());
  NDFFT_RETURN_IF_ERROR(internal::CheckSpec(
      {internal::DTypeOf(operand.element), operand.shape, strides}, name));
  return strides;
}

absl::StatusOr<Dims> OutputStrides(const Operand& output, DimSpan given) {
  NDFFT_ASSIGN_OR_RETURN(Dims strides, StridesFor(output, given, "output"));
  NDFFT_RETURN_IF_ERROR(internal::CheckWritable(
      TensorSpec{internal::DTypeOf(output.element), output.shape, strides}));
  return strides;
}

// What Create and CreatePlanar ask for.
struct Request {
  Operand input;
  bool planar_output = false;  // If it is complex.
  DimSpan output_strides = {};
  DimSpan output_imag_strides = {};
};

absl::StatusOr<std::shared_ptr<const Plan>> MakePlan(
    Device device, Request request, FftKind kind, const FftOptions& options) {
  NDFFT_ASSIGN_OR_RETURN(
      Transform transform,
      internal::ResolveFft(std::move(request.input), kind, options));
  Operand& output = transform.output;
  const bool planar =
      request.planar_output && output.element.parts != Parts::kReal;
  if (planar) output.element.parts = Parts::kPlanar;
  NDFFT_ASSIGN_OR_RETURN(output.strides,
                         OutputStrides(output, request.output_strides));
  if (planar) {
    NDFFT_ASSIGN_OR_RETURN(output.imag_strides,
                           OutputStrides(output, request.output_imag_strides));
  }
  NDFFT_ASSIGN_OR_RETURN(const internal::Engine engine,
                         internal::ChooseEngine(device, options.engine));
  return Plan::Compile(device, engine, std::move(transform));
}

template <typename Result>
absl::StatusOr<Result> RunIntoNew(const Plan& plan, Planes input) {
  NDFFT_RETURN_IF_ERROR(plan.CheckInput(input));
  absl::StatusOr<Result> output = internal::NewOutput<Result>(
      input.first.stream(), plan.transform().output);
  if (output.ok()) NDFFT_RETURN_IF_ERROR(plan.Run(input, *output, {}));
  return output;
}

}  // namespace

absl::StatusOr<TensorSpec> InferFftOutput(const TensorSpec& input, FftKind kind,
                                          const FftOptions& options) {
  NDFFT_ASSIGN_OR_RETURN(Operand operand, OperandFor(input));
  NDFFT_ASSIGN_OR_RETURN(
      Transform transform,
      internal::ResolveFft(std::move(operand), kind, options));
  absl::StatusOr<TensorSpec> output(std::in_place);
  output->dtype = internal::DTypeOf(transform.output.element);
  output->shape = transform.output.shape;
  return output;
}

NdFftPlan::NdFftPlan(std::shared_ptr<const Plan> plan)
    : plan_(std::move(plan)) {}

absl::StatusOr<NdFftPlan> NdFftPlan::From(
    absl::StatusOr<std::shared_ptr<const Plan>> plan) {
  if (!plan.ok()) return std::move(plan).status();
  return NdFftPlan(*std::move(plan));
}

absl::StatusOr<NdFftPlan> NdFftPlan::Create(Device device,
                                            const TensorSpec& input,
                                            FftKind kind,
                                            const FftOptions& options,
                                            DimSpan output_strides) {
  NDFFT_ASSIGN_OR_RETURN(Operand operand, OperandFor(input));
  return From(MakePlan(
      device, {.input = std::move(operand), .output_strides = output_strides},
      kind, options));
}

absl::StatusOr<NdFftPlan> NdFftPlan::Create(const Tensor& like, FftKind kind,
                                            const FftOptions& options) {
  return From(MakePlan(like.device(), {.input = internal::OperandOf(like)},
                       kind, options));
}

absl::StatusOr<NdFftPlan> NdFftPlan::CreatePlanar(
    Device device, const TensorSpec& input, FftKind kind,
    const FftOptions& options, const PlanarStrides& strides) {
  NDFFT_ASSIGN_OR_RETURN(Operand operand, OperandFor(input));
  if (IsComplex(input.dtype)) {
    return internal::Invalid("input is %v, but a plane must have a real type",
                             input);
  }
  if (!internal::TakesReal(kind)) {
    operand.element.parts = Parts::kPlanar;
    NDFFT_ASSIGN_OR_RETURN(
        operand.imag_strides,
        StridesFor(operand, strides.input_imag, "the input's imaginary plane"));
  }
  return From(MakePlan(device,
                       {.input = std::move(operand),
                        .planar_output = true,
                        .output_strides = strides.output,
                        .output_imag_strides = strides.output_imag},
                       kind, options));
}

absl::StatusOr<NdFftPlan> NdFftPlan::Create(const PlanarTensor& like,
                                            FftKind kind,
                                            const FftOptions& options) {
  NDFFT_RETURN_IF_ERROR(internal::CheckPlanes(like, "input"));
  return From(
      MakePlan(like.real.device(),
               {.input = internal::OperandOf(like), .planar_output = true},
               kind, options));
}

absl::StatusOr<Tensor> NdFftPlan::Execute(const Tensor& input) const {
  return RunIntoNew<Tensor>(*plan_, input);
}

absl::StatusOr<PlanarTensor> NdFftPlan::ExecuteComplex(
    const PlanarTensor& input) const {
  return RunIntoNew<PlanarTensor>(*plan_, input);
}

absl::StatusOr<PlanarTensor> NdFftPlan::ForwardReal(const Tensor& input) const {
  return RunIntoNew<PlanarTensor>(*plan_, input);
}

absl::StatusOr<Tensor> NdFftPlan::InverseReal(const PlanarTensor& input) const {
  return RunIntoNew<Tensor>(*plan_, input);
}

absl::Status NdFftPlan::ExecuteInto(const Tensor& input, const Tensor& output,
                                    const ExecuteOptions& options) const {
  return plan_->Run(input, output, options.workspace);
}

absl::Status NdFftPlan::ExecuteInto(const PlanarTensor& input,
                                    const PlanarTensor& output,
                                    const ExecuteOptions& options) const {
  return plan_->Run(input, output, options.workspace);
}

absl::Status NdFftPlan::ExecuteInto(const Tensor& input,
                                    const PlanarTensor& output,
                                    const ExecuteOptions& options) const {
  return plan_->Run(input, output, options.workspace);
}

absl::Status NdFftPlan::ExecuteInto(const PlanarTensor& input,
                                    const Tensor& output,
                                    const ExecuteOptions& options) const {
  return plan_->Run(input, output, options.workspace);
}

absl::StatusOr<NdFftPlan> NdFftPlan::Adjoint() const {
  return From(plan_->Adjoint());
}

DimSpan NdFftPlan::axes() const { return plan_->axes(); }

DimSpan NdFftPlan::lengths() const { return plan_->lengths(); }

DimSpan NdFftPlan::output_shape() const {
  return plan_->transform().output.shape;
}

size_t NdFftPlan::retained_bytes() const {
  return plan_->planned() == nullptr ? 0 : plan_->planned()->retained_bytes();
}

size_t NdFftPlan::workspace_bytes() const {
  return plan_->planned() == nullptr ? 0 : plan_->planned()->workspace_bytes();
}

std::string NdFftPlan::Explain() const {
  return plan_->planned() == nullptr ? "no passes: the output is empty"
                                     : plan_->planned()->Explain();
}

}  // namespace ndfft
