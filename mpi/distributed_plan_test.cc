#include "ndfft/mpi/distributed_plan.h"

#include <mpi.h>

#include <algorithm>
#include <cmath>
#include <complex>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <optional>
#include <string>

#include "absl/strings/str_cat.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "ndfft/mpi/geometry.h"
#include "ndfft/mpi/testing/cases.h"
#include "ndfft/mpi/testing/fixture.h"
#include "ndfft/testing/matchers.h"
#include "ndfft/testing/reference.h"
#include "ndfft/testing/status_matchers.h"

namespace ndfft::testing {
namespace {

using ::testing::HasSubstr;

constexpr FftKind kFft = FftKind::kComplexForward;
constexpr FftKind kOpposites[] = {
    FftKind::kComplexInverse,   FftKind::kComplexForward,
    FftKind::kRealInverse,      FftKind::kRealForward,
    FftKind::kHermitianInverse, FftKind::kHermitianForward};

// Whether the input of a case is centred along `dim`.
bool IsCentred(const DistributedCase& c, int64_t dim) {
  const bool spectrum =
      c.kind == FftKind::kComplexInverse || c.kind == FftKind::kRealInverse;
  const Dims& axes = c.options.axes;
  if (c.kind == FftKind::kRealInverse && dim == axes.back()) return false;
  return c.options.centering == FftCentering::kBoth ||
         c.options.centering ==
             (spectrum ? FftCentering::kSpectrum : FftCentering::kSignal);
}

// Pads with zeros or cuts to the shape of a case's input.
HostArray AsInput(const HostArray& array, const DistributedCase& c) {
  const Dims& shape = c.input.shape;
  HostArray resized = Zeros(shape);
  for (int64_t i = 0; i < std::ssize(resized.values); ++i) {
    Dims index = IndexOf(i, shape);
    int64_t from = 0;
    bool inside = true;
    for (int64_t dim = 0; dim < std::ssize(shape); ++dim) {
      if (IsCentred(c, dim)) {
        index[dim] += array.shape[dim] / 2 - shape[dim] / 2;
      }
      inside = inside && index[dim] >= 0 && index[dim] < array.shape[dim];
      from = from * array.shape[dim] + index[dim];
    }
    if (inside) resized.values[i] = array.values[from];
  }
  return resized;
}

Real Dot(const HostArray& a, const HostArray& b) {
  Real sum = 0;
  for (size_t i = 0; i < a.values.size(); ++i) {
    sum += std::real(std::conj(a.values[i]) * b.values[i]);
  }
  return sum;
}

class DistributedPlanTest : public OnEachDevice {
 protected:
  absl::StatusOr<DistributedFftPlan> Create(
      DimSpan shape, const FftOptions& options = {},
      const Distribution& distribution = {}) const {
    return DistributedFftPlan::Create(MPI_COMM_WORLD, device_, DType::kC64,
                                      shape, kFft, options, distribution);
  }

  Tensor ZerosFor(const Box& box) const {
    return Tensor::Zeros(stream_, DType::kC64, box.shape).value();
  }

  // Runs `plan` on the whole of `x`, and checks that it leaves its input alone.
  HostArray Apply(const DistributedFftPlan& plan, const HostArray& x,
                  Random& random) const {
    const TensorSpec& result = plan.global_output();
    const Tensor input =
        Local(stream_, plan.global_input().dtype, plan.input_box(), x, random)
            .value();
    Tensor output =
        Local(stream_, result.dtype, plan.output_box(), random).value();
    if (random.OneIn(3)) {
      output = plan.Execute(input).value();
    } else {
      EXPECT_THAT(plan.ExecuteInto(input, output), IsOk());
    }
    EXPECT_EQ(Assemble(input, plan.input_box(), x.shape), x);
    return Assemble(output, plan.output_box(), result.shape);
  }

  // The adjoint is what makes <Ax, y> and <x, A'y> equal for all x and y.
  void CheckAdjoint(const DistributedFftPlan& plan, double bound,
                    Random& random) const {
    NDFFT_ASSERT_OK_AND_ASSIGN(const auto adjoint, plan.Adjoint());
    EXPECT_EQ(adjoint.input_box(), plan.output_box());
    EXPECT_EQ(adjoint.output_box(), plan.input_box());
    EXPECT_EQ(adjoint.global_output(), plan.global_input());
    const HostArray x = RandomArray(plan.global_input(), random);
    const HostArray y = RandomArray(plan.global_output(), random);
    const HostArray ax = Apply(plan, x, random);
    const HostArray ay = Apply(adjoint, y, random);
    EXPECT_LE(std::abs(Dot(ax, y) - Dot(x, ay)),
              bound * (std::sqrt(Dot(ax, ax) * Dot(y, y)) +
                       std::sqrt(Dot(ay, ay) * Dot(x, x))));
  }

