#include "ndfft/fft/math/butterfly.h"

#include <cmath>
#include <complex>
#include <numbers>
#include <random>

#include "gtest/gtest.h"

namespace ndfft::internal {
namespace {

using Exact = long double;  // NOLINT(google-runtime-float): for its bits.

std::complex<Exact> ExactRoot(int k, int n) {
  return std::polar(Exact{1}, -2 * std::numbers::pi_v<Exact> * (k % n) / n);
}

TEST(UnitRootTest, IsWithinHalfAnUlpOfOne) {
  for (int n = 1; n <= 128; ++n) {
    for (int k = 0; k < n; ++k) {
      EXPECT_LE(std::abs(UnitRoot(k, n).re - ExactRoot(k, n).real()), 5.7e-17);
      EXPECT_LE(std::abs(UnitRoot(k, n).im - ExactRoot(k, n).imag()), 5.7e-17);
    }
  }
}

template <int n>
void ExpectEqualsTheDirectSum() {
  std::mt19937 random(n);
  std::uniform_real_distribution<double> uniform(-1, 1);
  Complex<double> x[n];
  std::complex<Exact> sums[n];
  for (int j = 0; j < n; ++j) {
    x[j] = {uniform(random), uniform(random)};
    for (int k = 0; k < n; ++k) {
      sums[k] += std::complex<Exact>(x[j].re, x[j].im) * ExactRoot(j * k, n);
    }
  }
  Butterfly<n, double>(x);
  for (int k = 0; k < n; ++k) {
    EXPECT_LT(std::abs(std::complex<Exact>(x[k].re, x[k].im) - sums[k]),
              5e-16 * std::sqrt(n))
        << "bin " << k << " of " << n;
  }
}

template <int... kSizes>
void ExpectAllEqualTheDirectSum() {
  (ExpectEqualsTheDirectSum<kSizes>(), ...);
}

TEST(ButterflyTest, PrimesPowersAndProductsEqualTheDirectSum) {
  ExpectAllEqualTheDirectSum<1, 2, 3, 4, 5, 7, 8, 9, 12, 13, 25, 30, 32>();
}

}  // namespace
}  // namespace ndfft::internal
