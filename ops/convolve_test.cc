#include "ndfft/ops/convolve.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <utility>
#include <vector>

#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "ndfft/testing/host_array.h"
#include "ndfft/testing/layouts.h"
#include "ndfft/testing/reference.h"
#include "ndfft/testing/status_matchers.h"
#include "ndfft/testing/suite/checks.h"
#include "ndfft/testing/suite/fft_case.h"
#include "ndfft/testing/suite/fixture.h"

namespace ndfft::testing {
namespace {

using enum ConvolveMode;
using enum DType;

NDFFT_SUITE_ON(ConvolveTest, kCpu, kGpu, kEmulator);

struct Case {
  DType a_type;
  Layout a;
  DType b_type;
  Layout b;
  ConvolveOptions options;  // Its axes are explicit, and not negative.
  bool correlate = false;
};

Case RandomCase(Random& random) {
  const int64_t rank = random.OneOf({1, 2, 2, 3, 3, 4});
  const int64_t volume = random.LogBetween(4, random.OneIn(8) ? 40'000 : 1500);
  ConvolveOptions options = {.mode = random.OneOf({kFull, kSame, kValid})};
  Dims a = RandomShape(rank, volume, random);
  Dims b = a;
  const int64_t surely_an_axis = random.Between(0, rank - 1);
  for (int64_t dim = 0; dim < rank; ++dim) {
    if (dim == surely_an_axis || random.OneIn(3)) {
      options.axes.push_back(dim);
      b[dim] = random.OneIn(4) ? a[dim] : random.LogBetween(1, a[dim]);
      if (options.mode == kValid) continue;
    } else if (random.OneIn(2)) {
      b[dim] = 1;
    }
    if (random.OneIn(4)) std::swap(a[dim], b[dim]);
  }
  if (random.OneIn(4)) std::swap(a, b);
  random.Shuffle(options.axes);
  const DType real = RandomPrecision(random);
  const auto type = [&] { return random.OneIn(3) ? ComplexDType(real) : real; };
  const auto layout = [&](DimSpan shape) {
    return random.OneIn(2) ? RowMajorLayout(shape)
                           : RandomInputLayout(shape, random);
  };
  return {type(), layout(a), type(), layout(b), options, random.OneIn(2)};
}

void Check(const Case& test, Trial& trial) {
  const ConvolveOptions& options = test.options;
  SCOPED_TRACE(absl::StrFormat(
      "%s of %v, %v and %v, %v, axes [%s], %v",
      test.correlate ? "Correlate" : "Convolve", test.a_type, test.a,
      test.b_type, test.b, absl::StrJoin(options.axes, ", "), options.mode));
  NDFFT_ASSERT_OK_AND_ASSIGN(
      const Tensor a,
      RandomTensor(trial.stream, test.a_type, test.a, trial.random));
  NDFFT_ASSERT_OK_AND_ASSIGN(
      const Tensor b,
      RandomTensor(trial.stream, test.b_type, test.b, trial.random));
  NDFFT_ASSERT_OK_AND_ASSIGN(const HostArray x, ReadBack(a));
  NDFFT_ASSERT_OK_AND_ASSIGN(const HostArray y, ReadBack(b));
  NDFFT_ASSERT_OK_AND_ASSIGN(
      const Tensor result,
      (test.correlate ? Correlate : Convolve)(a, b, options));
  EXPECT_EQ(result.dtype(), std::max(test.a_type, test.b_type));
  Accuracy accuracy = {
      .dtype = test.a_type, .transforms = 2, .typical_rms = Rms(x) * Rms(y)};
  for (const int64_t dim : options.axes) {
    accuracy.typical_rms *= std::sqrt(std::min(x.shape[dim], y.shape[dim]));
  }
  const auto reference =
      test.correlate ? ReferenceCorrelate : ReferenceConvolve;
  EXPECT_THAT(result, IsAccurate(reference(x, y, options), accuracy));
  EXPECT_THAT(a, IsCloseTo(x, 0));
  EXPECT_THAT(b, IsCloseTo(y, 0));
}

TEST_P(ConvolveTest, RandomCases) {
  RunCases({.cpu = 400, .gpu = 48, .emulator = 1},
           [](Trial& trial) { Check(RandomCase(trial.random), trial); });
}

TEST_P(ConvolveTest, EveryKindOfPass) {
  const auto dense = [](DType dtype, DimSpan a, DimSpan b,
                        ConvolveOptions options) {
    return Case{dtype, RowMajorLayout(a), dtype, RowMajorLayout(b),
                std::move(options)};
  };
  const std::vector<Case> cases = {
      dense(kF32, {3, 4, 2048}, {1, 4, 2048}, {{2}, kFull}),
      dense(kC64, {5, 100}, {5, 29}, {{1}, kValid}),
      dense(kBF16, {2, 30, 44}, {1, 5, 7}, {{1, 2}, kSame}),
      dense(kF64, {60'000}, {5000}, {{0}, kFull}),
  };
  const int64_t all = std::ssize(cases);
  RunCases(
      {.cpu = all, .gpu = all, .emulator = all},
      [&](Trial& trial) { Check(cases[trial.number()], trial); }, all);
}

// Large enough for a GPU to chain sweeps. A sample of the batch is checked.
TEST_P(ConvolveTest, ChainedPasses) {
  const auto check = [](Trial& trial) {
    const auto draw = [&](DimSpan shape) {
      return RandomTensor(trial.stream, kF32, RowMajorLayout(shape),
                          trial.random)
          .value();
    };
    const auto sample = [](const Tensor& all) {
      return *ReadBack(*all.Slice(0, 1, 200, 11));
    };
    const Tensor images = draw({200, 240, 240});
    const Tensor taps = draw({1, 17, 17});
    const ConvolveOptions options = {.axes = {1, 2}};
    NDFFT_ASSERT_OK_AND_ASSIGN(const Tensor result,
                               Convolve(images, taps, options));
    EXPECT_THAT(
        sample(result),
        IsAccurate(ReferenceConvolve(sample(images), *ReadBack(taps), options),
                   {.transforms = 2}));
  };
  RunCases({.gpu = 1}, check, /*total=*/1);
}

TEST_P(ConvolveTest, ShapesAndRefusals) {
  RunOnce([](Trial& trial) {
    const auto zeros = [&](DimSpan shape, DType dtype = kF32) {
      return Upload(trial.stream, dtype, Zeros(shape)).value();
    };
    for (const auto& [mode, extent] :
         {std::pair{kFull, 7}, {kSame, 5}, {kValid, 3}}) {
      EXPECT_THAT(Convolve(zeros({1, 5}), zeros({0, 3}), {{-1}, mode}),
                  IsCloseTo(Zeros({0, extent}), 0));
    }
    const Tensor a = zeros({2, 5});
    EXPECT_THAT(Convolve(a, zeros({5})), IsInvalid("one rank"));
      EXPECT_THAT(Convolve(a, zeros({2, 0})), IsInvalid("axis 1 must not be"));
    EXPECT_THAT(Convolve(a, zeros({3, 5}), {{1}}), IsInvalid("dimension 0"));
    EXPECT_THAT(Convolve(a, zeros({3, 4}), {{}, kValid}), IsInvalid("kValid"));
    EXPECT_THAT(Convolve(a, a, {{2}}), IsInvalid("axes"));
    EXPECT_THAT(Convolve(a, a, {{}, ConvolveMode{3}}), IsInvalid("mode is 3"));
    EXPECT_THAT(Convolve(a, *a.To(*Stream::Create(a.device()))),
                IsInvalid("one stream"));
  });
}

}  // namespace
}  // namespace ndfft::testing
