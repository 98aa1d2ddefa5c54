// Tests the kernels' helpers on the host. fused_test.cc runs whole kernels.

// This comes first: it stands in for the GPU.
#include "ndfft/testing/emulator/host_machine.h"

// The rest.
#include <algorithm>
#include <complex>
#include <limits>
#include <numbers>
#include <random>
#include <vector>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "ndfft/fft/cuda/kernel/pass.h"  // All of them, for clang-tidy to see.
#include "ndfft/fft/cuda/kernel/seat.h"
#include "ndfft/fft/cuda/kernel/slab_config.h"
#include "ndfft/fft/cuda/kernel/twiddles.h"

namespace ndfft::gpu {
namespace {

using Exact = long double;  // NOLINT(google-runtime-float)

// In units of Real's epsilon, over roots all around the circle.
template <typename Real, typename Index>
double WorstRootError(Index length) {
  const double angle = std::numbers::pi / 2 / static_cast<double>(length);
  const SweepArguments sweep = {
      .twiddle_length = length,
      .twiddle_quarters = 4 / static_cast<float>(length),
      .twiddle_angle = {angle, static_cast<float>(angle)}};
  std::mt19937_64 random(1);
  Exact worst = 0;
  for (int i = 0; i < 10'000; ++i) {
    const auto m = static_cast<Index>(random() % length);
    const Complex<Real> root = LongRoot<Real>(m, sweep);
    const std::complex<Exact> exact =
        std::polar(Exact{1}, -2 * std::numbers::pi_v<Exact> * m / length);
    worst = std::max(worst,
                     std::abs(std::complex<Exact>(root.re, root.im) - exact));
  }
  return static_cast<double>(worst / std::numeric_limits<Real>::epsilon());
}

TEST(LongRootTest, IsWithinTwoEpsilonsAtAnyLength) {
  for (const int length : {1, 7, 4096, 100'003, (1 << 28) - 1}) {
    EXPECT_LE(WorstRootError<float>(length), 2) << length;
    EXPECT_LE(WorstRootError<double>(length), 2) << length;
  }
  EXPECT_LE(WorstRootError<float>((Int64{1} << 33) - 9), 2);
  EXPECT_LE(WorstRootError<double>((Int64{1} << 33) - 9), 2);
}

TEST(SlabOrderTest, PutsEverySlabBesideItsImage) {
  for (unsigned first = 1; first <= 9; ++first) {
    for (const unsigned second : {1, 2, 4, 6}) {
      const SlabOrder order = {first, second};
      std::vector<int> visits(static_cast<size_t>(first) * second);
      for (unsigned lane = 0; lane < first * second; ++lane) {
        const unsigned slab = order.SlabOf(lane);
        const unsigned image = (first - slab % first) % first +
                               (second - slab / first) % second * first;
        ++visits.at(slab);
        EXPECT_EQ(image, order.SlabOf(lane ^ order.HasNeighbouringImage(lane)));
        EXPECT_TRUE(second > 1 || SlabOrder::LaneAlong(slab, first) == lane);
      }
      EXPECT_THAT(visits, ::testing::Each(1)) << first << " x " << second;
    }
  }
}

TEST(SeatTest, ThreadsShareEachPointOfEachLineOnce) {
  constexpr int kLines = 3;
  constexpr int kThreads = 5;
  constexpr int kPoints = 13;
  for (const bool across : {false, true}) {
    std::vector<int> visits(size_t{kLines} * kPoints);
    for (int thread = 0; thread < kWarp; ++thread) {
      const Seat seat = SeatOf(thread, kLines, kThreads, across);
      Share<kPoints, kThreads>(seat, [&](int /*turn*/, int point) {
        ++visits.at(seat.line * kPoints + point);
      });
    }
    EXPECT_THAT(visits, ::testing::Each(1)) << across;
  }
}

}  // namespace
}  // namespace ndfft::gpu
