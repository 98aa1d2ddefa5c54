// Small inputs whose right results are written out.

#include <cmath>
#include <complex>
#include <cstdint>
#include <limits>
#include <numbers>
#include <utility>
#include <vector>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "ndfft/fft/nd_fft_plan.h"
#include "ndfft/ops/convolve.h"
#include "ndfft/ops/dct.h"
#include "ndfft/ops/fft.h"
#include "ndfft/ops/frequencies.h"
#include "ndfft/ops/planar_fft.h"
#include "ndfft/ops/spectral_filter.h"
#include "ndfft/ops/stft.h"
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
using enum FftNorm;

NDFFT_SUITE_ON(EdgeCaseTest, kCpu, kGpu, kCufft, kEmulator);

// 1, 2, 3, ...
HostArray Ramp(DimSpan shape) {
  HostArray ramp = Zeros(shape);
  for (size_t i = 0; i < ramp.values.size(); ++i) ramp.values[i] = i + 1;
  return ramp;
}

HostArray Sparse(DimSpan shape,
                 const std::vector<std::pair<int, Value>>& entries) {
  HostArray array = Zeros(shape);
  for (const auto& [index, value] : entries) array.values[index] = value;
  return array;
}

Tensor Make(const Trial& trial, DType dtype, const HostArray& array) {
  return Upload(trial.stream, dtype, array).value();
}

IsCloseTo Is(HostArray expected, DType dtype = kF32) {
  return {std::move(expected), ErrorBound(dtype, {})};
}

struct Literal {
  const char* name;
  decltype(&Fft) call;
  DType dtype;
  HostArray allocation;
  FftOptions options;
  HostArray expected;
  Layout view = {};  // If it has no shape, the whole allocation.
};

// clang-format off
std::vector<Literal> LayoutCases() {
  return {
      {"real data off complex alignment", Rfft, kF32, Ramp({5}), {},
       {{3}, {14, {-2, 2}, -2}}, {{4}, {1}, 1}},
      {"stride 0", Rfft, kF32, Ramp({2}), {},
       {{2, 3}, {4, 0, 0, 8, 0, 0}}, {{2, 4}, {1, 0}}},
      {"column-major", Fft, kC64, Ramp({8}), {},
       {{2, 4}, {16, {-4, 4}, -4, {-4, -4}, 20, {-4, 4}, -4, {-4, -4}}},
       {{2, 4}, {1, 2}}},
      {"extents of 1", Rfftn, kF32, Ramp({4}), {},
       {{1, 4, 1}, {10, {-2, 2}, -2, {-2, -2}}}, {{1, 4, 1}, {7, 1, 9}}},
      {"negative strides", Rfft, kF32, Ramp({8}), {},
       {{2, 3}, {26, {2, -2}, 2, 10, {2, -2}, 2}}, {{2, 4}, {-4, -1}, 7}},
      {"overlapping rows", Rfft, kF32, Ramp({5}), {},
       {{2, 3}, {10, {-2, 2}, -2, 14, {-2, 2}, -2}}, {{2, 4}, {1, 1}}},
  };
}

