// Runs every kind of pass on the emulator, against the planner's interpreter.

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <functional>
#include <random>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "gtest/gtest.h"
#include "ndfft/fft/cuda/launch.h"
#include "ndfft/fft/cuda/model/gpu_chip.h"
#include "ndfft/fft/cuda/model/shape_search.h"
#include "ndfft/fft/planner/planner.h"
#include "ndfft/fft/testing/interpreter.h"
#include "ndfft/runtime/stream.h"
#include "ndfft/testing/emulator/emulator.h"

namespace ndfft::gpu {
namespace {

using internal::Axis;
using internal::Operand;
using internal::Shape;
using internal::Transform;
using testing::kEmulatedGpu;

constexpr Parts kReal = Parts::kReal;
constexpr Domain kToComplex = Domain::kRealToComplex;
constexpr Domain kToReal = Domain::kComplexToReal;

Operand Dense(const Shape& shape, Parts parts = Parts::kInterleaved) {
  Operand operand = {{Precision::kF32, parts}, shape, shape};
  int64_t stride = 1;
  for (size_t dim = shape.size(); dim-- > 0; stride *= shape[dim]) {
    operand.strides[dim] = stride;
  }
  if (parts == Parts::kPlanar) operand.imag_strides = operand.strides;
  return operand;
}

Transform Complex(const Shape& shape, std::initializer_list<int> dims) {
  Transform transform = {.input = Dense(shape), .output = Dense(shape)};
  for (const int dim : dims) transform.axes.push_back({dim, shape[dim]});
  return transform;
}

Transform Real(Domain domain, Shape shape, std::initializer_list<int> dims) {
  Transform transform = Complex(shape, dims);
  transform.domain = domain;
  transform.input = Dense(shape, kReal);
  shape[transform.axes.back().dim] = transform.axes.back().length / 2 + 1;
  transform.output = Dense(shape);
  if (domain == kToReal) std::swap(transform.input, transform.output);
  return transform;
}

Transform Convolution(const Shape& shape, const Shape& taps, int axes,
                      Parts parts) {
  Transform transform = {
      .domain = parts == kReal ? kToComplex : Domain::kComplex,
      .input = Dense(shape, parts),
      .output = Dense(shape, parts),
      .filter =
          internal::Filter{.operand = Dense(taps, parts), .reversed = true}};
  for (int dim = static_cast<int>(shape.size()) - axes; dim < std::ssize(shape);
       ++dim) {
    transform.axes.push_back({.dim = dim,
                              .length = shape[dim] + taps[dim] - 1,
                              .output_first = (taps[dim] - 1) / 2});
  }
  return transform;
}

Transform Cosine(const Shape& shape, std::initializer_list<int> dims,
                 const internal::Cosine& cosine) {
  Transform transform = Complex(shape, dims);
  transform.input = transform.output = Dense(shape, kReal);
  transform.cosine = cosine;
  return transform;
}

Transform Framed(bool cuts, bool joins) {
  const Operand signal = Dense({50}, kReal);
  Transform transform = {
      .domain = cuts ? kToComplex : kToReal,
      .axes = {{1, 20}},
      .input = cuts ? signal : Dense({9, 11}),
      .output = joins ? signal : Dense({9, 11}, Parts::kPower),
      .framing = {{Dense({18}, kReal), 6, 10, cuts, !cuts, cuts, joins}}};
  if (cuts && joins) {
    transform.filter = {internal::Filter::Kind::kResponse,
                        Dense({9, 11}, kReal)};
  }
  return transform;
}

Transform With(Transform transform,
               const std::function<void(Transform&)>& change) {
  change(transform);
  return transform;
}

using Wish = std::function<bool(const Launch&)>;

template <typename Kernel>
Wish Runs(bool (*wanted)(const decltype(Kernel::config)&)) {
  return [wanted](const Launch& launch) {
    const auto* kernel = std::get_if<Kernel>(&launch.kernel);
    return kernel != nullptr && wanted(kernel->config);
  };
}

constexpr auto Sweeps = Runs<SweepKernel>;
constexpr auto Slabs = Runs<SlabKernel>;

bool Any(const Launch&) { return true; }

struct Case {
  std::string name;
  Transform transform;
  // Some pass has a shape of this kind, and runs in it.
  Wish wish = Any;
  bool in_double = false;
};

template <int kSweeps, bool kChained>
bool Joins(const PassConfig& pass) {
  return pass.sweep_count == kSweeps && pass.chained == kChained;
}

std::vector<Case> LoneSweeps() {
  const Wish gathers = Sweeps(
      [](const PassConfig& c) { return c.sweeps[0].target.gather.pairs > 0; });
  return {
      {"Rows", Complex({5, 480}, {1}), Sweeps([](const PassConfig& c) {
         return c.sweeps[0].stage_count == 3 && c.sweeps[0].lines == 2;
       })},
      {"Columns", Complex({2, 48, 21}, {1}),
       Sweeps([](const PassConfig& c) { return c.sweeps[0].source.across; }),
       true},
      {"Transposing",
       With(Complex({20, 36}, {1}),
            [](Transform& t) { t.input.strides = {1, 20}; }),
       Sweeps(
           [](const PassConfig& c) { return c.sweeps[0].stage_count == 2; })},
      {"PrimeThroughSharedMemory", Complex({70, 13}, {1}),
       Sweeps([](const PassConfig& c) {
         return c.sweeps[0].stages[0].radix == 1;
       })},
      {"Bluestein",
       With(Complex({3, 37}, {1}), [](Transform& t) { t.inverse = true; }),
       Sweeps([](const PassConfig& c) { return c.sweeps[0].source.chirp; })},
      {"PlanarModes",
       {.scale = 0.5,
        .axes = {{.dim = 1, .length = 24, .input_tail = 3, .output_tail = 4}},
        .input = Dense({3, 7}, Parts::kPlanar),
        .output = Dense({3, 9}, Parts::kPlanar)}},
      {"RealPadded",
       With(Real(kToComplex, {3, 96}, {1}),
            [](Transform& t) { t.input = Dense({3, 40}, kReal); }),
       Sweeps([](const PassConfig& c) { return c.sweeps[0].source.paired; })},
      {"RealOutputColumns", With(Real(kToReal, {30, 9}, {0}),
                                 [](Transform& t) { t.edge_weight = 2; })},
      {"Centered", With(Complex({3, 15}, {1}),
                        [](Transform& t) {
                          t.axes[0].input_centered = t.axes[0].output_centered =
                              true;
                        })},
      {"Spectrogram", Framed(/*cuts=*/true, /*joins=*/false)},
      {"JoinedFrames", Framed(/*cuts=*/false, /*joins=*/true)},
      {"JoinedPairs",
       With(Framed(/*cuts=*/false, /*joins=*/true),
            [](Transform& t) { t.framing->window = Dense({20}, kReal); })},
      {"SpectrogramGradient", Framed(/*cuts=*/true, /*joins=*/true)},
      {"CosineOne", Cosine({3, 13}, {1}, {1, false, 1.5, 0.75})},
      {"SineTwo", Cosine({3, 48}, {1}, {2, true})},
      {"CosineThreeOfAPrime", Cosine({3, 37}, {1}, {3, false, 1.5}), Any, true},
      {"SineThree", Cosine({3, 48}, {1}, {3, true}), gathers},
      {"SineFour", Cosine({3, 48}, {1}, {4, true}), gathers},
      {"ShortCosineTwo", Cosine({300, 8}, {1}, {2}),
       Sweeps([](const PassConfig& c) {
         return c.sweeps[0].target.gather.pairs == 4 &&
                c.sweeps[0].threads == 1;
       })},
      {"CosineFourColumns", Cosine({20, 9}, {0}, {4})},
      {"SummedResponse", With(Real(kToComplex, {70, 12}, {1}),
                              [](Transform& t) {
                                t.filter = {internal::Filter::Kind::kSignal,
                                            t.input, true};
                                t.output = Dense({1, 7});
                              })},
      {"RealConvolution", Convolution({3, 40}, {3, 9}, 1, kReal)},
      {"Zeros", With(Complex({3, 4}, {1}),
                     [](Transform& t) { t.input = Dense({3, 0}); })},
  };
}

std::vector<Case> SeveralSweeps() {
  const Wish lone = Sweeps([](const PassConfig& c) {
    return c.sweep_count == 1 && c.sweeps[0].twiddled;
  });
  return {
      {"Planes", Real(kToComplex, {5, 12, 20}, {1, 2}),
       Sweeps(Joins<2, false>)},
      {"ChannelsLast", Real(kToReal, {2, 6, 8, 11}, {1, 2}),
       Sweeps([](const PassConfig& c) {
         return Joins<2, false>(c) && c.sweeps[1].target.across;
       })},
      {"Cubes", Complex({3, 4, 6, 5}, {1, 2, 3}), Sweeps(Joins<3, false>)},
      {"PlaneConvolution",
       Convolution({10, 12}, {3, 3}, 2, Parts::kInterleaved),
       Sweeps(Joins<3, false>)},
      {"CosinePlanes", Cosine({5, 12, 20}, {1, 2}, {3}),
       Sweeps(Joins<2, false>)},
      {"LongSineThree", Cosine({1, 6000}, {1}, {3, true}), lone},
      {"Long", Complex({1, 3600}, {1}), lone, true},
      {"LongReal", Real(kToComplex, {1, 6000}, {1}), lone},
      {"LongRealOutput", Real(kToReal, {1, 6000}, {1}), lone},
      {"LongBluestein", Real(kToComplex, {1, 2003}, {1}), lone},
      {"ChainedPlanes", Complex({9, 56, 56}, {1, 2}), Sweeps(Joins<2, true>)},
      {"ChainedLongLines", Complex({8, 3200}, {1}), Sweeps(Joins<2, true>)},
  };
}

template <Route kRoute>
bool Takes(const SlabConfig& config) {
  return config.route == kRoute;
}

void Center(Transform& t) {
  for (Axis& axis : t.axes) axis.input_centered = axis.output_centered = true;
  t.axes.back().output_centered = t.domain == Domain::kComplex;
}

std::vector<Case> SlabPasses() {
  const Wish alone = Slabs(Takes<Route::kNone>);
  const Wish cluster = Slabs(Takes<Route::kCluster>);
  const auto padded = [](const Shape& shape, Parts parts) {
    return [=](Transform& t) { t.input = Dense(shape, parts); };
  };
  return {
      {"SmallPlanes", Real(kToComplex, {7, 9, 30}, {1, 2}),
       Slabs([](const SlabConfig& c) { return c.items() == 4; })},
      {"CroppedCubes",
       With(Real(kToReal, {2, 6, 10, 16}, {1, 2, 3}),
            [](Transform& t) { t.output = Dense({2, 5, 4, 11}, kReal); }),
       alone, true},
      {"PlanarInACluster",
       With(Complex({2, 60, 70}, {1, 2}),
            [](Transform& t) {
              t.inverse = true;
              t.scale = 0.25;
              t.input = Dense({2, 25, 50}, Parts::kPlanar);
              t.output = Dense({2, 55, 70}, Parts::kPlanar);
            }),
       cluster},
      {"RealInACluster",
       With(Real(kToComplex, {2, 96, 80}, {1, 2}), padded({2, 96, 33}, kReal)),
       cluster},
      {"RealOutputInACluster",
       With(Real(kToReal, {2, 72, 90}, {1, 2}),
            [](Transform& t) { t.inverse = true; }),
       cluster},
      {"ChannelsInACluster", Real(kToComplex, {1, 24, 20, 19}, {1, 2}),
       Slabs([](const SlabConfig& c) {
         return c.route == Route::kCluster && c.items() == 16;
       })},
      {"CenteredOddInACluster", With(Complex({2, 63, 75}, {1, 2}), Center),
       cluster},
      {"OddRealSlabsInACluster", Real(kToComplex, {2, 105, 64}, {1, 2}),
       Slabs([](const SlabConfig& c) {
         return c.route == Route::kCluster && c.body.lanes % 2 == 1;
       })},
      {"RealHeadOfTwoAxes", Real(kToComplex, {3, 6, 96, 80}, {1, 2, 3}),
       Slabs([](const SlabConfig& c) { return OrderOfSlabs(c).second > 2; })},
      {"TransposingCluster",
       With(Real(kToReal, {2, 72, 90}, {1, 2}),
            [](Transform& t) { t.output.strides = {72L * 90, 1, 72}; }),
       Slabs([](const SlabConfig& c) {
         return c.route == Route::kCluster && c.order[0] == 1;
       })},
  };
}

std::vector<Case> SlabChains() {
  return {
      {"RealOutputThroughARing",
       With(Real(kToReal, {24, 72, 80}, {1, 2}),
            [](Transform& t) { t.output = Dense({24, 70, 80}, kReal); }),
       Slabs(Takes<Route::kRing>)},
      {"RealOutputThroughTheTarget", Real(kToReal, {2, 240, 160}, {1, 2}),
       Slabs(Takes<Route::kTarget>)},
      {"CroppedBackwardsThroughTheTarget",
       With(Complex({4, 96, 80}, {1, 2}),
            [](Transform& t) { t.output = Dense({4, 96, 40}); }),
       Slabs([](const SlabConfig& c) {
         return c.route == Route::kTarget && c.backwards && c.body.lanes < 96;
       })},
      {"RealThroughTheTarget", Real(kToComplex, {2, 240, 160}, {1, 2}),
       Slabs([](const SlabConfig& c) {
         return c.route == Route::kTarget && c.head_stages == 2;
       })},
      {"CenteredThroughTheTarget",
       With(Real(kToComplex, {2, 240, 160}, {1, 2}), Center),
       Slabs([](const SlabConfig& c) {
         return c.route == Route::kTarget && c.target.shifts[1] == 120;
       })},
      {"FourAxes", Complex({2, 8, 10, 12, 18}, {1, 2, 3, 4}),
       Slabs([](const SlabConfig& c) {
         return c.route == Route::kTarget && c.axes == 5 && !c.backwards;
       })},
      {"FourAxesBackwards", Complex({2, 8, 10, 12, 18}, {1, 2, 3, 4}),
       Slabs([](const SlabConfig& c) {
         return c.route == Route::kTarget && c.axes == 5 && c.backwards;
       })},
  };
}

template <typename T>
std::vector<T> RandomValues(size_t count, int seed) {
  std::mt19937 random(seed);
  std::vector<T> values(count);
  for (T& value : values) {
    value = std::uniform_real_distribution<T>(-1, 1)(random);
  }
  return values;
}

size_t Reals(const Operand& operand) {
  size_t count = 2;
  for (const int64_t extent : operand.shape) {
    count *= std::max<int64_t>(extent, 1);
  }
  return count;
}

template <typename T>
void ExpectAgreement(const Transform& transform,
                     const internal::Program& program,
                     const internal::Executable& kernels) {
  const size_t inputs = Reals(transform.input);
  const size_t outputs = Reals(transform.output);
  const std::vector<T> input = RandomValues<T>(inputs, 1);
  const std::vector<T> second = RandomValues<T>(
      std::max(inputs, transform.filter ? Reals(transform.filter->operand) : 0),
      2);
  std::vector<T> expected(outputs);
  std::vector<T> output(outputs);
  std::vector<T> scratch =
      RandomValues<T>(kernels.workspace_bytes() / sizeof(T), 3);
  const absl::Status status = kernels.Run(
      *Stream::Create(Device::Cpu()),
      {input.data(), &input[inputs / 2], output.data(), &output[outputs / 2],
       second.data(), second.data(), scratch.data()});
  ASSERT_TRUE(status.ok()) << status;
  Interpret(program, {input.data(), &input[inputs / 2], expected.data(),
                      &expected[outputs / 2], second.data(), second.data(),
                      scratch.data()});
  double error = 0;
  double norm = 0;
  for (size_t i = 0; i < outputs; ++i) {
    error = std::hypot(error, output[i] - expected[i]);
    norm = std::hypot(norm, expected[i]);
  }
  EXPECT_LE(error, norm * (sizeof(T) == sizeof(float) ? 5e-7 : 1e-15));
}

// Plans the passes that grant a wish, whatever they cost.
class WishfulChip : public GpuChip {
 public:
  explicit WishfulChip(Wish wish)
      : GpuChip(kEmulatedGpu), wish_(std::move(wish)) {}

