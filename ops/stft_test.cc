#include "ndfft/ops/stft.h"

#include <algorithm>
#include <cstdint>
#include <vector>

#include "absl/time/clock.h"
#include "absl/time/time.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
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

using enum DType;
using enum StftKind;

NDFFT_SUITE_ON(StftTest, kCpu, kGpu, kEmulator);

OperatorCase RandomForward(StftOptions options, int64_t taps, int64_t frames,
                           Random& random) {
  const int64_t n = options.fft_length;
  const bool complex = random.OneIn(3);
  if (random.OneIn(3)) options.onesided = !complex && random.OneIn(2);
  if (random.OneIn(3)) options.edges = StftEdges::kZero;
  // A centred signal of n samples has n / hop frames, which must be few.
  options.hop = random.LogBetween(options.center ? n / 16 + 1 : 1, 2 * n);
  const int64_t shortest = !options.center                     ? n
                           : options.edges == StftEdges::kZero ? 1
                                                               : n / 2 + 1;
  Dims shape = RandomShape(random.Between(0, 2), 5, random);
  shape.push_back(random.Between(shortest, n + 1) + (frames - 1) * options.hop);
  const Types types = RandomTypes(complex, false, n, random);
  options.precision = types.precision;
  return StridedCase(StftOperation(random.OneOf({kSpectrum, kPower}), options),
                     {{types.first, shape}, {types.second, {taps}}}, random);
}

OperatorCase RandomInverse(StftOptions options, int64_t taps, int64_t frames,
                           Random& random) {
  const int64_t n = options.fft_length;
  if (random.OneIn(2)) options.onesided = random.OneIn(3);
  options.hop = random.LogBetween(1, taps);  // No sample falls in a gap.
  Dims shape = RandomShape(random.Between(0, 2), 5, random);
  shape.push_back(frames);
  shape.push_back(options.onesided.value_or(true) ? n / 2 + 1 : n);
  const int64_t span = (frames - 1) * options.hop + n;
  const int64_t length =
      random.Between(random.OneIn(4) ? 0 : span - n, span + options.hop);
  const Types types = RandomTypes(!random.OneIn(8), false, n, random);
  options.precision = types.precision;
  return StridedCase(IstftOperation(options, length),
                     {{types.first, shape}, {types.second, {taps}}}, random);
}

