#include "ndfft/testing/host_array.h"

#include <cstddef>
#include <cstdint>
#include <ostream>
#include <type_traits>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/str_join.h"
#include "absl/types/span.h"
#include "ndfft/runtime/status_macros.h"
#include "ndfft/tensor/half.h"

namespace ndfft::testing {
namespace {

using internal::BFloat16;
using internal::Float16;

// Calls `visit` with a value of the C++ type of one part of `dtype`.
template <typename Visitor>
auto WithPartType(DType dtype, Visitor visit) {
  switch (RealDType(dtype)) {
    case DType::kF16:
      return visit(Float16{});
    case DType::kBF16:
      return visit(BFloat16{});
    case DType::kF32:
      return visit(float{});
    case DType::kI8:
      return visit(int8_t{});
    case DType::kU8:
      return visit(uint8_t{});
    case DType::kI16:
      return visit(int16_t{});
    case DType::kU16:
      return visit(uint16_t{});
    default:
      return visit(double{});
  }
}

template <typename Part>
Real Load(Part part) {
  if constexpr (std::is_class_v<Part>) {
    return internal::Widen(part);
  } else {
    return part;
  }
}

template <typename Part>
Part Store(Real value) {
  if constexpr (std::is_class_v<Part>) {
    return internal::Narrow<Part>(static_cast<float>(value));
  } else {
    return static_cast<Part>(value);
  }
}

}  // namespace

void PrintTo(const HostArray& array, std::ostream* out) {
  constexpr size_t kShown = 6;
  *out << "[" << absl::StrJoin(array.shape, ", ") << "]:";
  for (const Value& value : absl::MakeSpan(array.values).subspan(0, kShown)) {
    *out << " " << value;
  }
  if (array.values.size() > kShown) *out << " ...";
}

HostArray Zeros(DimSpan shape) {
  size_t count = 1;
  for (const int64_t extent : shape) count *= extent;
  return {Dims(shape.begin(), shape.end()), std::vector<Value>(count)};
}

Dims IndexOf(int64_t flat, DimSpan shape) {
  Dims index(shape.size());
  for (size_t dim = shape.size(); dim-- > 0; flat /= shape[dim]) {
    index[dim] = flat % shape[dim];
  }
  return index;
}

// Converts on the host, so that a test on a GPU compiles no kernel for it.
absl::StatusOr<HostArray> ReadBack(const Tensor& tensor) {
  const bool complex = IsComplex(tensor.dtype());
  const auto read = [&]<typename Part>(Part) -> absl::StatusOr<HostArray> {
    HostArray array = Zeros(tensor.shape());
    std::vector<Part> parts(array.values.size() * (complex ? 2 : 1));
    NDFFT_RETURN_IF_ERROR(
        tensor.ToHost(parts.data(), parts.size() * sizeof(Part)));
    for (size_t i = 0; i < array.values.size(); ++i) {
      array.values[i] = complex
                            ? Value(Load(parts[2 * i]), Load(parts[2 * i + 1]))
                            : Value(Load(parts[i]));
    }
    return array;
  };
  return WithPartType(tensor.dtype(), read);
}

absl::StatusOr<HostArray> ReadBack(const PlanarTensor& tensor) {
  NDFFT_ASSIGN_OR_RETURN(HostArray array, ReadBack(tensor.real));
  NDFFT_ASSIGN_OR_RETURN(const HostArray imag, ReadBack(tensor.imag));
  if (imag.shape != array.shape) {
    return absl::InvalidArgumentError("the planes differ in shape");
  }
  for (size_t i = 0; i < array.values.size(); ++i) {
    array.values[i].imag(imag.values[i].real());
  }
  return array;
}

absl::StatusOr<Tensor> Upload(const Stream& stream, DType dtype,
                              const HostArray& array) {
  return WithPartType(dtype, [&]<typename Part>(Part) {
    std::vector<Part> parts;
    parts.reserve(array.values.size() * (IsComplex(dtype) ? 2 : 1));
    for (const Value& value : array.values) {
      parts.push_back(Store<Part>(value.real()));
      if (IsComplex(dtype)) parts.push_back(Store<Part>(value.imag()));
    }
    return Tensor::FromHost(stream, dtype, array.shape, parts.data(),
                            parts.size() * sizeof(Part));
  });
}

}  // namespace ndfft::testing
