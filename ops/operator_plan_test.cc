// What the plans of all operators promise beyond their values.

#include "ndfft/fft/operator_plan.h"

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "ndfft/fft/nd_fft_plan.h"
#include "ndfft/ops/convolve.h"
#include "ndfft/ops/dct.h"
#include "ndfft/ops/spectral_filter.h"
#include "ndfft/ops/stft.h"
#include "ndfft/runtime/status_macros.h"
#include "ndfft/testing/host_array.h"
#include "ndfft/testing/layouts.h"
#include "ndfft/testing/matchers.h"
#include "ndfft/testing/status_matchers.h"
#include "ndfft/testing/suite/fixture.h"

namespace ndfft::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using enum DType;
using enum FftKind;

NDFFT_SUITE_ON(OperatorPlanTest, kCpu, kGpu);
NDFFT_SUITE_ON(ScratchTest, kCpu, kGpu);

constexpr size_t kMiB = 1 << 20;

Tensor Draw(Trial& trial, DType dtype, DimSpan shape) {
  return RandomTensor(trial.stream, dtype, RowMajorLayout(shape), trial.random)
      .value();
}

// `others` are the operands after the first.
template <typename Plan>
void ExpectAdjointIsTheGradient(const absl::StatusOr<Plan>& plan,
                                const Tensor& x, std::vector<Tensor> others,
                                Trial& trial) {
  NDFFT_ASSERT_OK(plan);
  const Tensor y = Draw(trial, plan->output_dtype(), plan->output_shape());
  NDFFT_ASSERT_OK_AND_ASSIGN(const Tensor gradient,
                             others.empty()
                                 ? plan->Gradient(0, y, x)
                                 : plan->Gradient(0, y, x, others[0]));
  NDFFT_ASSERT_OK_AND_ASSIGN(const Plan adjoint, plan->Adjoint());
  NDFFT_ASSERT_OK_AND_ASSIGN(const OperatorPlan twice, adjoint.Adjoint());
  others.insert(others.begin(), y);
  EXPECT_THAT(OperatorPlan(adjoint).Execute(others),
              IsCloseTo(*ReadBack(gradient), 0));
  others[0] = x;
  EXPECT_THAT(twice.Execute(others),
              IsCloseTo(*ReadBack(*OperatorPlan(*plan).Execute(others)),
                        ErrorBound(kF32, {})));
}

TEST_P(OperatorPlanTest, TheAdjointGivesTheGradientAndItsOwnIsThePlan) {
  RunOnce([&](Trial& trial) {
    const Tensor x = Draw(trial, kF32, {3, 40});
    const Tensor frames = Draw(trial, kC64, {3, 11, 9});
    const Tensor window = Draw(trial, kF32, {16});
    ExpectAdjointIsTheGradient(NdFftPlan::Create(x, kRealForward), x, {},
                               trial);
    ExpectAdjointIsTheGradient(
        DctPlan::Create(device(), x.spec(), DctKind::kDst), x, {}, trial);
    ExpectAdjointIsTheGradient(
        StftPlan::Create(device(), x.spec(), window.spec(),
                         StftKind::kSpectrum),
        x, {window}, trial);
    ExpectAdjointIsTheGradient(
        IstftPlan::Create(device(), frames.spec(), window.spec(), {}, 40),
        frames, {window}, trial);
  });
}

