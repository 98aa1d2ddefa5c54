// Converts one element to its own type or a floating one, on the CPU and on a
// GPU.
//
// NVRTC compiles this header, so it includes no standard one.

#ifndef NDFFT_TENSOR_CONVERT_H_
#define NDFFT_TENSOR_CONVERT_H_

#include "ndfft/tensor/half.h"

namespace ndfft::internal {

// An element in memory: a real, or a complex one's two parts. On a GPU it is
// aligned, and so moves in one instruction.
template <typename Real, int kParts>
struct
#ifdef __CUDA_ARCH__
    alignas(kParts * sizeof(Real))
#endif
        Stored {
  Real parts[kParts];
};

template <typename A, typename B>
inline constexpr bool kSameType = false;
template <typename A>
inline constexpr bool kSameType<A, A> = true;

template <typename T>
inline constexpr bool kIsHalf = kSameType<T, Float16> || kSameType<T, BFloat16>;
template <typename T>
inline constexpr bool kIsFloating =
    kIsHalf<T> || kSameType<T, float> || kSameType<T, double>;

// Rounds to the neighbouring float whose last bit is odd, unless it is exact.
// Rounding that again, to a half type, is as good as rounding once.
inline float RoundToOdd(double value) {
  const auto nearest = static_cast<float>(value);
  const unsigned bits = BitsOf(nearest);
  const bool too_high = nearest > value;
  const bool inexact = too_high || nearest < value;
  if (!inexact || (bits & 1) != 0) return nearest;
  return FloatWithBits(too_high == (value > 0) ? bits - 1 : bits + 1);
}

template <typename To, typename From>
inline To ConvertReal(From value) {
  if constexpr (kSameType<To, From>) {
    return value;
  } else if constexpr (kIsHalf<From>) {
    return ConvertReal<To>(Widen(value));
  } else if constexpr (!kIsHalf<To>) {
    return static_cast<To>(value);
  } else if constexpr (kSameType<From, double>) {
    return Narrow<To>(RoundToOdd(value));
  } else {
    return Narrow<To>(static_cast<float>(value));  // Every integer type fits.
  }
}

// A part that `from` lacks becomes zero, and one that `to` lacks is dropped.
template <typename From, int kFromParts, typename To, int kToParts>
inline void Convert(const Stored<From, kFromParts>& from,
                    Stored<To, kToParts>& to) {
  for (int i = 0; i < kToParts; ++i) {
    to.parts[i] = i < kFromParts ? ConvertReal<To>(from.parts[i]) : To{};
  }
}

}  // namespace ndfft::internal

#endif  // NDFFT_TENSOR_CONVERT_H_
