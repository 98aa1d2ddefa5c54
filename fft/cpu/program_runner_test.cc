// Checks the kernels of every instruction set against the interpreter, which
// defines what a program means.

#include "ndfft/fft/cpu/program_runner.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <optional>
#include <random>
#include <string>
#include <vector>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "ndfft/fft/cpu/chip.h"
#include "ndfft/fft/cpu/kernels.h"
#include "ndfft/fft/planner/factors.h"
#include "ndfft/fft/planner/interpreter.h"
#include "ndfft/fft/planner/planner.h"
#include "ndfft/tensor/half.h"

namespace ndfft::cpu {
namespace {

using internal::Axis;
using internal::Domain;
using internal::Operand;
using internal::Parts;
using internal::Precision;
using internal::Transform;
using Shape = absl::InlinedVector<int64_t, 6>;

// With a small limit, short lines take the paths of long ones.
class ImpatientChip : public CpuChip {
 public:
  ImpatientChip(absl::Span<const Kernels> kernels, int64_t longest, bool joins)
      : CpuChip(kernels), longest_(longest), joins_(joins) {}

  internal::Factors Split(const internal::Lines& lines) const override {
    return SplitEvenly(lines, longest_);
  }
  std::optional<double> Cost(const internal::Pass& pass) const override {
    return joins_ || pass.sweeps.size() == 1 ? 1 : 100;
  }

 private:
  int64_t longest_;
  bool joins_;
};

// Reals of one precision, just enough of them for some strides.
class Plane {
 public:
  Plane(const Operand& operand, const Shape& strides, Precision precision)
      : precision_(precision) {
    const int parts = operand.element.parts == Parts::kInterleaved ? 2 : 1;
    int64_t last = 0;
    for (size_t dim = 0; dim < strides.size(); ++dim) {
      const int64_t span = (operand.shape[dim] - 1) * strides[dim] * parts;
      (span < 0 ? first_ : last) += std::abs(span);
    }
    size_ = first_ + last + parts;
    bytes_.resize(size_ * real_bytes());
  }

  int64_t size() const { return size_; }
  void* data() { return bytes_.data() + first_ * real_bytes(); }

  double Get(int64_t i) const {
    switch (precision_) {
      case Precision::kF16:
        return Widen(At<internal::Float16>(i));
      case Precision::kBF16:
        return Widen(At<internal::BFloat16>(i));
      default:
        return precision_ == Precision::kF32 ? At<float>(i) : At<double>(i);
    }
  }

  void Set(int64_t i, float value) {
    switch (precision_) {
      case Precision::kF16:
        return Put(i, internal::Narrow<internal::Float16>(value));
      case Precision::kBF16:
        return Put(i, internal::Narrow<internal::BFloat16>(value));
      default:
        return precision_ == Precision::kF32 ? Put(i, value)
                                             : Put<double>(i, value);
    }
  }

 private:
  int real_bytes() const {
    return internal::Element{precision_, Parts::kReal}.bytes();
  }
  template <typename T>
  T At(int64_t i) const {
    return reinterpret_cast<const T*>(bytes_.data())[i];
  }
  template <typename T>
  void Put(int64_t i, T value) {
    reinterpret_cast<T*>(bytes_.data())[i] = value;
  }

  Precision precision_;
  int64_t first_ = 0;
  int64_t size_ = 0;
  std::vector<std::byte> bytes_;
};

// The memory of one call. Equal seeds give equal values, which every precision
// holds exactly.
struct Call {
  Call(const Transform& t, uint64_t seed, int64_t scratch_bytes)
      : scratch(scratch_bytes, std::byte{0xff}) {
    const Precision precision = t.input.element.precision;
    for (const Operand* operand : {&t.input, &t.output}) {
      planes.emplace_back(*operand, operand->strides, precision);
      planes.emplace_back(*operand, operand->imag_strides, precision);
    }
    if (t.filter) {
      planes.emplace_back(t.filter->operand, t.filter->operand.strides,
                          precision);
    } else {
      planes.emplace_back(Operand{.shape = {t.axes[0].length}}, Shape{1},
                          ComputePrecision(precision));
    }
    std::minstd_rand random(seed);
    for (Plane& plane : planes) {
      for (int64_t i = 0; i < plane.size(); ++i) {
        plane.Set(i, static_cast<float>(random() % 257) / 128 - 1);
      }
    }
    in_place = t.input == t.output;
  }

