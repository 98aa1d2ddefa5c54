// What small plans on a few ranks never meet: every kind of message and of
// staging, a rank that sends to itself, and the scratch of thousands of ranks.

#include "ndfft/mpi/pipeline.h"

#include <mpi.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <utility>

#include "absl/strings/str_cat.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "ndfft/mpi/communicator.h"
#include "ndfft/mpi/connect.h"
#include "ndfft/mpi/mpi_transport.h"
#include "ndfft/mpi/operands.h"
#include "ndfft/mpi/testing/cases.h"
#include "ndfft/mpi/testing/fixture.h"
#include "ndfft/testing/reference.h"
#include "ndfft/testing/status_matchers.h"

namespace ndfft::mpi {
namespace {

using testing::Random;
using testing::Rank;
using testing::Ranks;

Communicator& World() { return *Communicator::Of(MPI_COMM_WORLD).value(); }

// Asks of the pipeline what the GPUs' transports do.
class StagedTransport : public MpiTransport {
 public:
  explicit StagedTransport(Staging staging)
      : MpiTransport(World()), staging_(staging) {}

  Staging staging() const override { return staging_; }

  absl::Status Start(const Stream& stream, const Round& round) override {
    for (const auto* parcels : {&round.sends, &round.receives}) {
      for (const Parcel& parcel : *parcels) {
        EXPECT_TRUE(staging_ == Staging::kNone || parcel.view.IsRowMajor());
      }
    }
    return MpiTransport::Start(stream, round);
  }