  void Check(const DistributedCase& c, Random& random) const {
    NDFFT_ASSERT_OK_AND_ASSIGN(const auto plan, PlanOf(c, device_));
    SCOPED_TRACE(plan.Explain());
    if (c.input_boxes) {
      EXPECT_EQ(plan.input_box(), (*c.input_boxes)[Rank()]);
    }
    if (c.output_boxes) {
      EXPECT_EQ(plan.output_box(), (*c.output_boxes)[Rank()]);
    }
    const Dims& lengths = c.options.lengths;
    const HostArray x = RandomArray(c.input, random);
    EXPECT_THAT(
        Apply(plan, x, random),
        IsResult(ReferenceFft(x, c.kind, c.options), c.output.dtype, lengths));

    NDFFT_ASSERT_OK_AND_ASSIGN(const auto inverse, plan.Inverse());
    EXPECT_EQ(inverse.input_box(), plan.output_box());
    EXPECT_EQ(inverse.output_box(), plan.input_box());
    const HostArray y = RandomArray(c.output, random);
    const HostArray back =
        ReferenceFft(y, kOpposites[static_cast<int>(c.kind)], c.options);
    const DType back_dtype = inverse.global_output().dtype;
    EXPECT_THAT(Apply(inverse, y, random),
                IsResult(AsInput(back, c), back_dtype, lengths));

    if (IsInteger(c.input.dtype)) {
      EXPECT_THAT(plan.Adjoint(), IsInvalid("integers have no gradient"));
    } else {
      CheckAdjoint(random.OneIn(3) ? inverse : plan,
                   std::max(ErrorBound(c.output.dtype, lengths),
                            ErrorBound(back_dtype, lengths)),
                   random);
    }
  }

  // After an error, the next call must find every rank in step.
  void CheckStillWorks(const DistributedFftPlan& plan) const {
    Random random(1);
    const HostArray x = RandomArray(plan.global_input(), random);
    EXPECT_THAT(Apply(plan, x, random), IsCloseTo(ReferenceFft(x, kFft), 5e-7));
  }

