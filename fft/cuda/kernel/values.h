// Moves numbers between memory, in any precision, and registers.

#ifndef NDFFT_FFT_CUDA_KERNEL_VALUES_H_
#define NDFFT_FFT_CUDA_KERNEL_VALUES_H_

#include "ndfft/fft/cuda/kernel/arguments.h"
#include "ndfft/fft/cuda/kernel/config.h"
#include "ndfft/fft/cuda/kernel/machine.h"
#include "ndfft/fft/math/complex.h"
#include "ndfft/fft/math/unroll.h"
#include "ndfft/tensor/half.h"

namespace ndfft::gpu {

using internal::Complex;
using internal::Indices;
using internal::Range;
using internal::Unroll;

// Has the compiler work a number out, where no constexpr declaration fits.
template <int kValue>
inline constexpr int kFixed = kValue;

template <Precision kPrecision>
constexpr auto ValueOf() {
  if constexpr (kPrecision == Precision::kF16) return internal::Float16{};
  if constexpr (kPrecision == Precision::kBF16) return internal::BFloat16{};
  if constexpr (kPrecision == Precision::kF32) return float{};
  if constexpr (kPrecision == Precision::kF64) return double{};
  // NOLINTBEGIN(google-runtime-int): there is no <cstdint>.
  if constexpr (kPrecision == Precision::kI8) {
    return static_cast<signed char>(0);
  }
  if constexpr (kPrecision == Precision::kU8) {
    return static_cast<unsigned char>(0);
  }
  if constexpr (kPrecision == Precision::kI16) return short{};
  if constexpr (kPrecision == Precision::kU16) {
    return static_cast<unsigned short>(0);
  }
  // NOLINTEND(google-runtime-int)
}

template <Precision kPrecision>
using TypeOf = decltype(ValueOf<kPrecision>());

template <bool kWide>
constexpr auto IndexValue() {
  if constexpr (kWide) return Int64{};
  if constexpr (!kWide) return int{};
}

template <bool kWide>
using IndexOf = decltype(IndexValue<kWide>());

// Two numbers that move in one access.
template <typename Stored>
struct alignas(2 * sizeof(Stored)) Pair {
  Stored parts[2];
};

template <typename Stored>
inline constexpr bool kIsHalf = false;
template <>
inline constexpr bool kIsHalf<internal::Float16> = true;
template <>
inline constexpr bool kIsHalf<internal::BFloat16> = true;

// The same value, as a float or a double.
template <typename Stored>
NDFFT_INLINE auto Widened(Stored value) {
  if constexpr (kIsHalf<Stored>) {
    return internal::Widen(value);
  } else if constexpr (sizeof(Stored) < sizeof(float)) {
    return static_cast<float>(value);
  } else {
    return value;
  }
}

// A float that rounds to the same half as `value` does. For a double, its last
// digit is made odd if any is lost.
NDFFT_INLINE float ForNarrowing(float value) { return value; }
NDFFT_INLINE float ForNarrowing(double value) {
  constexpr auto kLost = (1ULL << 29) - 1;
  const auto bits = __builtin_bit_cast(decltype(1ULL), value);
  return static_cast<float>(
      __builtin_bit_cast(double, (bits | ((bits & kLost) + kLost)) & ~kLost));
}

template <typename Real, typename From>
NDFFT_INLINE Complex<Real> Cast(const Complex<From>& z) {
  return {static_cast<Real>(z.re), static_cast<Real>(z.im)};
}

template <Space kSpace, typename Stored>
NDFFT_INLINE auto ReadOne(const Stored* address) {
  return Widened(Read<kSpace>(address));
}

template <Space kSpace, typename Stored>
NDFFT_INLINE auto ReadTwo(const Pair<Stored>* address) {
  const Pair<Stored> pair = Read<kSpace>(address);
  using Real = decltype(Widened(pair.parts[0]));
  return Complex<Real>{Widened(pair.parts[0]), Widened(pair.parts[1])};
}

template <Space kSpace, typename Stored, typename Real>
NDFFT_INLINE void WriteOne(Stored* address, Real value) {
  if constexpr (kIsHalf<Stored>) {
    Write<kSpace>(address, internal::Narrow<Stored>(ForNarrowing(value)));
  } else {
    Write<kSpace>(address, static_cast<Stored>(value));
  }
}

template <Space kSpace, typename Stored, typename Real>
NDFFT_INLINE void WriteTwo(Pair<Stored>* address, const Complex<Real>& z) {
  Pair<Stored> pair;
  if constexpr (kIsHalf<Stored>) {
    internal::NarrowPair(ForNarrowing(z.re), ForNarrowing(z.im), pair.parts);
  } else {
    pair = {{static_cast<Stored>(z.re), static_cast<Stored>(z.im)}};
  }
  Write<kSpace>(address, pair);
}

template <typename Real, typename Index>
NDFFT_INLINE Complex<Real> ReadTable(const void* table, Index index) {
  return ReadTwo<Space::kTable>(static_cast<const Pair<Real>*>(table) + index);
}

template <typename Real>
NDFFT_INLINE Real As(const Scalar& scalar) {
  if constexpr (sizeof(Real) == sizeof(double)) {
    return scalar.f64;
  } else {
    return scalar.f32;
  }
}

}  // namespace ndfft::gpu

#endif  // NDFFT_FFT_CUDA_KERNEL_VALUES_H_