  template <typename Slots>
  Slots As() {
    return {planes[in_place ? 2 : 0].data(),
            planes[in_place ? 3 : 1].data(),
            planes[2].data(),
            planes[3].data(),
            planes[4].data(),
            scratch.data()};
  }

  std::vector<Plane> planes;
  std::vector<std::byte> scratch;
  bool in_place = false;
};

// The largest difference anywhere in memory, over the largest value there.
double Difference(const Call& actual, const Call& expected) {
  double difference = 0;
  double largest = 1;
  for (size_t p = 0; p < actual.planes.size(); ++p) {
    for (int64_t i = 0; i < actual.planes[p].size(); ++i) {
      const double value = expected.planes[p].Get(i);
      const double error = std::abs(actual.planes[p].Get(i) - value);
      if (std::isnan(error)) return HUGE_VAL;
      difference = std::max(difference, error);
      largest = std::max(largest, std::abs(value));
    }
  }
  return difference / largest;
}

// The relative L2 error of a dense output.
double OutputError(const Call& actual, const Call& expected) {
  double error = 0;
  double size = 0;
  for (int64_t i = 0; i < actual.planes[2].size(); ++i) {
    const double value = expected.planes[2].Get(i);
    error += std::pow(actual.planes[2].Get(i) - value, 2);
    size += value * value;
  }
  return std::sqrt(error / size);
}

Transform WithPrecision(Transform t, Precision precision) {
  t.input.element.precision = t.output.element.precision = precision;
  if (t.filter) t.filter->operand.element.precision = precision;
  return t;
}

Operand Dense(const Shape& shape, Parts parts = Parts::kInterleaved) {
  Operand operand = {{Precision::kF32, parts}, shape, shape};
  int64_t stride = 1;
  for (size_t dim = shape.size(); dim-- > 0; stride *= shape[dim]) {
    operand.strides[dim] = stride;
  }
  return operand;
}

// The parameter counts the targets, from the widest.
class TargetTest : public ::testing::TestWithParam<size_t> {
 protected:
  int64_t Draw(int64_t low, int64_t high) {
    return std::uniform_int_distribution<int64_t>(low, high)(random_);
  }
  bool OneIn(int64_t n) { return Draw(1, n) == 1; }

  Shape RandomStrides(const Shape& shape, bool may_broadcast) {
    std::vector<int> order(shape.size());
    std::iota(order.rbegin(), order.rend(), 0);
    if (OneIn(4)) std::ranges::shuffle(order, random_);
    Shape strides(shape.size());
    int64_t stride = OneIn(10) ? 2 : 1;
    for (const int dim : order) {
      if (may_broadcast && OneIn(20)) continue;
      strides[dim] = OneIn(12) ? -stride : stride;
      stride = stride * shape[dim] + (OneIn(6) ? 1 : 0);
    }
    return strides;
  }

  Operand RandomOperand(const Shape& shape, Parts parts, bool is_input) {
    if (parts == Parts::kInterleaved && OneIn(4)) parts = Parts::kPlanar;
    Operand operand = {{.parts = parts}, shape, RandomStrides(shape, is_input)};
    if (parts == Parts::kPlanar) {
      operand.imag_strides =
          OneIn(3) ? RandomStrides(shape, is_input) : operand.strides;
    }
    return operand;
  }

