#include "ndfft/fft/nd_fft_plan.h"

#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/types/span.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "ndfft/testing/host_array.h"
#include "ndfft/testing/layouts.h"
#include "ndfft/testing/matchers.h"
#include "ndfft/testing/reference.h"
#include "ndfft/testing/status_matchers.h"
#include "ndfft/testing/suite/accuracy.h"
#include "ndfft/testing/suite/checks.h"
#include "ndfft/testing/suite/fft_case.h"
#include "ndfft/testing/suite/fixture.h"

namespace ndfft::testing {
namespace {

using ::testing::ElementsAre;
using enum DType;
using enum FftKind;

NDFFT_SUITE_ON(AdjointTest, kCpu, kGpu, kCufft, kEmulator);
NDFFT_SUITE_ON(FusedAdjointTest, kCpu, kGpu, kEmulator);
NDFFT_SUITE_ON(PlanTest, kCpu, kGpu, kCufft);
NDFFT_SUITE_ON(PaddedTest, kCpu, kGpu, kCufft, kEmulator);

Tensor Draw(Trial& trial, DType dtype, DimSpan shape) {
  return RandomTensor(trial.stream, dtype, RowMajorLayout(shape), trial.random)
      .value();
}

IsCloseTo IsRowFftOf(const HostArray& input, FftKind kind = kComplexForward) {
  return {ReferenceFft(input, kind, {.axes = {-1}}), ErrorBound(kF32, {})};
}

TEST(InferFftOutputTest, FollowsTheRules) {
  const auto infer = [](DType dtype, FftKind kind, const FftOptions& options) {
    const absl::StatusOr<TensorSpec> spec =
        InferFftOutput({dtype, {8, 6, 10}, {1, 0, -8}}, kind, options);
    return spec.ok() ? absl::StrCat(*spec) : spec.status().ToString();
  };
  EXPECT_EQ(infer(kF16, kComplexInverse, {}), "c32[8, 6, 10]");
  EXPECT_EQ(infer(kF64, kRealForward, {.axes = {-1, 1}}), "c128[8, 4, 10]");
  EXPECT_EQ(infer(kBC32, kHermitianForward, {}), "bf16[8, 6, 18]");
  EXPECT_EQ(infer(kC64, kRealInverse, {.lengths = {3, 7}}), "f32[8, 3, 7]");
  EXPECT_EQ(infer(kF32, kRealForward, {.modes = {3, 6, 2}}), "c64[3, 6, 2]");
  EXPECT_EQ(infer(kU8, kRealForward, {}), "c64[8, 6, 6]");
  EXPECT_EQ(infer(kCI16, kRealInverse, {.precision = kF64}), "f64[8, 6, 18]");
  EXPECT_EQ(infer(kBF16, kComplexForward, {.precision = kF32}),
            "c64[8, 6, 10]");
}

TEST(InferFftOutputTest, NamesTheArgumentThatItRefuses) {
  const auto infer = [](FftKind kind, const FftOptions& options) {
    return InferFftOutput({kF32, {8, 6}}, kind, options);
  };
  EXPECT_THAT(infer(FftKind{6}, {}), IsInvalid("kind is 6"));
  EXPECT_THAT(infer(kRealForward, {.norm = FftNorm{-1}}),
              IsInvalid("norm is -1"));
  EXPECT_THAT(infer(kRealForward, {.axes = {2}}), IsInvalid("axes[0] is 2"));
  EXPECT_THAT(infer(kRealForward, {.axes = {0}, .lengths = {4, 4}}),
              IsInvalid("lengths is [4, 4]"));
  EXPECT_THAT(infer(kRealForward, {.lengths = {4, 4, 4}}), IsInvalid("last 3"));
  EXPECT_THAT(infer(kRealForward, {.lengths = {int64_t{1} << 32}}),
              IsInvalid("lengths[0] is 4294967296"));
  EXPECT_THAT(infer(kRealForward, {.modes = {8, 5}}),
              IsInvalid("modes[1] is 5"));
  EXPECT_THAT(infer(kHermitianInverse, {.modes = {2, 2}}),
              IsInvalid("takes none"));
  EXPECT_THAT(infer(kRealInverse, {.modes = {8, 6}}),
              IsInvalid("lengths is empty"));
  EXPECT_THAT(infer(kComplexInverse, {.lengths = {9, 9}, .modes = {8, 5}}),
              IsInvalid("must equal the input's extent"));
  EXPECT_THAT(infer(kRealForward, {.centering = FftCentering{4}}),
              IsInvalid("centering is 4"));
  for (const FftKind kind : {kHermitianForward, kHermitianInverse}) {
    EXPECT_THAT(infer(kind, {.centering = FftCentering::kSignal}),
                IsInvalid("centering"));
  }
  for (const DType precision : {kC64, kI16, DType{99}}) {
    EXPECT_THAT(infer(kRealForward, {.precision = precision}),
                IsInvalid("precision"));
  }
}

TEST(OptionsTest, PrintAndReverse) {
  EXPECT_EQ(absl::StrCat(kRealInverse, " ", FftOptions{.axes = {1, -1}}),
            "kRealInverse {axes [1, -1], lengths [], modes [], norm kBackward, "
            "engine kAuto}");
  EXPECT_EQ(ReverseNormalization(FftNorm::kBackward), FftNorm::kForward);
  EXPECT_EQ(ReverseNormalization(FftNorm::kForward), FftNorm::kBackward);
  EXPECT_EQ(ReverseNormalization(FftNorm::kOrtho), FftNorm::kOrtho);
}

TEST(CpuPlanTest, DescribesItselfAndRefusesCufft) {
  const TensorSpec spec = {kC64, {4, 5, 6}};
  NDFFT_ASSERT_OK_AND_ASSIGN(
      const NdFftPlan plan,
      NdFftPlan::Create(Device::Cpu(), spec, kRealInverse, {.axes = {-1, 0}}));
  EXPECT_THAT(plan.axes(), ElementsAre(2, 0));
  EXPECT_THAT(plan.lengths(), ElementsAre(6, 6));
  EXPECT_THAT(plan.output_shape(), ElementsAre(6, 5, 6));
  EXPECT_THAT(plan.Explain(), ::testing::HasSubstr("bytes moved"));
  EXPECT_THAT(NdFftPlan::Create(Device::Cpu(), spec, kRealInverse,
                                {.engine = FftEngine::kCufft}),
              IsInvalid("needs a GPU"));
  EXPECT_THAT(NdFftPlan::CreatePlanar(Device::Cpu(), spec, kRealInverse),
              IsInvalid("real type"));
}

TEST_P(AdjointTest, PassesTheDotProductTest) {
  RunCases(
      {.cpu = 600, .gpu = 40, .cufft = 16, .emulator = 2},
      [](Trial& trial) { CheckAdjoint(RandomFftCase(trial.random), trial); });
}

TEST_P(FusedAdjointTest, PassesTheDotProductTest) {
  RunCases({.cpu = 400, .gpu = 32, .emulator = 1}, [](Trial& trial) {
    CheckAdjoint(RandomFusedFftCase(trial.random), trial);
  });
}

TEST_P(AdjointTest, TakenTwiceIsThePlan) {
  RunOnce([](Trial& trial) {
    const Tensor x = Draw(trial, kF32, {3, 16});
    NDFFT_ASSERT_OK_AND_ASSIGN(
        const NdFftPlan plan,
        NdFftPlan::Create(x, kRealForward, trial.On({.axes = {1}})));
    NDFFT_ASSERT_OK_AND_ASSIGN(const NdFftPlan once, plan.Adjoint());
    NDFFT_ASSERT_OK_AND_ASSIGN(const NdFftPlan twice, once.Adjoint());
    EXPECT_THAT(twice.Execute(x), IsRowFftOf(*ReadBack(x), kRealForward));
  });
}

// The input is a real half spectrum, cut to 5 bins, and as long as its signal.
TEST_P(AdjointTest, OfATruncationMayOverwriteItsInput) {
  RunOnce([](Trial& trial) {
    const Tensor x = Draw(trial, kF32, {8});
    NDFFT_ASSERT_OK_AND_ASSIGN(
        const NdFftPlan plan,
        NdFftPlan::Create(x, kRealInverse, trial.On({.lengths = {8}})));
    HostArray expected =
        ReferenceFft(*ReadBack(x), kRealForward, {.norm = FftNorm::kForward});
    expected.shape = {8};
    expected.values.resize(8);
    for (int k = 0; k < 5; ++k) {
      expected.values[k] = expected.values[k].real() * (k % 4 == 0 ? 1 : 2);
    }
    NDFFT_ASSERT_OK(plan.Adjoint().value().ExecuteInto(x, x));
    EXPECT_THAT(x, IsCloseTo(expected, ErrorBound(kF32, {8})));
  });
}

// Input and output are random views of one allocation.
TEST_P(PlanTest, AnyOverlapGivesTheRightResult) {
  RunCases({.cpu = 200, .gpu = 16, .cufft = 8}, [](Trial& trial) {
    const FftKind kind = trial.random.OneOf({kComplexForward, kRealInverse});
    const Layout from = RandomInputLayout({5, 9}, trial.random);
    const Layout to =
        RandomOutputLayout({5, kind == kRealInverse ? 16 : 9}, trial.random);
    const Tensor whole = Draw(trial, kC64, {from.allocation + to.allocation});
    const Tensor input =
        *whole.AsStrided(from.shape, from.strides, from.offset);
    const Tensor output = *(kind == kRealInverse ? *whole.AsReal() : whole)
                               .AsStrided(to.shape, to.strides, to.offset);
    const IsCloseTo is_right = IsRowFftOf(*ReadBack(input), kind);
    NDFFT_ASSERT_OK_AND_ASSIGN(
        const NdFftPlan plan,
        NdFftPlan::Create(input, kind, trial.On({.axes = {1}})));
    NDFFT_ASSERT_OK(plan.ExecuteInto(input, output));
    EXPECT_THAT(output, is_right);
  });
}

// Both have the planned layouts, so only their distance tells the cases apart.
TEST(CpuPlanTest, IsRightAtEveryDistanceFromInputToOutput) {
  constexpr int64_t kSize = 64;
  Random random(1);
  const Stream stream = *Stream::Create(Device::Cpu());
  for (const int64_t row : {2, -2}) {
    for (int64_t start = 0; start <= 4 * kSize; ++start) {
      const Tensor whole =
          *RandomTensor(stream, kC128, RowMajorLayout({5 * kSize}), random);
      const Tensor input =
          *whole.AsStrided({kSize / 2, 2}, {row, 1}, 2 * kSize);
      const Tensor output = *whole.AsStrided({kSize / 2, 2}, {}, start);
      const IsCloseTo is_right = IsRowFftOf(*ReadBack(input));
      NDFFT_ASSERT_OK(NdFftPlan::Create(input, kComplexForward, {.axes = {1}})
                          ->ExecuteInto(input, output));
      ASSERT_THAT(output, is_right) << start;
    }
  }
}

// Padding that modes undo, and a real half spectrum as long as its signal.
TEST_P(PlanTest, RunsInPlaceWhenOnlyTheSpecsAgree) {
  RunCases({.cpu = 60, .gpu = 8, .cufft = 4}, [](Trial& trial) {
    Random& random = trial.random;
    const Dims shape = RandomShape(2, random.LogBetween(10, 50'000), random);
    FftCase fft = {kRealInverse,
                   kF32,
                   RandomOutputLayout(shape, random),
                   {.axes = {0, 1}, .lengths = shape},
                   Route::kInPlace};
    if (trial.number() % 2 == 0) {
      fft.kind = kComplexForward;
      fft.dtype = kC64;
      fft.options.modes = shape;
      for (int64_t& n : fft.options.lengths) n += random.Between(0, n);
    }
    CheckFft(fft, trial);
  });
}

// FFTW's layout: each real line is padded to the size of its half spectrum.
TEST_P(PaddedTest, RealTransformsRunInPlace) {
  RunCases(
      {.cpu = 200, .gpu = 32, .cufft = 4, .emulator = 2}, [](Trial& trial) {
        Random& random = trial.random;
        const int64_t rank = random.Between(1, 3);
        Dims shape = RandomShape(rank, RandomVolume(random), random);
        FftOptions options = {.norm = FftNorm::kOrtho};
        for (int64_t dim = random.Between(0, rank - 1); dim < rank; ++dim) {
          options.axes.push_back(dim);
          options.lengths.push_back(shape[dim]);
        }
        const int64_t n = std::exchange(shape.back(), shape.back() / 2 + 1);
        const Tensor bins =
            Draw(trial, ComplexDType(RandomPrecision(random)), shape);
        shape.back() *= 2;
        const Tensor reals = *bins.AsReal()->Reshape(shape)->Slice(-1, 0, n);
        const bool forward = trial.number() % 2 == 0;
        const FftKind kind = forward ? kRealForward : kRealInverse;
        const Tensor& input = forward ? reals : bins;
        const Tensor& output = forward ? bins : reals;
        SCOPED_TRACE(absl::StrCat(kind, " of ", input, ", ", options));
        const IsCloseTo is_right = IsAccurate(
            ReferenceFft(*ReadBack(input), kind, options),
            {input.dtype(), options.lengths, 1, /*typical_rms=*/0.6});
        NDFFT_ASSERT_OK_AND_ASSIGN(
            const NdFftPlan plan,
            NdFftPlan::Create(input.device(), input.spec(), kind,
                              trial.On(options), output.strides()));
        NDFFT_ASSERT_OK(plan.ExecuteInto(input, output));
        EXPECT_THAT(output, is_right);
      });
}

TEST_P(PlanTest, PlanesMayBeThePartsOfATensorOrSwapPlaces) {
  RunOnce([](Trial& trial) {
    const Tensor x = Draw(trial, kC64, {3, 16});
    const PlanarTensor parts = {*x.Real(), *x.Imag()};
    const PlanarTensor swapped = {parts.imag, parts.real};
    NDFFT_ASSERT_OK_AND_ASSIGN(
        const NdFftPlan plan,
        NdFftPlan::Create(parts, kComplexForward, trial.On({.axes = {1}})));
    for (const PlanarTensor& output : {parts, swapped}) {
      const IsCloseTo is_right = IsRowFftOf(*ReadBack(x));
      NDFFT_ASSERT_OK(plan.ExecuteInto(parts, output));
      EXPECT_THAT(output, is_right);
    }
    EXPECT_THAT(plan.ExecuteInto(parts, PlanarTensor{parts.real, parts.real}),
                IsInvalid("planes of output"));
  });
}

TEST_P(PlanTest, AWorkspaceSavesEveryAllocation) {
  RunOnce([](Trial& trial) {
    // Four axes take two passes, and a half output cannot hold what is between.
    const Tensor x = Draw(trial, kC32, {6, 5, 4, 8});
    const Tensor y = Draw(trial, kC32, {6, 5, 4, 8});
    NDFFT_ASSERT_OK_AND_ASSIGN(
        const NdFftPlan plan,
        NdFftPlan::Create(x, kComplexForward, trial.On()));
    const size_t bytes = plan.workspace_bytes();
    ASSERT_GT(bytes, 1);
    const Tensor memory = Draw(trial, kF16, {static_cast<int64_t>(bytes)});
    const auto run = [&](const Tensor& owner, size_t start, size_t size) {
      return plan.ExecuteInto(
          x, y,
          {.workspace = {static_cast<std::byte*>(owner.data()) + start, size}});
    };
    const int64_t before = trial.allocator.allocations();
    NDFFT_ASSERT_OK(run(memory, 0, bytes));
    EXPECT_EQ(trial.allocator.allocations(), before);
    EXPECT_THAT(y, IsCloseTo(ReferenceFft(*ReadBack(x), kComplexForward),
                             ErrorBound(kC32, plan.lengths())));
    EXPECT_THAT(run(memory, 0, bytes - 1), IsInvalid("the plan needs"));
    EXPECT_THAT(run(memory, 8, bytes), IsInvalid("aligned"));
    EXPECT_THAT(run(y, 0, bytes), IsInvalid("must not overlap"));
  });
}

TEST_P(PlanTest, RefusesOperandsThatDoNotFit) {
  RunOnce([](Trial& trial) {
    const Tensor x = Draw(trial, kC64, {3, 16});
    const Tensor y = Draw(trial, kC64, {3, 16});
    const FftOptions options = trial.On({.axes = {1}});
    NDFFT_ASSERT_OK_AND_ASSIGN(const NdFftPlan plan,
                               NdFftPlan::Create(x, kComplexForward, options));
    EXPECT_THAT(plan.Execute(Draw(trial, kC64, {3, 15})),
                IsInvalid("input is c64[3, 15], but the plan's is c64[3, 16]"));
    EXPECT_THAT(plan.Execute(Draw(trial, kC128, {3, 16})), IsInvalid("input"));
    EXPECT_THAT(plan.Execute(*x.Real()), IsInvalid("input is f32"));
    EXPECT_THAT(plan.ExecuteInto(x, *y.Real()), IsInvalid("output is f32"));
    EXPECT_THAT(plan.ExecuteInto(x, *y.AsStrided({3, 16}, {15, 1})),
                IsInvalid("sorted by size"));
    EXPECT_THAT(plan.ExecuteInto(x, *y.To(*Stream::Create(x.device()))),
                IsInvalid("one stream"));
    EXPECT_THAT(NdFftPlan::Create(x.device(), x.spec(), kComplexForward,
                                  options, {0, 1}),
                IsInvalid("sorted by size"));
  });
}

TEST(CpuPlanTest, GivesTheSameBitsAtAnyThreadCount) {
  Random random(1);
  const Stream one = *Stream::Create(Device::Cpu(), {.cpu_threads = 1});
  const Stream all = *Stream::Create(Device::Cpu());
  NDFFT_ASSERT_OK_AND_ASSIGN(
      const Tensor x,
      RandomTensor(one, kF32, RowMajorLayout({7, 190, 210}), random));
  NDFFT_ASSERT_OK_AND_ASSIGN(const NdFftPlan plan,
                             NdFftPlan::Create(x, kRealForward));
  EXPECT_THAT(plan.Execute(*x.To(all)),
              IsCloseTo(*ReadBack(*plan.Execute(x)), 0));
}

}  // namespace
}  // namespace ndfft::testing
