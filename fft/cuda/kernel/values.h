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
using internal::Repeat;
using internal::Unroll;

template <Precision kPrecision>
constexpr auto ValueOf() {
  if constexpr (kPrecision == Precision::kF16) return internal::Float16{};
  if constexpr (kPrecision == Precision::kBF16) return internal::BFloat16{};
  if constexpr (kPrecision == Precision::kF32) return float{};
  if constexpr (kPrecision == Precision::kF64) return double{};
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
NDFFT_INLINE auto Widened(Stored value) {
  if constexpr (sizeof(Stored) == 2) {
    return internal::Widen(value);
  } else {
    return value;
  }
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
  if constexpr (sizeof(Stored) == 2) {
    Write<kSpace>(address, internal::Narrow<Stored>(value));
  } else {
    Write<kSpace>(address, value);
  }
}

template <Space kSpace, typename Stored, typename Real>
NDFFT_INLINE void WriteTwo(Pair<Stored>* address, const Complex<Real>& z) {
  Pair<Stored> pair;
  if constexpr (sizeof(Stored) == 2) {
    internal::NarrowPair(z.re, z.im, pair.parts);
  } else {
    pair = {{z.re, z.im}};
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
