#ifndef NDFFT_TENSOR_DTYPE_H_
#define NDFFT_TENSOR_DTYPE_H_

#include <complex>
#include <cstddef>
#include <string_view>

namespace ndfft {

// The type of a tensor's elements. A complex one is two reals, the real part
// first, and is named by its whole size: kC64 is two kF32.
enum class DType { kF16, kBF16, kF32, kF64, kC32, kBC32, kC64, kC128 };

// Whether `dtype` is one of the enumerators.
constexpr bool IsValid(DType dtype) {
  return dtype >= DType::kF16 && dtype <= DType::kC128;
}

constexpr bool IsComplex(DType dtype) { return dtype >= DType::kC32; }

// The real and the complex type with the precision of `dtype`.
constexpr DType RealDType(DType dtype) {
  return static_cast<DType>(static_cast<int>(dtype) & 3);
}
constexpr DType ComplexDType(DType dtype) {
  return static_cast<DType>(static_cast<int>(RealDType(dtype)) + 4);
}

// The size of one element, in bytes.
constexpr size_t SizeOf(DType dtype) {
  const DType real = RealDType(dtype);
  const size_t part = real == DType::kF64 ? 8 : real == DType::kF32 ? 4 : 2;
  return IsComplex(dtype) ? 2 * part : part;
}

// Prints "f16", "bf16", "f32", "f64", "c32", "bc32", "c64" or "c128".
template <typename Sink>
void AbslStringify(Sink& sink, DType dtype) {
  constexpr std::string_view kNames[] = {"f16", "bf16", "f32", "f64",
                                         "c32", "bc32", "c64", "c128"};
  sink.Append(IsValid(dtype) ? kNames[static_cast<int>(dtype)] : "invalid");
}

// Gives a C++ element type its DType. ndfft/tensor/eigen.h adds Eigen::half and
// Eigen::bfloat16, and a framework may specialize it for types of its own.
template <typename T>
struct ElementTraits;

template <>
struct ElementTraits<float> {
  static constexpr DType kDType = DType::kF32;
};

template <>
struct ElementTraits<double> {
  static constexpr DType kDType = DType::kF64;
};

template <typename T>
struct ElementTraits<std::complex<T>> {
  static constexpr DType kDType = ComplexDType(ElementTraits<T>::kDType);
};

template <typename T>
inline constexpr DType kDTypeOf = ElementTraits<T>::kDType;

}  // namespace ndfft

#endif  // NDFFT_TENSOR_DTYPE_H_
