#include "ndfft/fft/plan.h"

#include <cstddef>
#include <cstdint>
#include <limits>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_format.h"
#include "absl/types/span.h"
#include "ndfft/fft/arguments.h"
#include "ndfft/fft/call/aliasing.h"
#include "ndfft/fft/call/enqueue.h"
#include "ndfft/fft/call/invalid.h"
#include "ndfft/runtime/allocator.h"
#include "ndfft/runtime/status_macros.h"
#include "ndfft/tensor/layout.h"

namespace ndfft::internal {
namespace {

// Variants share the plan's tables, so only their number needs a bound.
constexpr ExecutableCache::Size kVariantBounds = {
    .entries = 16, .bytes = std::numeric_limits<size_t>::max()};

std::string Describe(Element element, DimSpan shape) {
  return absl::StrFormat("%s%v%s",
                         element.parts == Parts::kPlanar ? "planar " : "",
                         DTypeOf(element), FormatDims(shape));
}

// Checks that `planes` hold the values that `operand` does, in any layout.
absl::Status CheckValues(Planes planes, const Operand& operand,
                         std::string_view name) {
  NDFFT_RETURN_IF_ERROR(CheckPlanes(planes, name));
  const Element element = ElementOf(planes);
  if (element.precision == operand.element.precision &&
      (element.parts == Parts::kReal) ==
          (operand.element.parts == Parts::kReal) &&
      planes.first.spec().shape == operand.shape) {
    return absl::OkStatus();
  }
  return Invalid("%s is %s, but the plan's is %s", name,
                 Describe(element, planes.first.shape()),
                 Describe(operand.element, operand.shape));
}

}  // namespace

absl::StatusOr<std::shared_ptr<const Plan>> Plan::Compile(Device device,
                                                          Engine engine,
                                                          Transform transform) {
  std::shared_ptr<const Executable> planned;
  if (ElementCount(transform.output.shape) != 0) {
    NDFFT_ASSIGN_OR_RETURN(planned, engine(device, transform));
  }
  return std::make_shared<const Plan>(device, engine, std::move(transform),
                                      std::move(planned));
}

Plan::Plan(Device device, Engine engine, Transform transform,
           std::shared_ptr<const Executable> planned)
    : device_(device),
      engine_(engine),
      transform_(std::move(transform)),
      usual_call_(device, transform_),
      planned_(std::move(planned)),
      variants_(kVariantBounds) {
  for (const Axis& axis : transform_.axes) {
    axes_.push_back(axis.dim);
    lengths_.push_back(axis.length);
  }
}

absl::Status Plan::CheckInput(Planes input) const {
  if (input.first.device() != device_) {
    return Invalid("input is on %v, but the plan is for %v",
                   input.first.device(), device_);
  }
  return CheckValues(input, transform_.input, "input");
}

absl::Status Plan::Run(Planes input, Planes output,
                       absl::Span<std::byte> workspace) const {
  if (input.imag != nullptr || output.imag != nullptr ||
      !usual_call_.Matches(input.first, output.first)) {
    return RunUnusual(input, output, workspace);
  }
  if (!workspace.empty()) {
    NDFFT_RETURN_IF_ERROR(CheckWorkspace(workspace, input, output));
  }
  return Enqueue(planned_, input.first.stream(),
                 {.input = input.first.data(), .output = output.first.data()},
                 workspace);
}

absl::Status Plan::RunUnusual(Planes input, Planes output,
                              absl::Span<std::byte> workspace) const {
  NDFFT_RETURN_IF_ERROR(CheckInput(input));
  NDFFT_RETURN_IF_ERROR(CheckValues(output, transform_.output, "output"));
  NDFFT_RETURN_IF_ERROR(
      CheckSameStream(input.first, "input", output.first, "output"));
  if (planned_ == nullptr) return absl::OkStatus();
  const bool planned_output = HasLayout(output, transform_.output);
  if (!planned_output || output.imag != nullptr) {
    NDFFT_RETURN_IF_ERROR(CheckWritable(output));
  }
  NDFFT_RETURN_IF_ERROR(CheckWorkspace(workspace, input, output));
  if (NeedsCopy(transform_, input, output)) {
    return RunOnCopy(input, output, workspace);
  }
  if (!planned_output || !HasLayout(input, transform_.input)) {
    return RunVariant(input, output, workspace);
  }
  return Enqueue(planned_, input.first.stream(), AddressesOf(input, output),
                 workspace);
}

absl::StatusOr<std::shared_ptr<const Plan>> Plan::Adjoint() const {
  NDFFT_ASSIGN_OR_RETURN(Transform adjoint, AdjointOf(transform_));
  return Compile(device_, engine_, std::move(adjoint));
}

absl::Status Plan::CheckWorkspace(absl::Span<std::byte> workspace, Planes input,
                                  Planes output) const {
  if (workspace.empty()) return absl::OkStatus();
  if (workspace.size() < planned_->workspace_bytes()) {
    return Invalid("workspace has %d bytes, but the plan needs %d",
                   workspace.size(), planned_->workspace_bytes());
  }
  if (workspace.data() == nullptr ||
      reinterpret_cast<uintptr_t>(workspace.data()) % Allocator::kAlignment !=
          0) {
    return Invalid("workspace is at %p, but must be memory aligned to %d bytes",
                   workspace.data(), Allocator::kAlignment);
  }
  if (Touches(workspace, input) || Touches(workspace, output)) {
    return Invalid(
        "workspace has %d bytes at %p, but must not overlap input or output",
        workspace.size(), workspace.data());
  }
  return absl::OkStatus();
}

absl::Status Plan::RunOnCopy(Planes input, Planes output,
                             absl::Span<std::byte> workspace) const {
  const DType dtype = input.first.dtype();
  NDFFT_ASSIGN_OR_RETURN(Tensor first, input.first.Cast(dtype));
  if (input.imag == nullptr) return Run(first, output, workspace);
  NDFFT_ASSIGN_OR_RETURN(Tensor imag, input.imag->Cast(dtype));
  return Run(PlanarTensor{std::move(first), std::move(imag)}, output,
             workspace);
}

absl::Status Plan::RunVariant(Planes input, Planes output,
                              absl::Span<std::byte> workspace) const {
  Transform variant = transform_;
  variant.input = OperandOf(input);
  variant.output = OperandOf(output);
  const Stream& stream = input.first.stream();
  NDFFT_ASSIGN_OR_RETURN(const std::shared_ptr<const Executable> executable,
                         variants_.Get(stream, engine_, variant));
  return Enqueue(executable, stream, AddressesOf(input, output), workspace);
}

}  // namespace ndfft::internal
