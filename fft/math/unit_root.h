// Roots of unity as compile-time constants.
//
// NVRTC compiles this header, so it includes no standard one. NVRTC also lacks
// long double, so the series runs in fixed point with 63 fraction bits: enough
// to round to double correctly.

#ifndef NDFFT_FFT_MATH_UNIT_ROOT_H_
#define NDFFT_FFT_MATH_UNIT_ROOT_H_

#include "ndfft/fft/math/complex.h"

namespace ndfft::internal {
namespace fixed_point {

using Fixed = decltype(0ULL);
inline constexpr Fixed kOne = 1ULL << 63;
inline constexpr Fixed kQuarterPi = 0x6487ED5110B4611AULL;

constexpr Fixed Multiply(Fixed a, Fixed b) {
  constexpr Fixed kLow = 0xFFFFFFFF;
  const Fixed cross = (a >> 32) * (b & kLow) + (a & kLow) * (b >> 32);
  return 2 * (a >> 32) * (b >> 32) + (cross >> 31);
}

// The Taylor series of cos(x) if `power` is 0, and of sin(x) if it is 1.
constexpr double Series(Fixed x, Fixed power) {
  const Fixed square = Multiply(x, x);
  Fixed sum = kOne;
  for (Fixed k = 20 + power; k > 1; k -= 2) {
    sum = kOne - Multiply(sum, square) / (k * (k - 1));
  }
  return static_cast<double>(power == 0 ? sum : Multiply(sum, x)) / 0x1p63;
}

}  // namespace fixed_point

// Returns exp(-2 pi i k / n), for k >= 0 and a small n.
constexpr Complex<double> UnitRoot(int k, int n) {
  using fixed_point::kQuarterPi;
  const int octant = k % n * 8 / n;
  const int past = k % n * 8 % n;
  const int rest = octant % 2 == 0 ? past : n - past;
  const fixed_point::Fixed x =
      kQuarterPi / n * rest + kQuarterPi % n * rest / n;
  const bool steep = (octant + 1) / 2 % 2 == 1;
  const double cos = fixed_point::Series(x, steep ? 1 : 0);
  const double sin = fixed_point::Series(x, steep ? 0 : 1);
  return {octant >= 2 && octant < 6 ? -cos : cos, octant < 4 ? -sin : sin};
}

// The parts of UnitRoot(k, n), each evaluated once per program.
template <int k, int n>
inline constexpr double kRootRe = UnitRoot(k, n).re;
template <int k, int n>
inline constexpr double kRootIm = UnitRoot(k, n).im;

}  // namespace ndfft::internal

#endif  // NDFFT_FFT_MATH_UNIT_ROOT_H_
