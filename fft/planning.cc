#include "ndfft/fft/planning.h"

#include <memory>
#include <string_view>
#include <utility>

#include "absl/status/statusor.h"
#include "ndfft/fft/call/aliasing.h"
#include "ndfft/fft/call/operands.h"
#include "ndfft/fft/call/plan.h"
#include "ndfft/fft/engines.h"
#include "ndfft/runtime/status_macros.h"
#include "ndfft/tensor/layout.h"

namespace ndfft::internal {
namespace {

absl::StatusOr<Dims> OutputStrides(const Operand& output, DimSpan given) {
  NDFFT_ASSIGN_OR_RETURN(Dims strides, StridesFor(output, given, "output"));
  NDFFT_RETURN_IF_ERROR(CheckWritable(
      TensorSpec{DTypeOf(output.element), output.shape, strides}));
  return strides;
}

}  // namespace

absl::StatusOr<Operand> OperandFor(const TensorSpec& spec,
                                   std::string_view name) {
  NDFFT_RETURN_IF_ERROR(CheckSpec(spec, name));
  Operand operand = RowMajorOperand(ElementOf(spec.dtype), spec.shape);
  if (!spec.strides.empty()) operand.strides = spec.strides;
  return operand;
}

absl::StatusOr<Dims> StridesFor(const Operand& operand, DimSpan given,
                                std::string_view name) {
  if (given.empty()) return operand.strides;
  Dims strides(given.begin(), given.end());
  NDFFT_RETURN_IF_ERROR(
      CheckSpec({DTypeOf(operand.element), operand.shape, strides}, name));
  return strides;
}

absl::StatusOr<TensorSpec> InferOutput(
    const absl::StatusOr<Transform>& resolved) {
  if (!resolved.ok()) return resolved.status();
  absl::StatusOr<TensorSpec> output(std::in_place);
  output->dtype = TensorDTypeOf(resolved->output.element);
  output->shape = resolved->output.shape;
  return output;
}

absl::StatusOr<std::shared_ptr<const Plan>> CreatePlan(
    Device device, absl::StatusOr<Transform> resolved, DimSpan output_strides,
    DimSpan output_imag_strides, FftEngine engine) {
  if (!resolved.ok()) return resolved.status();
  Operand& output = resolved->output;
  NDFFT_ASSIGN_OR_RETURN(output.strides, OutputStrides(output, output_strides));
  if (output.element.parts == Parts::kPlanar) {
    NDFFT_ASSIGN_OR_RETURN(output.imag_strides,
                           OutputStrides(output, output_imag_strides));
  }
  NDFFT_ASSIGN_OR_RETURN(const Engine compile, ChooseEngine(device, engine));
  return Plan::Compile(device, compile, *std::move(resolved));
}

}  // namespace ndfft::internal
