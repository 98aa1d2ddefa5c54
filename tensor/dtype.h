#ifndef NDFFT_TENSOR_DTYPE_H_
#define NDFFT_TENSOR_DTYPE_H_

#include <complex>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <string_view>

namespace ndfft {

// The type of a tensor's elements. A complex one is two reals, the real part
// first. A floating one is named by its whole size, so kC64 is two kF32, and an
// integer one by a part's, so kCI16 is two kI16.
//
// Integers are for an operator's input, and for any copy or view. They are
// converted by value, unscaled, and are never a result.
enum class DType {
  kF16,
  kBF16,
  kF32,
  kF64,
  kC32,
  kBC32,
  kC64,
  kC128,
  kI8,
  kU8,
  kI16,
  kU16,
  kCI8,
  kCI16,
};

namespace internal {

struct DTypeFacts {
  std::string_view name;
  size_t bytes;
  DType real;
  DType complex;
  bool integer;
};

// In the order of the enumerators.
inline constexpr DTypeFacts kDTypeFacts[] = {
    {"f16", 2, DType::kF16, DType::kC32, false},
    {"bf16", 2, DType::kBF16, DType::kBC32, false},
    {"f32", 4, DType::kF32, DType::kC64, false},
    {"f64", 8, DType::kF64, DType::kC128, false},
    {"c32", 4, DType::kF16, DType::kC32, false},
    {"bc32", 4, DType::kBF16, DType::kBC32, false},
    {"c64", 8, DType::kF32, DType::kC64, false},
    {"c128", 16, DType::kF64, DType::kC128, false},
    {"i8", 1, DType::kI8, DType::kCI8, true},
    {"u8", 1, DType::kU8, DType::kCI16, true},
    {"i16", 2, DType::kI16, DType::kCI16, true},
    {"u16", 2, DType::kU16, DType::kC64, true},
    {"ci8", 2, DType::kI8, DType::kCI8, true},
    {"ci16", 4, DType::kI16, DType::kCI16, true},
};

}  // namespace internal

// Whether `dtype` is one of the enumerators.
constexpr bool IsValid(DType dtype) {
  return static_cast<size_t>(dtype) < std::size(internal::kDTypeFacts);
}

namespace internal {

// What is no enumerator stays invalid, for a later check to name.
constexpr DTypeFacts FactsOf(DType dtype) {
  return IsValid(dtype) ? kDTypeFacts[static_cast<size_t>(dtype)]
                        : DTypeFacts{"invalid", 1, dtype, dtype, false};
}

}  // namespace internal

// The type of one part: kF32 for kC64, and kI16 for kCI16. A real type, integer
// or floating, gives itself.
constexpr DType RealDType(DType dtype) { return internal::FactsOf(dtype).real; }

// The narrowest complex type whose parts hold every value of `dtype`'s: kC64
// for kF32, and kCI16 for kI16. No complex type is unsigned, so kU8 gives kCI16
// and kU16 gives kC64. A complex type gives itself.
constexpr DType ComplexDType(DType dtype) {
  return internal::FactsOf(dtype).complex;
}

// Whether an element has two parts, as kCI8 and kCI16 do too.
constexpr bool IsComplex(DType dtype) { return RealDType(dtype) != dtype; }

// Whether the parts are integers, as those of kCI8 and kCI16 are.
constexpr bool IsInteger(DType dtype) {
  return internal::FactsOf(dtype).integer;
}

// The size of one element, with both its parts, in bytes.
constexpr size_t SizeOf(DType dtype) { return internal::FactsOf(dtype).bytes; }

// Prints the enumerator in lower case and without its k: "bf16", "c64", "ci8".
template <typename Sink>
void AbslStringify(Sink& sink, DType dtype) {
  sink.Append(internal::FactsOf(dtype).name);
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

template <>
struct ElementTraits<int8_t> {
  static constexpr DType kDType = DType::kI8;
};

template <>
struct ElementTraits<uint8_t> {
  static constexpr DType kDType = DType::kU8;
};

template <>
struct ElementTraits<int16_t> {
  static constexpr DType kDType = DType::kI16;
};

template <>
struct ElementTraits<uint16_t> {
  static constexpr DType kDType = DType::kU16;
};

template <typename T>
struct ElementTraits<std::complex<T>> {
  static constexpr DType kDType = ComplexDType(ElementTraits<T>::kDType);
  static_assert(RealDType(kDType) == ElementTraits<T>::kDType,
                "no DType is two of these");
};

template <typename T>
inline constexpr DType kDTypeOf = ElementTraits<T>::kDType;

}  // namespace ndfft

#endif  // NDFFT_TENSOR_DTYPE_H_
