#include "ndfft/ops/frequencies.h"

#include <cstdint>
#include <limits>
#include <vector>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "ndfft/testing/host_array.h"
#include "ndfft/testing/layouts.h"
#include "ndfft/testing/matchers.h"
#include "ndfft/testing/status_matchers.h"
#include "ndfft/testing/suite/fft_case.h"
#include "ndfft/testing/suite/fixture.h"

namespace ndfft::testing {
namespace {

NDFFT_SUITE_ON(FrequenciesTest, kCpu, kGpu);

TEST_P(FrequenciesTest, ShiftsRollEveryAxisAndUndoEachOther) {
  RunCases({.cpu = 100, .gpu = 16}, [](Trial& trial) {
    Random& random = trial.random;
    const Dims shape = RandomShape(random.Between(1, 4), 100, random);
    const Layout layout = RandomInputLayout(shape, random);
    NDFFT_ASSERT_OK_AND_ASSIGN(
        const Tensor x,
        RandomTensor(trial.stream, DType::kC64, layout, random));
    NDFFT_ASSERT_OK_AND_ASSIGN(const HostArray values, ReadBack(x));
    HostArray rolled = values;
    for (int64_t i = 0; i < x.element_count(); ++i) {
      const Dims index = IndexOf(i, shape);
      int64_t place = 0;
      for (int d = 0; d < x.rank(); ++d) {
        place = place * shape[d] + (index[d] + shape[d] / 2) % shape[d];
      }
      rolled.values[place] = values.values[i];
    }
    NDFFT_ASSERT_OK_AND_ASSIGN(const Tensor shifted, FftShift(x));
    EXPECT_THAT(shifted, IsCloseTo(rolled, 0, {.layout = layout}));
    EXPECT_THAT(IfftShift(shifted), IsCloseTo(values, 0));
    EXPECT_THAT(FftShift(x, {0, -x.rank()}), IsInvalid("axes"));
  });
}

// Shifting an axis of 2 reverses it. A copy for each corner took seconds.
TEST_P(FrequenciesTest, ShiftsManyAxesAtOnce) {
  RunOnce([](Trial& trial) {
    NDFFT_ASSERT_OK_AND_ASSIGN(
        const Tensor x,
        RandomTensor(trial.stream, DType::kF32, RowMajorLayout(Dims(20, 2)),
                     trial.random));
    const std::vector<float> values = *x.ToHost<float>();
    NDFFT_ASSERT_OK_AND_ASSIGN(const Tensor shifted, FftShift(x));
    EXPECT_TRUE(*shifted.ToHost<float>() ==
                std::vector(values.rbegin(), values.rend()));
  });
}

TEST_P(FrequenciesTest, Frequencies) {
  RunOnce([](Trial& trial) {
    const Stream& stream = trial.stream;
    EXPECT_THAT(FftFreq(stream, 4, 0.5), IsCloseTo({{4}, {0, .5, -1, -.5}}, 0));
    EXPECT_THAT(FftFreq(stream, 5, 0.2, DType::kF16),
                IsCloseTo({{5}, {0, 1, 2, -2, -1}}, 0));
    EXPECT_THAT(RfftFreq(stream, 4), IsCloseTo({{3}, {0, 0.25, 0.5}}, 0));
    EXPECT_THAT(RfftFreq(stream, 1), IsCloseTo({{1}, {0}}, 0));
    EXPECT_THAT(FftFreq(stream, 0), IsInvalid("n is 0"));
    EXPECT_THAT(FftFreq(stream, 4, 0), IsInvalid("spacing"));
    EXPECT_THAT(FftFreq(stream, 4, 1, DType::kC64), IsInvalid("dtype"));
    EXPECT_THAT(FftFreq(stream, 4, 1, DType::kI16), IsInvalid("dtype"));
  });
}

TEST(NextFastLengthTest, IsTheNextLengthWithFactorsUpTo7) {
  int64_t next = 0;
  for (int64_t n = 5000; n >= 1; --n) {
    int64_t rest = n;
    for (const int prime : {2, 3, 5, 7}) {
      while (rest % prime == 0) rest /= prime;
    }
    if (rest == 1) next = n;
    ASSERT_EQ(NextFastLength(n), next) << n;
  }
  constexpr int64_t kLargest = std::numeric_limits<int64_t>::max();
  EXPECT_EQ(NextFastLength(-5), 1);
  EXPECT_EQ(NextFastLength(kLargest), kLargest);
}

}  // namespace
}  // namespace ndfft::testing