TEST_P(OperatorPlanTest, AGradientPlanTakesTheOperandsThatItNeeds) {
  RunOnce([&](Trial& trial) {
    const Tensor x = Draw(trial, kF32, {3, 40});
    const Tensor taps = Draw(trial, kF32, {1, 16});
    NDFFT_ASSERT_OK_AND_ASSIGN(
        const OperatorPlan plan,
        ConvolvePlan::Create(device(), x.spec(), taps.spec(),
                             ConvolveKind::kConvolve, {{-1}}));
    EXPECT_THAT(plan.axes(), ElementsAre(1));
    const Tensor y = Draw(trial, kF32, {3, 55});
    NDFFT_ASSERT_OK_AND_ASSIGN(const OperatorPlan of_taps,
                               plan.GradientPlan(1));
    EXPECT_THAT(of_taps.Execute(y, x),
                IsCloseTo(*ReadBack(*plan.Gradient(1, y, x, taps)), 0));

    const Tensor window = *taps.Reshape({16});
    NDFFT_ASSERT_OK_AND_ASSIGN(
        const StftPlan power,
        StftPlan::Create(device(), x.spec(), window.spec(), StftKind::kPower));
    EXPECT_THAT(power.Adjoint(), IsInvalid("linear"));
    const Tensor z = Draw(trial, kF32, power.output_shape());
    NDFFT_ASSERT_OK_AND_ASSIGN(const OperatorPlan of_x, power.GradientPlan(0));
    EXPECT_THAT(of_x.Execute({z, x, window}),
                IsCloseTo(*ReadBack(*power.Gradient(0, z, x, window)), 0));
  });
}

TEST_P(OperatorPlanTest, RefusesOperandsThatDoNotFit) {
  RunOnce([&](Trial& trial) {
    const Tensor x = Draw(trial, kF32, {3, 16});
    const Tensor h = Draw(trial, kC64, {1, 9});
    const Tensor y = Draw(trial, kF32, {3, 16});
    NDFFT_ASSERT_OK_AND_ASSIGN(
        const OperatorPlan plan,
        SpectralFilterPlan::Create(device(), x.spec(), h.spec(), {{1}}));
    EXPECT_THAT(plan.Execute(x), IsInvalid("operand"));
    EXPECT_THAT(plan.Execute({}), IsInvalid("operand"));
    EXPECT_THAT(plan.Execute(x, *h.Real()), IsInvalid("is f32[1, 9]"));
    EXPECT_THAT(plan.Execute(x, *h.To(*Stream::Create(device()))),
                IsInvalid("one stream"));
    EXPECT_THAT(plan.ExecuteInto(x, h, h), IsInvalid("output is c64[1, 9]"));
    EXPECT_THAT(plan.ExecuteInto(x, h, y.AsReadOnly()), IsInvalid("read-only"));
    EXPECT_THAT(plan.Gradient(2, y, x, h), IsInvalid("which is 2"));
    EXPECT_THAT(plan.GradientPlan(-1), IsInvalid("which is -1"));
    EXPECT_THAT(plan.Gradient(0, y, x), IsInvalid("operand"));
    EXPECT_THAT(plan.Gradient(0, h, x, h), IsInvalid("is c64[1, 9]"));
    EXPECT_THAT(
        SpectralFilterPlan::Create(device(), x.spec(), h.spec(), {{1}}, {0, 1}),
        IsInvalid("sorted by size"));
  });
}

TEST_P(OperatorPlanTest, AReadOnlyInputIsNotOverwritten) {
  RunOnce([](Trial& trial) {
    const Tensor x = Draw(trial, kC64, {64, 64, 33});
    const Tensor y = Draw(trial, kF32, {64, 64, 64});
    const HostArray before = *ReadBack(x);
    NDFFT_ASSERT_OK(
        NdFftPlan::Create(x, kRealInverse)
            ->ExecuteInto(x.AsReadOnly(), y, {.overwrite_input = true}));
    EXPECT_THAT(x, IsCloseTo(before, 0));
  });
}