  // Either few lines that may fit along the lanes, or many short ones.
  Transform RandomAxes(Shape& shape) {
    const int64_t lanes = SupportedKernels(Precision::kF32)[GetParam()].lanes;
    Transform t;
    if (OneIn(3)) {
      shape = {Draw(1, 2), 1};
      const int64_t length = OneIn(3) ? Draw(lanes * lanes / 2, lanes * lanes)
                                      : lanes * Draw(lanes, 2 * lanes + 4);
      t.axes = {{.dim = 1, .length = length}};
      return t;
    }
    shape = {OneIn(2) ? 1 : Draw(1, 3), OneIn(2) ? 1 : Draw(1, 2 * lanes + 2)};
    shape.insert(shape.begin() + Draw(0, 2), 0);
    for (int dim = 0; dim < 3; ++dim) {
      if (shape[dim] == 0) {
        t.axes.push_back({.dim = dim, .length = Draw(1, 40)});
      } else if (OneIn(4)) {
        t.axes.push_back({.dim = dim, .length = shape[dim]});
      }
    }
    std::ranges::shuffle(t.axes, random_);
    return t;
  }

  Transform RandomTransform() {
    Shape in;
    Transform t = RandomAxes(in);
    Shape out = in;
    t.domain = static_cast<Domain>(Draw(0, 2));
    t.inverse = OneIn(2);
    t.scale = OneIn(2) ? 1 : 0.375;
    t.edge_weight = OneIn(4) ? 2 : 1;
    for (Axis& axis : t.axes) {
      const auto pick = [&](Domain halving, int64_t& extent, int64_t& tail) {
        const bool halved = &axis == &t.axes.back() && t.domain == halving;
        const int64_t full = halved ? axis.length / 2 + 1 : axis.length;
        extent = OneIn(3) ? Draw(1, full + 1) : full;
        if (!halved && extent < full && OneIn(2)) tail = extent / 2;
      };
      pick(Domain::kComplexToReal, in[axis.dim], axis.input_tail);
      pick(Domain::kRealToComplex, out[axis.dim], axis.output_tail);
    }
    const auto parts = [&](Domain real) {
      return t.domain == real || OneIn(10) ? Parts::kReal : Parts::kInterleaved;
    };
    t.input = RandomOperand(in, parts(Domain::kRealToComplex), true);
    t.output = RandomOperand(out, parts(Domain::kComplexToReal), false);
    if (in == out && t.input.element == t.output.element && OneIn(2)) {
      t.input = t.output;
    }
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
      axis.output_first = OneIn(2) ? 0 : Draw(0, axis.length - 1);
      out[axis.dim] = Draw(1, axis.length - axis.output_first);
    }
    const bool real = OneIn(2);
    const Parts parts = real ? Parts::kReal : Parts::kInterleaved;
    t.domain = real ? Domain::kRealToComplex : Domain::kComplex;
    t.input = RandomOperand(in, parts, true);
    t.output = RandomOperand(out, parts, false);
    internal::Filter& filter = t.filter.emplace();
    filter.operand = Dense(taps, parts);
    filter.operand.strides = RandomStrides(taps, true);
    filter.conjugate = OneIn(2);
    return t;
  }

  Transform RandomFraming() {
    Shape shape;
    const int64_t n = RandomAxes(shape).axes[0].length;
    const int64_t frames = n > 40 ? Draw(1, 3) : Draw(1, 35);
    const int64_t hop = OneIn(4) ? 1 : Draw(1, n);
    const int64_t padding = OneIn(2) ? 0 : (n - 1) / 2;
    const int64_t samples =
        std::max(padding + 1, (frames - 1) * hop + n - 2 * padding);
    return {.domain = Domain::kRealToComplex,
            .axes = {{.dim = 1, .length = n}},
            .input = {{.parts = Parts::kReal},
                      {frames, samples},
                      {0, OneIn(4) ? -2 : 1}},
            .output = RandomOperand(
                {frames, n / 2 + 1},
                OneIn(2) ? Parts::kPower : Parts::kInterleaved, false),
            .framing = {{.dim = 0, .hop = hop, .padding = padding}}};
  }