std::vector<Literal> RealOutputCases() {
  const HostArray bins = {{3}, {{1, 5}, {2, 1}, {3, 7}}};
  const HostArray one_and_i = {{2}, {1, {0, 1}}};
  const FftOptions padded = {.lengths = {11264}, .norm = kForward};
  HostArray sine = Zeros({11264});
  for (int j = 0; j < 11264; ++j) {
    sine.values[j] =
        1 - 2 * std::sin(2 * std::numbers::pi_v<Real> * j / 11264);
  }
  return {
      {"imaginary DC and Nyquist are ignored", Irfft, kC64, bins, {},
       {{4}, {2, -1, 0, 0}}},
      {"an odd length has no Nyquist", Irfft, kC64, bins, {.lengths = {5}},
       {{5}, {2.2, -2.5498281, 2.3514509, -2.5042373, 1.5026145}}},
      {"they are dropped only after the other axes", Irfft2, kC64,
       Sparse({4, 2}, {{0, {0, 8}}, {2, {0, 8}}, {5, {0, 8}}}), {},
       {{4, 2}, {0, 0, -1, -1, 0, 0, 1, 1}}},
      {"a padded input's last bin is not Nyquist", Hfft, kC64,
       {{2}, {1, {2, 3}}}, {.lengths = {4}}, {{4}, {5, 7, -3, -5}}},
      {"length 1", Irfft, kC64, {{1}, {Value(3, 4)}}, {.lengths = {1}},
       {{1}, {3}}},
      {"nearly all padding, c64", Irfft, kC64, one_and_i, padded, sine},
      {"nearly all padding, c128", Irfft, kC128, one_and_i, padded, sine},
  };
}

std::vector<Literal> SizeAndPrecisionCases() {
  constexpr Real kMega = 1 << 20;
  return {
      {"lengths follow the listed axes", Rfftn, kF32, Ramp({4, 2}),
       {.axes = {1, 0}, .lengths = {4, 2}},
       {{2, 4}, {10, {4, -6}, -2, {4, 6}, -4, {-2, 2}, 0, {-2, -2}}}},
      {"the scale is by the padded length", Fft, kC64, {{2}, {2, 4}},
       {.lengths = {4}, .norm = kOrtho}, {{4}, {3, {1, -2}, -1, {1, 2}}}},
      {"four axes", Fftn, kC64, Ramp({2, 2, 2, 2}), {},
       Sparse({2, 2, 2, 2}, {{0, 136}, {1, -8}, {2, -16}, {4, -32}, {8, -64}})},
      {"an empty batch", Rfft, kF32, Zeros({0, 4}), {}, Zeros({0, 3})},
      {"a padded empty axis", Fft, kC64, Zeros({2, 0}), {.lengths = {4}},
       Zeros({2, 4})},
      {"a padded empty axis, real", Irfft, kC64, Zeros({2, 0}),
       {.lengths = {4}}, Zeros({2, 4})},
      {"an f16 sum overflows before the scale", Rfft, kF16,
       {{1000}, std::vector<Value>(1000, 100)}, {.norm = kForward},
       Sparse({501}, {{0, 100}})},
      {"the range and the rounding of bf16", Rfft, kBF16,
       {{3}, {kMega, 2 * kMega, 3 * kMega}}, {},
       {{2}, {6 * kMega, {-1.5 * kMega, 0.8671875 * kMega}}}},
  };
}
// clang-format on

void CheckLiteral(const Literal& literal, const Trial& trial) {
  SCOPED_TRACE(literal.name);
  absl::StatusOr<Tensor> input = Make(trial, literal.dtype, literal.allocation);
  const Layout& view = literal.view;
  if (!view.shape.empty()) {
    input = input->AsStrided(view.shape, view.strides, view.offset);
  }
  NDFFT_ASSERT_OK(input);
  // The half results here are exact, but for f32 errors around their zeros.
  EXPECT_THAT(literal.call(*input, trial.On(literal.options)),
              Is(literal.expected, literal.dtype == kC128 ? kF64 : kF32));
}

TEST_P(EdgeCaseTest, Literals) {
  std::vector<Literal> cases;
  for (const auto group :
       {LayoutCases, RealOutputCases, SizeAndPrecisionCases}) {
    for (Literal& literal : group()) cases.push_back(std::move(literal));
  }
  RunCases(
      {kEndless, kEndless, kEndless},
      [&](Trial& trial) { CheckLiteral(cases[trial.number()], trial); },
      std::ssize(cases));
}

