#include "ndfft/ops/fft.h"

#include <array>
#include <complex>
#include <cstdint>
#include <vector>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "ndfft/fft/nd_fft_plan.h"
#include "ndfft/ops/whole_hopper.h"
#include "ndfft/testing/host_array.h"
#include "ndfft/testing/layouts.h"
#include "ndfft/testing/matchers.h"
#include "ndfft/testing/reference.h"
#include "ndfft/testing/status_matchers.h"
#include "ndfft/testing/suite/checks.h"
#include "ndfft/testing/suite/fft_case.h"
#include "ndfft/testing/suite/fixture.h"

namespace ndfft::testing {
namespace {

using enum DType;
using enum FftKind;

NDFFT_SUITE_ON(FftTest, kCpu, kGpu, kCufft, kEmulator);
NDFFT_SUITE_ON(FusedFftTest, kCpu, kGpu, kEmulator);
NDFFT_SUITE_ON(CufftTest, kCufft);

FftCase Dense(FftKind kind, DType dtype, DimSpan shape, FftOptions options) {
  return {kind, dtype, RowMajorLayout(shape), std::move(options)};
}

FftCase Planar(FftCase fft) {
  fft.imag_layout = fft.layout;
  return fft;
}

FftCase Sampled(FftCase fft, int64_t step, int dim = 0) {
  fft.checked_step = step;
  fft.checked_dim = dim;
  return fft;
}

// Variant 0 to 5 is a complex, a real and an inverse real transform of `batch`
// rows, in f32 and in f64.
FftCase Rows(int64_t batch, int64_t length, int64_t variant) {
  const DType real = variant % 2 == 0 ? kF32 : kF64;
  const FftKind kind =
      std::array{kComplexForward, kRealForward, kRealInverse}[variant / 2 % 3];
  return Dense(kind, kind == kRealForward ? real : ComplexDType(real),
               {batch, kind == kRealInverse ? length / 2 + 1 : length},
               {.axes = {1}, .lengths = {length}});
}

// The first 2048 cases have each length once, in a scattered order so that a
// share of them is a fair sample. Each later round has the next variant.
TEST_P(FftTest, EveryLength) {
  constexpr int64_t kLengths = 2048;
  RunCases({.cpu = 2 * kLengths, .gpu = 300, .cufft = 30}, [](Trial& trial) {
    const int64_t i = trial.number() % kLengths;
    const int64_t round = trial.number() / kLengths;
    CheckFft(Rows(1 + i % 5 / 3, 1 + i * 1237 % kLengths, i + i / 6 + round),
             trial);
  });
}

// Six variants of each length. The usual shares stop before the millions, where
// the reference is slow.
TEST_P(FftTest, LongLengths) {
  static constexpr int64_t kLengths[] = {
      4096,    4099,      8192,    10'007,  15'015,  16'384,
      19'683,  32'768,    44'100,  65'536,  65'537,  78'125,
      100'003, 131'072,   200'006, 262'144, 480'000, 1'000'003,
      1 << 20, 1'594'323, 1 << 22, 3 << 21, 1 << 24, 16'777'213};
  constexpr int64_t kAll = 6 * std::ssize(kLengths);
  RunCases(
      {.cpu = 84, .gpu = 102, .cufft = 12},
      [](Trial& trial) {
        CheckFft(Rows(1, kLengths[trial.number() / 6], trial.number()), trial);
      },
      kAll);
}

TEST_P(FftTest, RandomCases) {
  RunCases({.cpu = 2000, .gpu = 500, .cufft = 100, .emulator = 6},
           [](Trial& trial) { CheckFft(RandomFftCase(trial.random), trial); });
}

TEST_P(FusedFftTest, CentringIntegersAndPrecision) {
  RunCases({.cpu = 600, .gpu = 128, .emulator = 4}, [](Trial& trial) {
    CheckFft(RandomFusedFftCase(trial.random), trial);
  });
}

// The lengths are split, or prime, or both.
TEST_P(FusedFftTest, CentredLongLengths) {
  static constexpr int64_t kLengths[] = {1 << 17, 78'125, 20'011};
  const auto check = [](Trial& trial) {
    FftCase fft = Rows(1, kLengths[trial.number() / 6], trial.number());
    fft.options.centering = FftCentering::kBoth;
    if (trial.number() % 2 == 1) fft.options.lengths[0] *= 2;
    CheckFft(fft, trial);
  };
  RunCases({.cpu = kEndless, .gpu = kEndless}, check, 6 * std::ssize(kLengths));
}

TEST_P(CufftTest, RefusesWhatOnlyOurKernelsDo) {
  RunOnce([](Trial& trial) {
    const Tensor x = *Upload(trial.stream, kF32, Zeros({8}));
    const FftOptions cufft = {.engine = FftEngine::kCufft};
    FftOptions options = cufft;
    options.precision = kF32;
    EXPECT_THAT(Rfft(x, options), IsOk());
    options.precision = kF64;
    EXPECT_THAT(Rfft(x, options), IsInvalid("kCufft"));
    options = cufft;
    options.centering = FftCentering::kSpectrum;
    EXPECT_THAT(Fft(x, options), IsInvalid("kCufft"));
    EXPECT_THAT(Rfft(*Upload(trial.stream, kI16, Zeros({8})), cufft),
                IsInvalid("kCufft"));
  });
}

// Few enough for the emulator and for compute-sanitizer.
TEST_P(FftTest, EveryKindOfPass) {
  const FftOptions last = {.axes = {-1}};
  const FftOptions planes = {.axes = {-2, -1}};
  const std::vector<FftCase> cases = {
      // One sweep along rows: short, long, mixed radices, real, half, planar.
      Dense(kComplexForward, kC64, {70, 8}, last),
      Dense(kComplexInverse, kC64, {5, 1024}, last),
      Dense(kComplexForward, kC128, {3, 2310}, last),
      Dense(kRealForward, kF16, {9, 400}, last),
      Dense(kRealInverse, kBC32, {9, 129}, last),
      Dense(kHermitianInverse, kF32, {4, 45}, last),
      Planar(Dense(kComplexForward, kC64, {7, 96}, last)),
      // Along columns, and transposing.
      Dense(kComplexForward, kC64, {2, 256, 21}, {.axes = {1}}),
      Dense(kRealForward, kF64, {60, 35}, {.axes = {0}}),
      {kComplexForward, kC64, {{37, 64}, {1, 37}, 0, 2368}, last},
      // Several sweeps on chip, with padding and with modes.
      Dense(kComplexForward, kC64, {3, 32, 24}, planes),
      Dense(kRealForward, kF32, {3, 20, 20},
            {.axes = {1, 2}, .lengths = {32, 32}, .modes = {9, 5}}),
      Dense(kRealInverse, kC64, {2, 8, 12, 9}, {.axes = {1, 2, 3}}),
      // A split axis.
      Dense(kComplexForward, kC64, {1 << 16}, last),
      Dense(kRealForward, kF64, {2, 72'000}, last),
      Dense(kRealInverse, kC64, {50'001}, last),
      // Large primes, on chip and split.
      Dense(kComplexForward, kC64, {3, 1009}, last),
      Dense(kHermitianForward, kC128, {3, 64}, {.axes = {1}, .lengths = {127}}),
      Dense(kRealForward, kF32, {40'009}, last),
      // Chained through L2. Only a real GPU needs a case this large.
      Sampled(Dense(kComplexForward, kC64, {40, 512, 512}, planes), 13),
  };
  const int64_t all = std::ssize(cases);
  RunCases(
      {.cpu = all - 1, .gpu = all, .cufft = all - 1, .emulator = all - 1},
      [&](Trial& trial) { CheckFft(cases[trial.number()], trial); }, all);
}

// Enough work for many blocks or tasks, and for chunks of a batch.
TEST_P(FftTest, LargeArrays) {
  const std::vector<FftCase> cases = {
      Dense(kComplexForward, kC64, {70'001, 6}, {.axes = {1}}),
      Dense(kRealForward, kF32, {3, 300, 480}, {.axes = {1, 2}}),
      Dense(kComplexInverse, kC128, {64, 64, 64}, {.axes = {0, 1, 2}}),
      Dense(kComplexForward, kC64, {9, 512, 512}, {.axes = {1, 2}}),
      Dense(kRealForward, kF32, {40, 256, 256},
            {.axes = {1, 2}, .modes = {32, 17}}),
      Dense(kRealInverse, kC64, {40, 32, 17},
            {.axes = {1, 2}, .lengths = {256, 256}, .modes = {32, 17}}),
      Dense(kRealForward, kBF16, {540, 960, 3}, {.axes = {0, 1}}),
      Dense(kComplexForward, kC64, {64, 64, 64},
            {.axes = {0, 1, 2}, .lengths = {128, 128, 128}}),
      Dense(kComplexForward, kC64, {20'000, 48}, {.axes = {0}}),
      Dense(kComplexForward, kC64, {33, 1 << 16}, {.axes = {1}}),
      Dense(kRealInverse, kC128, {96, 100, 65}, {.axes = {0, 1, 2}}),
      Dense(kComplexForward, kC32, {2048, 1024}, {.axes = {0, 1}}),
  };
  const int64_t all = std::ssize(cases);
  RunCases(
      {.cpu = all, .gpu = all, .cufft = 3},
      [&](Trial& trial) { CheckFft(cases[trial.number()], trial); }, all);
}

// On Hopper, a case must take the way through the chip that it is here for.
void ExpectPlanned(Device device, const FftCase& fft, const char* way) {
  if (!IsWholeHopper(device)) return;
  NDFFT_ASSERT_OK_AND_ASSIGN(
      const NdFftPlan plan,
      NdFftPlan::Create(device, {fft.dtype, fft.layout.shape}, fft.kind,
                        fft.options));
  EXPECT_THAT(plan.Explain(), ::testing::HasSubstr(way));
}

// A GPU chains only many items, with more traffic than its L2 holds.
TEST_P(FftTest, ChainedPasses) {
  const FftOptions rows = {.axes = {1}};
  const FftOptions planes = {.axes = {1, 2}};
  const FftCase plain =
      Sampled(Dense(kComplexForward, kC64, {64, 512, 512}, planes), 7);
  FftCase in_place = plain;
  in_place.route = Route::kInPlace;
  // Its chain waits in the output, which is also the input.
  FftCase four_axes = Sampled(
      Dense(kComplexForward, kC64, {8, 32, 32, 32, 32}, {.axes = {1, 2, 3, 4}}),
      3);
  four_axes.route = Route::kInPlace;
  const std::vector<FftCase> cases = {
      plain,
      in_place,
      four_axes,
      Planar(plain),
      Sampled(Dense(kComplexInverse, kC128, {32, 512, 600}, planes), 7),
      Sampled(Dense(kRealForward, kF32, {48, 720, 1280}, planes), 11),
      Sampled(Dense(kRealInverse, kC64, {48, 720, 641}, planes), 11),
      Sampled(Dense(kComplexForward, kC64, {48, 262'144}, rows), 5),
      Sampled(
          Dense(kComplexForward, kC64, {27, 120, 128, 64}, {.axes = {1, 2, 3}}),
          11),
      Sampled(Dense(kComplexForward, kC64, {200, 40'009}, rows), 11),
  };
  const auto check = [&](Trial& trial) {
    ExpectPlanned(device(), cases[trial.number()], "chained through L2");
    CheckFft(cases[trial.number()], trial);
  };
  RunCases({.gpu = kEndless}, check, std::ssize(cases));
}

TEST_P(FftTest, PassesInClusters) {
  const FftOptions planes = {.axes = {1, 2}};
  FftCase in_place =
      Sampled(Dense(kComplexForward, kC64, {200, 320, 320}, planes), 23);
  in_place.route = Route::kInPlace;
  const std::vector<FftCase> cases = {
      in_place,
      Sampled(Dense(kComplexInverse, kC128, {80, 256, 256}, planes), 11),
      Sampled(Dense(kRealForward, kF16, {400, 256, 256}, planes), 37),
      Sampled(Dense(kRealInverse, kC64, {400, 256, 129}, planes), 37),
      Sampled(Dense(kRealForward, kF32, {8, 64, 64, 512}, planes), 37, 3),
  };
  const auto check = [&](Trial& trial) {
    ExpectPlanned(device(), cases[trial.number()], "in clusters of");
    CheckFft(cases[trial.number()], trial);
  };
  RunCases({.gpu = kEndless}, check, std::ssize(cases));
}

TEST_P(FftTest, HalfTypesMeetTheirBounds) {
  RunCases({.cpu = 2, .gpu = 2, .cufft = 2}, [](Trial& trial) {
    const DType dtype = trial.number() % 2 == 0 ? kC32 : kBC32;
    NDFFT_ASSERT_OK_AND_ASSIGN(
        const Tensor x, RandomTensor(trial.stream, dtype,
                                     RowMajorLayout({8, 1000}), trial.random));
    EXPECT_THAT(
        Fft(x, trial.On()),
        IsCloseTo(ReferenceFft(*ReadBack(x), kComplexForward, {.axes = {1}}),
                  ErrorBound(dtype, {1000})));
  });
}

TEST_P(FftTest, EachOperatorHasItsKindAndAxes) {
  struct Operator {
    decltype(&Fft) call;
    FftKind kind;
    Dims axes;
  };
  std::vector<Operator> operators = {{Fft3, kComplexForward, {1, 2, 3}},
                                     {Ifft3, kComplexInverse, {1, 2, 3}}};
  const decltype(&Fft) families[][3] = {
      {Fft, Fft2, Fftn},       {Ifft, Ifft2, Ifftn}, {Rfft, Rfft2, Rfftn},
      {Irfft, Irfft2, Irfftn}, {Hfft, Hfft2, Hfftn}, {Ihfft, Ihfft2, Ihfftn}};
  for (int kind = 0; kind < 6; ++kind) {
    const Dims axes[] = {{3}, {2, 3}, {0, 1, 2, 3}};
    for (int i = 0; i < 3; ++i) {
      operators.push_back({families[kind][i], FftKind{kind}, axes[i]});
    }
  }
  const auto check = [&](Trial& trial) {
    const Operator& op = operators[trial.number()];
    NDFFT_ASSERT_OK_AND_ASSIGN(
        const Tensor x,
        RandomTensor(trial.stream, kF64, RowMajorLayout({2, 3, 4, 5}),
                     trial.random));
    EXPECT_THAT(
        op.call(x, trial.On()),
        IsCloseTo(ReferenceFft(*ReadBack(x), op.kind, {.axes = op.axes}),
                  ErrorBound(kF64, {})));
  };
  RunCases({.cpu = kEndless}, check, std::ssize(operators));
}

}  // namespace
}  // namespace ndfft::testing