OperatorCase RandomCase(Random& random) {
  const int64_t n = RandomLength(
      random.LogBetween(1, random.OneIn(16) ? 40'000 : 600), random);
  const int64_t taps = random.OneIn(3) ? random.Between(1, n) : n;
  const int64_t frames = random.LogBetween(1, std::max<int64_t>(2, 10'000 / n));
  const StftOptions options = {.fft_length = n, .center = !random.OneIn(3)};
  return (random.OneIn(3) ? RandomInverse : RandomForward)(options, taps,
                                                           frames, random);
}

Tensor Filled(const Trial& trial, DType dtype, DimSpan shape, Real value) {
  HostArray array = Zeros(shape);
  std::ranges::fill(array.values, value);
  return Upload(trial.stream, dtype, array).value();
}

TEST_P(StftTest, RandomCases) {
  RunCases({.cpu = 600, .gpu = 64, .emulator = 1}, [](Trial& trial) {
    CheckOperator(RandomCase(trial.random), trial);
  });
}

TEST_P(StftTest, Gradients) {
  RunCases({.cpu = 300, .gpu = 32, .emulator = 1}, [](Trial& trial) {
    CheckGradients(RandomCase(trial.random), trial);
  });
}

TEST_P(StftTest, EveryKindOfPass) {
  const std::vector<OperatorCase> cases = {
      DenseCase(StftOperation(kPower, {160, 400}),
                {{kF32, {2, 4000}}, {kF32, {400}}}),
      DenseCase(StftOperation(kSpectrum, {20, 67, false}),
                {{kF64, {700}}, {kF64, {50}}}),
      DenseCase(StftOperation(kSpectrum, {16, 64, true, {}, StftEdges::kZero}),
                {{kCI16, {2, 500}}, {kF64, {64}}}),
      DenseCase(IstftOperation({64, 256}, 3000),
                {{kC32, {2, 47, 129}}, {kF16, {256}}}),
      DenseCase(StftOperation(kSpectrum, {70'001, 1 << 17}),
                {{kF32, {100'000}}, {kF32, {1 << 17}}}),
  };
  RunCases(
      {.cpu = kEndless, .gpu = kEndless, .emulator = kEndless},
      [&](Trial& trial) { CheckOperator(cases[trial.number()], trial); },
      std::ssize(cases));
}

// Frames are added up a chunk at a time, in Istft and in the gradient of Stft.
// Each engine gets about two and a half of its chunks.
TEST_P(StftTest, ManyChunks) {
  const int64_t frames = GetParam() == TestEngine::kEmulator ? 150
                         : GetParam() == TestEngine::kCpu    ? 5000
                                                             : 21'000;
  const auto check = [&](Trial& trial) {
    const int64_t rows = trial.number() < 2 ? 1 : 7;
    const int64_t length = frames / rows * 100;
    if (trial.number() % 2 == 0) {
      CheckOperator(
          DenseCase(IstftOperation({100, 256}, length),
                    {{kC128, {rows, frames / rows, 129}}, {kF64, {256}}},
                    Route::kInto),
          trial);
    } else {
      CheckGradients(DenseCase(StftOperation(kSpectrum, {100, 256}),
                               {{kF64, {rows, length}}, {kF64, {256}}}),
                     trial);
    }
  };
  RunCases({.cpu = 4, .gpu = 4, .emulator = 2}, check, /*total=*/4);
}

TEST_P(StftTest, AThousandOverlappingFramesAddUpAccurately) {
  RunOnce([](Trial& trial) {
    const Tensor x =
        *RandomTensor(trial.stream, kF32, RowMajorLayout({3000}), trial.random);
    const Tensor window = Filled(trial, kF32, {1024}, 1);
    NDFFT_ASSERT_OK_AND_ASSIGN(const Tensor frames,
                               Stft(x, window, {.hop = 1}));
    EXPECT_THAT(Istft(frames, window, {.hop = 1}, 3000),
                IsCloseTo(*ReadBack(x), 2 * ErrorBound(kF32, {1024})));
  });
}

TEST_P(StftTest, OnlyTheOperatorRefusesAGap) {
  RunOnce([](Trial& trial) {
    const Tensor frames = *RandomTensor(trial.stream, kC64,
                                        RowMajorLayout({30, 5}), trial.random);
    // Its first square is below 1e-11, and its second is not.
    const Tensor window =
        *Upload(trial.stream, kF32, {{8}, {3e-6, 4e-6, 1, 1, 1, 1, 1, 1}});
    const StftOptions options = {8, 8, false};
    EXPECT_THAT(Istft(frames, window, options, 240), IsInvalid("sample 8"));
    NDFFT_ASSERT_OK_AND_ASSIGN(const IstftPlan plan,
                               IstftPlan::Create(frames.device(), frames.spec(),
                                                 window.spec(), options, 240));
    NDFFT_ASSERT_OK_AND_ASSIGN(const Tensor signal,
                               plan.Execute(frames, window));
    EXPECT_THAT(signal.Slice(0, 0, 240, 8), IsCloseTo(Zeros({30}), 0));
    EXPECT_THAT(signal,
                IsResultOf(IstftOperation(options, 240), {frames, window}));
  });
}

TEST_P(StftTest, ABadWindowIsRefusedBeforeAnyWork) {
  RunOnce([](Trial& trial) {
    const Tensor frames =
        *Filled(trial, kC64, {1}, 1).BroadcastTo({100'000, 32'769});
    const Tensor window = Filled(trial, kF32, {65'536}, 0);
    const absl::Time start = absl::Now();
    EXPECT_THAT(Istft(frames, window, {.hop = 1}, 100'000),
                IsInvalid("window"));
    EXPECT_LT(absl::Now() - start, absl::Seconds(1));
  });
}

TEST_P(StftTest, DefaultsAndRefusals) {
  RunOnce([](Trial& trial) {
    const auto ones = [&](DimSpan shape, DType dtype = kF32) {
      return Filled(trial, dtype, shape, 1);
    };
    const Tensor window = ones({8});
    const Tensor signal = ones({20});
    EXPECT_THAT(Stft(signal, window),
                IsAccurate(ReferenceStft(*ReadBack(signal), *ReadBack(window),
                                         {2, 8, true}),
                           {}));
    EXPECT_THAT(Stft(ones({0, 20}), window), IsCloseTo(Zeros({0, 11, 5}), 0));
    EXPECT_THAT(Stft(ones({4}), window), IsInvalid("to reflect 4"));
    EXPECT_THAT(Stft(ones({7}), window, {.center = false}), IsInvalid("fill"));
    EXPECT_THAT(Stft(ones({20}, kC64), window, {.onesided = true}),
                IsInvalid("onesided"));
    EXPECT_THAT(Stft(signal, ones({8}, kC64)), IsInvalid("window"));
    EXPECT_THAT(Stft(signal, window, {.edges = StftEdges{2}}),
                IsInvalid("edges is 2"));
    EXPECT_THAT(Stft(signal, window, {.precision = kU8}),
                IsInvalid("precision"));
    EXPECT_THAT(InferStftOutput(signal.spec(), window.spec(), StftKind{2}),
                IsInvalid("kind is 2"));
    EXPECT_THAT(Stft(signal, ones({2, 4})), IsInvalid("window"));
    EXPECT_THAT(Stft(signal, window, {.hop = -1}), IsInvalid("hop is -1"));
    EXPECT_THAT(Stft(signal, window, {.fft_length = 7}), IsInvalid("at least"));

    const Tensor frames = ones({30, 5}, kC64);
    EXPECT_THAT(Istft(ones({30, 4}, kC64), window, {}, 9), IsInvalid("5 bins"));
    EXPECT_THAT(Istft(frames, window, {}, -1), IsInvalid("length is -1"));
    EXPECT_THAT(Istft(frames, window, {.hop = 9}, 99), IsInvalid("sample 4"));
    EXPECT_THAT(Istft(frames, window, {.onesided = false}, 9),
                IsInvalid("8 bins"));
  });
}

}  // namespace
}  // namespace ndfft::testing
