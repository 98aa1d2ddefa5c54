#include "ndfft/fft/operator_plan.h"

#include <cstddef>
#include <string>
#include <utility>

#include "absl/container/inlined_vector.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "ndfft/fft/call/gradient.h"
#include "ndfft/fft/call/invalid.h"
#include "ndfft/fft/call/operands.h"
#include "ndfft/fft/call/plan.h"
#include "ndfft/runtime/status_macros.h"

namespace ndfft {
namespace {

using PlanesList = absl::InlinedVector<internal::Planes, 3>;

}  // namespace

OperatorPlan::OperatorPlan(Shared plan) : plan_(std::move(plan)) {}

absl::StatusOr<Tensor> OperatorPlan::Execute(const Tensor& input) const {
  return plan_->Execute<Tensor>({input});
}

absl::StatusOr<Tensor> OperatorPlan::Execute(const Tensor& first,
                                             const Tensor& second) const {
  return plan_->Execute<Tensor>({first, second});
}

absl::StatusOr<Tensor> OperatorPlan::Execute(
    absl::Span<const Tensor> operands) const {
  return plan_->Execute<Tensor>(PlanesList(operands.begin(), operands.end()));
}

absl::Status OperatorPlan::ExecuteInto(const Tensor& input,
                                       const Tensor& output,
                                       const ExecuteOptions& options) const {
  return plan_->ExecuteInto({input}, output,
                            {options.workspace, options.overwrite_input});
}

absl::Status OperatorPlan::ExecuteInto(const Tensor& first,
                                       const Tensor& second,
                                       const Tensor& output,
                                       const ExecuteOptions& options) const {
  return plan_->ExecuteInto({first, second}, output,
                            {options.workspace, options.overwrite_input});
}

absl::Status OperatorPlan::ExecuteInto(absl::Span<const Tensor> operands,
                                       const Tensor& output,
                                       const ExecuteOptions& options) const {
  return plan_->ExecuteInto(PlanesList(operands.begin(), operands.end()),
                            output,
                            {options.workspace, options.overwrite_input});
}

absl::StatusOr<Tensor> OperatorPlan::Gradient(int which,
                                              const Tensor& output_gradient,
                                              const Tensor& input) const {
  return plan_->Gradient(which, output_gradient, {input});
}

absl::StatusOr<Tensor> OperatorPlan::Gradient(int which,
                                              const Tensor& output_gradient,
                                              const Tensor& first,
                                              const Tensor& second) const {
  return plan_->Gradient(which, output_gradient, {first, second});
}

absl::StatusOr<OperatorPlan> OperatorPlan::GradientPlan(int which) const {
  NDFFT_ASSIGN_OR_RETURN(Shared gradient, plan_->GradientPlan(which));
  return OperatorPlan(std::move(gradient));
}

absl::StatusOr<OperatorPlan::Shared> OperatorPlan::SharedAdjoint() const {
  if (IsLinear(plan_->transform())) return plan_->GradientPlan(0);
  return internal::Invalid(
      "a power spectrogram is not linear, so it has a Gradient but no Adjoint");
}

int OperatorPlan::operand_count() const {
  return static_cast<int>(SlotsOf(plan_->transform()).size());
}

DType OperatorPlan::output_dtype() const {
  return internal::TensorDTypeOf(plan_->transform().output.element);
}

DimSpan OperatorPlan::output_shape() const {
  return plan_->transform().output.shape;
}

DimSpan OperatorPlan::axes() const { return plan_->axes(); }

DimSpan OperatorPlan::lengths() const { return plan_->lengths(); }

size_t OperatorPlan::retained_bytes() const {
  return plan_->planned() == nullptr ? 0 : plan_->planned()->retained_bytes();
}

size_t OperatorPlan::workspace_bytes() const {
  return plan_->planned() == nullptr ? 0 : plan_->planned()->workspace_bytes();
}

size_t OperatorPlan::overwriting_workspace_bytes() const {
  return plan_->planned() == nullptr ? 0
                                     : plan_->Overwriting()->workspace_bytes();
}

std::string OperatorPlan::Explain() const {
  return plan_->planned() == nullptr ? "no passes: the output is empty"
                                     : plan_->planned()->Explain();
}

}  // namespace ndfft
