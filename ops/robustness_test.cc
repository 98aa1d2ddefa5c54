// Every operator, short of memory and given hostile arguments.

#include <algorithm>
#include <cstdint>
#include <limits>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "absl/time/time.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "ndfft/fft/nd_fft_plan.h"
#include "ndfft/ops/convolve.h"
#include "ndfft/ops/dct.h"
#include "ndfft/ops/fft.h"
#include "ndfft/ops/frequencies.h"
#include "ndfft/ops/spectral_filter.h"
#include "ndfft/ops/stft.h"
#include "ndfft/testing/host_array.h"
#include "ndfft/testing/layouts.h"
#include "ndfft/testing/matchers.h"
#include "ndfft/testing/reference.h"
#include "ndfft/testing/status_matchers.h"
#include "ndfft/testing/suite/accuracy.h"
#include "ndfft/testing/suite/calls.h"
#include "ndfft/testing/suite/fixture.h"

namespace ndfft::testing {
namespace {

NDFFT_SUITE_ON(RobustnessTest, kCpu, kGpu);

auto IsExhausted() {
  return StatusIs(absl::StatusCode::kResourceExhausted, "");
}

TEST_P(RobustnessTest, EachAllocationMayFail) {
  const auto check = [](Trial& trial) {
    const Call& call = EveryCall()[trial.number()];
    SCOPED_TRACE(call.name);
    GuardingAllocator& allocator = trial.allocator;
    NDFFT_ASSERT_OK_AND_ASSIGN(const Tensor rows, RandomRows(trial.stream, 3));
    const int64_t before = allocator.allocations();
    NDFFT_ASSERT_OK_AND_ASSIGN(const Tensor first, call.run(rows));
    const int64_t allocations = allocator.allocations() - before;
    ASSERT_GT(allocations, 0);
    const int64_t live = allocator.live_blocks();
    for (int64_t n = 1; n <= allocations; ++n) {
      allocator.FailAllocation(n);
      EXPECT_THAT(call.run(rows), IsExhausted()) << n;
      EXPECT_EQ(allocator.live_blocks(), live) << n;
      EXPECT_THAT(call.run(rows), IsCloseTo(*ReadBack(first), 0)) << n;
    }
  };
  RunCases({kEndless, kEndless}, check, std::ssize(EveryCall()));
}

TEST_P(RobustnessTest, ARequestFarBeyondMemoryIsRefusedAtOnce) {
  RunOnce([](Trial& trial) {
    constexpr int64_t kPrime = 4'294'967'291;
    NDFFT_ASSERT_OK_AND_ASSIGN(const Tensor rows, RandomRows(trial.stream, 3));
    const Tensor wide = *rows.AsStrided({1 << 16, 1 << 30}, {0, 0});
    const Tensor window = *rows.AsStrided({96}, {1});
    const absl::Time start = absl::Now();
    EXPECT_THAT(Fft(wide, {.lengths = {kPrime}}), IsExhausted());
    EXPECT_THAT(Rfft2(wide), IsExhausted());
    EXPECT_THAT(FftShift(wide), IsExhausted());
    EXPECT_THAT(Convolve(wide, rows), IsExhausted());
    EXPECT_THAT(Dctn(wide), IsExhausted());
    EXPECT_THAT(SpectralFilter(wide, *rows.AsStrided({1, 1}, {})),
                IsExhausted());
    EXPECT_THAT(Stft(wide, window), IsExhausted());
    EXPECT_THAT(Istft(rows, window, {.fft_length = 190}, int64_t{1} << 46),
                IsExhausted());
    EXPECT_LT(absl::Now() - start, absl::Seconds(1));
    EXPECT_THAT(Fft(rows), IsOk());
  });
}

// Mostly small, so that some requests are valid.
int64_t Hostile(Random& random, int64_t low, int64_t high) {
  using Limits = std::numeric_limits<int64_t>;
  if (!random.OneIn(8)) return random.Between(low, high);
  if (random.OneIn(4)) return random.OneOf({Limits::min(), Limits::max()});
  if (random.OneIn(3)) return random.Between(-2, 1);
  const int64_t power = int64_t{1} << random.OneOf({31, 32, 40, 52, 60, 62});
  return (random.OneIn(4) ? -power : power) + random.Between(-1, 1);
}

Dims HostileList(Random& random, int64_t size, int64_t low, int64_t high) {
  Dims list(random.OneIn(16) ? random.OneOf({0, 1, 2, 33}) : size);
  for (int64_t& value : list) value = Hostile(random, low, high);
  return list;
}

template <typename Enum>
Enum HostileEnum(Random& random, Enum last) {
  using Limits = std::numeric_limits<int>;
  const int count = static_cast<int>(last) + 1;
  return static_cast<Enum>(
      random.OneIn(16) ? random.OneOf({-1, count, Limits::min(), Limits::max()})
                       : random.Between(0, count - 1));
}

FftOptions HostileOptions(Random& random, int64_t rank) {
  const int64_t count = random.Between(1, rank);
  return {HostileList(random, random.OneIn(3) ? 0 : count, -rank, rank - 1),
          HostileList(random, random.OneIn(2) ? 0 : count, 1, 6),
          HostileList(random, random.OneIn(4) ? count : 0, 1, 3),
          HostileEnum(random, FftNorm::kNone),
          HostileEnum(random, FftEngine::kFused),
          random.OneIn(2) ? FftCentering::kNone
                          : HostileEnum(random, FftCentering::kBoth)};
}

// Draws until a view of `whole` is accepted.
Tensor HostileView(const Tensor& whole, int64_t rank, Random& random) {
  while (true) {
    const Dims shape = HostileList(random, rank, 1, 5);
    const Dims strides = HostileList(random, rank, -2, 3);
    absl::StatusOr<Tensor> view =
        whole.AsStrided(shape, strides, Hostile(random, 0, 95));
    if (view.ok()) return *view;
    EXPECT_THAT(view, IsInvalid());
  }
}

// The sizes between these would be right too, but take long or fill memory.
constexpr double kSmall = 1e4;
constexpr double kBeyondMemory = 1e13;

double Volume(DimSpan shape) {
  double volume = 1;
  for (const int64_t extent : shape) {
    volume *= static_cast<double>(std::max<int64_t>(extent, 1));
  }
  return volume;
}

// Expects a refusal, or else the reference's result.
template <typename Reference>
void ExpectRightOrRefused(const absl::StatusOr<Tensor>& result,
                          Reference reference) {
  if (!result.ok()) {
    EXPECT_THAT(result, ::testing::AnyOf(IsInvalid(), IsExhausted()));
  } else if (result->element_count() > 0) {
    // The values are at most 1, but may be few and all cancel.
    EXPECT_THAT(result, IsAccurate(reference(), {.dtype = result->dtype(),
                                                 .transforms = 2,
                                                 .typical_rms = 1}));
  }
}

void HostileFft(const Tensor& x, Random& random) {
  const FftKind kind = HostileEnum(random, FftKind::kHermitianInverse);
  const FftOptions options = HostileOptions(random, x.rank());
  SCOPED_TRACE(absl::StrCat(kind, " of ", x, ", ", options));
  const absl::StatusOr<TensorSpec> output =
      InferFftOutput(x.spec(), kind, options);
  if (!output.ok()) {
    EXPECT_THAT(NdFftPlan::Create(x, kind, options), IsInvalid());
    return;
  }
  if (Volume(options.lengths) > kSmall || Volume(output->shape) > kSmall ||
      Volume(x.shape()) > kSmall) {
    if (kind == FftKind::kComplexForward &&
        Volume(output->shape) > kBeyondMemory) {
      ExpectRightOrRefused(Fftn(x, options), [] { return HostArray(); });
    }
    return;
  }
  const absl::StatusOr<NdFftPlan> plan = NdFftPlan::Create(x, kind, options);
  ExpectRightOrRefused(plan.ok() ? plan->Execute(x) : plan.status(), [&] {
    return ReferenceFft(*ReadBack(x), kind, options);
  });
}

void HostileDct(const Tensor& x, Random& random) {
  const FftOptions fft = HostileOptions(random, x.rank());
  const DctOptions options = {static_cast<int>(random.Between(0, 5)), fft.axes,
                              fft.lengths, fft.norm};
  SCOPED_TRACE(absl::StrCat("type ", options.type, " of ", x, ", ", fft));
  if (Volume(x.shape()) * Volume(options.lengths) > kSmall) return;
  ExpectRightOrRefused(Idctn(x, options), [&] {
    return ReferenceDct(*ReadBack(x), DctKind::kIdct, options);
  });
}

void HostileFilter(const Tensor& x, const Tensor& response, Random& random) {
  const FftOptions fft = HostileOptions(random, x.rank());
  const SpectralFilterOptions options = {fft.axes, fft.lengths,
                                         random.OneIn(2)};
  SCOPED_TRACE(absl::StrCat(x, " by ", response, ", ", fft));
  if (Volume(x.shape()) * Volume(options.lengths) > kSmall ||
      Volume(response.shape()) > kSmall) {
    return;
  }
  ExpectRightOrRefused(SpectralFilter(x, response, options), [&] {
    return ReferenceSpectralFilter(*ReadBack(x), *ReadBack(response), options);
  });
}

void HostileConvolution(const Tensor& a, const Tensor& b, Random& random) {
  const ConvolveOptions options = {
      HostileList(random, random.Between(0, 2), -a.rank(), a.rank() - 1),
      HostileEnum(random, ConvolveMode::kValid)};
  SCOPED_TRACE(absl::StrCat(a, " with ", b));
  if (std::max(Volume(a.shape()), Volume(b.shape())) > kSmall) return;
  ExpectRightOrRefused(Correlate(a, b, options), [&] {
    return ReferenceCorrelate(*ReadBack(a), *ReadBack(b), options);
  });
}

void HostileStft(const Tensor& x, const Tensor& window, Random& random) {
  const StftOptions options = {Hostile(random, 0, 3), Hostile(random, 0, 6),
                               random.OneIn(2), random.OneIn(2),
                               HostileEnum(random, StftEdges::kZero)};
  const int64_t length = Hostile(random, 0, 9);
  SCOPED_TRACE(absl::StrCat(x, " with ", window, ", hop ", options.hop, " of ",
                            options.fft_length, ", length ", length));
  if (std::max(Volume(x.shape()), Volume(window.shape())) > kSmall) return;
  // Zero edges let a short signal fill a frame of any length.
  if (Volume({options.fft_length}) > kSmall &&
      options.edges == StftEdges::kZero) {
    return;
  }
  ExpectRightOrRefused(Stft(x, window, options), [&] {
    return ReferenceStft(*ReadBack(x), *ReadBack(window), options);
  });
  if (length > 9 && static_cast<double>(length) < kBeyondMemory) return;
  ExpectRightOrRefused(Istft(x, window, options, length), [&] {
    return ReferenceIstft(*ReadBack(x), *ReadBack(window), options, length);
  });
}

TEST_P(RobustnessTest, HostileArgumentsGetARightResultOrARefusal) {
  RunCases({.cpu = 5000, .gpu = 100}, [](Trial& trial) {
    Random& random = trial.random;
    // Istft divides by the window, so no value is near zero.
    HostArray values = Zeros({96});
    for (Value& value : values.values) value = 0.75 + random.Signed() / 4;
    NDFFT_ASSERT_OK_AND_ASSIGN(const Tensor whole,
                               Upload(trial.stream, DType::kF32, values));
    const Tensor x = HostileView(whole, random.Between(1, 3), random);
    HostileFft(x, random);
    HostileDct(x, random);
    HostileFilter(x, HostileView(whole, x.rank(), random), random);
    HostileConvolution(x, HostileView(whole, x.rank(), random), random);
    HostileStft(x, HostileView(whole, 1, random), random);
  });
}

// With no memory behind them, specs can be as large as the limits allow.
TEST(HostileSpecTest, GetsAPlanOrARefusal) {
  int plans = 0;
  for (int seed = 0; seed < 20'000; ++seed) {
    Random random(seed);
    const int64_t rank = random.Between(1, 4);
    const TensorSpec spec = {HostileEnum(random, DType::kCI16),
                             HostileList(random, rank, 1, 9),
                             HostileList(random, rank, -9, 9)};
    const FftKind kind = HostileEnum(random, FftKind::kHermitianInverse);
    FftOptions options = HostileOptions(random, rank);
    const Dims strides =
        HostileList(random, random.OneIn(4) ? rank : 0, -99, 99);
    // Long axes are left out: their tables would be real.
    if (options.lengths.empty() || Volume(options.lengths) > kSmall) {
      options.lengths.assign(std::max<size_t>(options.axes.size(), 1), 7);
    }
    const absl::StatusOr<NdFftPlan> plan =
        NdFftPlan::Create(Device::Cpu(), spec, kind, options, strides);
    ASSERT_THAT(plan.ok() ? plan->Adjoint() : plan,
                ::testing::AnyOf(IsOk(), IsInvalid()))
        << "seed " << seed;
    plans += plan.ok() ? 1 : 0;
  }
  EXPECT_GT(plans, 1000);
}

}  // namespace
}  // namespace ndfft::testing
