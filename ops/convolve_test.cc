#include "ndfft/ops/convolve.h"

#include <cmath>
#include <cstdint>
#include <utility>
#include <vector>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "ndfft/ops/whole_hopper.h"
#include "ndfft/testing/host_array.h"
#include "ndfft/testing/layouts.h"
#include "ndfft/testing/matchers.h"
#include "ndfft/testing/reference.h"
#include "ndfft/testing/status_matchers.h"
#include "ndfft/testing/suite/accuracy.h"
#include "ndfft/testing/suite/fft_case.h"
#include "ndfft/testing/suite/fixture.h"
#include "ndfft/testing/suite/operations.h"
#include "ndfft/testing/suite/operator_case.h"

namespace ndfft::testing {
namespace {

using enum ConvolveKind;
using enum ConvolveMode;
using enum DType;

NDFFT_SUITE_ON(ConvolveTest, kCpu, kGpu, kEmulator);

OperatorCase RandomCase(Random& random) {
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
  const Types types =
      RandomTypes(random.OneIn(3), random.OneIn(3), volume, random);
  options.precision = types.precision;
  return StridedCase(
      ConvolveOperation(random.OneOf({kConvolve, kCorrelate}), options),
      {{types.first, a}, {types.second, b}}, random);
}

// A signal that is hundreds of times longer than its filter, along one axis.
OperatorCase RandomLongCase(Random& random) {
  const int64_t rank = random.Between(1, 3);
  const int64_t axis = random.Between(0, rank - 1);
  Dims a = RandomShape(rank, 3, random);
  Dims b = a;
  ConvolveOptions options = {{axis}, random.OneOf({kFull, kSame, kValid})};
  for (int64_t dim = 0; dim < rank; ++dim) {
    if (random.OneIn(2)) b[dim] = 1;
    if (dim != axis && random.OneIn(4)) options.axes.push_back(dim);
  }
  a[axis] = random.LogBetween(8000, 60'000);
  b[axis] = random.LogBetween(2, 100);
  const Types types =
      RandomTypes(random.OneIn(3), random.OneIn(3), a[axis], random);
  options.precision = types.precision;
  random.Shuffle(options.axes);
  if (random.OneIn(4)) std::swap(a, b);
  return StridedCase(
      ConvolveOperation(random.OneOf({kConvolve, kCorrelate}), options),
      {{types.first, a}, {types.second, b}}, random);
}

OperatorCase Dense(DType dtype, const Dims& a, const Dims& b,
                   const ConvolveOptions& options) {
  return DenseCase(ConvolveOperation(kConvolve, options),
                   {{dtype, a}, {dtype, b}});
}

TEST_P(ConvolveTest, RandomCases) {
  RunCases({.cpu = 500, .gpu = 48, .emulator = 1}, [](Trial& trial) {
    CheckOperator(RandomCase(trial.random), trial);
  });
}

TEST_P(ConvolveTest, Gradients) {
  RunCases({.cpu = 300, .gpu = 24, .emulator = 1}, [](Trial& trial) {
    CheckGradients(RandomCase(trial.random), trial);
  });
}

TEST_P(ConvolveTest, LongSignals) {
  RunCases({.cpu = 18, .gpu = 24}, [](Trial& trial) {
    const auto check = trial.number() % 3 == 2 ? CheckGradients : CheckOperator;
    check(RandomLongCase(trial.random), trial);
  });
}

TEST_P(ConvolveTest, EveryKindOfPass) {
  const std::vector<OperatorCase> cases = {
      Dense(kF32, {3, 4, 2048}, {1, 4, 2048}, {{2}, kFull}),
      Dense(kC64, {5, 100}, {5, 29}, {{1}, kValid}),
      Dense(kBF16, {2, 30, 44}, {1, 5, 7}, {{1, 2}, kSame}),
      Dense(kF64, {60'000}, {5000}, {{0}, kFull}),
      Dense(kF32, {2, 100'000}, {1, 255}, {{1}, kSame}),
  };
  RunCases(
      {.cpu = kEndless, .gpu = kEndless, .emulator = kEndless},
      [&](Trial& trial) { CheckOperator(cases[trial.number()], trial); },
      std::ssize(cases));
}

// The filter's gradient is a sum over more than one chunk of the signal.
TEST_P(ConvolveTest, GradientsOfManyChunks) {
  const std::vector<OperatorCase> cases = {
      Dense(kF32, {150, 2, 200}, {1, 2, 16}, {{2}, kSame}),
      Dense(kF32, {5, 250'000}, {1, 64}, {{1}, kSame}),
      Dense(kF32, {3000, 2, 900}, {1, 2, 100}, {{2}, kValid}),
  };
  RunCases(
      {.cpu = 2, .gpu = kEndless, .emulator = 1},
      [&](Trial& trial) { CheckGradients(cases[trial.number()], trial); },
      std::ssize(cases));
}

TEST_P(ConvolveTest, ANaNInALongSignalSpoilsOnlyItsNeighbourhood) {
  RunOnce([](Trial& trial) {
    HostArray signal = RandomDirection({200'000}, kF32, trial.random);
    const Tensor taps =
        *RandomTensor(trial.stream, kF32, RowMajorLayout({31}), trial.random);
    NDFFT_ASSERT_OK_AND_ASSIGN(
        const Tensor clean,
        Convolve(*Upload(trial.stream, kF32, signal), taps));
    signal.values[100'000] = std::nan("");
    NDFFT_ASSERT_OK_AND_ASSIGN(
        const Tensor spoilt,
        Convolve(*Upload(trial.stream, kF32, signal), taps));
    EXPECT_TRUE(std::isnan(ReadBack(spoilt)->values[100'030].real()));
    for (const int64_t start : {0, 120'000}) {
      EXPECT_THAT(
          spoilt.Slice(0, start, start + 80'000),
          IsCloseTo(*ReadBack(*clean.Slice(0, start, start + 80'000)), 0));
    }
  });
}

// On a GPU the ends of a signal start while earlier kernels still run. Each
// filter here is a plain gain, and its spectrum takes the last one's place.
TEST_P(ConvolveTest, CallsInQuickSuccessionSeeEachOthersResults) {
  RunOnce([](Trial& trial) {
    HostArray expected = RandomDirection({12'000}, kF32, trial.random);
    Tensor signal = *Upload(trial.stream, kF32, expected);
    std::vector<Tensor> filters;
    for (const double gain : {2, 3, 4, 5, 6, 7, 8, 9}) {
      filters.push_back(*Upload(trial.stream, kF32, {{3}, {0, gain, 0}}));
      for (auto& value : expected.values) value *= gain;
    }
    for (const Tensor& taps : filters) {
      NDFFT_ASSERT_OK_AND_ASSIGN(signal, Convolve(signal, taps, {{0}, kSame}));
    }
    EXPECT_THAT(signal, IsAccurate(expected, {.transforms = 24}));
  });
}

TEST_P(ConvolveTest, AnExtentOfOneGivesAPlainProduct) {
  RunOnce([](Trial& trial) {
    const Tensor x =
        *Upload(trial.stream, kF32, {{4}, {1, std::nan(""), 3, 4}});
    const Tensor two = *Upload(trial.stream, kF32, {{1}, {2}});
    for (const auto& product :
         {Convolve(x, two), Convolve(two, x), Correlate(x, two)}) {
      NDFFT_ASSERT_OK(product);
      EXPECT_THAT(product->ToHost<float>().value(),
                  ::testing::ElementsAre(2, ::testing::IsNan(), 6, 8));
    }
    // Along the other axis it is still a convolution.
    NDFFT_ASSERT_OK_AND_ASSIGN(
        const Tensor rows,
        Convolve(*x.Reshape({2, 2}), *two.BroadcastTo({1, 2})));
    EXPECT_THAT(rows.Slice(0, 1, 2),
                IsAccurate({{1, 3}, {6, 14, 8}}, {.transforms = 2}));
  });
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
    if (IsWholeHopper(images.device())) {
      NDFFT_ASSERT_OK_AND_ASSIGN(
          const ConvolvePlan plan,
          ConvolvePlan::Create(images.device(), images.spec(), taps.spec(),
                               kConvolve, options));
      EXPECT_THAT(plan.Explain(), ::testing::HasSubstr("chained through L2"));
    }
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
    const auto zeros = [&](DimSpan shape) {
      return Upload(trial.stream, kF32, Zeros(shape)).value();
    };
    for (const auto& [mode, extent] :
         {std::pair{kFull, 7}, {kSame, 5}, {kValid, 3}}) {
      EXPECT_THAT(Convolve(zeros({1, 5}), zeros({0, 3}), {{-1}, mode}),
                  IsCloseTo(Zeros({0, extent}), 0));
    }
    const Tensor a = zeros({2, 5});
    EXPECT_THAT(Convolve(a, zeros({5})), IsInvalid("one rank"));
    EXPECT_THAT(Convolve(a, a, {.precision = kC64}), IsInvalid("precision"));
    EXPECT_THAT(
        ConvolvePlan::Create(a.device(), a.spec(), a.spec(), ConvolveKind{2}),
        IsInvalid("kind is 2"));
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
