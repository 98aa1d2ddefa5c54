#include "ndfft/fft/cpu/model/tiling.h"

#include <cstdint>
#include <set>
#include <utility>
#include <vector>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "ndfft/fft/cpu/kernel/kernels.h"
#include "ndfft/fft/cpu/model/chip.h"
#include "ndfft/fft/cpu/model/ends.h"
#include "ndfft/fft/planner/planner.h"
#include "ndfft/fft/testing/random_transforms.h"

namespace ndfft::cpu {
namespace {

using internal::Cosine;
using internal::Parts;
using internal::Transform;
using testing::Dense;
using ::testing::Each;
using ::testing::Pair;
using enum Order::Kind;

absl::Span<const Kernels> AllKernels() {
  return SupportedKernels(internal::Precision::kF64);
}

// The orders at the two ends of the only sweep, with lines across the lanes.
std::pair<Order::Kind, Order::Kind> OrdersOf(const Transform& t) {
  const internal::Program program = *PlanProgram(t, CpuChip(AllKernels()));
  const Ends ends =
      EndsOf(program.passes.at(0).sweeps[0], AllKernels()[0], Lanes::kAcross);
  return {ends.source.order.kind, ends.target.order.kind};
}

Transform Cosines(int64_t length, Cosine cosine) {
  const internal::Operand lines = Dense({length, 32}, Parts::kReal);
  return {
      .axes = {{0, length}}, .input = lines, .output = lines, .cosine = cosine};
}

Transform Centered(int64_t length, int64_t entries) {
  return {.axes = {{.length = length,
                    .input_centered = true,
                    .output_centered = true}},
          .input = Dense({entries, 32}),
          .output = Dense({length, 32})};
}

// Without its orders the engine would still be right, but slow.
TEST(EndsTest, KnowsThePlannersPlacements) {
  for (const bool sine : {false, true}) {
    EXPECT_THAT(OrdersOf(Cosines(41, {1, sine})), Pair(kNatural, kOnePart));
    EXPECT_THAT(OrdersOf(Cosines(40, {2, sine})), Pair(kWoven, kCosines));
    EXPECT_THAT(OrdersOf(Cosines(40, {3, sine})), Pair(kCosines, kWoven));
    EXPECT_THAT(OrdersOf(Cosines(42, {4, sine})), Pair(kReflected, kReflected));
  }
  EXPECT_THAT(OrdersOf(Centered(20, 20)), Pair(kSwapped, kSwapped));
}

TEST(EndsTest, LeavesTheRestToCopies) {
  EXPECT_THAT(OrdersOf(Cosines(42, {2})), Pair(kNatural, kCosines));
  EXPECT_THAT(OrdersOf(Cosines(45, {2})), Pair(kNatural, kNatural));
  EXPECT_THAT(OrdersOf(Centered(22, 22)), Pair(kNatural, kNatural));
  EXPECT_THAT(OrdersOf(Centered(20, 16)), Pair(kNatural, kSwapped));
}

// A line's number is its source offset.
std::set<int64_t> LinesOf(const Tile& tile, const Tiling& tiling) {
  std::set<int64_t> lines;
  for (int64_t c = 0; c < tile.columns; ++c) {
    for (int64_t i = 0; i < tile.lines / tile.columns; ++i) {
      lines.insert(tile.first.source + c * tile.step->source +
                   i * tiling.lines.strides.source);
    }
  }
  return lines;
}

// How many of the tiles hold each line. The walk starts again at tile
// `restart`.
std::vector<int> CountTiles(const Tiling& tiling, int64_t lines,
                            int64_t restart) {
  std::vector<int> counts(lines);
  const internal::Strides item;
  for (const auto& [begin, end] :
       {std::pair(0L, restart), {restart, tiling.tiles}}) {
    TileWalk walk(tiling, item, begin);
    for (int64_t index = begin; index < end; ++index, walk.Step()) {
      for (const int64_t line : LinesOf(walk.tile(), tiling)) ++counts.at(line);
    }
  }
  return counts;
}

TEST(TileWalkTest, MeetsEveryLineOnce) {
  testing::RandomTransforms random(testing::RandomTransforms::Layouts::kAny);
  for (int i = 0; i < 500; ++i) {
    internal::Loops loops(random.Draw(1, 3));
    int64_t lines = 1;
    for (internal::Loop& loop : loops) {
      loop = {random.Draw(1, random.OneIn(2) ? 4 : 40), {.source = lines}};
      if (random.OneIn(4)) loop.extent = AllKernels()[0].lanes;
      lines *= loop.extent;
    }
    const Tiling tiling = TileLoop(
        AllKernels()[0], random.OneIn(2) ? Lanes::kAcross : Lanes::kAlong, {},
        random.Draw(8, 300), loops, random.Draw(0, std::ssize(loops) - 1));
    ASSERT_THAT(CountTiles(tiling, lines, random.Draw(0, tiling.tiles)),
                Each(1));
  }
}

}  // namespace
}  // namespace ndfft::cpu