  std::optional<double> Cost(const internal::Pass& pass) const override {
    if (Granting(pass)) return -1;
    return pass.sweeps.size() == 1 ? std::optional(1.0) : std::nullopt;
  }

  std::optional<PassShape> Granting(const internal::Pass& pass) const {
    for (const PassShape& shape : RankShapes(pass, kEmulatedGpu)) {
      if (wish_(PlanLaunch(pass, shape, kEmulatedGpu))) return shape;
    }
    return std::nullopt;
  }

 private:
  Wish wish_;
};

class FusedTest : public ::testing::TestWithParam<Case> {};

TEST_P(FusedTest, AgreesWithTheInterpreter) {
  Transform transform = GetParam().transform;
  if (GetParam().in_double) {
    transform.input.element.precision = Precision::kF64;
    transform.output.element.precision = Precision::kF64;
  }
  const WishfulChip chip(GetParam().wish);
  const internal::Program program = *PlanProgram(transform, chip);
  std::vector<PassShape> shapes;
  bool granted = false;
  for (const internal::Pass& pass : program.passes) {
    const std::optional<PassShape> wished = chip.Granting(pass);
    granted |= wished.has_value();
    shapes.push_back(wished ? *wished : RankShapes(pass, kEmulatedGpu).at(0));
  }
  const auto kernels =
      testing::CompileEmulatedShapes(transform, program, shapes);
  ASSERT_TRUE(kernels.ok()) << kernels.status();
  SCOPED_TRACE((*kernels)->Explain());
  EXPECT_TRUE(granted);
  if (GetParam().in_double) {
    ExpectAgreement<double>(transform, program, **kernels);
  } else {
    ExpectAgreement<float>(transform, program, **kernels);
  }
}

// A batch of small arrays, with its axes in any order, padded, cropped and
// centred.
Transform RandomBox(std::mt19937& random) {
  const auto draw = [&](int64_t count) {
    return static_cast<int64_t>(random()) % count;
  };
  constexpr int64_t kLengths[] = {4,  6,  10, 12, 14, 15, 18,
                                  20, 24, 36, 45, 48, 60, 90};
  const int64_t axes = draw(3) == 0 ? 3 : 2;
  Shape shape = {1 + draw(3)};
  for (int64_t i = 0; i < axes; ++i) {
    shape.push_back(kLengths[draw(axes == 3 ? 9 : std::ssize(kLengths))]);
  }
  shape.push_back(draw(3) == 0 ? 1 + draw(11) : 1);
  std::vector<int> dims = {1, 2, 3};
  dims.resize(axes);
  if (draw(3) == 0) std::ranges::shuffle(dims, random);
  Transform transform = {.domain = static_cast<Domain>(draw(3)),
                         .inverse = draw(2) == 0};
  // The slab kernel takes reals in pairs.
  if (transform.domain != Domain::kComplex && shape[dims.back()] % 2 != 0) {
    shape[dims.back()] *= 2;
  }
  for (const int dim : dims) transform.axes.push_back({dim, shape[dim]});
  for (const bool is_input : {true, false}) {
    const bool real = transform.domain == (is_input ? kToComplex : kToReal);
    Shape entries = shape;
    if (!real && transform.domain != Domain::kComplex) {
      entries[dims.back()] = shape[dims.back()] / 2 + 1;
    }
    for (Axis& axis : transform.axes) {
      int64_t& extent = entries[axis.dim];
      (is_input ? axis.input_centered : axis.output_centered) =
          extent == axis.length && draw(4) == 0;
      if (draw(4) == 0) extent = 2 + draw(extent - 1);
    }
    const bool transposed = draw(4) == 0;
    if (transposed) std::swap(entries[1], entries[2]);
    Operand& operand = is_input ? transform.input : transform.output;
    operand = Dense(entries, real ? kReal : Parts::kInterleaved);
    if (transposed) {
      std::swap(operand.shape[1], operand.shape[2]);
      std::swap(operand.strides[1], operand.strides[2]);
    }
  }
  return transform;
}

// Runs each pass in a random shape, of the slab kernel if it has any. Returns
// how many had.
int ExpectAgreementInRandomShapes(const Transform& transform,
                                  std::mt19937& random) {
  const internal::Program program =
      *PlanProgram(transform, GpuChip(kEmulatedGpu));
  std::vector<PassShape> shapes;
  int slab_passes = 0;
  for (const internal::Pass& pass : program.passes) {
    std::vector<PassShape> all = RankShapes(pass, kEmulatedGpu);
    const auto has_slabs = [](const PassShape& shape) {
      return shape.slabs.has_value();
    };
    if (std::ranges::any_of(all, has_slabs)) {
      std::erase_if(all, std::not_fn(has_slabs));
      ++slab_passes;
    }
    shapes.push_back(all.at(random() % all.size()));
  }
  const auto kernels =
      testing::CompileEmulatedShapes(transform, program, shapes);
  EXPECT_TRUE(kernels.ok()) << kernels.status();
  if (kernels.ok()) {
    SCOPED_TRACE((*kernels)->Explain());
    ExpectAgreement<float>(transform, program, **kernels);
  }
  return slab_passes;
}

TEST(SlabTest, RandomShapesAgreeWithTheInterpreter) {
  int slab_passes = 0;
  for (int seed = 0; slab_passes < 13; ++seed) {
    ASSERT_LT(seed, 24) << "too few boxes run in the slab kernel";
    SCOPED_TRACE(seed);
    std::mt19937 random(seed);
    slab_passes += ExpectAgreementInRandomShapes(RandomBox(random), random);
  }
}

// It stores to the target while other blocks have yet to load their source.
TEST(SlabTest, AChainInTheTargetMayOverwriteItsSource) {
  const Transform transform = Complex({3, 60, 96}, {1, 2});
  const size_t reals = Reals(transform.input);
  const internal::Program program =
      *PlanProgram(transform, WishfulChip(Slabs(Takes<Route::kTarget>)));
  ASSERT_EQ(program.passes.size(), 1);
  for (const bool backwards : {false, true}) {
    const std::vector<PassShape> shapes =
        RankShapes(program.passes[0], kEmulatedGpu);
    const auto shape = std::ranges::find_if(shapes, [&](const PassShape& s) {
      return s.slabs && s.slabs->route == Route::kTarget &&
             s.slabs->backwards == backwards;
    });
    ASSERT_NE(shape, shapes.end());
    const auto kernels =
        testing::CompileEmulatedShapes(transform, program, {*shape});
    ASSERT_TRUE(kernels.ok()) << kernels.status();
    ExpectAgreement<float>(transform, program, **kernels);

    std::vector<float> data = RandomValues<float>(reals, 1);
    std::vector<float> apart(reals);
    std::vector<float> scratch((*kernels)->workspace_bytes());
    for (float* output : {apart.data(), data.data()}) {
      const absl::Status status = (*kernels)->Run(
          *Stream::Create(Device::Cpu()),
          {.input = data.data(), .output = output, .scratch = scratch.data()});
      ASSERT_TRUE(status.ok()) << status;
    }
    EXPECT_EQ(data, apart) << (*kernels)->Explain();
  }
}

// Which bins stay in registers depends on the radices, threads and seats.
TEST(RealSweepTest, RandomShapesAgreeWithTheInterpreter) {
  constexpr int64_t kLengths[] = {2, 6, 16, 30, 50, 64, 90, 120, 192};
  for (int seed = 0; seed < 24; ++seed) {
    SCOPED_TRACE(seed);
    std::mt19937 random(seed);
    const int64_t length = kLengths[random() % std::size(kLengths)];
    const Transform kinds[] = {Real(kToComplex, {5, length}, {1}),
                               Real(kToReal, {5, length}, {1}),
                               Convolution({5, length}, {1, 2}, 1, kReal),
                               Cosine({5, length}, {1}, {2})};
    Transform transform = kinds[seed % std::size(kinds)];
    for (Operand* operand : {&transform.input, &transform.output}) {
      if (random() % 3 == 0) operand->strides = {1, 5};
    }
    ExpectAgreementInRandomShapes(transform, random);
  }
}

std::string NameOf(const ::testing::TestParamInfo<Case>& info) {
  return info.param.name;
}

INSTANTIATE_TEST_SUITE_P(LoneSweeps, FusedTest,
                         ::testing::ValuesIn(LoneSweeps()), NameOf);
INSTANTIATE_TEST_SUITE_P(SeveralSweeps, FusedTest,
                         ::testing::ValuesIn(SeveralSweeps()), NameOf);
INSTANTIATE_TEST_SUITE_P(SlabPasses, FusedTest,
                         ::testing::ValuesIn(SlabPasses()), NameOf);
INSTANTIATE_TEST_SUITE_P(SlabChains, FusedTest,
                         ::testing::ValuesIn(SlabChains()), NameOf);

}  // namespace
}  // namespace ndfft::gpu
