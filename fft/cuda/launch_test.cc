// Checks what is planned for real GPUs, as plain data.

#include "ndfft/fft/cuda/launch.h"

#include <array>
#include <cstdint>
#include <random>
#include <set>
#include <string>
#include <vector>

#include "gtest/gtest.h"
#include "ndfft/fft/cuda/instance.h"
#include "ndfft/fft/cuda/model/gpu_chip.h"
#include "ndfft/fft/cuda/model/known_gpus.h"
#include "ndfft/fft/cuda/model/shape_search.h"
#include "ndfft/fft/ir/explain.h"
#include "ndfft/fft/planner/factors.h"
#include "ndfft/fft/planner/planner.h"

namespace ndfft::gpu {
namespace {

using internal::Transform;

// Lines of `length`, `inner` elements apart, in `outer` groups.
Transform Lines(int64_t outer, int64_t length, int64_t inner,
                Domain domain = Domain::kComplex,
                Precision precision = Precision::kF32) {
  const auto operand = [&](Domain real_in) {
    const bool real = domain == real_in;
    const int64_t extent =
        real || domain == Domain::kComplex ? length : length / 2 + 1;
    return internal::Operand{
        {precision, real ? Parts::kReal : Parts::kInterleaved},
        {outer, extent, inner},
        {extent * inner, inner, 1}};
  };
  return {.domain = domain,
          .axes = {{1, length}},
          .input = operand(Domain::kRealToComplex),
          .output = operand(Domain::kComplexToReal)};
}

std::vector<Launch> LaunchesOf(const Transform& transform,
                               const GpuLimits& limits) {
  const internal::Program program = *PlanProgram(transform, GpuChip(limits));
  std::vector<Launch> launches;
  for (const internal::Pass& pass : program.passes) {
    const std::vector<PassShape> shapes = RankShapes(pass, limits);
    EXPECT_FALSE(shapes.empty()) << Explain(pass) << " on sm_" << limits.sm;
    if (!shapes.empty()) {
      launches.push_back(PlanLaunch(pass, shapes[0], limits));
    }
  }
  return launches;
}

TEST(LaunchTest, EveryLengthFitsEveryGpu) {
  std::mt19937 random(1);  // NOLINT: the seed is fixed on purpose.
  for (int i = 0; i < 3000; ++i) {
    const GpuLimits limits = std::array{kT4, kA100, kA10, kH100}[i % 4];
    int64_t length =
        1 + static_cast<int64_t>(random() >>
                                 (random() % 8 == 0 ? 1 : 17 + random() % 12));
    if (random() % 4 != 0) {
      length = internal::NextSmooth(length, random() % 2 == 0 ? 7 : 31);
    }
    const Transform transform = Lines(
        1 << random() % 12, length, random() % 2 == 0 ? 1 : 1 << random() % 8,
        static_cast<Domain>(random() % 3),
        random() % 2 == 0 ? Precision::kF32 : Precision::kF64);
    for (const Launch& launch : LaunchesOf(transform, limits)) {
      ASSERT_LE(launch.grid.threads, 1024) << length;
      ASSERT_LE(launch.grid.shared_bytes, limits.shared_bytes_per_block)
          << length;
      ASSERT_LE(launch.ring_bytes, limits.l2_bytes) << length;
    }
  }
}

TEST(LaunchTest, ALineThatFitsTakesOnePassAndNoScratch) {
  for (const int64_t length : {1, 17, 1000, 1009, 10007, 16384}) {
    const std::vector<Launch> launches =
        LaunchesOf(Lines(4096, length, 1), kH100);
    ASSERT_EQ(launches.size(), 1) << length;
    EXPECT_EQ(launches[0].ring_bytes, 0) << length;
  }
}

TEST(LaunchTest, IndicesAreWideOnlyIfTheyMustBe) {
  EXPECT_FALSE(LaunchesOf(Lines(1 << 20, 1024, 1), kH100)[0].config.wide);
  EXPECT_TRUE(LaunchesOf(Lines(1 << 21, 1024, 1), kH100)[0].config.wide);
}

TEST(LaunchTest, ClipsOfManyLengthsShareFewKernels) {
  for (int seed = 0; seed < 5; ++seed) {
    std::mt19937 random(seed);
    std::set<std::string> kernels;
    for (int clip = 0; clip < 200; ++clip) {
      const int64_t length =
          std::uniform_int_distribution<int64_t>(16'000, 480'000)(random);
      for (const Launch& launch :
           LaunchesOf(Lines(1, length, 1, Domain::kRealToComplex), kH100)) {
        kernels.insert(InstanceOf(launch.config).instance);
      }
    }
    EXPECT_LE(kernels.size(), 40) << "seed " << seed;
  }
}

}  // namespace
}  // namespace ndfft::gpu
