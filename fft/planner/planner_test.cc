#include "ndfft/fft/planner/planner.h"

#include <algorithm>
#include <cmath>
#include <complex>
#include <cstdint>
#include <numbers>
#include <optional>
#include <random>
#include <string>
#include <vector>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "ndfft/fft/planner/explain.h"
#include "ndfft/fft/planner/factors.h"
#include "ndfft/fft/planner/interpreter.h"

namespace ndfft::internal {
namespace {

using ::testing::ElementsAre;
using Shape = absl::InlinedVector<int64_t, 6>;
using Value = std::complex<double>;

// With tiny limits, short lines take the paths of long ones.
struct ToyChip : Chip {
  int64_t longest = 1 << 20;
  int64_t cell = 0;

  int LargestRadix(Precision) const override { return 5; }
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

int64_t Size(const Shape& shape) {
  int64_t size = 1;
  for (const int64_t extent : shape) size *= extent;
  return size;
}

Operand Dense(const Shape& shape, Parts parts = Parts::kInterleaved) {
  Operand operand = {{Precision::kF64, parts}, shape, shape};
  int64_t stride = 1;
  for (size_t dim = shape.size(); dim-- > 0; stride *= shape[dim]) {
    operand.strides[dim] = stride;
  }
  return operand;
}

Shape Coordinates(int64_t index, Shape shape) {
  for (size_t dim = shape.size(); dim-- > 0;) {
    const int64_t extent = std::exchange(shape[dim], index % shape[dim]);
    index /= extent;
  }
  return shape;
}

struct Array {
  Operand operand;
  std::vector<double> values = std::vector<double>(2 * Size(operand.shape));

  Value At(const Shape& at) const {
    int64_t i = 0;
    for (size_t dim = 0; dim < at.size(); ++dim) {
      i += at[dim] * operand.strides[dim];
    }
    return operand.element.parts == Parts::kReal
               ? values[i]
               : Value(values[2 * i], values[2 * i + 1]);
  }
};

// What the input entry at `from` is multiplied by on its way to `to`.
Value Coefficient(const Transform& t, Shape from, Shape to) {
  Value product = t.scale;
  for (const Axis& axis : t.axes) {
    const int64_t n = axis.length;
    const auto point = [&](Shape& at, const Operand& operand, int64_t tail) {
      const int64_t i = std::exchange(at[axis.dim], 0);
      const int64_t from_end = operand.shape[axis.dim] - i;
      return from_end <= tail ? n - from_end : i;
    };
    const int64_t j = point(from, t.input, axis.input_tail);
    const int64_t k = point(to, t.output, axis.output_tail);
    if (j >= n || k >= n) return 0;
    if (&axis == &t.axes.back() && t.domain != Domain::kComplex) {
      const bool to_real = t.domain == Domain::kComplexToReal;
      const int64_t bin = to_real ? j : k;
      if (2 * bin > n) return 0;
      product *= 2 * bin % n == 0 ? t.edge_weight : to_real ? 2 : 1;
    }
    const double turns =
        static_cast<double>(j * k % n) / static_cast<double>(n);
    product *= std::polar(1.0, (t.inverse ? 2 : -2) * std::numbers::pi * turns);
  }
  return from == to ? product : 0;
}

Value ConvolutionCoefficient(const Transform& t, const Array& filter,
                             Shape from, Shape to) {
  Shape tap = to;
  for (const Axis& axis : t.axes) {
    tap[axis.dim] += axis.output_first - from[axis.dim];
    if (tap[axis.dim] < 0 || tap[axis.dim] >= filter.operand.shape[axis.dim]) {
      return 0;
    }
    from[axis.dim] = to[axis.dim];
  }
  return from == to ? filter.At(tap) : 0;
}

class PlannerTest : public ::testing::Test {
 protected:
  int64_t Draw(int64_t low, int64_t high) {
    return std::uniform_int_distribution<int64_t>(low, high)(random_);
  }

  Array Random(const Operand& operand) {
    Array array = {operand};
    for (double& x : array.values) {
      x = std::uniform_real_distribution<>(-1, 1)(random_);
    }
    return array;
  }

  // One to three axes among three dimensions, with extents yet to be set.
  Transform RandomAxes(Shape& shape) {
    std::vector<int> dims = {0, 1, 2};
    std::ranges::shuffle(dims, random_);
    dims.resize(Draw(1, 3));
    shape = {Draw(1, 2), Draw(1, 3), Draw(1, 2)};
    Transform t;
    for (const int dim : dims) {
      const int64_t longest = !t.axes.empty() ? 4 : dims.size() == 1 ? 160 : 30;
      t.axes.push_back({.dim = dim, .length = Draw(1, longest)});
    }
    std::ranges::shuffle(t.axes, random_);
    return t;
  }

