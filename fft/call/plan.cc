#include "ndfft/fft/call/plan.h"

#include <cstddef>
#include <cstdint>
#include <limits>
#include <memory>
#include <mutex>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "ndfft/fft/call/aliasing.h"
#include "ndfft/fft/call/gradient.h"
#include "ndfft/fft/call/invalid.h"
#include "ndfft/fft/call/run.h"
#include "ndfft/runtime/allocator.h"
#include "ndfft/runtime/queue.h"
#include "ndfft/runtime/status_macros.h"
#include "ndfft/tensor/layout.h"

namespace ndfft::internal {
namespace {

// Variants share the plan's tables, so only their number needs a bound.
constexpr ExecutableCache::Size kVariantBounds = {
    .entries = 16, .bytes = std::numeric_limits<size_t>::max()};

std::string_view NameOf(size_t which, Operands operands) {
  constexpr std::string_view kNames[] = {"operand 0", "operand 1", "operand 2"};
  return operands.size() == 1 ? "input" : kNames[which];
}

bool HasOnePart(Element element) {
  return element.parts == Parts::kReal || element.parts == Parts::kPower;
}

// Checks that `planes` hold the values that `operand` does, in any layout.
absl::Status CheckValues(Planes planes, const Operand& operand,
                         std::string_view name) {
  NDFFT_RETURN_IF_ERROR(CheckPlanes(planes, name));
  const Element element = ElementOf(planes);
  if (element.precision == operand.element.precision &&
      HasOnePart(element) == HasOnePart(operand.element) &&
      planes.first.spec().shape == operand.shape) {
    return absl::OkStatus();
  }
  return Invalid("%s is %s, but the plan's is %s", name,
                 Describe(OperandOf(planes)), Describe(operand));
}

absl::Status CheckSize(absl::Span<std::byte> workspace,
                       const Executable& executable) {
  const size_t needed = executable.workspace_bytes();
  if (workspace.empty() || workspace.size() >= needed) return absl::OkStatus();
  return Invalid("workspace has %d bytes, but the plan needs %d",
                 workspace.size(), needed);
}

absl::Status CheckPlace(absl::Span<std::byte> workspace, Operands operands,
                        Planes output) {
  if (workspace.empty()) return absl::OkStatus();
  if (workspace.data() == nullptr ||
      reinterpret_cast<uintptr_t>(workspace.data()) % Allocator::kAlignment !=
          0) {
    return Invalid("workspace is at %p, but must be memory aligned to %d bytes",
                   workspace.data(), Allocator::kAlignment);
  }
  bool overlaps = Touches(workspace, output);
  for (const Planes operand : operands) overlaps |= Touches(workspace, operand);
  if (!overlaps) return absl::OkStatus();
  return Invalid(
      "workspace has %d bytes at %p, but must not overlap input or output",
      workspace.size(), workspace.data());
}

bool OverlapsItself(const Operand& operand) {
  const auto distinct = [&](const Dims& strides) {
    return HasDistinctElements({.shape = operand.shape, .strides = strides});
  };
  return !distinct(operand.strides) ||
         (operand.element.parts == Parts::kPlanar &&
          !distinct(operand.imag_strides));
}

bool HasLayouts(Operands operands, const Transform& transform) {
  const Slots slots = SlotsOf(transform);
  for (size_t i = 0; i < slots.size(); ++i) {
    if (!HasLayout(operands[i], OperandIn(transform, slots[i]))) return false;
  }
  return true;
}

void TakeLayouts(Operands operands, Transform& transform) {
  const Slots slots = SlotsOf(transform);
  for (size_t i = 0; i < slots.size(); ++i) {
    OperandIn(transform, slots[i]) = OperandOf(operands[i]);
  }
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

absl::Status Plan::ExecuteInto(Operands operands, Planes output,
                               Room room) const {
  if (operands.size() != 1 || operands[0].imag != nullptr ||
      output.imag != nullptr || room.overwrites_input ||
      !usual_call_.Matches(operands[0].first, output.first)) {
    return RunUnusual(operands, output, room);
  }
  if (!room.workspace.empty()) {
    NDFFT_RETURN_IF_ERROR(CheckSize(room.workspace, *planned_));
    NDFFT_RETURN_IF_ERROR(CheckPlace(room.workspace, operands, output));
  }
  const Tensor& input = operands[0].first;
  return Enqueue(*planned_, input.stream(),
                 {.input = input.data(), .output = output.first.data()},
                 room.workspace);
}

template <typename Result>
absl::StatusOr<Result> Plan::Execute(Operands operands) const {
  NDFFT_RETURN_IF_ERROR(CheckOperands(operands));
  absl::StatusOr<Result> output =
      NewOutput<Result>(operands[0].first.stream(), transform_.output);
  if (output.ok()) NDFFT_RETURN_IF_ERROR(ExecuteInto(operands, *output, {{}}));
  return output;
}

template absl::StatusOr<Tensor> Plan::Execute(Operands) const;
template absl::StatusOr<PlanarTensor> Plan::Execute(Operands) const;

absl::StatusOr<Tensor> Plan::Gradient(int which, const Tensor& output_gradient,
                                      Operands operands) const {
  NDFFT_ASSIGN_OR_RETURN(Transform gradient, GradientOf(transform_, which));
  NDFFT_RETURN_IF_ERROR(CheckOperands(operands));
  NDFFT_RETURN_IF_ERROR(
      CheckValues(output_gradient, transform_.output, "output_gradient"));
  NDFFT_RETURN_IF_ERROR(CheckSameStream(operands[0].first, NameOf(0, operands),
                                        output_gradient, "output_gradient"));
  std::vector<Planes> needed = {output_gradient};
  for (int i = 0; i < std::ssize(operands); ++i) {
    if (i != which || !IsLinear(transform_)) needed.push_back(operands[i]);
  }
  TakeLayouts(needed, gradient);
  gradient.output = RowMajorOperand(ElementOf(operands[which]),
                                    operands[which].first.shape());
  return RunIntoNew<Tensor>(variants_, engine_, gradient, needed);
}

absl::StatusOr<std::shared_ptr<const Plan>> Plan::GradientPlan(
    int which) const {
  NDFFT_ASSIGN_OR_RETURN(Transform gradient, GradientOf(transform_, which));
  return Compile(device_, engine_, std::move(gradient));
}

// The planned executable is always right, so it stands in for one that fails.
const Executable* Plan::Overwriting() const {
  if (planned_ == nullptr || planned_->workspace_bytes() == 0 ||
      OverlapsItself(transform_.input)) {
    return planned();
  }
  std::call_once(overwriting_once_, [this] {
    Transform transform = transform_;
    transform.overwrites_input = true;
    auto other = engine_(device_, transform);
    if (other.ok() &&
        (*other)->workspace_bytes() < planned_->workspace_bytes()) {
      overwriting_owner_ = *std::move(other);
    }
    overwriting_ = overwriting_owner_ ? overwriting_owner_.get() : planned();
  });
  return overwriting_;
}

absl::Status Plan::CheckOperands(Operands operands) const {
  const Slots slots = SlotsOf(transform_);
  if (operands.size() != slots.size()) {
    return Invalid("the call has %d operands, but the plan takes %d",
                   operands.size(), slots.size());
  }
  const Tensor& first = operands[0].first;
  if (first.device() != device_) {
    return Invalid("%s is on %v, but the plan is for %v", NameOf(0, operands),
                   first.device(), device_);
  }
  for (size_t i = 0; i < slots.size(); ++i) {
    const std::string_view name = NameOf(i, operands);
    NDFFT_RETURN_IF_ERROR(
        CheckValues(operands[i], OperandIn(transform_, slots[i]), name));
    NDFFT_RETURN_IF_ERROR(
        CheckSameStream(first, NameOf(0, operands), operands[i].first, name));
  }
  return absl::OkStatus();
}

absl::Status Plan::RunUnusual(Operands operands, Planes output,
                              Room room) const {
  NDFFT_RETURN_IF_ERROR(CheckOperands(operands));
  NDFFT_RETURN_IF_ERROR(CheckValues(output, transform_.output, "output"));
  NDFFT_RETURN_IF_ERROR(CheckSameStream(operands[0].first, NameOf(0, operands),
                                        output.first, "output"));
  if (planned_ == nullptr) return absl::OkStatus();
  NDFFT_RETURN_IF_ERROR(CheckWritable(output));
  NDFFT_RETURN_IF_ERROR(CheckPlace(room.workspace, operands, output));
  const Planes input = operands[0];
  const bool padded = IsPaddedInPlace(transform_, input, output);
  for (size_t i = 0; i < operands.size(); ++i) {
    const bool in_place =
        i == 0 && (padded || IsInPlace(transform_, input, output));
    if (!in_place && Meet(operands[i], output)) {
      return RunOnCopy(operands, i, output, room);
    }
  }
  // A padded input is lost anyway. Any other that is the output stays in use.
  const bool expendable = padded || (room.overwrites_input &&
                                     !Meet(input, output) && IsWritable(input));
  const bool is_short = room.workspace.size() < planned_->workspace_bytes();
  return RunApart(operands, output, {room.workspace, expendable && is_short});
}

absl::Status Plan::RunOnCopy(Operands operands, size_t which, Planes output,
                             Room room) const {
  const auto& [first, imag] = operands[which];
  NDFFT_ASSIGN_OR_RETURN(const Tensor copy, first.Cast(first.dtype()));
  PlanarTensor planes = {copy, copy};
  if (imag != nullptr) {
    NDFFT_ASSIGN_OR_RETURN(planes.imag, imag->Cast(imag->dtype()));
  }
  std::vector<Planes> others;
  others.reserve(operands.size());
  for (size_t i = 0; i < operands.size(); ++i) {
    others.push_back(i != which        ? operands[i]
                     : imag == nullptr ? Planes(copy)
                                       : Planes(planes));
  }
  return ExecuteInto(others, output, room);
}

// Runs a checked call, whose operands need no copy.
absl::Status Plan::RunApart(Operands operands, Planes output, Room room) const {
  const Stream& stream = operands[0].first.stream();
  const auto enqueue = [&](const Executable& executable) {
    return Enqueue(executable, stream,
                   AddressesOf(transform_, operands, output), room.workspace);
  };
  if (HasLayouts(operands, transform_) &&
      HasLayout(output, transform_.output)) {
    // A capture must not compile, and works without overwriting.
    const bool overwrites = room.overwrites_input &&
                            (overwriting_ != nullptr || !IsCapturing(stream));
    const Executable& executable = overwrites ? *Overwriting() : *planned_;
    NDFFT_RETURN_IF_ERROR(CheckSize(room.workspace, executable));
    return enqueue(executable);
  }
  if (!room.overwrites_input) {
    NDFFT_RETURN_IF_ERROR(CheckSize(room.workspace, *planned_));
  }
  Transform variant = transform_;
  TakeLayouts(operands, variant);
  variant.output = OperandOf(output);
  if (!IsLinear(transform_)) variant.output.element = transform_.output.element;
  variant.overwrites_input = room.overwrites_input;
  NDFFT_ASSIGN_OR_RETURN(const std::shared_ptr<const Executable> executable,
                         variants_.Get(stream, engine_, variant));
  return enqueue(*executable);
}

}  // namespace ndfft::internal