TEST_P(EdgeCaseTest, AgainstTheReference) {
  const Layout spectra = RowMajorLayout({8, 64, 33});
  std::vector<FftCase> cases = {
      {kComplexForward, kC128, {{4096, 16}, {20, 1}, 0, 81916}, {.axes = {0}}},
      // CheckFft also sees to it that the input survives.
      {kRealInverse, kC64, spectra, {.axes = {1, 2}}},
      {kHermitianForward, kC64, spectra, {.axes = {1, 2}}},
      {kRealInverse, kC64, spectra, {.axes = {2}}},
  };
  // Far more points than values go in or come out.
  cases.push_back(
      {kComplexForward,
       kC64,
       RowMajorLayout({10, 10}),
       {.axes = {0, 1}, .lengths = {1 << 12, 1 << 12}, .modes = {10, 10}}});
  cases.push_back(
      {kRealForward,
       kF32,
       RowMajorLayout({64, 128, 2}),
       {.axes = {0, 1, 2}, .lengths = {128, 128, 64}, .modes = {4, 16, 33}}});
  Dims many(kMaxRank, 1);
  FftOptions all;
  for (int dim = 0; dim < kMaxRank; ++dim) {
    if (dim % 3 == 1) many[dim] = 2;
    all.axes.push_back(dim);
  }
  cases.push_back({kRealForward, kF64, RowMajorLayout(many), all});
  for (const int64_t rare_radices : {3146, 4394, 9009}) {
    const Layout rows = RowMajorLayout({3, rare_radices});
    cases.push_back({kRealForward, kF32, rows, {.axes = {1}}});
    for (const DType dtype : {kC64, kC128, kF32}) {
      cases.push_back({kComplexForward, dtype, rows, {.axes = {1}}});
      cases.push_back({kComplexInverse, dtype, rows, {.axes = {1}}});
    }
  }
  RunCases(
      {kEndless, kEndless, kEndless},
      [&](Trial& trial) { CheckFft(cases[trial.number()], trial); },
      std::ssize(cases));
}

TEST_P(EdgeCaseTest, LargePrimeFactorsGiveTheSameBitsTwice) {
  const auto check = [](Trial& trial) {
    const int64_t n = trial.number() == 0 ? 49951 : 49957;
    NDFFT_ASSERT_OK_AND_ASSIGN(
        const Tensor x,
        RandomTensor(trial.stream, kF64, RowMajorLayout({n}), trial.random));
    NDFFT_ASSERT_OK_AND_ASSIGN(const Tensor first, Rfft(x, trial.On()));
    EXPECT_THAT(first, IsCloseTo(ReferenceFft(*ReadBack(x), kRealForward),
                                 ErrorBound(kF64, {n})));
    EXPECT_THAT(Rfft(x, trial.On()), IsCloseTo(*ReadBack(first), 0));
  };
  RunCases({2, 2, 2}, check, 2);
}

TEST_P(EdgeCaseTest, ABadRowStaysAlone) {
  if (engine() == FftEngine::kCufft) {
    GTEST_SKIP() << "cuFFT does not promise it";
  }
  RunOnce([](Trial& trial) {
    for (const double bad : {std::numeric_limits<double>::quiet_NaN(), 1e30}) {
      HostArray rows = Ramp({3, 4});
      rows.values[4] = bad;
      NDFFT_ASSERT_OK_AND_ASSIGN(const Tensor spectra,
                                 Rfft(Make(trial, kF32, rows), trial.On()));
      EXPECT_THAT(spectra.Slice(0, 0, 3, 2),
                  Is({{2, 3}, {10, {-2, 2}, -2, 42, {-2, 2}, -2}}));
    }
  });
}

void GradientOfATruncation(const Trial& trial) {
  NDFFT_ASSERT_OK_AND_ASSIGN(
      const NdFftPlan plan,
      NdFftPlan::Create(trial.stream.device(), {kF32, {6}}, kRealForward,
                        trial.On({.lengths = {4}})));
  NDFFT_ASSERT_OK_AND_ASSIGN(const NdFftPlan adjoint, plan.Adjoint());
  EXPECT_THAT(adjoint.Execute(Make(trial, kC64, {{3}, {1, {2, 1}, 3}})),
              Is({{6}, {6, -3, 2, -1, 0, 0}}));
}

