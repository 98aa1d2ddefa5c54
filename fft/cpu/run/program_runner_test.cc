// Checks the kernels of every instruction set against the interpreter, which
// defines what a program means.

#include "ndfft/fft/cpu/run/program_runner.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <random>
#include <string>
#include <utility>
#include <vector>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "ndfft/fft/cpu/kernel/kernels.h"
#include "ndfft/fft/cpu/kernel/stage_list.h"
#include "ndfft/fft/cpu/model/chip.h"
#include "ndfft/fft/cpu/model/pass_tiling.h"
#include "ndfft/fft/planner/factors.h"
#include "ndfft/fft/planner/planner.h"
#include "ndfft/fft/testing/interpreter.h"
#include "ndfft/fft/testing/random_transforms.h"
#include "ndfft/tensor/half.h"

namespace ndfft::cpu {
namespace {

using internal::Domain;
using internal::Operand;
using internal::Parts;
using internal::Precision;
using internal::Transform;
using testing::Dense;
using ::testing::HasSubstr;
using ::testing::Not;
using testing::Outline;
using testing::RandomTransforms;
using testing::Shape;

// With a small limit, short lines take the paths of long ones.
class ImpatientChip : public CpuChip {
 public:
  ImpatientChip(absl::Span<const Kernels> kernels, int64_t longest, bool joins)
      : CpuChip(kernels), longest_(longest), joins_(joins) {}

  internal::Factors Split(const internal::Lines& lines) const override {
    const auto primes = LargePrimes(lines.length);
    return SplitEvenly(
        lines,
        std::max<int64_t>(longest_, primes.empty() ? 0 : 2 * primes.back()));
  }
  int64_t ChunkBytes() const override { return 200 * longest_; }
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
    const Operand filter = t.filter ? t.filter->operand : Operand{};
    const Operand window = t.framing ? t.framing->window : Operand{};
    planes.emplace_back(filter, filter.strides, precision);
    planes.emplace_back(window, window.strides, precision);
    std::minstd_rand random(seed);
    for (Plane& plane : planes) {
      for (int64_t i = 0; i < plane.size(); ++i) {
        plane.Set(i, static_cast<float>(random() % 257) / 128 - 1);
      }
    }
    // A window keeps clear of zero, which its envelope would magnify errors by.
    for (int64_t i = 0; i < planes[5].size(); ++i) {
      planes[5].Set(i, static_cast<float>(random() % 65) / 64 + 1);
    }
    in_place = t.input == t.output && CanRunInPlace(t);
  }