  void ExpectRight(const Transform& shapes) {
    constexpr double kTolerance[] = {1e-3, 8e-3, 3e-6, 6e-15};
    const auto precision =
        static_cast<Precision>(OneIn(3) ? Draw(0, 1) : Draw(2, 3));
    Transform t = WithPrecision(shapes, precision);
    const Transform wide = WithPrecision(t, ComputePrecision(precision));
    const auto kernels =
        SupportedKernels(ComputePrecision(precision)).subspan(GetParam(), 1);
    const ImpatientChip chip(kernels, OneIn(2) ? 1 << 20 : 26 + Draw(0, 40),
                             OneIn(2));
    const internal::Program program = *PlanProgram(t, chip);
    const internal::Program definition = *PlanProgram(wide, chip);
    const uint64_t seed = random_();
    Call expected(wide, seed, definition.scratch_bytes);
    Interpret(definition, expected.As<internal::HostSlots>());

    const auto runner = *ProgramRunner::Create(kernels, program);
    Call actual(t, seed, program.scratch_bytes);
    ASSERT_TRUE(runner->Run(actual.As<internal::Addresses>(), 1).ok());
    ASSERT_LT(Difference(actual, expected),
              kTolerance[static_cast<int>(precision)])
        << runner->Explain();
  }

  std::mt19937_64 random_{1};  // NOLINT: the seed is fixed on purpose.
};

TEST_P(TargetTest, RandomTransforms) {
  for (int i = 0; i < 1000 && !HasFailure(); ++i) {
    ExpectRight(RandomTransform());
  }
}

TEST_P(TargetTest, RandomConvolutions) {
  for (int i = 0; i < 200 && !HasFailure(); ++i) {
    ExpectRight(RandomConvolution());
  }
}

TEST_P(TargetTest, RandomFramings) {
  for (int i = 0; i < 300 && !HasFailure(); ++i) ExpectRight(RandomFraming());
}

// Every radix, both ways of dealing lanes, and Bluestein's algorithm.
TEST_P(TargetTest, IsAsAccurateAsPromised) {
  for (const Precision precision : {Precision::kF32, Precision::kF64}) {
    const auto kernels = SupportedKernels(precision).subspan(GetParam(), 1);
    for (const int64_t n : {97, 120, 243, 251, 350, 512, 1001, 1440}) {
      const Transform t = WithPrecision(
          {.axes = {{.length = n}}, .input = Dense({n}), .output = Dense({n})},
          precision);
      const internal::Program program = *PlanProgram(t, CpuChip(kernels));
      Call actual(t, n, program.scratch_bytes);
      const auto runner = *ProgramRunner::Create(kernels, program);
      ASSERT_TRUE(runner->Run(actual.As<internal::Addresses>(), 1).ok());

      // One sweep, and so one rounding.
      const Transform wide = WithPrecision(t, Precision::kF64);
      Call expected(wide, n, 0);
      Interpret(*PlanProgram(wide, ImpatientChip(kernels, 1 << 20, false)),
                expected.As<internal::HostSlots>());
      const double bound = precision == Precision::kF32 ? 5e-7 : 1e-15;
      EXPECT_LT(OutputError(actual, expected),
                internal::IsSmooth(n, 13) ? bound : 2 * bound)
          << runner->Explain();
    }
  }
}

// Ties go to even, the largest values to infinity, and any NaN stays one.
TEST_P(TargetTest, RoundsHalvesLikeScalarCode) {
  constexpr int64_t kLines = 4096;
  const auto kernels = SupportedKernels(Precision::kF32).subspan(GetParam(), 1);
  for (const Precision half : {Precision::kF16, Precision::kBF16}) {
    Transform t = {.axes = {{.length = 1}},
                   .input = Dense({1, kLines}),
                   .output = Dense({1, kLines})};
    t.output.element.precision = half;
    Plane in(t.input, t.input.strides, Precision::kF32);
    Plane actual(t.output, t.output.strides, half);
    Plane expected = actual;
    constexpr uint32_t kEdges[] = {0x7fffffff, 0xffffffff, 0x7f7fffff,
                                   0x7f800000};
    for (int64_t i = 0; i < in.size(); ++i) {
      const auto bits = static_cast<uint32_t>(random_()) & ~0U << Draw(0, 16);
      const auto value = std::bit_cast<float>(i < 4 ? kEdges[i] : bits);
      in.Set(i, value);
      expected.Set(i, value);
    }
    const auto runner =
        *ProgramRunner::Create(kernels, *PlanProgram(t, CpuChip(kernels)));
    ASSERT_TRUE(
        runner->Run({.input = in.data(), .output = actual.data()}, 1).ok());
    for (int64_t i = 0; i < in.size(); ++i) {
      ASSERT_THAT(actual.Get(i),
                  ::testing::NanSensitiveDoubleEq(expected.Get(i)))
          << "from " << in.Get(i);
    }
  }
}

INSTANTIATE_TEST_SUITE_P(
    Supported, TargetTest,
    ::testing::Range<size_t>(0, SupportedKernels(Precision::kF32).size()),
    [](const auto& info) {
      return SupportedKernels(Precision::kF32)[info.param].name;
    });

TEST(ProgramRunnerTest, GivesTheSameBitsAtAnyThreadCount) {
  const std::vector<std::pair<Shape, std::vector<int>>> cases = {
      {{301, 1000}, {1}},       {{1000, 301}, {0}},      {{101, 1009}, {1}},
      {{37, 60, 50}, {1, 2}},   {{3, 500, 300}, {1, 2}}, {{1 << 18}, {0}},
      {{45, 50, 55}, {0, 1, 2}}};
  for (const auto& [shape, dims] : cases) {
    Transform t = {.input = Dense(shape), .output = Dense(shape)};
    for (const int dim : dims) t.axes.push_back({dim, shape[dim]});
    const auto runner = *ProgramRunner::Create(t);
    const auto run = [&](int threads) {
      Call call(t, 1, static_cast<int64_t>(runner->workspace_bytes()));
      EXPECT_TRUE(runner->Run(call.As<internal::Addresses>(), threads).ok());
      return call;
    };
    const Call alone = run(1);
    for (const int threads : {2, 7}) {
      EXPECT_EQ(Difference(run(threads), alone), 0) << runner->Explain();
    }
  }
}

TEST(ProgramRunnerTest, PlansLongLinesWithSmallTables) {
  for (const int64_t n : {1L << 31, 3486784401L, 815730721L, 4293918720L}) {
    const Operand line = Dense({n});
    const auto runner = ProgramRunner::Create(
        {.axes = {{.length = n}}, .input = line, .output = line});
    ASSERT_TRUE(runner.ok()) << runner.status();
    EXPECT_LT((*runner)->retained_bytes(), 8 << 20) << (*runner)->Explain();
  }
}

// Lines across the lanes would need a buffer for all of them, on each thread.
TEST(ProgramRunnerTest, TakesLongStridedLinesOneByOne) {
  Transform t = {.axes = {{.dim = 1, .length = 1 << 16}},
                 .input = Dense({64, 1 << 16}),
                 .output = Dense({64, 1 << 16})};
  t.input.strides = t.output.strides = {1 << 17, 2};
  EXPECT_THAT((*ProgramRunner::Create(t))->Explain(),
              ::testing::EndsWith(" along 1"));
}

TEST(ProgramRunnerTest, RefusesTablesBeyondMemory) {
  constexpr int64_t kPrime = 4294967291;
  const Operand line = {{Precision::kF64}, {kPrime}, {1}};
  EXPECT_EQ(ProgramRunner::Create(
                {.axes = {{.length = kPrime}}, .input = line, .output = line})
                .status()
                .code(),
            absl::StatusCode::kResourceExhausted);
}

}  // namespace
}  // namespace ndfft::cpu
