#include "ndfft/fft/math/tables.h"

#include <cmath>
#include <cstdint>
#include <numbers>
#include <random>

#include "absl/status/status.h"
#include "gtest/gtest.h"

namespace ndfft::internal {
namespace {

// The larger error of the parts of z, as exp(-2 pi i k / n).
double Error(Complex<double> z, int64_t k, int64_t n) {
  using Wide = long double;  // NOLINT(google-runtime-float)
  const Wide angle = -2 * std::numbers::pi_v<Wide> * k / n;
  return static_cast<double>(std::fmax(std::abs(z.re - std::cos(angle)),
                                       std::abs(z.im - std::sin(angle))));
}

constexpr double kHalfUlp = 0x1.04p-54;  // Of the doubles just below 1.

TEST(RootTest, IsWithinHalfAnUlp) {
  std::mt19937_64 random(1);  // NOLINT: the seed is fixed on purpose.
  for (const int64_t n :
       {1L, 2L, 3L, 7L, 360L, 1009L, 1L << 20, (1L << 34) - 1}) {
    const Roots roots = *Roots::Create(n);
    for (int i = 0; i < 2000; ++i) {
      const auto k = static_cast<int64_t>(random() % n);
      ASSERT_LE(Error(Root(k, n), k, n), kHalfUlp) << k << " of " << n;
      ASSERT_LE(Error(roots(k), k, n), kHalfUlp) << k << " of " << n;
      ASSERT_LE(Error(roots(k - 3 * n), k, n), kHalfUlp) << k << " of " << n;
    }
  }
}

TEST(RootTest, QuarterTurnsAreExact) {
  const Roots roots = *Roots::Create(1000);
  const Complex<double> expected[] = {{1, 0}, {0, -1}, {-1, 0}, {0, 1}};
  for (int64_t quarter = 0; quarter < 4; ++quarter) {
    for (const auto& root : {Root(250 * quarter, 1000), roots(250 * quarter)}) {
      EXPECT_EQ(root.re, expected[quarter].re);
      EXPECT_EQ(root.im, expected[quarter].im);
    }
  }
}

TEST(ChirpTableTest, HoldsTheChirpInEitherPrecision) {
  for (const int64_t n : {1, 2, 17, 34, 100003}) {
    const HostTable doubles = *ChirpTable(n, Precision::kF64);
    const HostTable singles = *ChirpTable(n, Precision::kF32);
    ASSERT_EQ(doubles.bytes(), 16 * n);
    ASSERT_EQ(singles.bytes(), 8 * n);
    for (int64_t p = 0; p < n; ++p) {
      const auto z = static_cast<const Complex<double>*>(doubles.data())[p];
      const auto w = static_cast<const Complex<float>*>(singles.data())[p];
      ASSERT_LE(Error(z, p * p % (2 * n), 2 * n), kHalfUlp) << p << " of " << n;
      ASSERT_EQ(w.re, static_cast<float>(z.re));
      ASSERT_EQ(w.im, static_cast<float>(z.im));
    }
  }
}

TEST(HostMemoryTest, RefusesMoreThanTheMachineHas) {
  EXPECT_TRUE(
      absl::IsResourceExhausted(HostMemory::Allocate(1L << 50).status()));
  EXPECT_TRUE(
      absl::IsResourceExhausted(HostMemory::Allocate(SIZE_MAX).status()));
}

}  // namespace
}  // namespace ndfft::internal