  Transform RandomTransform() {
    Shape in;
    Transform t = RandomAxes(in);
    Shape out = in;
    t.domain = static_cast<Domain>(Draw(0, 2));
    t.inverse = Draw(0, 1) == 1;
    t.scale = 0.75;
    t.edge_weight = Draw(0, 1) == 1 ? 1 : 2;
    for (Axis& axis : t.axes) {
      const auto pick = [&](Domain halving, int64_t& extent, int64_t& tail) {
        const bool halved = &axis == &t.axes.back() && t.domain == halving;
        const int64_t full = halved ? axis.length / 2 + 1 : axis.length;
        extent = Draw(0, 1) == 1 ? full : Draw(1, full + 1);
        if (!halved && extent <= full && Draw(0, 2) == 0) tail = extent / 2;
      };
      pick(Domain::kComplexToReal, in[axis.dim], axis.input_tail);
      pick(Domain::kRealToComplex, out[axis.dim], axis.output_tail);
    }
    const auto parts = [&](Domain real) {
      return t.domain == real || Draw(0, 7) == 0 ? Parts::kReal
                                                 : Parts::kInterleaved;
    };
    t.input = Dense(in, parts(Domain::kRealToComplex));
    t.output = Dense(out, parts(Domain::kComplexToReal));
    return t;
  }

  Transform RandomConvolution() {
    Shape in;
    Transform t = RandomAxes(in);
    Shape taps = in;
    Shape out = in;
    for (Axis& axis : t.axes) {
      in[axis.dim] = Draw(1, axis.length);
      taps[axis.dim] = axis.length + 1 - in[axis.dim];
      axis.output_first = Draw(0, 1) * Draw(0, axis.length - 1);
      out[axis.dim] = Draw(1, axis.length - axis.output_first);
    }
    const bool real = Draw(0, 1) == 1;
    const Parts parts = real ? Parts::kReal : Parts::kInterleaved;
    t.domain = real ? Domain::kRealToComplex : Domain::kComplex;
    t.input = Dense(in, parts);
    t.output = Dense(out, parts);
    Operand filter = Dense(taps, parts);
    filter.strides[Draw(0, 2)] *= Draw(0, 1);
    t.filter = {filter};
    return t;
  }

  void ExpectRight(const Transform& t) {
    chip_.longest = Draw(0, 2) == 0 ? 1000 : 10;
    chip_.cell = Draw(0, 1) * Draw(0, 400);
    const absl::StatusOr<Program> program = PlanProgram(t, chip_);
    ASSERT_TRUE(program.ok()) << program.status();
    const Array input = Random(t.input);
    const Array filter = Random(t.filter ? t.filter->operand : t.input);
    const bool in_place =
        t.input == t.output &&
        program->passes[0].sweeps[0].source.placement.head > 0;
    Array output = in_place ? input : Random(t.output);
    std::vector<double> scratch(static_cast<int>(program->scratch_bytes / 8),
                                NAN);
    Interpret(*program, {.input = (in_place ? output : input).values.data(),
                         .output = output.values.data(),
                         .second = filter.values.data(),
                         .scratch = scratch.data()});
    for (int64_t k = 0; k < Size(t.output.shape); ++k) {
      const Shape to = Coordinates(k, t.output.shape);
      Value sum = 0;
      for (int64_t j = 0; j < Size(t.input.shape); ++j) {
        const Shape from = Coordinates(j, t.input.shape);
        sum += input.At(from) *
               (t.filter ? ConvolutionCoefficient(t, filter, from, to)
                         : Coefficient(t, from, to));
      }
      if (t.output.element.parts == Parts::kReal) sum.imag(0);
      ASSERT_LT(std::abs(output.At(to) - sum), 1e-12)
          << "at " << k << " of " << ::testing::PrintToString(Passes(t));
    }
  }

  std::vector<std::string> Passes(const Transform& t) const {
    const Program program = *PlanProgram(t, chip_);
    std::vector<std::string> lines;
    lines.reserve(program.passes.size());
    for (const Pass& pass : program.passes) lines.push_back(Explain(pass));
    return lines;
  }

  ToyChip chip_;
  std::mt19937_64 random_{1};  // NOLINT: the seed is fixed on purpose.
};

TEST_F(PlannerTest, RandomTransformsEqualTheDirectSum) {
  for (int i = 0; i < 1500 && !HasFailure(); ++i) {
    ExpectRight(RandomTransform());
  }
}

TEST_F(PlannerTest, RandomConvolutionsEqualTheDirectSum) {
  for (int i = 0; i < 500 && !HasFailure(); ++i) {
    ExpectRight(RandomConvolution());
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
