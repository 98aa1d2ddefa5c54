#include "ndfft/mpi/operands.h"

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "absl/status/status.h"
#include "absl/strings/str_format.h"
#include "ndfft/mpi/geometry.h"
#include "ndfft/mpi/view.h"
#include "ndfft/runtime/allocator.h"
#include "ndfft/runtime/status_macros.h"

namespace ndfft::mpi {
namespace {

View ViewOf(const Tensor& tensor) {
  return View::Of(tensor, All(tensor.shape()));
}

absl::Status CheckFits(const Tensor& tensor, const TensorSpec& spec,
                       Device device, std::string_view name) {
  if (tensor.dtype() == spec.dtype && tensor.spec().shape == spec.shape &&
      tensor.device() == device) {
    return absl::OkStatus();
  }
  return absl::InvalidArgumentError(
      absl::StrFormat("%s is %v, but the plan's box holds %v on %v", name,
                      tensor, spec, device));
}

absl::Status CheckOutput(const Signature& signature, const Tensor& input,
                         const Tensor& output) {
  NDFFT_RETURN_IF_ERROR(
      CheckFits(output, signature.output, signature.device, "output"));
  if (input.stream() != output.stream()) {
    return absl::InvalidArgumentError(
        absl::StrFormat("output is on %v, but must be on the input's, %v",
                        output.stream(), input.stream()));
  }
  if (output.is_read_only()) {
    return absl::InvalidArgumentError("output is read-only");
  }
  if (ViewOf(output).IsWritable()) return absl::OkStatus();
  return absl::InvalidArgumentError(absl::StrFormat(
      "output is %v, but its strides, sorted by size, must each exceed the "
      "span of the smaller ones",
      output));
}

absl::Status CheckWorkspace(absl::Span<std::byte> workspace, size_t needed,
                            const Tensor& input, const Tensor& output) {
  const auto address = reinterpret_cast<uintptr_t>(workspace.data());
  if (workspace.size() >= needed && address != 0 &&
      address % Allocator::kAlignment == 0 &&
      !Meet(workspace, ViewOf(input).Range()) &&
      !Meet(workspace, ViewOf(output).Range())) {
    return absl::OkStatus();
  }
  return absl::InvalidArgumentError(absl::StrFormat(
      "workspace has %d bytes at %p, but the plan needs %d, aligned to %d and "
      "apart from input and output",
      workspace.size(), workspace.data(), needed, Allocator::kAlignment));
}

}  // namespace

absl::StatusOr<Operands> PrepareOperands(const Signature& signature,
                                         const Tensor& input,
                                         const Tensor* output,
                                         absl::Span<std::byte> workspace) {
  NDFFT_RETURN_IF_ERROR(
      CheckFits(input, signature.input, signature.device, "input"));
  const Stream& stream = input.stream();
  NDFFT_ASSIGN_OR_RETURN(const Tensor result,
                         output != nullptr
                             ? *output
                             : Tensor::Empty(stream, signature.output.dtype,
                                             signature.output.shape));
  NDFFT_RETURN_IF_ERROR(CheckOutput(signature, input, result));

  Operands operands = {input, result, workspace.data()};
  if (!workspace.empty()) {
    NDFFT_RETURN_IF_ERROR(
        CheckWorkspace(workspace, signature.workspace_bytes, input, result));
  } else if (signature.workspace_bytes != 0) {
    const auto words = static_cast<int64_t>(signature.workspace_bytes + 3) / 4;
    NDFFT_ASSIGN_OR_RETURN(const Tensor scratch,
                           Tensor::Empty(stream, DType::kF32, {words}));
    operands.workspace = static_cast<std::byte*>(scratch.data());
    operands.workspace_owner = scratch;
  }
  if (Meet(ViewOf(input).Range(), ViewOf(result).Range())) {
    NDFFT_ASSIGN_OR_RETURN(operands.input, input.Cast(input.dtype()));
  }
  return operands;
}

}  // namespace ndfft::mpi