void ValidModeWithABroadcastBatch(const Trial& trial) {
  EXPECT_THAT(Convolve(Make(trial, kF32, Ramp({1, 4})),
                       Make(trial, kF32, {{2, 2}, {1, 1, 1, -1}}),
                       {.axes = {1}, .mode = ConvolveMode::kValid}),
              Is({{2, 3}, {3, 5, 7, 1, 1, 1}}));
}

absl::StatusOr<Tensor> ThereAndBack(const Tensor& signal, const Tensor& window,
                                    const StftOptions& options,
                                    int64_t length) {
  NDFFT_ASSIGN_OR_RETURN(const Tensor frames, Stft(signal, window, options));
  return Istft(frames, window, options, length);
}

void TheAskedLengthIsKept(const Trial& trial) {
  EXPECT_THAT(ThereAndBack(Make(trial, kF32, Ramp({8})),
                           Make(trial, kF32, {{4}, {1, 1, 1, 1}}), {3, 4}, 10),
              Is({{10}, {1, 2, 3, 4, 5, 6, 7, 8, 0, 0}}));
}

void ShortWindowWithABatch(const Trial& trial) {
  EXPECT_THAT(ThereAndBack(Make(trial, kF32, Ramp({2, 8})),
                           Make(trial, kF32, {{3}, {1, 2, 1}}), {2, 6}, 8),
              Is(Ramp({2, 8})));
}

void ShiftOnlyTheListedAxis(const Trial& trial) {
  EXPECT_THAT(FftShift(Make(trial, kF32, Ramp({2, 3})), {-1}),
              Is({{2, 3}, {3, 1, 2, 6, 4, 5}}));
}

void CentredTransforms(const Trial& trial) {
  const FftCentering both = FftCentering::kBoth;
  EXPECT_THAT(
      Fft(Make(trial, kC64, Ramp({3})), {.lengths = {4}, .centering = both}),
      Is({{4}, {-2, {2, 2}, 6, {2, -2}}}));
  EXPECT_THAT(
      Fft(Make(trial, kC64, Sparse({5}, {{2, 1}})), {.centering = both}),
      Is({{5}, {1, 1, 1, 1, 1}}));
}

// The literals have the digits of an f32.
void CosinesAndSines(const Trial& trial) {
  EXPECT_THAT(Dst(Make(trial, kF64, Ramp({4})), {.norm = kOrtho}),
              Is({{4}, {4.6193977, -2.0, 1.9134172, -1.0}}));
  EXPECT_THAT(
      Idctn(Make(trial, kF64, Ramp({2, 3})), {.axes = {1}, .lengths = {2}}),
      Is({{2, 2}, {0.9571068, -0.4571068, 2.767767, -0.767767}}));
  EXPECT_THAT(Dct(Make(trial, kF32, Ramp({1})), {.type = 1}),
              IsInvalid("type 1"));
}

void IntegersByValue(const Trial& trial) {
  NDFFT_ASSERT_OK_AND_ASSIGN(
      const Tensor bins, Rfft(Make(trial, kI16, {{4}, {-32768, 32767, 0, 1}})));
  EXPECT_EQ(bins.dtype(), kC64);
  EXPECT_THAT(bins, Is({{3}, {0, {-32768, -32766}, -65536}}));
}

void ALoudHalfTone(const Trial& trial) {
  HostArray tone = Zeros({2048});
  HostArray hann = tone;
  for (int j = 0; j < 2048; ++j) {
    tone.values[j] = std::cos(2 * std::numbers::pi * j / 16);
    hann.values[j] = 0.5 - 0.5 * std::cos(2 * std::numbers::pi * j / 2048);
  }
  NDFFT_ASSERT_OK_AND_ASSIGN(
      const Tensor power,
      PowerSpectrogram(Make(trial, kF16, tone), Make(trial, kF16, hann),
                       {.center = false, .precision = kF32}));
  EXPECT_THAT(power.Slice(1, 128, 129), Is({{1, 1}, {262144}}, kF16));
}

