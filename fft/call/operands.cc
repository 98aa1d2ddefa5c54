#include "ndfft/fft/call/operands.h"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_format.h"
#include "ndfft/fft/call/invalid.h"
#include "ndfft/runtime/status_macros.h"
#include "ndfft/tensor/layout.h"

namespace ndfft::internal {
namespace {

// The real type of each Precision.
constexpr DType kRealTypes[] = {DType::kF16, DType::kBF16, DType::kF32,
                                DType::kF64, DType::kI8,   DType::kU8,
                                DType::kI16, DType::kU16};

// Leaves the planner room to widen and to pad every element, and still count
// the bytes of its scratch. No machine has a memory of this size.
constexpr int kMaxPointsLog2 = 52;

void* ImagData(Planes planes) {
  return planes.imag == nullptr ? nullptr : planes.imag->data();
}

}  // namespace

// A response beside a window is the gradient of a spectrogram, and gradients
// come first.
Slots SlotsOf(const Transform& transform) {
  if (transform.filter && transform.framing) {
    return {Slot::kFilter, Slot::kInput, Slot::kWindow};
  }
  if (transform.filter) return {Slot::kInput, Slot::kFilter};
  if (transform.framing) return {Slot::kInput, Slot::kWindow};
  return {Slot::kInput};
}

absl::Status CheckSameStream(const Tensor& a, std::string_view a_name,
                             const Tensor& b, std::string_view b_name) {
  if (a.stream() == b.stream()) return absl::OkStatus();
  return Invalid("%s is on %v and %s is on %v, but they must be on one stream",
                 a_name, a.stream(), b_name, b.stream());
}

absl::Status CheckPlanes(Planes planes, std::string_view name) {
  if (planes.imag == nullptr) return absl::OkStatus();
  const Tensor& real = planes.first;
  const Tensor& imag = *planes.imag;
  if (IsComplex(real.dtype()) || real.dtype() != imag.dtype() ||
      real.shape() != imag.shape()) {
    return Invalid(
        "the planes of %s are %v and %v, but they must have one real type and "
        "one shape",
        name, real.spec(), imag.spec());
  }
  return CheckSameStream(real, "the real plane", imag, "the imaginary plane");
}

Element ElementOf(DType dtype) {
  const DType* real = std::ranges::find(kRealTypes, RealDType(dtype));
  return {.precision = static_cast<Precision>(real - kRealTypes),
          .parts = IsComplex(dtype) ? Parts::kInterleaved : Parts::kReal};
}

Element ElementOf(Planes planes) {
  Element element = ElementOf(planes.first.dtype());
  if (planes.imag != nullptr) element.parts = Parts::kPlanar;
  return element;
}

DType DTypeOf(Element element) {
  const DType real = kRealTypes[static_cast<int>(element.precision)];
  return element.parts == Parts::kInterleaved ? ComplexDType(real) : real;
}

DType TensorDTypeOf(Element element) {
  if (element.parts == Parts::kPlanar) element.parts = Parts::kInterleaved;
  return DTypeOf(element);
}

std::string Describe(const Operand& operand) {
  return absl::StrFormat(
      "%s%v%s", operand.element.parts == Parts::kPlanar ? "planar " : "",
      DTypeOf(operand.element), FormatDims(operand.shape));
}

int AlignmentOf(Planes planes) {
  return 1 << std::countr_zero(
             reinterpret_cast<uintptr_t>(planes.first.data()) |
             reinterpret_cast<uintptr_t>(ImagData(planes)) | kFullAlignment);
}

Operand OperandOf(Planes planes) {
  Operand operand = {.element = ElementOf(planes),
                     .shape = planes.first.spec().shape,
                     .strides = planes.first.spec().strides,
                     .alignment = AlignmentOf(planes)};
  if (planes.imag != nullptr) {
    operand.imag_strides = planes.imag->spec().strides;
  }
  return operand;
}

Operand RowMajorOperand(Element element, DimSpan shape) {
  Operand operand = {.element = element,
                     .shape = Dims(shape.begin(), shape.end()),
                     .strides = RowMajorStrides(shape)};
  if (element.parts == Parts::kPlanar) operand.imag_strides = operand.strides;
  return operand;
}

bool HasLayout(Planes planes, const Operand& operand) {
  return (planes.imag != nullptr) ==
             (operand.element.parts == Parts::kPlanar) &&
         planes.first.spec().strides == operand.strides &&
         (planes.imag == nullptr ||
          planes.imag->spec().strides == operand.imag_strides) &&
         AlignmentOf(planes) >= operand.alignment;
}

absl::Status SetOutput(Element element, DimSpan shape, Transform& transform) {
  Dims padded(shape.begin(), shape.end());
  for (const Axis& axis : transform.axes) {
    // A signal has no dimension for the points of its frames.
    if (axis.dim == std::ssize(padded)) continue;
    padded[axis.dim] = std::max(padded[axis.dim], axis.length);
  }
  double points = 1;
  for (const int64_t extent : padded) {
    points *= static_cast<double>(std::max<int64_t>(extent, 1));
  }
  if (points > static_cast<double>(int64_t{1} << kMaxPointsLog2)) {
    return Invalid(
        "the transform has shape %s, but a count above 2^%d overflows",
        FormatDims(padded), kMaxPointsLog2);
  }
  transform.output = RowMajorOperand(element, shape);
  return absl::OkStatus();
}

Addresses AddressesOf(const Transform& transform, Operands operands,
                      Planes output) {
  Addresses addresses = {.output = output.first.data(),
                         .output_imag = ImagData(output)};
  const Slots slots = SlotsOf(transform);
  for (size_t i = 0; i < slots.size(); ++i) {
    void* const data = operands[i].first.data();
    if (slots[i] == Slot::kFilter) {
      addresses.filter = data;
    } else if (slots[i] == Slot::kWindow) {
      addresses.window = data;
    } else {
      addresses.input = data;
      addresses.input_imag = ImagData(operands[i]);
    }
  }
  return addresses;
}

template <>
absl::StatusOr<Tensor> NewOutput(const Stream& stream, const Operand& operand) {
  return Tensor::Empty(stream, TensorDTypeOf(operand.element), operand.shape);
}

template <>
absl::StatusOr<PlanarTensor> NewOutput(const Stream& stream,
                                       const Operand& operand) {
  const DType dtype = RealDType(DTypeOf(operand.element));
  NDFFT_ASSIGN_OR_RETURN(Tensor real,
                         Tensor::Empty(stream, dtype, operand.shape));
  NDFFT_ASSIGN_OR_RETURN(Tensor imag,
                         Tensor::Empty(stream, dtype, operand.shape));
  return PlanarTensor{std::move(real), std::move(imag)};
}

}  // namespace ndfft::internal