 private:
  Staging staging_;
};

// Gives an axis of the last stage a stage of its own, so that even one rank has
// an exchange between two passes.
void SplitLastStage(const Problem& problem, Route& route) {
  if (route.size() == 3 || route.back().axes.size() < 2) return;
  Stage& early = route.back();
  Stage late = early;
  const auto moved =
      GivesReal(problem.kind) ? early.axes.end() - 1 : early.axes.begin();
  late.axes = {*moved};
  early.axes.erase(moved);
  for (Box& part : late.parts) {
    part = WithRanges(part, early.axes, All(problem.output.used.shape));
  }
  route.push_back(late);
}

class PipelineTest : public testing::OnEachDevice {};
NDFFT_INSTANTIATE_ON_EACH_DEVICE(PipelineTest);

TEST_P(PipelineTest, AnyGranularityAndStaging) {
  for (const uint64_t seed : testing::Seeds(Cases(250))) {
    Random random(seed + 1000000);
    const testing::DistributedCase c = RandomCase(random);
    Problem problem = Resolve(c.input, c.kind, c.options).value();
    problem.input.boxes =
        c.input_boxes.value_or(DefaultInput(problem, Ranks()));
    problem.output.boxes = c.output_boxes.value_or(Tiling());
    Route route = ChooseRoute(problem);
    if (!c.output_boxes) problem.output.boxes = DefaultOutput(problem, route);
    if (random.OneIn(2)) SplitLastStage(problem, route);

    const Granularity granularity = {
        .chunk_bytes = random.LogBetween(16, 1 << 16),
        .run_bytes = random.LogBetween(8, 1 << 12),
        .most_message_bytes = random.LogBetween(128, 1 << 16),
        .loopback = Ranks() == 1 || random.OneIn(4)};
    const std::shared_ptr<Transport> transport =
        device_.is_cuda()
            ? Connect(World(), device_).value()
            : std::make_shared<StagedTransport>(random.OneOf(
                  {Staging::kNone, Staging::kStrided, Staging::kAll}));
    const Pipeline pipeline = Pipeline::Create(device_, problem, route, Rank(),
                                               transport, granularity)
                                  .value();
    SCOPED_TRACE(absl::StrCat("seed ", seed, ": ", ToString(c), "\n",
                              pipeline.Explain()));

    const Box& from = problem.input.boxes[Rank()];
    const Box& to = problem.output.boxes[Rank()];
    const testing::HostArray x = RandomArray(c.input, random);
    const Tensor input = Local(stream_, c.input.dtype, from, x, random).value();
    const Tensor output = Local(stream_, c.output.dtype, to, random).value();
    const Operands operands =
        PrepareOperands(
            {device_, input.spec(), output.spec(), pipeline.workspace_bytes()},
            input, &output, {})
            .value();
    EXPECT_THAT(pipeline.Run(input, output, operands.workspace),
                testing::IsOk());
    EXPECT_THAT(testing::Assemble(output, to, c.output.shape),
                IsResult(ReferenceFft(x, c.kind, c.options), c.output.dtype,
                         c.options.lengths));
  }
}

TEST_P(PipelineTest, UsesNcclUnlessRanksShareAGpu) {
  EXPECT_EQ(Connect(World(), device_).value()->name(),
            !device_.is_cuda() ? "MPI"
            : Ranks() == 1     ? "NCCL"
                               : "MPI, through pinned host memory");
}

// Blocks of a cube, `side` along each dimension: no axis is whole.
Tiling Bricks(DimSpan shape, int side) {
  Tiling bricks;
  for (int i = 0; i < side * side * side; ++i) {
    const Box slab = Piece(All(shape), 0, i / side / side, side);
    bricks.push_back(
        Piece(Piece(slab, 1, i / side % side, side), 2, i % side, side));
  }
  return bricks;
}

// The most that one rank holds before or after any stage.
int64_t LargestShare(const Problem& problem, const Route& route) {
  int64_t most = 0;
  for (const Stage& stage : route) {
    for (const Box& part : stage.parts) {
      for (const Side* side : {&problem.input, &problem.output}) {
        const bool real = !IsComplex(side->global.dtype) &&
                          std::ranges::count(stage.axes, 2) != 0;
        most = std::max(most, Bytes(WithRanges(part, stage.axes, side->span),
                                    real ? DType::kF64 : DType::kC128));
      }
    }
  }
  return most;
}

void CheckScratch(const Problem& problem, const Route& route) {
  const auto transport = std::make_shared<StagedTransport>(Staging::kStrided);
  const Pipeline pipeline =
      Pipeline::Create(Device::Cpu(), problem, route, /*rank=*/0, transport,
                       {.chunk_bytes = 64 << 20, .run_bytes = 1 << 20})
          .value();
  EXPECT_LE(pipeline.workspace_bytes(), 2 * LargestShare(problem, route))
      << pipeline.Explain();
}

TEST(ScratchTest, IsAtMostTwiceTheLargestShare) {
  if (Ranks() != 1) GTEST_SKIP();
  constexpr int64_t n = 768;
  for (const FftOptions& options :
       {FftOptions{}, FftOptions{.modes = {512, 512, 257}},
        FftOptions{.modes = {n - 1, n - 1, n / 2}},
        FftOptions{.lengths = {2 * n, 2 * n, 2 * n}}}) {
    for (const int side : {2, 3, 4, 6, 7, 8, 9, 12}) {
      for (const bool bricks : {false, true}) {
        const int ranks = side * side * side;
        SCOPED_TRACE(absl::StrCat(options, ranks, bricks ? " bricks" : ""));
        Problem problem =
            Resolve({DType::kF64, {n, n, n}}, FftKind::kRealForward, options)
                .value();
        problem.input.boxes =
            bricks ? Bricks({n, n, n}, side) : DefaultInput(problem, ranks);
        if (bricks) {
          problem.output.boxes = Bricks(problem.output.global.shape, side);
        }
        const Route route = ChooseRoute(problem);
        if (!bricks) problem.output.boxes = DefaultOutput(problem, route);
        CheckScratch(problem, route);
        CheckScratch(InverseOf(problem).value(),
                     {route.rbegin(), route.rend()});
      }
    }
  }
}

}  // namespace
}  // namespace ndfft::mpi
