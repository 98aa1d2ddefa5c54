#include "ndfft/fft/planner/factors.h"

#include <cstdint>

#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace ndfft::internal {
namespace {

using ::testing::ElementsAre;

TEST(FactorsTest, NextSmoothEqualsALinearSearch) {
  for (const int prime : {2, 3, 5, 7, 13}) {
    int64_t next = 1;
    for (int64_t n = 1; n < 3000; ++n) {
      while (next < n || !IsSmooth(next, prime)) ++next;
      ASSERT_EQ(NextSmooth(n, prime), next) << n << ", " << prime;
    }
  }
}

TEST(FactorsTest, ListsDivisors) {
  EXPECT_THAT(Divisors(1), ElementsAre(1));
  EXPECT_THAT(Divisors(36), ElementsAre(1, 2, 3, 4, 6, 9, 12, 18, 36));
}

TEST(FactorsTest, SplitsIntoFewEvenFactors) {
  EXPECT_THAT(SplitEvenly({.length = 64}, 64), ElementsAre(64));
  EXPECT_THAT(SplitEvenly({.length = 512}, 64), ElementsAre(16, 32));
  EXPECT_THAT(SplitEvenly({.length = 1 << 15}, 64), ElementsAre(32, 32, 32));
  EXPECT_THAT(SplitEvenly({.length = 90, .real = true}, 64),
              ElementsAre(10, 9));
}

}  // namespace
}  // namespace ndfft::internal
