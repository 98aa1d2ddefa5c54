// The tools that judge the library must be able to find it at fault.

#include <algorithm>
#include <cmath>
#include <complex>
#include <cstdint>
#include <memory>
#include <numbers>
#include <numeric>
#include <set>
#include <sstream>
#include <string>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "ndfft/testing/guarding_allocator.h"
#include "ndfft/testing/host_array.h"
#include "ndfft/testing/layouts.h"
#include "ndfft/testing/matchers.h"
#include "ndfft/testing/random.h"
#include "ndfft/testing/reference.h"
#include "ndfft/testing/status_matchers.h"

namespace ndfft::testing {
namespace {

constexpr double kExact = 5e-18;

HostArray RandomLine(int64_t n) {
  Random random(n);
  HostArray line = Zeros({n});
  for (Value& value : line.values) value = {random.Signed(), random.Signed()};
  return line;
}

TEST(ReferenceTest, AgreesWithThePlainSum) {
  for (int64_t n = 1; n <= 400; n += n < 80 ? 1 : 47) {
    const HostArray x = RandomLine(n);
    HostArray sum = Zeros({n});
    for (int64_t k = 0; k < n; ++k) {
      for (int64_t j = 0; j < n; ++j) {
        sum.values[k] +=
            x.values[j] * std::polar(Real{1}, -2 * std::numbers::pi_v<Real> *
                                                  (j * k % n) / n);
      }
    }
    EXPECT_THAT(ReferenceFft(x, FftKind::kComplexForward),
                IsCloseTo(sum, kExact));
    EXPECT_THAT(ReferenceFft(sum, FftKind::kComplexInverse),
                IsCloseTo(x, kExact));
  }
}

TEST(ReferenceTest, ConvolvesAsThePlainSum) {
  const HostArray a = RandomLine(20);
  const HostArray b = RandomLine(7);
  HostArray convolution = Zeros({26});
  HostArray correlation = Zeros({26});
  for (int i = 0; i < 20; ++i) {
    for (int j = 0; j < 7; ++j) {
      convolution.values[i + j] += a.values[i] * b.values[j];
      correlation.values[i + 6 - j] += a.values[i] * std::conj(b.values[j]);
    }
  }
  EXPECT_THAT(ReferenceConvolve(a, b), IsCloseTo(convolution, kExact));
  EXPECT_THAT(ReferenceCorrelate(a, b), IsCloseTo(correlation, kExact));
}

// Each is the plain sum by which SciPy's manual defines it.
TEST(ReferenceTest, HasTheCosinesAndSinesOfTheirDefinitions) {
  constexpr int kN = 7;
  const HostArray x = RandomLine(kN);
  const auto expect = [&](DctKind kind, int type, Real (*entry)(Real, Real)) {
    HostArray sum = Zeros({kN});
    for (int k = 0; k < kN; ++k) {
      for (int j = 0; j < kN; ++j) sum.values[k] += x.values[j] * entry(j, k);
    }
    EXPECT_THAT(ReferenceDct(x, kind, {type}), IsCloseTo(sum, kExact)) << type;
    const DctKind inverse =
        kind == DctKind::kDct ? DctKind::kIdct : DctKind::kIdst;
    EXPECT_THAT(ReferenceDct(sum, inverse, {type}), IsCloseTo(x, kExact));
    const HostArray turned =
        ReferenceDct(x, kind, {type, {}, {}, FftNorm::kOrtho});
    Real gain = 0;
    for (int k = 0; k < kN; ++k) {
      gain += std::norm(turned.values[k]) - std::norm(x.values[k]);
    }
    EXPECT_LT(std::abs(gain), kExact) << type;
  };
  static constexpr Real kPi = std::numbers::pi_v<Real>;
  expect(DctKind::kDct, 1, [](Real j, Real k) {
    return (j == 0 || j == kN - 1 ? 1 : 2) * std::cos(kPi * j * k / (kN - 1));
  });
  expect(DctKind::kDct, 2, [](Real j, Real k) {
    return 2 * std::cos(kPi * k * (2 * j + 1) / (2 * kN));
  });
  expect(DctKind::kDct, 4, [](Real j, Real k) {
    return 2 * std::cos(kPi * (2 * k + 1) * (2 * j + 1) / (4 * kN));
  });
  expect(DctKind::kDst, 1, [](Real j, Real k) {
    return 2 * std::sin(kPi * (k + 1) * (j + 1) / (kN + 1));
  });
  expect(DctKind::kDst, 2, [](Real j, Real k) {
    return 2 * std::sin(kPi * (k + 1) * (2 * j + 1) / (2 * kN));
  });
  expect(DctKind::kDst, 4, [](Real j, Real k) {
    return 2 * std::sin(kPi * (2 * k + 1) * (2 * j + 1) / (4 * kN));
  });
}

TEST(ReferenceTest, CentresByCoordinates) {
  const HostArray x = RandomLine(9);
  for (int n = 6; n <= 11; ++n) {
    HostArray sum = Zeros({4});
    for (int k = -2; k < 2; ++k) {
      for (int j = std::max(-4, -(n / 2)); j <= std::min(4, (n - 1) / 2); ++j) {
        sum.values[k + 2] +=
            x.values[j + 4] *
            std::polar(Real{1}, -2 * std::numbers::pi_v<Real> * j * k / n);
      }
    }
    EXPECT_THAT(
        ReferenceFft(
            x, FftKind::kComplexForward,
            {.lengths = {n}, .modes = {4}, .centering = FftCentering::kBoth}),
        IsCloseTo(sum, kExact));
  }
}

TEST(MatcherTest, PrintsTheSeedTheLayoutAndTheWorstElement) {
  const IsCloseTo matcher({{2, 2}, {1, 2, 3, 4}}, 0.01,
                          {17, RowMajorLayout({2, 2})});
  const auto complaint = [&](const HostArray& actual) {
    std::ostringstream out;
    EXPECT_FALSE(matcher.MatchAndExplain(actual, &out));
    return out.str();
  };
  EXPECT_THAT((HostArray{{2, 2}, {1, 2, 3, 4.01}}), matcher);
  EXPECT_THAT(
      complaint({{2, 2}, {1, 2.1, 5, 4}}),
      ::testing::EndsWith(
          "the worst element, [1, 0], is 5+0i instead of 3+0i; seed 17; "
          "layout shape [2, 2] strides [2, 1] offset 0 of 4"));
  EXPECT_THAT(complaint({{2, 2}, {1, NAN, 3, 4}}),
              ::testing::HasSubstr("[0, 1]"));
  EXPECT_THAT(complaint({{4}, {1, 2, 3, 4}}),
              ::testing::HasSubstr("shape is [4]"));
}

// The places in its allocation that a layout reaches.
std::set<int64_t> Places(const Layout& layout, int64_t count) {
  std::set<int64_t> places;
  for (int64_t i = 0; i < count; ++i) {
    const Dims index = IndexOf(i, layout.shape);
    places.insert(std::inner_product(index.begin(), index.end(),
                                     layout.strides.begin(), layout.offset));
  }
  EXPECT_GE(*places.begin(), 0);
  EXPECT_EQ(*places.rbegin(), layout.allocation - 1);
  return places;
}

TEST(LayoutTest, FitsItsAllocationAndOnlyAnInputOverlaps) {
  int overlapping = 0;
  for (int seed = 0; seed < 100; ++seed) {
    Random random(seed);
    EXPECT_EQ(Places(RandomOutputLayout({3, 4, 5}, random), 60).size(), 60);
    if (Places(RandomInputLayout({3, 4, 5}, random), 60).size() < 60) {
      ++overlapping;
    }
  }
  EXPECT_GT(overlapping, 10);
}

TEST(GuardingAllocatorTest, PoisonsFencesAndFails) {
  for (const int stray : {-1, 3}) {
    const auto allocator = std::make_shared<GuardingAllocator>();
    const Stream stream = *Stream::Create(Device::Cpu(), {allocator});
    allocator->FailAllocation(2);
    {
      const Tensor block = *Tensor::Empty(stream, DType::kF32, {3});
      EXPECT_FALSE(Tensor::Empty(stream, DType::kF32, {3}).ok());
      EXPECT_THAT(Tensor::Empty(stream, DType::kF32, {3}), IsOk());
      EXPECT_EQ(allocator->live_blocks(), 1);
      EXPECT_THAT(allocator->status(), IsOk());
      auto* values = static_cast<float*>(block.data());
      EXPECT_TRUE(std::isnan(values[0]));
      values[stray] = 0;
    }
    EXPECT_THAT(allocator->status(),
                StatusIs(absl::StatusCode::kDataLoss,
                         "byte " + std::to_string(4 * stray)));
  }
}

}  // namespace
}  // namespace ndfft::testing
