// Checks what is planned for real GPUs, as plain data.

#include "ndfft/fft/cuda/launch.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <random>
#include <set>
#include <string>
#include <variant>
#include <vector>

#include "gtest/gtest.h"
#include "ndfft/fft/cuda/instance.h"
#include "ndfft/fft/cuda/model/gpu_chip.h"
#include "ndfft/fft/cuda/model/known_gpus.h"
#include "ndfft/fft/cuda/model/shape_search.h"
#include "ndfft/fft/cuda/relay.h"
#include "ndfft/fft/ir/explain.h"
#include "ndfft/fft/planner/factors.h"
#include "ndfft/fft/planner/planner.h"

namespace ndfft::gpu {
namespace {

using internal::Transform;

// Lines of `length`, `inner` elements apart, in `outer` groups.
Transform Lines(int64_t outer, int64_t length, int64_t inner,
                Domain domain = Domain::kComplex,
                Precision precision = Precision::kF32) {
  const auto operand = [&](Domain real_in) {
    const bool real = domain == real_in;
    const int64_t extent =
        real || domain == Domain::kComplex ? length : length / 2 + 1;
    return internal::Operand{
        {precision, real ? Parts::kReal : Parts::kInterleaved},
        {outer, extent, inner},
        {extent * inner, inner, 1}};
  };
  return {.domain = domain,
          .axes = {{1, length}},
          .input = operand(Domain::kRealToComplex),
          .output = operand(Domain::kComplexToReal)};
}

// A dense batch of arrays with these `lengths`.
Transform Batch(int64_t batch, const std::vector<int64_t>& lengths,
                Domain domain = Domain::kComplex,
                Precision precision = Precision::kF32) {
  const auto operand = [&](Domain real_in) {
    const bool real = domain == real_in;
    internal::Operand dense = {
        {precision, real ? Parts::kReal : Parts::kInterleaved}, {batch}};
    dense.shape.insert(dense.shape.end(), lengths.begin(), lengths.end());
    if (!real && domain != Domain::kComplex) {
      dense.shape.back() = lengths.back() / 2 + 1;
    }
    dense.strides.assign(dense.shape.size(), 1);
    for (size_t dim = lengths.size(); dim > 0; --dim) {
      dense.strides[dim - 1] = dense.strides[dim] * dense.shape[dim];
    }
    return dense;
  };
  Transform transform = {.domain = domain,
                         .input = operand(Domain::kRealToComplex),
                         .output = operand(Domain::kComplexToReal)};
  for (int dim = 1; dim <= std::ssize(lengths); ++dim) {
    transform.axes.push_back({dim, lengths[dim - 1]});
  }
  return transform;
}

std::vector<Launch> LaunchesOf(const Transform& transform,
                               const GpuLimits& limits) {
  const internal::Program program = *PlanProgram(transform, GpuChip(limits));
  std::vector<PassShape> shapes;
  for (const internal::Pass& pass : program.passes) {
    const std::optional<PassShape> shape = ChooseShape(pass, limits);
    EXPECT_TRUE(shape) << Explain(pass) << " on sm_" << limits.sm;
    if (!shape) return {};
    shapes.push_back(*shape);
  }
  return PlanRelay(program.passes, shapes, limits);
}

TEST(LaunchTest, EveryLengthFitsEveryGpu) {
  std::mt19937 random(1);  // NOLINT: the seed is fixed on purpose.
  for (int i = 0; i < 3000; ++i) {
    const GpuLimits limits = std::array{kT4, kA100, kA10, kH100}[i % 4];
    int64_t length =
        1 + static_cast<int64_t>(random() >>
                                 (random() % 8 == 0 ? 1 : 17 + random() % 12));
    if (random() % 4 != 0) {
      length = internal::NextSmooth(length, random() % 2 == 0 ? 7 : 31);
    }
    const Transform transform = Lines(
        1 << random() % 12, length, random() % 2 == 0 ? 1 : 1 << random() % 8,
        static_cast<Domain>(random() % 3),
        random() % 2 == 0 ? Precision::kF32 : Precision::kF64);
    for (const Launch& launch : LaunchesOf(transform, limits)) {
      ASSERT_LE(launch.grid.threads, 1024) << length;
      ASSERT_LE(launch.grid.shared_bytes, limits.shared_bytes_per_block)
          << length;
      ASSERT_LE(launch.ring_bytes, limits.l2_bytes) << length;
    }
  }
}

TEST(LaunchTest, EveryBoxFitsEveryGpu) {
  std::mt19937 random(2);  // NOLINT: the seed is fixed on purpose.
  for (int i = 0; i < 200; ++i) {
    const GpuLimits limits = std::array{kT4, kA100, kA10, kH100}[i % 4];
    std::vector<int64_t> lengths(2 + random() % 3);
    for (int64_t& length : lengths) {
      const auto longest = uint32_t{4} << random() % (22 / lengths.size());
      length = internal::NextSmooth(
          2 + static_cast<int64_t>(random() % longest), i % 3 == 0 ? 31 : 5);
    }
    const Transform transform =
        Batch(1 << random() % 10, lengths, static_cast<Domain>(random() % 3),
              random() % 2 == 0 ? Precision::kF32 : Precision::kF64);
    for (const Launch& launch : LaunchesOf(transform, limits)) {
      ASSERT_LE(launch.grid.threads, 1024) << i;
      ASSERT_LE(launch.grid.shared_bytes + kMailboxBytes,
                limits.shared_bytes_per_block)
          << i;
      ASSERT_LE(launch.grid.cluster, limits.sm < 90 ? 1 : 16) << i;
      ASSERT_LE(launch.ring_bytes, limits.l2_bytes) << i;
    }
  }
}

TEST(LaunchTest, RealPlanesTakeOneTripAndNoScratchOnHopper) {
  for (const Domain domain : {Domain::kRealToComplex, Domain::kComplexToReal}) {
    for (const int64_t length : {56, 128, 180, 256, 360}) {
      const std::vector<Launch> launches =
          LaunchesOf(Batch(1024, {length, length}, domain), kH100);
      ASSERT_EQ(launches.size(), 1) << length;
      EXPECT_EQ(launches[0].counter_bytes, 0) << length;
    }
  }
}

// How many banks the first 16 threads of a stage reach.
size_t BanksOf(const SlabConfig& config, int stage) {
  const Walk walk = config.Butterflies(stage);
  std::set<int> banks;
  for (int thread = 0; thread < 16; ++thread) {
    int offset = 0;
    for (int i = 0, rest = thread; i < walk.size; rest /= walk.extents[i++]) {
      const int d = walk.digits[i];
      offset += rest % walk.extents[i] *
                (d == kLane ? config.body.shared : config.digits[d].shared);
    }
    banks.insert(offset % 16);
  }
  return banks.size();
}

// In the order of memory, no padding suits three radices of 8.
TEST(LaunchTest, SlabsOfRowsOf512HaveNoBankConflicts) {
  const internal::Pass pass =
      PlanProgram(Batch(1000, {64, 512}), GpuChip(kH100))->passes[0];
  int checked = 0;
  for (const PassShape& shape : RankShapes(pass, kH100)) {
    if (!shape.slabs || !Explain(shape).ends_with("x8 x8 x8 y8")) continue;
    const SlabConfig config =
        std::get<SlabKernel>(PlanLaunch(pass, shape, kH100).kernel).config;
    for (int stage = config.head_stages; stage < config.stages; ++stage) {
      EXPECT_EQ(BanksOf(config, stage), 16) << Explain(shape);
    }
    ++checked;
  }
  EXPECT_GT(checked, 0);
}

const SweepConfig& FirstSweep(const Launch& launch) {
  return std::get<SweepKernel>(launch.kernel).config.sweeps[0];
}

TEST(LaunchTest, TheEndsOfAPlanLeaveL2ToItsIntermediate) {
  for (const int64_t length : {1 << 19, 1 << 22}) {
    const std::vector<Launch> launches = LaunchesOf(Batch(2, {length}), kH100);
    ASSERT_EQ(launches.size(), 2) << length;
    const bool fits = 2 * length * 8 < kH100.l2_bytes;
    EXPECT_EQ(FirstSweep(launches[0]).source.space,
              fits ? Space::kStreamed : Space::kGlobal);
    EXPECT_EQ(FirstSweep(launches[0]).target.space, Space::kGlobal);
    EXPECT_EQ(FirstSweep(launches[1]).source.space, Space::kGlobal);
    EXPECT_EQ(FirstSweep(launches[1]).target.space, Space::kStreamed);
    EXPECT_NE(launches[0].tiles.reversed, launches[1].tiles.reversed);
  }
  // A plane's intermediate lies in the output.
  const std::vector<Launch> plane = LaunchesOf(Batch(1, {2048, 1024}), kH100);
  EXPECT_EQ(FirstSweep(plane[0]).source.space, Space::kGlobal);
  const std::vector<Launch> lone = LaunchesOf(Batch(8, {1024}), kH100);
  EXPECT_EQ(FirstSweep(lone[0]).source.space, Space::kGlobal);
  EXPECT_EQ(FirstSweep(lone[0]).target.space, Space::kGlobal);
}

// The spectrum of the filter, the inner blocks, and the blocks at both ends.
TEST(LaunchTest, TheEndsOfASignalRunBesideItsInnerBlocks) {
  const auto concurrency = [](int64_t taps) {
    constexpr int64_t kSamples = 1 << 24;
    Transform t = Batch(1, {kSamples});
    t.axes[0].length += taps - 1;
    t.axes[0].output_first = taps / 2;
    t.filter = internal::Filter{.operand = Batch(1, {taps}).input};
    std::vector<Concurrency> all;
    for (const Launch& launch : LaunchesOf(t, kH100)) {
      all.push_back(std::get<SweepKernel>(launch.kernel).config.concurrency);
    }
    return all;
  };
  using enum Concurrency;
  EXPECT_EQ(concurrency(255), std::vector({kNone, kLeads, kFollows, kFollows}));
  // Blocks that do not fit on chip take turns in the same scratch.
  const std::vector<Concurrency> long_blocks = concurrency(20'001);
  EXPECT_EQ(long_blocks, std::vector(long_blocks.size(), kNone));
}

TEST(LaunchTest, LargeDenseArraysAreChainedWithNoRing) {
  for (const Transform& transform :
       {Batch(32, {32, 32, 32, 32}), Batch(40, {128, 64, 64}),
        Batch(48, {720, 1280}, Domain::kRealToComplex),
        Batch(48, {720, 1280}, Domain::kComplexToReal)}) {
    const std::vector<Launch> launches = LaunchesOf(transform, kH100);
    ASSERT_EQ(launches.size(), 1);
    EXPECT_GT(launches[0].counter_bytes, 0);
    EXPECT_EQ(launches[0].ring_bytes, 0);
  }
}

// An H100 starts a block in the time that memory takes for about 4 kB.
TEST(LaunchTest, ShortLinesGetBlocksThatAreWorthStarting) {
  constexpr int64_t kLines = 1 << 22;
  for (const int64_t length : {8, 16, 32}) {
    for (const Domain domain : {Domain::kComplex, Domain::kRealToComplex}) {
      const Launch launch =
          LaunchesOf(Batch(kLines, {length}, domain), kH100)[0];
      const int64_t line_bytes =
          domain == Domain::kComplex ? 16 * length : 8 * length + 8;
      EXPECT_GE(kLines * line_bytes / launch.grid.blocks, 4000)
          << length << " in domain " << static_cast<int>(domain);
    }
  }
}

TEST(LaunchTest, BatchesOfEverySizeShareFewKernels) {
  const std::vector<int64_t> kinds[] = {
      {400},        {1024},       {1009},         {48'000},    {1 << 18},
      {64, 64},     {256, 256},   {512, 512},     {720, 1280}, {141, 141},
      {32, 32, 32}, {64, 64, 64}, {128, 128, 128}};
  for (size_t i = 0; i < 3 * std::size(kinds); ++i) {
    const auto domain = static_cast<Domain>(i % 3);
    std::set<std::string> kernels;
    for (int batch = 1; batch <= 1000; batch += 1 + batch / 3) {
      for (const Launch& launch :
           LaunchesOf(Batch(batch, kinds[i / 3], domain), kH100)) {
        kernels.insert(InstanceOf(launch).Identity());
        if (launch.counter_bytes > 0) {
          kernels.insert(ClearingKernel().Identity());
        }
      }
    }
    EXPECT_LE(kernels.size(), 8)
        << ::testing::PrintToString(kinds[i / 3]) << " in domain " << i % 3;
  }
}

TEST(LaunchTest, ALineThatFitsTakesOnePassAndNoScratch) {
  for (const int64_t length : {1, 17, 1000, 1009, 10007, 16384}) {
    const std::vector<Launch> launches =
        LaunchesOf(Lines(4096, length, 1), kH100);
    ASSERT_EQ(launches.size(), 1) << length;
    EXPECT_EQ(launches[0].ring_bytes, 0) << length;
  }
}

TEST(LaunchTest, IndicesAreWideOnlyIfTheyMustBe) {
  const auto wide = [](int64_t lines) {
    const Launch launch = LaunchesOf(Lines(lines, 1024, 1), kH100)[0];
    return std::get<SweepKernel>(launch.kernel).config.wide;
  };
  EXPECT_FALSE(wide(1 << 20));
  EXPECT_TRUE(wide(1 << 21));
}

TEST(LaunchTest, IndicesAreWideIfCenteredPaddingWouldLieFar) {
  const auto wide = [](bool centered) {
    Transform plane = Batch(1, {64, 16});
    plane.axes[0].input_centered = centered;
    plane.input.shape[1] = 30;
    plane.input.strides[1] = 1 << 26;
    const internal::Pass pass =
        PlanProgram(plane, GpuChip(kH100))->passes.at(0);
    return std::ranges::any_of(RankShapes(pass, kH100), [&](const auto& shape) {
      return shape.slabs &&
             std::get<SlabKernel>(PlanLaunch(pass, shape, kH100).kernel)
                 .config.wide;
    });
  };
  EXPECT_FALSE(wide(false));
  EXPECT_TRUE(wide(true));
}

TEST(LaunchTest, ClipsOfManyLengthsShareFewKernels) {
  for (int seed = 0; seed < 5; ++seed) {
    std::mt19937 random(seed);
    std::set<std::string> kernels;
    for (int clip = 0; clip < 200; ++clip) {
      const int64_t length =
          std::uniform_int_distribution<int64_t>(16'000, 480'000)(random);
      for (const Launch& launch :
           LaunchesOf(Lines(1, length, 1, Domain::kRealToComplex), kH100)) {
        kernels.insert(InstanceOf(launch).Identity());
      }
    }
    EXPECT_LE(kernels.size(), 40) << "seed " << seed;
  }
}

}  // namespace
}  // namespace ndfft::gpu