  internal::Addresses addresses() {
    return {planes[in_place ? 2 : 0].data(),
            planes[in_place ? 3 : 1].data(),
            planes[2].data(),
            planes[3].data(),
            planes[4].data(),
            planes[5].data(),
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
  if (t.framing) t.framing->window.element.precision = precision;
  return t;
}

Transform DenseDft(const Shape& shape, const std::vector<int>& dims,
                   Precision precision = Precision::kF32) {
  Transform t = {.input = Dense(shape), .output = Dense(shape)};
  for (const int dim : dims) t.axes.push_back({dim, shape[dim]});
  return WithPrecision(t, precision);
}

// The parameter counts the targets, from the widest.
class TargetTest : public ::testing::TestWithParam<size_t> {
 protected:
  int64_t Draw(int64_t low, int64_t high) { return random_.Draw(low, high); }
  bool OneIn(int64_t n) { return random_.OneIn(n); }

  static absl::Span<const Kernels> Target(
      Precision precision = Precision::kF32) {
    return SupportedKernels(ComputePrecision(precision)).subspan(GetParam(), 1);
  }

  // Either few lines that may fit along the lanes, or many short ones.
  Outline RandomOutline() {
    const int64_t lanes = Target()[0].lanes;
    if (OneIn(3)) {
      const int64_t used = OneIn(2) ? lanes : Draw(lanes / 2, lanes);
      const int64_t length =
          OneIn(4) ? Draw(lanes * lanes / 2, lanes * lanes)
                   : used * Draw(lanes / 2, 2 * lanes + 4) * Draw(1, 2);
      return {{Draw(1, 2), 1}, {{.dim = 1, .length = length}}};
    }
    Outline outline = {
        {OneIn(2) ? 1 : Draw(1, 3), OneIn(2) ? 1 : Draw(1, 2 * lanes + 2)}};
    auto& [shape, axes] = outline;
    shape.insert(shape.begin() + Draw(0, 2), 0);
    for (int dim = 0; dim < 3; ++dim) {
      if (shape[dim] == 0) {
        axes.push_back({.dim = dim, .length = Draw(1, 40)});
      } else if (OneIn(4)) {
        axes.push_back({.dim = dim, .length = shape[dim]});
      }
    }
    std::ranges::shuffle(axes, random_.engine());
    return outline;
  }

  // Items of one to three short axes.
  Outline RandomBlocks() {
    constexpr int64_t kLongest[] = {16, 9, 4};
    Outline outline = {{OneIn(4) ? 1 : Draw(2, 40)}};
    const auto rank = static_cast<int>(Draw(1, 3));
    for (int dim = 1; dim <= rank; ++dim) {
      outline.shape.push_back(0);
      outline.axes.push_back(
          {.dim = dim, .length = Draw(2, kLongest[rank - 1])});
    }
    if (OneIn(4)) std::ranges::shuffle(outline.axes, random_.engine());
    return outline;
  }

  // Any way to run a pass must be right, whatever the estimates say of it.
  PassTiling AnyTiling(absl::Span<const Kernels> kernels,
                       const internal::Pass& pass) {
    const auto pick = [&](const std::vector<Tiling>& tilings) {
      return tilings[Draw(0, std::ssize(tilings) - 1)];
    };
    PassTiling tiling;
    const bool lone = pass.sweeps.size() == 1;
    for (const internal::Sweep& sweep : pass.sweeps) {
      tiling.sweeps.push_back(
          pick(ListTilings(kernels, sweep, lone ? pass.outer : sweep.inner)));
    }
    const std::vector<Tiling> bundles = ListBundles(kernels, pass);
    if (!bundles.empty() && !OneIn(3)) tiling.bundles = pick(bundles);
    return tiling;
  }

  void ExpectRight(const Transform& shapes) {
    constexpr double kTolerance[] = {1e-3, 8e-3, 3e-6, 6e-15};
    const auto precision =
        static_cast<Precision>(OneIn(3) ? Draw(0, 1) : Draw(2, 3));
    Transform t = WithPrecision(shapes, precision);
    const Transform wide = WithPrecision(t, ComputePrecision(precision));
    const auto kernels = Target(precision);
    const ImpatientChip chip(kernels, OneIn(2) ? 1 << 20 : 26 + Draw(0, 40),
                             OneIn(2));
    const internal::Program program = *PlanProgram(t, chip);
    const internal::Program definition = *PlanProgram(wide, chip);
    const uint64_t seed = random_.engine()();
    Call expected(wide, seed, definition.scratch_bytes);
    Interpret(definition, expected.addresses());

    const auto runner = *ProgramRunner::Create(
        kernels, program, [&](auto set, const internal::Pass& pass) {
          return OneIn(3) ? TilePass(set, pass) : AnyTiling(set, pass);
        });
    explained_ += runner->Explain();
    Call actual(t, seed, program.scratch_bytes);
    ASSERT_TRUE(runner->Run(actual.addresses(), 1).ok());
    ASSERT_LT(Difference(actual, expected),
              kTolerance[static_cast<int>(precision)])
        << runner->Explain();
  }

  RandomTransforms random_{RandomTransforms::Layouts::kAny};
  std::string explained_;  // Every plan so far.
};

TEST_P(TargetTest, RandomTransforms) {
  for (int i = 0; i < 1000 && !HasFailure(); ++i) {
    ExpectRight(random_.Dft(RandomOutline()));
  }
}

TEST_P(TargetTest, RandomConvolutions) {
  for (int i = 0; i < 200 && !HasFailure(); ++i) {
    ExpectRight(random_.Convolution(RandomOutline()));
  }
}

TEST_P(TargetTest, RandomCosines) {
  for (int i = 0; i < 300 && !HasFailure(); ++i) {
    ExpectRight(random_.Cosine(RandomOutline()));
  }
}

TEST_P(TargetTest, RandomFilterings) {
  for (int i = 0; i < 200 && !HasFailure(); ++i) {
    ExpectRight(random_.Filtering(RandomOutline()));
  }
}

TEST_P(TargetTest, RandomFramings) {
  for (int i = 0; i < 300 && !HasFailure(); ++i) {
    const int64_t length = RandomOutline().axes[0].length;
    ExpectRight(random_.Framing(Draw(1, length > 40 ? 3 : 35), length));
  }
}

TEST_P(TargetTest, RandomSmallBlocks) {
  for (int i = 0; i < 1000 && !HasFailure(); ++i) {
    ExpectRight(random_.WholeDft(RandomBlocks()));
  }
  EXPECT_THAT(explained_, HasSubstr("bundles"));
  if (Target()[0].radices[2].rows[Format::kInterleaved] != nullptr) {
    EXPECT_THAT(explained_, HasSubstr("rows"));
  }
}

// Channels that just fill the lanes, so that a tile's columns are far apart.
TEST_P(TargetTest, StacksColumns) {
  for (int i = 0; i < 300 && !HasFailure(); ++i) {
    const int64_t channels = Target()[0].lanes / Draw(1, 2);
    const Outline outline = {{Draw(2, 9), 0, channels},
                             {{.dim = 1, .length = Draw(1, 40)}}};
    ExpectRight(i % 3 == 0   ? random_.Dft(outline)
                : i % 3 == 1 ? random_.Cosine(outline)
                             : random_.Filtering(outline));
  }
}

// Whole axes of even lengths, whose orders the DFT's own kernels take over.
TEST_P(TargetTest, RandomOrders) {
  const int64_t lanes = Target()[0].lanes;
  for (int i = 0; i < 600 && !HasFailure(); ++i) {
    Outline outline = OneIn(3) ? RandomBlocks() : RandomOutline();
    for (internal::Axis& axis : outline.axes) {
      axis.length += -axis.length & (axis.length < lanes ? 3 : 7);
    }
    Transform t = random_.WholeDft(outline);
    if (OneIn(2)) {
      t = random_.Cosine(outline);
    } else {
      for (internal::Axis& axis : t.axes) {
        const bool halved = &axis == &t.axes.back();
        axis.input_centered =
            !OneIn(4) && !(halved && t.domain == Domain::kComplexToReal);
        axis.output_centered =
            !OneIn(4) && !(halved && t.domain == Domain::kRealToComplex);
      }
    }
    ExpectRight(t);
  }
}

// Both halves then lie in one place, but have other signs.
TEST_P(TargetTest, TakesSinesOfBroadcastLines) {
  for (int i = 0; i < 20 && !HasFailure(); ++i) {
    const Shape shape = {8 * Draw(1, 6), 32};
    Transform t = DenseDft(shape, {0});
    t.input = t.output = Dense(shape, Parts::kReal);
    t.input.strides[0] = 0;
    t.cosine = {.type = static_cast<int>(Draw(2, 4)), .sine = true};
    ExpectRight(t);
  }
}

TEST_P(TargetTest, BundlesBlocksOfCosines) {
  for (int i = 0; i < 100 && !HasFailure(); ++i) {
    const Shape shape = {Draw(2, 40), 8 * Draw(1, 2), 8};
    Transform t = DenseDft(shape, {1, 2});
    t.input = t.output = Dense(shape, Parts::kReal);
    t.cosine = {static_cast<int>(Draw(2, 4)), OneIn(2), 1.5, 0.75};
    t.scale = 0.125;
    ExpectRight(t);
  }
  EXPECT_THAT(explained_, HasSubstr("bundles"));
}

// Those that stay in registers have a kernel for each length, and the others a
// matrix.
TEST_P(TargetTest, EveryShortLine) {
  for (int64_t length = 2; length <= 256 && !HasFailure();
       length += length < kLongestMatrixLine ? 1 : 16) {
    const bool common = length <= 16 || length % 4 == 0;
    for (int i = 0; i < (!common ? 3 : length <= 64 ? 16 : 6); ++i) {
      Transform t = DenseDft({Draw(1, length <= 16 ? 19 : 5), length}, {1});
      t.inverse = OneIn(2);
      t.input.strides[0] += Draw(0, 1);
      ExpectRight(t);
    }
  }
  EXPECT_THAT(explained_, ::testing::ContainsRegex(" 1x(47|89|127) along"));
  if (Target()[0].cross(4).whole[8][Format::kInterleaved] != nullptr) {
    EXPECT_THAT(explained_, HasSubstr(" 4x4 along"));
  }
}

// Rows that fill the lanes or half of them, and wide, narrow and ragged ones.
TEST_P(TargetTest, FoldsLinesEveryWay) {
  const int64_t lanes = Target()[0].lanes;
  for (int i = 0; i < 150 && !HasFailure(); ++i) {
    const int64_t width = OneIn(3) ? lanes / 2 : Draw(2, 2 * lanes + 3);
    const int64_t length = width * Draw(lanes / 2, 2 * lanes + 3) * Draw(1, 2);
    const Outline outline = {{Draw(1, 3), 0}, {{.dim = 1, .length = length}}};
    ExpectRight(random_.WholeDft(outline));
  }
  EXPECT_THAT(explained_, ::testing::ContainsRegex(" 1x[0-9]*[13579] along"));
  if (Target()[0].cross(2).stage[Format::kInterleaved] != nullptr) {
    EXPECT_THAT(explained_,
                HasSubstr(" 2x" + std::to_string(lanes / 2) + " along"));
  }
}

// Every radix, large primes, both ways of dealing lanes, and Bluestein's
// algorithm.
TEST_P(TargetTest, IsAsAccurateAsPromised) {
  for (const Precision precision : {Precision::kF32, Precision::kF64}) {
    const auto kernels = Target(precision);
    for (const auto& [lines, n] : {std::pair(1, 120),
                                   {1, 127},
                                   {1, 243},
                                   {1, 251},
                                   {1, 350},
                                   {1, 512},
                                   {1, 1001},
                                   {1, 1440},
                                   {1, 450},
                                   {1, 500},
                                   {1, 17 * 32},
                                   {16, 17 * 19},
                                   {16, kLargestPrime}}) {
      const Transform t = DenseDft({lines, n}, {1}, precision);
      const internal::Program program = *PlanProgram(t, CpuChip(kernels));
      Call actual(t, n, program.scratch_bytes);
      const auto runner = *ProgramRunner::Create(kernels, program);
      ASSERT_TRUE(runner->Run(actual.addresses(), 1).ok());

      // One sweep, and so one rounding.
      const Transform wide = WithPrecision(t, Precision::kF64);
      Call expected(wide, n, 0);
      Interpret(*PlanProgram(wide, ImpatientChip(kernels, 1 << 20, false)),
                expected.addresses());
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
  const auto kernels = Target();
  for (const Precision half : {Precision::kF16, Precision::kBF16}) {
    Transform t = DenseDft({1, kLines}, {0});
    t.output.element.precision = half;
    Plane in(t.input, t.input.strides, Precision::kF32);
    Plane actual(t.output, t.output.strides, half);
    Plane expected = actual;
    constexpr uint32_t kEdges[] = {0x7fffffff, 0xffffffff, 0x7f7fffff,
                                   0x7f800000};
    for (int64_t i = 0; i < in.size(); ++i) {
      const auto bits =
          static_cast<uint32_t>(random_.engine()()) & ~0U << Draw(0, 16);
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

// Steps and counts of lines that take whole vectors, gathers and single values.
TEST_P(TargetTest, WidensEveryHalfLikeScalarCode) {
  const auto kernels = Target();
  for (const Precision half : {Precision::kF16, Precision::kBF16}) {
    for (const auto& [lines, step] :
         {std::pair(1 << 15, 1), {1 << 15, 3}, {1, 1}}) {
      Transform t = DenseDft({1, lines}, {0});
      t.input.element.precision = half;
      t.input.strides[1] = step;
      Plane in(t.input, t.input.strides, half);
      Plane out(t.output, t.output.strides, Precision::kF32);
      const auto runner =
          *ProgramRunner::Create(kernels, *PlanProgram(t, CpuChip(kernels)));
      const auto place = [&](int i) { return i / 2 * 2 * step + i % 2; };
      for (int first = 0; first < 1 << 16; first += 2 * lines) {
        for (int i = 0; i < 2 * lines; ++i) {
          static_cast<uint16_t*>(in.data())[place(i)] = first + i;
        }
        ASSERT_TRUE(
            runner->Run({.input = in.data(), .output = out.data()}, 1).ok());
        for (int i = 0; i < 2 * lines; ++i) {
          const double expected = in.Get(place(i));
          ASSERT_TRUE(std::isnan(expected) ? std::isnan(out.Get(i))
                                           : out.Get(i) == expected)
              << "bits " << first + i << " gave " << out.Get(i);
        }
      }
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
      {{301, 1000}, {1}},        {{1000, 301}, {0}},
      {{101, 1009}, {1}},        {{37, 60, 50}, {1, 2}},
      {{3, 500, 300}, {1, 2}},   {{1 << 18}, {0}},
      {{45, 50, 55}, {0, 1, 2}}, {{30001, 7}, {1}},
      {{4001, 6, 5}, {1, 2}}};
  for (const auto& [shape, dims] : cases) {
    const Transform t = DenseDft(shape, dims);
    const auto runner = *ProgramRunner::Create(t);
    const auto run = [&](int threads) {
      Call call(t, 1, static_cast<int64_t>(runner->workspace_bytes()));
      EXPECT_TRUE(runner->Run(call.addresses(), threads).ok());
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
    const auto runner = ProgramRunner::Create(DenseDft({n}, {0}));
    ASSERT_TRUE(runner.ok()) << runner.status();
    EXPECT_LT((*runner)->retained_bytes(), 8 << 20) << (*runner)->Explain();
  }
}

// Lines across the lanes would need a buffer for all of them, on each thread.
TEST(ProgramRunnerTest, TakesLongStridedLinesOneByOne) {
  Transform t = DenseDft({64, 1 << 16}, {1});
  t.input.strides = t.output.strides = {1 << 17, 2};
  EXPECT_THAT((*ProgramRunner::Create(t))->Explain(),
              ::testing::EndsWith(" along 1"));
}

TEST(ProgramRunnerTest, MultipliesByAPrimesMatrixOnlyWithBusyLanes) {
  const auto explain = [](const Shape& shape) {
    return (*ProgramRunner::Create(DenseDft(shape, {1})))->Explain();
  };
  EXPECT_THAT(explain({64, 197}), Not(HasSubstr("Bluestein")));
  EXPECT_THAT(explain({1, 197L * 64}), Not(HasSubstr("Bluestein")));
  EXPECT_THAT(explain({1, 197}), HasSubstr("Bluestein"));
  EXPECT_THAT(explain({64, 197L * 199}), HasSubstr("Bluestein"));
}

// The sweeps are factors of `length`, or of the longer one that Bluestein's
// algorithm convolves in, and the kernels can take each.
void ExpectWholeAndRunnable(const internal::Program& program, int64_t length) {
  SCOPED_TRACE(length);
  int64_t product = 1;
  bool convolves = false;
  for (const internal::Pass& pass : program.passes) {
    for (const internal::Sweep& sweep : pass.sweeps) {
      EXPECT_TRUE(internal::IsSmooth(sweep.length, kLargestPrime));
      EXPECT_LE(sweep.length, 1 << 19);
      if (!convolves) product *= sweep.length;
      convolves = convolves || sweep.filter.has_value();
    }
  }
  if (convolves) {
    EXPECT_GE(product, 2 * length - 2);
    EXPECT_LE(product, 3 * length);
  } else {
    EXPECT_EQ(product, length);
  }
}

TEST(ProgramRunnerTest, IsRightAtEveryLargePrime) {
  const auto kernels = SupportedKernels(Precision::kF32);
  for (int64_t prime = 17; prime <= kLargestPrime; ++prime) {
    if (internal::IsSmooth(prime, static_cast<int>(prime) - 1)) continue;
    for (const Shape& shape : {Shape{1, prime}, Shape{3, 2 * prime}}) {
      const Transform t = DenseDft(shape, {1});
      const auto runner = *ProgramRunner::Create(t);
      Call actual(t, prime, static_cast<int64_t>(runner->workspace_bytes()));
      ASSERT_TRUE(runner->Run(actual.addresses(), 1).ok());
      const Transform wide = WithPrecision(t, Precision::kF64);
      Call expected(wide, prime, 0);
      Interpret(*PlanProgram(wide, ImpatientChip(kernels, 1 << 20, false)),
                expected.addresses());
      EXPECT_LT(OutputError(actual, expected), 1e-6) << runner->Explain();
    }
  }
}

// Splitting must end, and cut no prime.
TEST(ProgramRunnerTest, PlansEveryLengthWithLargePrimes) {
  for (int64_t prime = 17; prime <= kLargestPrime; ++prime) {
    if (internal::IsSmooth(prime, static_cast<int>(prime) - 1)) continue;
    for (const int64_t rest :
         {1L, 2L, 34L, 1L << 20, 13L * 13 * 13 * 13 * 17 * 19}) {
      for (const int64_t lines : {1, 3, 16}) {
        const Transform t = DenseDft({lines, prime * rest}, {1});
        const auto program =
            PlanProgram(t, CpuChip(SupportedKernels(Precision::kF32)));
        ASSERT_TRUE(program.ok()) << prime << " x " << rest;
        ExpectWholeAndRunnable(*program, prime * rest);
      }
    }
  }
}

TEST(ProgramRunnerTest, RefusesTablesBeyondMemory) {
  constexpr int64_t kPrime = 4294967291;
  EXPECT_EQ(ProgramRunner::Create(DenseDft({kPrime}, {0}, Precision::kF64))
                .status()
                .code(),
            absl::StatusCode::kResourceExhausted);
}

}  // namespace
}  // namespace ndfft::cpu
