#include "ndfft/ops/stft.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <utility>
#include <vector>

#include "absl/strings/str_format.h"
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

using enum DType;

NDFFT_SUITE_ON(StftTest, kCpu, kGpu, kEmulator);

enum class Call { kStft, kPower, kIstft };

struct Case {
  Call call;
  DType dtype;
  Dims signal;  // Its shape.
  int64_t taps;
  StftOptions options;  // With no default left.
  bool dense = true;
};

Case RandomCase(Random& random) {
  const Call call = random.OneOf({Call::kStft, Call::kPower, Call::kIstft});
  const int64_t n = RandomLength(
      random.LogBetween(1, random.OneIn(16) ? 40'000 : 600), random);
  const int64_t taps = random.OneIn(3) ? random.Between(1, n) : n;
  // The inverse needs every sample under a window, up to the last frame's end.
  const int64_t hop = random.LogBetween(1, call == Call::kIstft ? taps : 2 * n);
  const bool center = !random.OneIn(3) || (call == Call::kIstft && taps < n);
  Dims shape = RandomShape(random.Between(0, 2), 5, random);
  const int64_t frames = random.LogBetween(1, std::max<int64_t>(2, 10'000 / n));
  shape.push_back(random.Between(center ? n / 2 + 1 : n, n + 1));
  if (center && hop < n / 16) {
    // A centred signal has at least n / 2 samples, which must not be too many
    // frames.
    return RandomCase(random);
  }
  shape.back() += (frames - 1) * hop;
  DType dtype = RandomPrecision(random);
  // The power of a long frame overflows f16.
  if (dtype == kF16 && call == Call::kPower && taps > 4000) dtype = kBF16;
  return {call, dtype, shape, taps, {hop, n, center}, random.OneIn(2)};
}

Layout LayoutFor(const Case& test, DimSpan shape, Random& random) {
  return test.dense ? RowMajorLayout(shape) : RandomInputLayout(shape, random);
}

// Values of either sign, far enough from 0 that the inverse is well
// conditioned. Unless the case is dense, they are reversed and of any type.
absl::StatusOr<Tensor> RandomWindow(const Case& test, Trial& trial) {
  HostArray values = Zeros({test.taps});
  for (Value& value : values.values) {
    const double draw = trial.random.Signed();
    value = (draw + std::copysign(1, draw)) / 2;
  }
  if (test.dense) return Upload(trial.stream, test.dtype, values);
  const DType dtype = trial.random.OneOf({kF16, kBF16, kF32, test.dtype});
  NDFFT_ASSIGN_OR_RETURN(const Tensor window,
                         Upload(trial.stream, dtype, values));
  return window.Flip({0});
}

void CheckForward(const Case& test, const Tensor& window, Trial& trial) {
  const Layout layout = LayoutFor(test, test.signal, trial.random);
  NDFFT_ASSERT_OK_AND_ASSIGN(
      const Tensor signal,
      RandomTensor(trial.stream, test.dtype, layout, trial.random));
  NDFFT_ASSERT_OK_AND_ASSIGN(const HostArray x, ReadBack(signal));
  NDFFT_ASSERT_OK_AND_ASSIGN(const HostArray w, ReadBack(window));
  const bool power = test.call == Call::kPower;
  const double exponent = power ? 2 : 1;
  const double rms = Rms(x) * Rms(w) * std::sqrt(test.taps);
  EXPECT_THAT((power ? PowerSpectrogram : Stft)(signal, window, test.options),
              IsAccurate((power ? ReferencePowerSpectrogram : ReferenceStft)(
                             x, w, test.options),
                         {test.dtype,
                          {test.options.fft_length},
                          exponent,
                          std::pow(rms, exponent)}))
      << ToString(layout);
}

void CheckInverse(const Case& test, const Tensor& window, Trial& trial) {
  const auto [hop, n, center, onesided, edges, precision] = test.options;
  Dims shape = test.signal;
  shape.back() = shape.back() / hop + 1;
  if (!center) shape.back() -= n / hop;
  // Up to the end of the last window, or past the last frame if that is all.
  const int64_t covered = (shape.back() - 1) * hop + (n - test.taps) / 2 +
                          test.taps - (center ? n / 2 : 0);
  const int64_t length = std::max<int64_t>(
      0, covered + trial.random.Between(-hop, test.taps == n ? n : 0));
  shape.push_back(n / 2 + 1);
  const Layout layout = LayoutFor(test, shape, trial.random);
  NDFFT_ASSERT_OK_AND_ASSIGN(
      const Tensor frames, RandomTensor(trial.stream, ComplexDType(test.dtype),
                                        layout, trial.random));
  NDFFT_ASSERT_OK_AND_ASSIGN(const HostArray x, ReadBack(frames));
  EXPECT_THAT(
      Istft(frames, window, test.options, length),
      IsAccurate(ReferenceIstft(x, *ReadBack(window), test.options, length),
                 {test.dtype, {n}, 2, Rms(x) / std::sqrt(n)}))
      << ToString(layout) << ", length " << length;
}

void Check(const Case& test, Trial& trial) {
  SCOPED_TRACE(absl::StrFormat("call %d, %v, %d taps, {%d, %d, %v}",
                               static_cast<int>(test.call), test.dtype,
                               test.taps, test.options.hop,
                               test.options.fft_length, test.options.center));
  NDFFT_ASSERT_OK_AND_ASSIGN(const Tensor window, RandomWindow(test, trial));
  (test.call == Call::kIstft ? CheckInverse : CheckForward)(test, window,
                                                            trial);
}

TEST_P(StftTest, RandomCases) {
  RunCases({.cpu = 400, .gpu = 48, .emulator = 1},
           [](Trial& trial) { Check(RandomCase(trial.random), trial); });
}

TEST_P(StftTest, EveryKindOfPass) {
  const std::vector<Case> cases = {
      {Call::kPower, kF32, {2, 4000}, 400, {160, 400, true}},
      {Call::kStft, kF64, {700}, 50, {20, 67, false}},
      {Call::kIstft, kF16, {2, 3000}, 256, {64, 256, true}},
      {Call::kStft, kF32, {100'000}, 1 << 17, {70'001, 1 << 17, true}},
  };
  const int64_t all = std::ssize(cases);
  RunCases(
      {.cpu = all, .gpu = all, .emulator = all},
      [&](Trial& trial) { Check(cases[trial.number()], trial); }, all);
}

TEST_P(StftTest, DefaultsAndRefusals) {
  RunOnce([](Trial& trial) {
    const auto ones = [&](DimSpan shape, DType dtype = kF32) {
      HostArray array = Zeros(shape);
      std::ranges::fill(array.values, 1);
      return Upload(trial.stream, dtype, array).value();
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
      EXPECT_THAT(Stft(signal, ones({2, 4})), IsInvalid("window"));
    EXPECT_THAT(Stft(signal, window, {.hop = -1}), IsInvalid("hop is -1"));
    EXPECT_THAT(Stft(signal, window, {.fft_length = 7}), IsInvalid("at least"));

    const Tensor frames = ones({30, 5}, kC64);
    EXPECT_THAT(Istft(ones({30, 4}, kC64), window, {}, 9), IsInvalid("5 bins"));
    EXPECT_THAT(Istft(frames, window, {}, -1), IsInvalid("length is -1"));
    EXPECT_THAT(Istft(frames, window, {.hop = 9}, 99), IsInvalid("sample 4"));
    // A short window leaves the end of the last frame bare.
    });
}

}  // namespace
}  // namespace ndfft::testing