  static bool IsLast() { return Rank() == Ranks() - 1; }
  static std::string OfLast(const std::string& words) {
    return absl::StrCat("rank ", Ranks() - 1, ": ", words);
  }
};

NDFFT_INSTANTIATE_ON_EACH_DEVICE(DistributedPlanTest);

TEST_P(DistributedPlanTest, RandomCases) {
  for (const uint64_t seed : Seeds(Cases(250))) {
    Random random(seed);
    const DistributedCase c = RandomCase(random);
    SCOPED_TRACE(absl::StrCat("seed ", seed, ": ", ToString(c)));
    Check(c, random);
  }
}

TEST_P(DistributedPlanTest, DealiasedCubeWithLongMessages) {
  Random random(0);
  Check({.input = {DType::kF64, {12, 96, 192}},
         .kind = FftKind::kRealForward,
         .options = {.axes = {0, 1, 2},
                     .lengths = {12, 96, 192},
                     .modes = {8, 96, 90}},
         .output = {DType::kC128, {8, 96, 90}}},
        random);
}

TEST_P(DistributedPlanTest, DefaultsToSlabsAndThenToPencils) {
  NDFFT_ASSERT_OK_AND_ASSIGN(const auto slabs, Create({24, 24, 24}));
  const int64_t planes = 24 / Ranks();
  EXPECT_EQ(slabs.input_box(),
            (Box{{planes * Rank(), 0, 0}, {planes, 24, 24}}));
  EXPECT_EQ(slabs.output_box(),
            (Box{{0, planes * Rank(), 0}, {24, planes, 24}}));
  if (Ranks() != 4) return;
  NDFFT_ASSERT_OK_AND_ASSIGN(const auto pencils, Create({2, 2, 24}));
  EXPECT_EQ(pencils.input_box(),
            (Box{{Rank() / 2, Rank() % 2, 0}, {1, 1, 24}}));
  CheckStillWorks(pencils);
}

TEST_P(DistributedPlanTest, SendsNeitherPaddingNorDroppedModes) {
  if (Ranks() == 1) GTEST_SKIP();
  const auto sends = [](int64_t elements) {
    return HasSubstr(absl::StrCat(
        "sends ", 8 * elements / Ranks() * (Ranks() - 1) / Ranks(), " bytes"));
  };
  NDFFT_ASSERT_OK_AND_ASSIGN(const auto few,
                             Create({24, 48}, {.modes = {6, 12}}));
  EXPECT_THAT(few.Explain(), sends(int64_t{24} * 12));
  EXPECT_THAT(few.Inverse()->Explain(), sends(int64_t{24} * 12));
  NDFFT_ASSERT_OK_AND_ASSIGN(const auto resized,
                             Create({24, 60}, {.lengths = {96, 48}}));
  EXPECT_THAT(resized.Explain(), sends(int64_t{24} * 48));
  EXPECT_THAT(resized.Inverse()->Explain(), sends(int64_t{24} * 48));
}

TEST_P(DistributedPlanTest, RunsInPlace) {
  const Box box = mpi::Piece(mpi::All({12, 10}), 0, Rank(), Ranks());
  NDFFT_ASSERT_OK_AND_ASSIGN(const auto plan, Create({12, 10}, {}, {box, box}));
  Random random(2);
  const HostArray x = RandomArray(plan.global_input(), random);
  const Tensor data = Local(stream_, DType::kC64, box, x, random).value();
  NDFFT_ASSERT_OK(plan.ExecuteInto(data, data));
  EXPECT_THAT(Assemble(data, box, x.shape),
              IsCloseTo(ReferenceFft(x, kFft), 5e-7));
}

TEST_P(DistributedPlanTest, SendsBytesThatRunBackwards) {
  const Box box = mpi::Piece(mpi::All({48, 48}), 1, Rank(), Ranks());
  NDFFT_ASSERT_OK_AND_ASSIGN(
      const auto plan,
      DistributedFftPlan::Create(MPI_COMM_WORLD, device_, DType::kI8, {48, 48},
                                 kFft, {.axes = {1}}, {.input = box}));
  Random random(3);
  const HostArray x = RandomArray(plan.global_input(), random);
  const Tensor reversed =
      Tensor::Empty(stream_, DType::kI8, box.shape)->Flip({1}).value();
  NDFFT_ASSERT_OK(
      reversed.CopyFrom(Local(stream_, DType::kI8, box, x, random).value()));
  EXPECT_THAT(
      Assemble(plan.Execute(reversed).value(), plan.output_box(), x.shape),
      IsCloseTo(ReferenceFft(x, kFft, {.axes = {1}}), 5e-7));
}

TEST_P(DistributedPlanTest, AllocatesNothingGivenAWorkspace) {
  NDFFT_ASSERT_OK_AND_ASSIGN(const auto plan, Create({12, 10}));
  const Tensor x = ZerosFor(plan.input_box());
  const Tensor y = ZerosFor(plan.output_box());
  const Tensor scratch = ZerosFor(
      mpi::All({static_cast<int64_t>(plan.workspace_bytes() / 8 + 1)}));
  auto* const data = static_cast<std::byte*>(scratch.data());
  const int64_t before = allocator_->allocations();
  NDFFT_ASSERT_OK(plan.ExecuteInto(x, y, {{data, plan.workspace_bytes()}}));
  EXPECT_EQ(allocator_->allocations(), before);
  EXPECT_THAT(
      plan.ExecuteInto(
          x, y, {{data + (IsLast() ? 1 : 0), plan.workspace_bytes() + 1}}),
      IsInvalid(OfLast("workspace has")));
}

TEST_P(DistributedPlanTest, RefusesBoxesThatAreNoTiling) {
  const Box slab = mpi::Piece(mpi::All({12, 10}), 0, Rank(), Ranks());
  const auto with_last = [&](int64_t start, int64_t extent) {
    Box box = slab;
    if (IsLast()) {
      box.start[0] += start;
      box.shape[0] += extent;
    }
    return box;
  };
  EXPECT_THAT(Create({12, 10}, {}, {.input = with_last(0, -1)}),
              IsInvalid("input boxes leave a gap: they hold 110 of the 120"));
  EXPECT_THAT(Create({12, 10}, {}, {.output = with_last(0, 1)}),
              IsInvalid("must lie inside shape [12, 10]"));
  EXPECT_THAT(Create({12, 10}, {}, {IsLast() ? Box{{0}, {12}} : slab}),
              IsInvalid(OfLast("the input box is [12] at [0]")));
  if (Ranks() == 1) return;
  // As many elements as a tiling has.
  EXPECT_THAT(Create({12, 10}, {}, {.output = with_last(-1, 0)}),
              IsInvalid(absl::StrCat("overlaps that of rank ", Ranks() - 1)));
}

TEST_P(DistributedPlanTest, RefusesRanksThatDisagree) {
  if (Ranks() == 1) GTEST_SKIP();
  const auto disagrees = IsInvalid(OfLast("the arguments are"));
  EXPECT_THAT(Create({12, IsLast() ? 9 : 10}), disagrees);
  EXPECT_THAT(IsLast() ? Create({120}) : Create({12, 10}), disagrees);
  EXPECT_THAT(
      Create({12, 10}, {.norm = IsLast() ? FftNorm::kOrtho : FftNorm::kNone}),
      disagrees);
  EXPECT_THAT(
      Create({12, 10}, {},
             IsLast() ? Distribution{mpi::All({12, 10})} : Distribution{}),
      disagrees);

  NDFFT_ASSERT_OK_AND_ASSIGN(const auto a, Create({12, 10}));
  NDFFT_ASSERT_OK_AND_ASSIGN(const auto b, Create({12, 10}));
  const auto differs = IsInvalid("different plans or functions");
  EXPECT_THAT((IsLast() ? a : b).Execute(ZerosFor(a.input_box())), differs);
  EXPECT_THAT(IsLast() ? a.Inverse() : a.Adjoint(), differs);
  EXPECT_THAT(IsLast() ? a.Inverse() : Create({12, 10}), differs);
  CheckStillWorks(a);
}

TEST_P(DistributedPlanTest, SharesOneRanksBadArgument) {
  EXPECT_THAT(Create({12, 10}, {.axes = {IsLast() ? 2 : 1}}),
              IsInvalid(OfLast("axes[0] is 2")));
  NDFFT_ASSERT_OK_AND_ASSIGN(const auto plan, Create({12, 10}));
  const Tensor x = ZerosFor(plan.input_box());
  const Tensor y = ZerosFor(plan.output_box());
  const Tensor one = ZerosFor(mpi::All({1}));
  EXPECT_THAT(plan.Execute(IsLast() ? one : x),
              IsInvalid(OfLast("input is c64[1]")));
  EXPECT_THAT(plan.ExecuteInto(x, IsLast() ? *one.BroadcastTo(y.shape()) : y),
              IsInvalid("must each exceed the span"));
  EXPECT_THAT(plan.ExecuteInto(x, IsLast() ? y.AsReadOnly() : y),
              IsInvalid(OfLast("output is read-only")));
  CheckStillWorks(plan);
}

TEST_P(DistributedPlanTest, SharesOneRanksLackOfMemory) {
  // The inverse allocates its output, its scratch, and between them and its
  // exchanges the zero that fills what was cut.
  NDFFT_ASSERT_OK_AND_ASSIGN(const auto plan,
                             Create({12, 20}, {.lengths = {12, 10}}));
  NDFFT_ASSERT_OK_AND_ASSIGN(const auto inverse, plan.Inverse());
  const Tensor y = ZerosFor(inverse.input_box());
  int64_t allocations = -allocator_->allocations();
  NDFFT_ASSERT_OK(inverse.Execute(y));
  allocations += allocator_->allocations();
  MPI_Bcast(&allocations, 1, MPI_INT64_T, Ranks() - 1, MPI_COMM_WORLD);
  EXPECT_GE(allocations, Ranks() == 1 ? 2 : 3);
  for (int64_t n = 1; n <= allocations; ++n) {
    if (IsLast()) allocator_->FailAllocation(n);
    EXPECT_THAT(inverse.Execute(y),
                StatusIs(absl::StatusCode::kResourceExhausted, OfLast("")));
  }
  CheckStillWorks(Create({12, 10}).value());
}

TEST_P(DistributedPlanTest, SharesOneRanksFailureToPlan) {
  if (device_.is_cuda()) GTEST_SKIP();
  // Only the rank that holds the line plans it, and finds that it needs a GPU.
  const Box box = mpi::All({IsLast() ? 8 : 0});
  EXPECT_THAT(Create({8}, {.engine = FftEngine::kCufft}, {box, box}),
              IsInvalid(OfLast("engine")));
}

TEST_P(DistributedPlanTest, OutlivesItsCommunicator) {
  MPI_Comm reversed = MPI_COMM_NULL;
  EXPECT_THAT(
      DistributedFftPlan::Create(reversed, device_, DType::kC64, {8}, kFft),
      IsInvalid("MPI_COMM_NULL"));
  MPI_Comm_split(MPI_COMM_WORLD, 0, -Rank(), &reversed);
  NDFFT_ASSERT_OK_AND_ASSIGN(
      const auto plan, DistributedFftPlan::Create(reversed, device_,
                                                  DType::kC64, {12, 10}, kFft));
  MPI_Comm_free(&reversed);
  EXPECT_EQ(plan.input_box().start[0] == 0, IsLast());
  CheckStillWorks(plan);
}

}  // namespace
}  // namespace ndfft::testing
