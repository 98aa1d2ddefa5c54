// What small plans on a few ranks never meet: every kind of message and of
// staging, a rank that sends to itself, and the scratch of thousands of ranks.

#include "ndfft/mpi/pipeline.h"

#include <mpi.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "ndfft/mpi/communicator.h"
#include "ndfft/mpi/connect.h"
#include "ndfft/mpi/distributed_plan.h"
#include "ndfft/mpi/mpi_transport.h"
#include "ndfft/mpi/operands.h"
#include "ndfft/mpi/testing/cases.h"
#include "ndfft/mpi/testing/fixture.h"
#include "ndfft/runtime/allocator.h"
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

  absl::StatusOr<std::shared_ptr<void>> AllocateStaging(size_t bytes) override {
    if (staging_ != Staging::kAll) return nullptr;
    return std::shared_ptr<void>(std::make_shared<std::byte[]>(bytes));
  }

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

std::shared_ptr<Transport> RandomTransport(Random& random) {
  return std::make_shared<StagedTransport>(
      random.OneOf({Staging::kNone, Staging::kStrided, Staging::kAll}));
}

struct Job {
  Problem problem;
  Route route;
};

Job JobOf(const testing::DistributedCase& c, int ranks) {
  Problem problem = Resolve(c.input, c.kind, c.options).value();
  problem.input.boxes = c.input_boxes.value_or(DefaultInput(problem, ranks));
  problem.output.boxes = c.output_boxes.value_or(Tiling());
  const Route route = ChooseRoute(problem);
  if (!c.output_boxes) problem.output.boxes = DefaultOutput(problem, route);
  return {problem, route};
}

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

TEST_P(PipelineTest, AnyFlowGranularityAndStaging) {
  for (const uint64_t seed : testing::Seeds(Cases(375))) {
    Random random(seed + 1000000);
    const testing::DistributedCase c = RandomCase(random);
    auto [problem, route] = JobOf(c, Ranks());
    if (random.OneIn(2)) SplitLastStage(problem, route);

    const Granularity granularity = {
        .chunk_bytes = random.LogBetween(16, 1 << 16),
        .run_bytes = random.LogBetween(8, 1 << 12),
        .most_message_bytes = random.LogBetween(128, 1 << 16),
        .loopback = Ranks() == 1 || random.OneIn(4)};
    const std::shared_ptr<Transport> transport =
        device_.is_cuda() ? Connect(World(), device_).value()
                          : RandomTransport(random);
    const Flow flow = seed % 3 == 2 ? Flow::kWhole : Flow::kChunked;
    const Pipeline pipeline = Pipeline::Create(device_, problem, route, Rank(),
                                               transport, granularity, flow)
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
                       {.chunk_bytes = 64 << 20, .run_bytes = 1 << 20},
                       Flow::kChunked)
          .value();
  EXPECT_LE(pipeline.workspace_bytes(), 2 * LargestShare(problem, route))
      << pipeline.Explain();
}

