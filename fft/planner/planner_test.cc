#include "ndfft/fft/planner/planner.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <random>
#include <string>
#include <vector>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "ndfft/fft/ir/explain.h"
#include "ndfft/fft/planner/factors.h"
#include "ndfft/fft/testing/direct_sum.h"
#include "ndfft/fft/testing/interpreter.h"
#include "ndfft/fft/testing/random_transforms.h"

namespace ndfft::internal {
namespace {

using testing::Dense;
using ::testing::DoubleNear;
using ::testing::ElementsAre;
using ::testing::Pointwise;
using testing::RandomTransforms;

// With tiny limits, short lines take the paths of long ones.
struct ToyChip : Chip {
  int64_t longest = 1 << 20;
  int64_t cell = 0;
  int64_t chunk_bytes = 1 << 30;

  bool IsSmooth(const Lines& lines) const override {
    return internal::IsSmooth(lines.length, 5);
  }
  int64_t FastLength(const Lines& lines) const override {
    return 2 * NextSmooth((lines.length + 1) / 2, 5);
  }
  Factors Split(const Lines& lines) const override {
    return SplitEvenly(lines, longest);
  }
  int64_t CellPitch(int64_t extent, Precision) const override {
    return extent | 1;
  }
  int64_t ChunkBytes() const override { return chunk_bytes; }
  std::optional<double> Cost(const Pass& pass) const override {
    if (pass.cell_size > cell) return std::nullopt;
    return BytesMoved(pass);
  }
};

class PlannerTest : public ::testing::Test {
 protected:
  std::vector<double> RandomValues(const Operand& operand) {
    size_t count = operand.element.bytes() / sizeof(double);
    for (const int64_t extent : operand.shape) count *= extent;
    std::vector<double> values(count);
    for (double& x : values) {
      x = std::uniform_real_distribution<>(-1, 1)(random_.engine());
    }
    return values;
  }

  // One to three axes among three dimensions.
  testing::Outline RandomOutline() {
    std::vector<int> dims = {0, 1, 2};
    std::ranges::shuffle(dims, random_.engine());
    dims.resize(random_.Draw(1, 3));
    testing::Outline outline = {
        {random_.Draw(1, 2), random_.Draw(1, 3), random_.Draw(1, 2)}};
    for (const int dim : dims) {
      const int64_t longest = !outline.axes.empty() ? 4
                              : dims.size() == 1    ? 160
                                                    : 30;
      outline.axes.push_back({.dim = dim, .length = random_.Draw(1, longest)});
    }
    std::ranges::shuffle(outline.axes, random_.engine());
    return outline;
  }

  void ExpectRight(const Transform& t) {
    ExpectRight(t, random_.OneIn(3) ? 1000 : 10);
  }

  void ExpectRight(Transform t, int64_t longest) {
    chip_.longest = longest;
    chip_.cell = random_.OneIn(2) ? 0 : random_.Draw(0, 400);
    chip_.chunk_bytes =
        random_.OneIn(2) ? 1 << 30 : random_.Draw(1, 1 << random_.Draw(6, 16));
    const bool in_place = t.input == t.output && CanRunInPlace(t);
    t.overwrites_input = !in_place && random_.OneIn(3);
    const absl::StatusOr<Program> program = PlanProgram(t, chip_);
    ASSERT_TRUE(program.ok()) << program.status();
    std::vector<double> input = RandomValues(t.input);
    const std::vector<double> original = input;
    const std::vector<double> filter =
        RandomValues(t.filter ? t.filter->operand : Operand{});
    // It keeps clear of zero, which the envelope would magnify errors by.
    std::vector<double> window =
        RandomValues(t.framing ? t.framing->window : Operand{});
    for (double& tap : window) tap += tap < 0 ? -1 : 1;
    std::vector<double> output = in_place ? input : RandomValues(t.output);
    std::vector<double> scratch(static_cast<int>(program->scratch_bytes / 8),
                                NAN);
    const Addresses addresses = {.input = (in_place ? output : input).data(),
                                 .output = output.data(),
                                 .filter = filter.data(),
                                 .window = window.data(),
                                 .scratch = scratch.data()};
    const std::vector<double> expected = testing::DirectSum(t, addresses);
    Interpret(*program, addresses);
    ASSERT_THAT(output, Pointwise(DoubleNear(7e-13), expected))
        << ::testing::PrintToString(Passes(t));
    if (!t.overwrites_input) {
      ASSERT_EQ(input, original);
    }
  }

  std::vector<std::string> Passes(const Transform& t) const {
    const Program program = *PlanProgram(t, chip_);
    std::vector<std::string> lines;
    lines.reserve(program.passes.size());
    for (const Pass& pass : program.passes) lines.push_back(Explain(pass));
    for (const Sum& sum : program.sums) lines.push_back(Explain(sum));
    return lines;
  }

