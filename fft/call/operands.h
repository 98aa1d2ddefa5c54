// Between tensors, which users hold, and operands, which the planner reads.

#ifndef NDFFT_FFT_CALL_OPERANDS_H_
#define NDFFT_FFT_CALL_OPERANDS_H_

#include <string>
#include <string_view>

#include "absl/container/inlined_vector.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "ndfft/fft/ir/element.h"
#include "ndfft/fft/ir/memory.h"
#include "ndfft/fft/ir/transform.h"
#include "ndfft/runtime/stream.h"
#include "ndfft/tensor/dtype.h"
#include "ndfft/tensor/tensor.h"
#include "ndfft/tensor/tensor_spec.h"

namespace ndfft::internal {

// A reference to a Tensor or to a PlanarTensor.
struct Planes {
  // NOLINTBEGIN(google-explicit-constructor): it stands for either argument.
  Planes(const Tensor& tensor) : first(tensor) {}
  Planes(const PlanarTensor& tensor) : first(tensor.real), imag(&tensor.imag) {}
  // NOLINTEND(google-explicit-constructor)

  const Tensor& first;           // The whole tensor, or the real plane.
  const Tensor* imag = nullptr;  // Null unless planar.
};

// A call's operands, in the order of SlotsOf.
using Operands = absl::Span<const Planes>;
using Slots = absl::InlinedVector<Slot, 3>;

Slots SlotsOf(const Transform& transform);

// `slot` is one of SlotsOf(transform), which may be const.
template <typename T>
auto& OperandIn(T& transform, Slot slot) {
  // NOLINTBEGIN(bugprone-unchecked-optional-access): the caller's promise.
  if (slot == Slot::kFilter) return transform.filter->operand;
  return slot == Slot::kWindow ? transform.framing->window : transform.input;
  // NOLINTEND(bugprone-unchecked-optional-access)
}

// Returns InvalidArgument unless both are on one stream.
absl::Status CheckSameStream(const Tensor& a, std::string_view a_name,
                             const Tensor& b, std::string_view b_name);

// Returns InvalidArgument if there are two planes that do not belong together.
absl::Status CheckPlanes(Planes planes, std::string_view name);

Element ElementOf(DType dtype);
Element ElementOf(Planes planes);

// The type of the tensor that holds `element`, or of each plane.
DType DTypeOf(Element element);

// The type of one tensor for the same values: interleaved, if they are planar.
DType TensorDTypeOf(Element element);

// Such as "planar f32[2, 4]".
std::string Describe(const Operand& operand);

// As Operand::alignment has it.
int AlignmentOf(Planes planes);

Operand OperandOf(Planes planes);

// The operand of a new tensor.
Operand RowMajorOperand(Element element, DimSpan shape);

// Whether code compiled for `operand` can take `planes`, which have its values.
bool HasLayout(Planes planes, const Operand& operand);

// Gives `transform`, whose axes are set, a new tensor as its output. Returns
// InvalidArgument if that, or the padded array before it, has too many elements
// to count safely.
absl::Status SetOutput(Element element, DimSpan shape, Transform& transform);

Addresses AddressesOf(const Transform& transform, Operands operands,
                      Planes output);

// Allocates a row-major Tensor or PlanarTensor for the values of `operand`.
template <typename Result>
absl::StatusOr<Result> NewOutput(const Stream& stream, const Operand& operand);
template <>
absl::StatusOr<Tensor> NewOutput(const Stream& stream, const Operand& operand);
template <>
absl::StatusOr<PlanarTensor> NewOutput(const Stream& stream,
                                       const Operand& operand);

}  // namespace ndfft::internal

#endif  // NDFFT_FFT_CALL_OPERANDS_H_
