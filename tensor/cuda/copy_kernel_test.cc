// Runs the kernel's threads on the host. tensor_test.cc runs it on a GPU.

#include "ndfft/tensor/cuda/copy_kernel.h"

#include <cstdint>
#include <numeric>
#include <random>
#include <vector>

#include "absl/strings/str_cat.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "ndfft/runtime/cuda/compiler.h"
#include "ndfft/tensor/cuda/copy_launch.h"
#include "ndfft/tensor/test_layouts.h"

namespace ndfft::gpu::copy {
namespace {

using Real = internal::Stored<float, 1>;

void RunOnHost(const Launch& launch) {
  for (int64_t block = 0; block < launch.blocks; ++block) {
    if (launch.arguments.log_tile_rows == 0) {
      for (int thread = 0; thread < kThreads; ++thread) {
        CopyElements<Real, Real>(launch.arguments, block, thread);
      }
      continue;
    }
    std::vector<Real> shared(kTileCapacity);
    const Tile<Real, Real> tile(launch.arguments, block, shared.data());
    for (int thread = 0; thread < kThreads; ++thread) tile.Load(thread);
    for (int thread = 0; thread < kThreads; ++thread) tile.Store(thread);
  }
}

TEST(CopyKernelTest, CopiesBetweenRandomLayoutsAndTouchesNothingElse) {
  int tiled = 0;
  for (int seed = 0; seed < 300; ++seed) {
    std::mt19937 random(seed);
    const Dims shape = testing::RandomCopyShape(random);
    const auto from = testing::RandomView(DType::kF32, shape, true, random);
    const auto to = testing::RandomView(DType::kF32, shape, false, random);
    std::vector<float> source(from.allocated);
    std::iota(source.begin(), source.end(), 0);
    std::vector<float> actual(to.allocated, -1);
    std::vector<float> expected = actual;
    Dims rotations;
    if (seed % 2 == 1) rotations = testing::RandomRotations(shape, random);
    const std::vector<int64_t> reads = from.Positions(rotations);
    const std::vector<int64_t> writes = to.Positions();
    for (size_t i = 0; i < reads.size(); ++i) {
      expected[writes[i]] = source[reads[i]];
    }

    Launch launch = PlanLaunch(from.spec, to.spec, rotations);
    launch.arguments.from = &source[from.offset];
    launch.arguments.to = &actual[to.offset];
    RunOnHost(launch);
    ASSERT_TRUE(actual == expected) << absl::StrCat(from.spec, " to ", to.spec);
    tiled += launch.arguments.log_tile_rows > 0 ? 1 : 0;
  }
  EXPECT_GT(tiled, 30);
}

TEST(CopyKernelTest, SplitsIndicesOfAnySize) {
  std::mt19937_64 random(1);
  for (int i = 0; i < 100000; ++i) {
    const Unsigned extent = 1 + (random() >> (4 + random() % 60));
    const Unsigned index = random() >> (4 + random() % 60);
    Unsigned quotient = index;
    ASSERT_EQ(Split(quotient, {extent, ~Unsigned{0} / extent, 0, 0, 0}),
              index % extent);
    ASSERT_EQ(quotient, index / extent);
  }
}

TEST(CopyKernelTest, CompilesWithoutLocalMemory) {
  constexpr struct {
    DType from, to;
    int sm;
  } kCases[] = {
      {DType::kC128, DType::kC128, 90}, {DType::kF64, DType::kBC32, 75},
      {DType::kC64, DType::kBC32, 80},  {DType::kBC32, DType::kF16, 90},
      {DType::kCI8, DType::kC32, 90},   {DType::kU16, DType::kU16, 80},
      {DType::kC32, DType::kC64, 90}};
  for (const auto [from, to, sm] : kCases) {
    const absl::StatusOr<Cubin> cubin = CompileKernel(SourceFor(from, to), sm);
    ASSERT_TRUE(cubin.ok()) << cubin.status();
    EXPECT_THAT(cubin->log, ::testing::HasSubstr(" 0 bytes stack frame"));
  }
}

}  // namespace
}  // namespace ndfft::gpu::copy
