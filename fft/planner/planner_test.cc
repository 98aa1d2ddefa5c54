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
  std::optional<double> Cost(const Pass& pass) const override {
    if (pass.cell_size > cell) return std::nullopt;
    return BytesMoved(pass);
  }
};

class PlannerTest : public ::testing::Test {
 protected:
  std::vector<double> RandomValues(const Operand& operand) {
    size_t count = operand.element.parts == Parts::kReal ? 1 : 2;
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
    chip_.longest = random_.OneIn(3) ? 1000 : 10;
    chip_.cell = random_.OneIn(2) ? 0 : random_.Draw(0, 400);
    const absl::StatusOr<Program> program = PlanProgram(t, chip_);
    ASSERT_TRUE(program.ok()) << program.status();
    const std::vector<double> input = RandomValues(t.input);
    const std::vector<double> filter =
        RandomValues(t.filter ? t.filter->operand : t.input);
    const bool in_place =
        t.input == t.output &&
        program->passes[0].sweeps[0].source.placement.head > 0;
    std::vector<double> output = in_place ? input : RandomValues(t.output);
    std::vector<double> scratch(static_cast<int>(program->scratch_bytes / 8),
                                NAN);
    Interpret(*program, {.input = (in_place ? output : input).data(),
                         .output = output.data(),
                         .second = filter.data(),
                         .scratch = scratch.data()});
    ASSERT_THAT(output,
                Pointwise(DoubleNear(7e-13),
                          testing::DirectSum(t, input.data(), filter.data())))
        << ::testing::PrintToString(Passes(t));
  }

  std::vector<std::string> Passes(const Transform& t) const {
    const Program program = *PlanProgram(t, chip_);
    std::vector<std::string> lines;
    lines.reserve(program.passes.size());
    for (const Pass& pass : program.passes) lines.push_back(Explain(pass));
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
                      .input = {{Precision::kF64, Parts::kReal},
                                {kFrames, kFrames + 1},
                                {0, 1}},
                      .output = Dense({kFrames, 2}),
                      .framing = Framing{.dim = 0}}),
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
