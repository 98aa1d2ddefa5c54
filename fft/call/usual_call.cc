#include "ndfft/fft/call/usual_call.h"

#include "ndfft/fft/call/operands.h"
#include "ndfft/fft/ir/element.h"
#include "ndfft/fft/planner/planner.h"
#include "ndfft/tensor/layout.h"

namespace ndfft::internal {

namespace {

TensorSpec SpecOf(const Operand& operand) {
  return {DTypeOf(operand.element), operand.shape, operand.strides};
}

}  // namespace

UsualCall::Layout::Layout(const Operand& operand)
    : dtype(DTypeOf(operand.element)),
      rank(operand.shape.size()),
      low_bits(operand.alignment - 1) {
  for (size_t i = 0; i < rank; ++i) {
    dims[i] = {operand.shape[i], operand.strides[i]};
  }
}

UsualCall::UsualCall(Device device, const Transform& transform)
    : device_(device) {
  if (SlotsOf(transform).size() != 1) return;
  for (const Operand* operand : {&transform.input, &transform.output}) {
    if (operand->element.parts == Parts::kPlanar ||
        ElementCount(operand->shape) == 0) {
      return;
    }
  }
  input_ = Layout(transform.input);
  output_ = Layout(transform.output);
  const ByteRange read = Reach(SpecOf(transform.input));
  const ByteRange written = Reach(SpecOf(transform.output));
  apart_before_ = read.begin - written.end;
  apart_after_ = read.end - written.begin;
  runs_in_place_ = SpecOf(transform.input) == SpecOf(transform.output) &&
                   CanRunInPlace(transform);
}

}  // namespace ndfft::internal
