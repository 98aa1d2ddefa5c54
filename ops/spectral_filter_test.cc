#include "ndfft/ops/spectral_filter.h"

#include <cstdint>
#include <vector>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "ndfft/testing/status_matchers.h"
#include "ndfft/testing/suite/fft_case.h"
#include "ndfft/testing/suite/fixture.h"
#include "ndfft/testing/suite/operations.h"
#include "ndfft/testing/suite/operator_case.h"

namespace ndfft::testing {
namespace {

using enum DType;

NDFFT_SUITE_ON(SpectralFilterTest, kCpu, kGpu, kEmulator);

OperatorCase RandomCase(Random& random) {
  const int64_t rank = random.OneOf({1, 2, 2, 3, 3, 4});
  const int64_t volume = RandomVolume(random) / 4 + 1;
  const bool complex = random.OneIn(3);
  const Types types = RandomTypes(complex, !random.OneIn(3), volume, random);
  SpectralFilterOptions options = {.axes = RandomAxes(rank, random),
                                   .precision = types.precision};
  if (random.OneIn(3)) options.onesided = !complex && random.OneIn(2);
  const Dims lengths = RandomShape(rank, volume, random);
  Dims x = lengths;
  Dims response = lengths;
  for (int64_t& extent : x) extent = random.OneIn(5) ? 1 : extent;
  const bool resized = random.OneIn(3);
  for (const int64_t axis : options.axes) {
    x[axis] =
        resized ? random.Between(1, lengths[axis] * 3 / 2) : lengths[axis];
    if (resized) options.lengths.push_back(lengths[axis]);
  }
  if (options.onesided.value_or(!complex)) {
    response[options.axes.back()] = lengths[options.axes.back()] / 2 + 1;
  }
  for (int64_t& extent : response) extent = random.OneIn(3) ? 1 : extent;
  for (int64_t& axis : options.axes) axis -= random.OneIn(3) ? rank : 0;
  return StridedCase(FilterOperation(options),
                     {{types.first, x}, {types.second, response}}, random);
}

std::vector<OperatorCase> EveryKindOfPass() {
  const auto dense = [](const SpectralFilterOptions& options,
                        const TensorSpec& x, const TensorSpec& response) {
    return DenseCase(FilterOperation(options), {x, response});
  };
  return {
      // On chip: padded rows, a prime, and a bank of separable responses.
      dense({{2}, {512}}, {kF32, {6, 3, 300}}, {kC64, {1, 3, 257}}),
      dense({{1}}, {kC64, {5, 131}}, {kF32, {1, 131}}),
      dense({{1, 2}}, {kF64, {1, 12, 15}}, {kC128, {3, 12, 1}}),
      // Split: a smooth length, a prime, and a volume.
      dense({{1}}, {kF32, {2, 120'000}}, {kC64, {1, 60'001}}),
      dense({{0}}, {kC64, {20'011}}, {kC64, {20'011}}),
      dense({{0, 1, 2}}, {kF64, {48, 64, 80}}, {kF64, {48, 64, 41}}),
      // A batch over which the response's gradient takes several chunks.
      dense({{1}}, {kF32, {5000, 256}}, {kC64, {1, 129}}),
  };
}

TEST_P(SpectralFilterTest, RandomCases) {
  RunCases({.cpu = 600, .gpu = 64, .emulator = 1}, [](Trial& trial) {
    CheckOperator(RandomCase(trial.random), trial);
  });
}

TEST_P(SpectralFilterTest, Gradients) {
  RunCases({.cpu = 300, .gpu = 24, .emulator = 1}, [](Trial& trial) {
    CheckGradients(RandomCase(trial.random), trial);
  });
}

TEST_P(SpectralFilterTest, EveryKindOfPass) {
  const std::vector<OperatorCase> cases = EveryKindOfPass();
  const auto check = [&](Trial& trial) {
    CheckOperator(cases[trial.number()], trial);
    if (GetParam() == TestEngine::kEmulator) return;
    CheckGradients(cases[trial.number()], trial);
  };
  RunCases({.cpu = kEndless, .gpu = kEndless, .emulator = 2}, check,
           std::ssize(cases));
}

TEST(InferSpectralFilterOutputTest, NamesTheArgumentThatItRefuses) {
  const auto infer = [](const TensorSpec& response,
                        const SpectralFilterOptions& options) {
    return InferSpectralFilterOutput({kF32, {3, 8}}, response, options);
  };
  EXPECT_EQ(infer({kC128, {3, 5}}, {}).value(), (TensorSpec{kF32, {3, 8}}));
  EXPECT_EQ(infer({kF16, {1, 6}}, {.lengths = {6}, .onesided = false}).value(),
            (TensorSpec{kC64, {3, 6}}));
  EXPECT_THAT(infer({kC64, {5}}, {{1}}), IsInvalid("rank"));
  EXPECT_THAT(infer({kC64, {3, 8}}, {{1}}), IsInvalid("response"));
  EXPECT_THAT(infer({kC64, {3, 5}}, {{1}, {}, false}), IsInvalid("response"));
  EXPECT_THAT(infer({kC64, {2, 5}}, {{1}}), IsInvalid("dimension 0"));
  EXPECT_THAT(infer({kC64, {3, 5}}, {{2}}), IsInvalid("axes[0] is 2"));
  EXPECT_THAT(infer({kC64, {3, 5}}, {.precision = kI8}),
              IsInvalid("precision"));
  EXPECT_THAT(
      InferSpectralFilterOutput({kC64, {8}}, {kC64, {5}}, {.onesided = true}),
      IsInvalid("real"));
  // x is broadcast only along the other dimensions.
  EXPECT_THAT(InferSpectralFilterOutput({kC64, {1}}, {kC64, {5}}),
              IsInvalid("response"));
}

}  // namespace
}  // namespace ndfft::testing
