#include "ndfft/fft/call/operands.h"

#include <bit>
#include <cstdint>
#include <string_view>
#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "ndfft/fft/call/invalid.h"
#include "ndfft/runtime/status_macros.h"
#include "ndfft/tensor/layout.h"

namespace ndfft::internal {
namespace {

// Precisions are numbered as the real types are.
static_assert(static_cast<int>(Precision::kF16) ==
              static_cast<int>(DType::kF16));
static_assert(static_cast<int>(Precision::kBF16) ==
              static_cast<int>(DType::kBF16));
static_assert(static_cast<int>(Precision::kF32) ==
              static_cast<int>(DType::kF32));
static_assert(static_cast<int>(Precision::kF64) ==
              static_cast<int>(DType::kF64));

void* ImagData(Planes planes) {
  return planes.imag == nullptr ? nullptr : planes.imag->data();
}

}  // namespace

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
  return {.precision = static_cast<Precision>(RealDType(dtype)),
          .parts = IsComplex(dtype) ? Parts::kInterleaved : Parts::kReal};
}

Element ElementOf(Planes planes) {
  Element element = ElementOf(planes.first.dtype());
  if (planes.imag != nullptr) element.parts = Parts::kPlanar;
  return element;
}

DType DTypeOf(Element element) {
  const auto real = static_cast<DType>(element.precision);
  return element.parts == Parts::kInterleaved ? ComplexDType(real) : real;
}

DType ComputeDType(DType dtype) {
  return DTypeOf({ComputePrecision(ElementOf(dtype).precision), Parts::kReal});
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
  return ElementOf(planes) == operand.element &&
         planes.first.spec().strides == operand.strides &&
         (planes.imag == nullptr ||
          planes.imag->spec().strides == operand.imag_strides) &&
         AlignmentOf(planes) >= operand.alignment;
}

Addresses AddressesOf(Planes input, Planes output) {
  return {.input = input.first.data(),
          .input_imag = ImagData(input),
          .output = output.first.data(),
          .output_imag = ImagData(output)};
}

template <>
absl::StatusOr<Tensor> NewOutput(const Stream& stream, const Operand& operand) {
  Element element = operand.element;
  if (element.parts == Parts::kPlanar) element.parts = Parts::kInterleaved;
  return Tensor::Empty(stream, DTypeOf(element), operand.shape);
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