void HannWithNoCentring(const Trial& trial) {
  EXPECT_THAT(ThereAndBack(Make(trial, kF64, Ramp({8})),
                           Make(trial, kF64, {{4}, {0, 0.5, 1, 0.5}}),
                           {1, 4, false}, 8),
              Is({{8}, {0, 2, 3, 4, 5, 6, 7, 8}}, kF64));
}

void ADelayAsAFilter(const Trial& trial) {
  EXPECT_THAT(SpectralFilter(Make(trial, kF32, Ramp({4})),
                             Make(trial, kC64, {{3}, {1, {0, -1}, -1}})),
              Is({{4}, {4, 1, 2, 3}}));
}

TEST_P(EdgeCaseTest, OtherOperators) {
  static constexpr void (*kCases[])(const Trial&) = {
      GradientOfATruncation,  ValidModeWithABroadcastBatch,
      TheAskedLengthIsKept,   ShortWindowWithABatch,
      ShiftOnlyTheListedAxis, CentredTransforms,
      CosinesAndSines,        IntegersByValue,
      ALoudHalfTone,          HannWithNoCentring,
      ADelayAsAFilter};
  RunCases(
      {.cpu = kEndless, .gpu = kEndless, .cufft = 1},
      [](Trial& trial) { kCases[trial.number()](trial); }, std::ssize(kCases));
}

TEST_P(EdgeCaseTest, Refusals) {
  RunOnce([](Trial& trial) {
    const auto zeros = [&](DType dtype, DimSpan shape) {
      return Make(trial, dtype, Zeros(shape));
    };
    for (const auto call : {Irfft, Hfft, Irfft2}) {
      EXPECT_THAT(call(zeros(kC64, {2, 1}), {}), IsInvalid("default length"));
    }
    EXPECT_THAT(Fft(zeros(kC64, {2, 0})), IsInvalid("default length"));
    EXPECT_THAT(Fftn(zeros(kC64, {2, 3}), {.axes = {1, -1}}),
                IsInvalid("axes"));
    for (const int64_t length : {0, -1}) {
      EXPECT_THAT(Fft(zeros(kC64, {4}), {.lengths = {length}}),
                  IsInvalid("lengths[0]"));
    }
    EXPECT_THAT(zeros(kF32, {8}).AsStrided({2, 4}, {4, 1}, 1), IsInvalid());
    EXPECT_THAT(zeros(kF32, {8}).AsStrided({4}, {-1}, 2), IsInvalid());
    EXPECT_THAT(
        Fftn(zeros(kC64, {1, 1, 1}), {.lengths = {1LL << 31, 1LL << 31, 4}}),
        IsInvalid("overflows"));
    EXPECT_THAT(Tensor::Empty(trial.stream, kF32, {}), IsInvalid());
    for (const auto call : {Rfft, Ihfft}) {
      EXPECT_THAT(call(zeros(kC64, {4}), {}), IsInvalid("takes real values"));
    }
    const Tensor real = zeros(kF32, {4});
    const Tensor elsewhere =
        *Upload(*Stream::Create(trial.stream.device()), kF32, Zeros({4}));
    EXPECT_THAT(planar::Fftn({real, zeros(kF32, {5})}), IsInvalid("planes"));
    EXPECT_THAT(planar::Fftn({real, zeros(kF64, {4})}), IsInvalid("planes"));
    EXPECT_THAT(planar::Fftn({real, elsewhere}), IsInvalid("one stream"));
  });
}

}  // namespace
}  // namespace ndfft::testing