  ToyChip chip_;
  RandomTransforms random_{RandomTransforms::Layouts::kRowMajor};
};

TEST_F(PlannerTest, RandomTransformsEqualTheDirectSum) {
  for (int i = 0; i < 1500 && !HasFailure(); ++i) {
    ExpectRight(random_.Dft(RandomOutline()));
  }
}

TEST_F(PlannerTest, RandomConvolutionsEqualTheDirectSum) {
  for (int i = 0; i < 500 && !HasFailure(); ++i) {
    ExpectRight(random_.Convolution(RandomOutline()));
  }
}

TEST_F(PlannerTest, RandomCosinesEqualTheDirectSum) {
  for (int i = 0; i < 700 && !HasFailure(); ++i) {
    ExpectRight(random_.Cosine(RandomOutline()));
  }
}

TEST_F(PlannerTest, RandomFilteringsEqualTheDirectSum) {
  for (int i = 0; i < 700 && !HasFailure(); ++i) {
    ExpectRight(random_.Filtering(RandomOutline()));
  }
}

TEST_F(PlannerTest, RandomFramingsEqualTheDirectSum) {
  for (int i = 0; i < 700 && !HasFailure(); ++i) {
    const int64_t frames = random_.Draw(1, random_.OneIn(4) ? 2 : 30);
    ExpectRight(random_.Framing(frames, random_.Draw(1, 16)));
  }
}

TEST_F(PlannerTest, BlocksOfALongSignalEqualTheDirectSum) {
  for (int i = 0; i < 12 && !HasFailure(); ++i) {
    const int64_t samples = random_.Draw(1200, 1500);
    const int64_t taps = random_.Draw(2, 20);
    const int64_t first = random_.Draw(0, taps - 1);
    const Parts parts = i % 2 == 0 ? Parts::kReal : Parts::kInterleaved;
    const Transform t = {
        .domain = i % 2 == 0 ? Domain::kRealToComplex : Domain::kComplex,
        .axes = {{.dim = 1,
                  .length = samples + taps - 1,
                  .output_first = first}},
        .input = Dense({1, samples}, parts),
        .output = Dense({2, samples + taps - 1 - 2 * first}, parts),
        .filter = Filter{.operand = Dense({2, taps}, parts)}};
    ExpectRight(t, /*longest=*/i < 6 ? 128 : 10);
    // The filter's spectrum, the inner blocks, and each edge that overhangs.
    EXPECT_GE(PlanProgram(t, chip_)->passes.size(), first < taps - 1 ? 4 : 3);
  }
}

TEST_F(PlannerTest, LongSumsIntoFewPointsEqualTheDirectSum) {
  for (int i = 0; i < 8 && !HasFailure(); ++i) {
    const Shape shape = {random_.Draw(1, 3), random_.Draw(300, 500), 4};
    const Transform t = {
        .scale = 1.0 / 64,
        .axes = {{.dim = 2, .length = 4}},
        .input = Dense(shape),
        .output = Dense({i % 2 == 0 ? shape[0] : 1, 1, 1}),
        .filter = Filter{Filter::Kind::kSignal, Dense(shape), true}};
    ExpectRight(t);
    chip_.chunk_bytes = 1 << 30;
    EXPECT_GT(PlanProgram(t, chip_)->sums.size(), 1);
  }
}

TEST_F(PlannerTest, MergesBatchDimensionsAndNeedsNoScratchForOnePass) {
  const Program program = *PlanProgram({.axes = {{.dim = 3, .length = 8}},
                                        .input = Dense({2, 1, 3, 8}),
                                        .output = Dense({2, 1, 3, 8})},
                                       chip_);
  ASSERT_EQ(program.passes.size(), 1);
  EXPECT_THAT(program.passes[0].outer,
              ElementsAre(Loop{6, {.source = 8, .target = 8}}));
  EXPECT_EQ(program.scratch_bytes, 0);
}

TEST_F(PlannerTest, SkipsLinesOfPaddingAndWorksInTheOutput) {
  EXPECT_THAT(
      Passes({.axes = {{.dim = 0, .length = 8}, {.dim = 1, .length = 10}},
              .input = Dense({2, 5}),
              .output = Dense({8, 10})}),
      ElementsAre("input -> 2 x (10) -> output, 480 bytes moved",
                  "output -> 10 x (8) -> output, 1600 bytes moved"));
}

TEST_F(PlannerTest, JoinsAxesThatFitOnChip) {
  chip_.cell = 64;
  EXPECT_THAT(
      Passes({.domain = Domain::kRealToComplex,
              .axes = {{.dim = 1, .length = 6}, {.dim = 2, .length = 8}},
              .input = Dense({4, 6, 8}, Parts::kReal),
              .output = Dense({4, 6, 5})}),
      ElementsAre("input -> 4 x (real 8, 6) -> output, 3456 bytes moved"));
}

TEST_F(PlannerTest, FramesOfALongSignalCountOnlyTheirOwnPoints) {
  constexpr int64_t kFrames = int64_t{1} << 32;
  EXPECT_THAT(Passes({.domain = Domain::kRealToComplex,
                      .axes = {{.dim = 1, .length = 2}},
                      .input = Dense({kFrames + 1}, Parts::kReal),
                      .output = Dense({kFrames, 2}),
                      .framing = Framing{.window = Dense({2}, Parts::kReal),
                                         .cuts_input = true}}),
              ElementsAre("input -> 4294967296 x (framed real 2) -> output, "
                          "206158430208 bytes moved"));
}

TEST_F(PlannerTest, RefusesAnIntermediateBeyondAnyMemory) {
  constexpr int64_t kPrime = 2147483647;
  const Operand operand = Dense({1 << 25, kPrime});
  EXPECT_EQ(PlanProgram({.axes = {{.dim = 1, .length = kPrime}},
                         .input = operand,
                         .output = operand},
                        chip_)
                .status()
                .code(),
            absl::StatusCode::kResourceExhausted);
}

}  // namespace
}  // namespace ndfft::internal
