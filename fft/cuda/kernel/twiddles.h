// Roots of unity at run time.

#ifndef NDFFT_FFT_CUDA_KERNEL_TWIDDLES_H_
#define NDFFT_FFT_CUDA_KERNEL_TWIDDLES_H_

#include "ndfft/fft/cuda/kernel/arguments.h"
#include "ndfft/fft/cuda/kernel/config.h"
#include "ndfft/fft/cuda/kernel/values.h"

namespace ndfft::gpu {

// Multiplies x[r] by fine(r % g) * coarse(r - r % g), for a group g near the
// square root of the radix. Few roots are then fetched, and none is more than
// one product away from an exact one. fine(0) is skipped if `kFirstIsOne`.
template <int kRadix, bool kFirstIsOne, typename Real>
NDFFT_INLINE void MultiplyByRoots(Complex<Real>* x, const auto& fine,
                                  const auto& coarse) {
  constexpr int kGroup = TwiddleGroup(kRadix);
  constexpr int kSkipped = kFirstIsOne ? 1 : 0;
  Complex<Real> roots[kGroup];
  NDFFT_UNROLL
  for (int r = kSkipped; r < kGroup; ++r) {
    roots[r] = fine(r);
    x[r] = x[r] * roots[r];
  }
  NDFFT_UNROLL
  for (int q = 1; q * kGroup < kRadix; ++q) {
    const Complex<Real> step = coarse(q * kGroup);
    NDFFT_UNROLL
    for (int r = 0; r < kGroup; ++r) {
      if (q * kGroup + r >= kRadix) continue;
      Complex<Real>& point = x[q * kGroup + r];
      point = point * (r < kSkipped ? step : step * roots[r]);
    }
  }
}

constexpr double InverseFactorial(int n) {
  double factorial = 1;
  for (int i = 2; i <= n; ++i) factorial *= i;
  return 1 / factorial;
}

// The sum of (-square)^i / (2 i + kFirst)!, as far as it shows in a Real for a
// square up to (pi / 4)^2.
template <int kFirst, typename Real>
NDFFT_INLINE Real TaylorTail(Real square) {
  constexpr int kTerms = sizeof(Real) == sizeof(float) ? 4 : 8;
  Real sum = 0;
  Unroll<kTerms>([&](auto i) NDFFT_INLINE_LAMBDA {
    constexpr auto kTerm = static_cast<Real>(
        InverseFactorial(2 * (kTerms - 1 - i.value) + kFirst));
    sum = i.value == 0 ? kTerm : kTerm - square * sum;
  });
  return sum;
}

// exp(-2 pi i m / twiddle_length). A table of a long line's roots would be read
// all over, so this computes them: an exact reduction to the nearest quarter
// turn, then two short series.
template <typename Real, typename Index>
NDFFT_INLINE Complex<Real> LongRoot(Index m, const SweepArguments& sweep) {
  const auto quarters =  // NOLINTNEXTLINE(bugprone-incorrect-roundings): m >= 0
      static_cast<int>(static_cast<float>(m) * sweep.twiddle_quarters + 0.5F);
  const Index rest =
      4 * m - quarters * static_cast<Index>(sweep.twiddle_length);
  const Real x = static_cast<Real>(rest) * As<Real>(sweep.twiddle_angle);
  const Real square = x * x;
  Complex<Real> z = {1 - square * TaylorTail<2>(square),
                     x * square * TaylorTail<3>(square) - x};
  if ((quarters & 1) != 0) z = TimesMinusI(z);
  return (quarters & 2) != 0 ? Complex<Real>{-z.re, -z.im} : z;
}

}  // namespace ndfft::gpu

#endif  // NDFFT_FFT_CUDA_KERNEL_TWIDDLES_H_