TEST(ScratchTest, LargeCubesKeepTheBoundInChunks) {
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

// What a rank holds of one side of a stage, in the precision of the arithmetic.
int64_t SideBytes(const Problem& problem, const Stage& stage, int rank,
                  const Side& side, const Side& other) {
  const Box part = WithRanges(stage.parts[rank], stage.axes, side.span);
  const int64_t bytes = Bytes(part, problem.intermediate());
  const bool is_source = (&side == &problem.input) != problem.adjoint;
  const int64_t halved = problem.options.axes.back();
  if (!(is_source ? TakesReal(problem.kind) : GivesReal(problem.kind)) ||
      std::ranges::count(stage.axes, halved) == 0) {
    return bytes;
  }
  // No other axis can come between real values and their half spectrum.
  return std::max(bytes / 2, Bytes(WithRanges(part, {halved}, other.span),
                                   problem.intermediate()));
}

// Twice the rank's own share of its largest stage, in aligned buffers.
size_t Bound(const Job& job, int rank, Staging staging) {
  const auto& [problem, route] = job;
  int64_t share = 0;
  for (const auto& [side, other] :
       {std::pair(&problem.input, &problem.output),
        std::pair(&problem.output, &problem.input)}) {
    for (const Stage& stage : route) {
      share = std::max(share, SideBytes(problem, stage, rank, *side, *other));
    }
    if (staging == Staging::kNone) continue;
    share = std::max(share, Bytes(side->boxes[rank], side->global.dtype));
  }
  return 2 * (share + Allocator::kAlignment - 1);
}

// A job, its inverse and their adjoints.
std::vector<Job> Relatives(const Job& job) {
  const Route back = {job.route.rbegin(), job.route.rend()};
  const Problem inverse = InverseOf(job.problem).value();
  if (IsInteger(job.problem.input.global.dtype)) return {job, {inverse, back}};
  return {job,
          {inverse, back},
          {AdjointOf(job.problem), back},
          {AdjointOf(inverse), job.route}};
}

// Planning involves no other rank, so one process can stand for any of many.
TEST(ScratchTest, SomeFlowKeepsTheBoundOnAnyRank) {
  if (Ranks() != 1) GTEST_SKIP();
  for (const uint64_t seed : testing::Seeds(300)) {
    Random random(seed + 2000000);
    const auto ranks = static_cast<int>(random.LogBetween(1, 100));
    const auto rank = static_cast<int>(random.Between(0, ranks - 1));
    const testing::DistributedCase c =
        RandomCase(random, ranks, /*scale=*/random.LogBetween(1, 16));
    const std::shared_ptr<Transport> transport = RandomTransport(random);
    SCOPED_TRACE(
        absl::StrCat("seed ", seed, ", rank ", rank, ": ", ToString(c)));
    for (const Job& job : Relatives(JobOf(c, ranks))) {
      for (const Flow flow : {Flow::kChunked, Flow::kWhole}) {
        const Pipeline pipeline =
            Pipeline::Create(Device::Cpu(), job.problem, job.route, rank,
                             transport, transport->granularity(), flow)
                .value();
        // Chunks need only admit to their excess.
        const size_t excess =
            flow == Flow::kChunked ? pipeline.excess_bytes() : 0;
        EXPECT_LE(pipeline.workspace_bytes() - excess,
                  Bound(job, rank, transport->staging()))
            << pipeline.Explain();
      }
    }
  }
}

TEST(ScratchTest, PlansKeepTheBound) {
  for (const uint64_t seed : testing::Seeds(200)) {
    Random random(seed + 3000000);
    const testing::DistributedCase c =
        RandomCase(random, Ranks(), /*scale=*/random.LogBetween(1, 16));
    SCOPED_TRACE(absl::StrCat("seed ", seed, ": ", ToString(c)));
    const DistributedFftPlan plan = PlanOf(c, Device::Cpu()).value();
    const std::vector<Job> jobs = Relatives(JobOf(c, Ranks()));
    EXPECT_LE(plan.workspace_bytes(), Bound(jobs[0], Rank(), Staging::kNone));
    EXPECT_LE(plan.Inverse()->workspace_bytes(),
              Bound(jobs[1], Rank(), Staging::kNone));
  }
}

TEST(ScratchTest, ACubeInSlabsStaysInChunks) {
  if (Ranks() == 1) GTEST_SKIP();
  for (const int64_t n : {256, 384}) {
    const DistributedFftPlan plan =
        DistributedFftPlan::Create(MPI_COMM_WORLD, Device::Cpu(), DType::kF64,
                                   {n, n, n}, FftKind::kRealForward,
                                   {.modes = {256, 256, 129}})
            .value();
    EXPECT_THAT(plan.Explain(), ::testing::HasSubstr("axes [1, 2]"));
    EXPECT_THAT(plan.Inverse()->Explain(), ::testing::HasSubstr("axes [1, 2]"));
  }
}

}  // namespace
}  // namespace ndfft::mpi