TEST_P(OperatorPlanTest, AnInputThatOverlapsItselfSavesNoScratch) {
  NDFFT_ASSERT_OK_AND_ASSIGN(
      const NdFftPlan plan,
      NdFftPlan::Create(device(),
                        {kC64, {2, 512, 512, 257}, {0, 131'584, 257, 1}},
                        kRealInverse, {.axes = {1, 2, 3}}));
  EXPECT_GT(plan.workspace_bytes(), 0);
  EXPECT_EQ(plan.overwriting_workspace_bytes(), plan.workspace_bytes());
}

TEST_P(OperatorPlanTest, AnInputThatStaysInUseNeedsTheWholeWorkspace) {
  RunOnce([](Trial& trial) {
    const Tensor x = Draw(trial, kC64, {1 << 20, 1});
    const NdFftPlan plan = *NdFftPlan::Create(x, kComplexForward, {{0}});
    const Tensor room = *Tensor::Empty(trial.stream, kU8, {256});
    EXPECT_THAT(plan.ExecuteInto(
                    x, x, {{static_cast<std::byte*>(room.data()), 256}, true}),
                IsInvalid("workspace has 256 bytes"));
  });
}

// The other axis is split, so its last pass cannot work in place.
TEST_P(OperatorPlanTest, APaddedInverseOfOneBinRunsOnACopy) {
  RunOnce([](Trial& trial) {
    const Tensor bins = Draw(trial, kC64, {1 << 20, 1});
    const Tensor reals = *bins.AsReal()->Reshape({-1, 2})->Slice(1, 0, 1);
    const NdFftPlan plan =
        *NdFftPlan::Create(bins.device(), bins.spec(), kRealInverse,
                           {.lengths = {1 << 20, 1}}, reals.strides());
    const HostArray expected = *ReadBack(*plan.Execute(bins));
    NDFFT_ASSERT_OK(plan.ExecuteInto(bins, reals));
    EXPECT_THAT(reals, IsCloseTo(expected, 1e-6));
  });
}

TEST_P(OperatorPlanTest, ASummedGradientKeepsAnInfinity) {
  RunOnce([](Trial& trial) {
    std::vector<float> values(40, 1);
    const Tensor ones = *Tensor::FromHost(trial.stream, {40}, values);
    values[0] = HUGE_VALF;
    const Tensor a = *Tensor::FromHost(trial.stream, {40}, values);
    const Tensor b = *ones.Slice(0, 0, 1);
    const ConvolvePlan plan = *ConvolvePlan::Create(
        a.device(), a.spec(), b.spec(), ConvolveKind::kConvolve);
    EXPECT_THAT(*plan.Gradient(1, ones, a, b)->ToHost<float>(),
                ElementsAre(HUGE_VALF));
  });
}

TEST_P(OperatorPlanTest, AFilterAlongAShortAxisIsOnePass) {
  NDFFT_ASSERT_OK_AND_ASSIGN(
      const SpectralFilterPlan plan,
      SpectralFilterPlan::Create(device(), {kF32, {4096, 64, 2048}},
                                 {kC64, {1, 64, 1025}}, {{2}}));
  EXPECT_EQ(plan.workspace_bytes(), 0);
  const std::string text = plan.Explain();
  EXPECT_THAT(text, HasSubstr("(real 2048 with a filter) -> output"));
  EXPECT_EQ(text.find("bytes moved"), text.rfind("bytes moved")) << text;
}

// `plan` is for a job of `scale` times some 100 MB.
void ExpectScratchStopsGrowing(
    absl::FunctionRef<absl::StatusOr<OperatorPlan>(int64_t scale)> plan) {
  NDFFT_ASSERT_OK_AND_ASSIGN(const OperatorPlan small, plan(1));
  NDFFT_ASSERT_OK_AND_ASSIGN(const OperatorPlan large, plan(16));
  EXPECT_LE(small.workspace_bytes(), 32 * kMiB) << small.Explain();
  EXPECT_LE(large.workspace_bytes(), 32 * kMiB) << large.Explain();
}

TEST_P(ScratchTest, DoesNotGrowWithASignal) {
  ExpectScratchStopsGrowing([&](int64_t scale) {
    return ConvolvePlan::Create(device(), {kF32, {scale * 28'800'000}},
                                {kF32, {255}}, ConvolveKind::kConvolve);
  });
  for (const int64_t rows : {1, 64}) {
    ExpectScratchStopsGrowing([&](int64_t scale) {
      const int64_t frames = scale * 64'000 / rows;
      return IstftPlan::Create(device(), {kC64, {rows, frames, 201}},
                               {kF32, {400}}, {.hop = 160}, frames * 160);
    });
  }
}

// The filter is 16 kB, and at scale 1 the batch is 67 MB.
TEST_P(ScratchTest, OfABroadcastGradientDoesNotGrowWithTheBatch) {
  const auto gradient = [](const absl::StatusOr<OperatorPlan>& plan)
      -> absl::StatusOr<OperatorPlan> {
    NDFFT_RETURN_IF_ERROR(plan.status());
    return plan->GradientPlan(1);
  };
  ExpectScratchStopsGrowing([&](int64_t scale) {
    return gradient(ConvolvePlan::Create(
        device(), {kF32, {scale * 64, 64, 4096}}, {kF32, {1, 64, 64}},
        ConvolveKind::kConvolve, {{2}, ConvolveMode::kSame}));
  });
  ExpectScratchStopsGrowing([&](int64_t scale) {
    return gradient(SpectralFilterPlan::Create(
        device(), {kF32, {scale * 4096, 4096}}, {kC64, {1, 2049}}, {{1}}));
  });
  // The batch is an axis, along which the second operand is flat.
  ExpectScratchStopsGrowing([&](int64_t scale) {
    return gradient(
        ConvolvePlan::Create(device(), {kF32, {scale * 1024, 16384}},
                             {kF32, {1, 255}}, ConvolveKind::kConvolve));
  });
  ExpectScratchStopsGrowing([&](int64_t scale) {
    return gradient(SpectralFilterPlan::Create(
        device(), {kF32, {scale * 256, 256, 256}}, {kC64, {1, 256, 129}}));
  });
}

TEST_P(ScratchTest, OfAnOverwritingRealInverseIsATenthOfTheArray) {
  for (const int64_t n : {512, 2048}) {
    NDFFT_ASSERT_OK_AND_ASSIGN(
        const NdFftPlan plan,
        NdFftPlan::Create(device(), {kC64, {n, n, n / 2 + 1}}, kRealInverse));
    EXPECT_LE(plan.overwriting_workspace_bytes(),
              n * n * n * sizeof(float) / 10);
  }
}

TEST_P(ScratchTest, OfPaddedTransformsInPlaceIsATenthOfTheArray) {
  RunOnce([&](Trial& trial) {
    const Tensor bins = *Tensor::Zeros(trial.stream, kC64, {256, 256, 129});
    const Tensor reals =
        *bins.AsReal()->Reshape({256, 256, -1})->Slice(2, 0, 256);
    const auto expect = [&](FftKind kind, const Tensor& from,
                            const Tensor& to) {
      NDFFT_ASSERT_OK_AND_ASSIGN(
          const NdFftPlan plan,
          NdFftPlan::Create(device(), from.spec(), kind, {}, to.strides()));
      const size_t before = trial.allocator.allocated_bytes();
      NDFFT_ASSERT_OK(plan.ExecuteInto(from, to));
      EXPECT_LE(trial.allocator.allocated_bytes() - before,
                reals.element_count() * sizeof(float) / 10)
          << ToString(kind);
    };
    expect(kRealForward, reals, bins);
    expect(kRealInverse, bins, reals);
  });
}

TEST_P(ScratchTest, FollowsTheValuesAndNotThePadding) {
  NDFFT_ASSERT_OK_AND_ASSIGN(
      const NdFftPlan zoom,
      NdFftPlan::Create(device(), {kC64, {100, 100}}, kComplexForward,
                        {.lengths = {1 << 20, 1 << 20}, .modes = {100, 100}}));
  EXPECT_LE(zoom.workspace_bytes(), 64 * kMiB) << zoom.Explain();
  // The input is 16 MiB.
  NDFFT_ASSERT_OK_AND_ASSIGN(
      const NdFftPlan slab,
      NdFftPlan::Create(device(), {kF32, {1024, 2048, 2}}, kRealForward,
                        {.lengths = {2048, 2048, 64}, .modes = {64, 256, 33}}));
  EXPECT_LE(slab.workspace_bytes(), 64 * kMiB) << slab.Explain();
}

}  // namespace
}  // namespace ndfft::testing
