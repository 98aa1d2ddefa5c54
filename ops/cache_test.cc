#include "ndfft/ops/cache.h"

#include <complex>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <optional>
#include <thread>
#include <vector>

#include "absl/cleanup/cleanup.h"
#include "absl/functional/function_ref.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "ndfft/fft/nd_fft_plan.h"
#include "ndfft/ops/convolve.h"
#include "ndfft/ops/dct.h"
#include "ndfft/ops/fft.h"
#include "ndfft/testing/host_array.h"
#include "ndfft/testing/layouts.h"
#include "ndfft/testing/matchers.h"
#include "ndfft/testing/status_matchers.h"
#include "ndfft/testing/suite/calls.h"
#include "ndfft/testing/suite/fixture.h"

namespace ndfft::testing {
namespace {

NDFFT_SUITE_ON(CacheTest, kCpu, kGpu);
NDFFT_SUITE_ON(SharedPlanTest, kCpu, kGpu, kCufft);
NDFFT_SUITE_ON(KernelCacheTest, kGpu);

constexpr int kThreads = 8;

// Empties the cache, and sets its options for a scope.
auto UseCache(const CacheOptions& options) {
  ClearPlanCache();
  SetCacheOptions(options);
  return absl::Cleanup([] { SetCacheOptions({}); });
}

void OnEachThread(absl::FunctionRef<void(int)> body) {
  std::vector<std::jthread> threads;
  threads.reserve(kThreads);
  for (int i = 0; i < kThreads; ++i) threads.emplace_back(body, i);
}

TEST_P(CacheTest, DropsThePlanUsedLongestAgo) {
  const auto scope = UseCache({.max_plans = 2});
  NDFFT_ASSERT_OK_AND_ASSIGN(const Stream stream, Stream::Create(device()));
  const auto misses = [&](int64_t count) {
    const CacheStats before = GetCacheStats();
    EXPECT_THAT(Fft(*RandomRows(stream, count)), IsOk());
    const CacheStats after = GetCacheStats();
    EXPECT_EQ(after.hits + after.misses, before.hits + before.misses + 1);
    return after.misses > before.misses;
  };
  EXPECT_THAT((std::vector{misses(2), misses(3), misses(2), misses(4),
                           misses(2), misses(3)}),
              ::testing::ElementsAre(true, true, false, true, false, true));
  EXPECT_EQ(GetCacheStats().plans, 2);
  ClearPlanCache();
  EXPECT_EQ(GetCacheStats().plans, 0);
  EXPECT_EQ(GetCacheStats().table_bytes, 0);
  EXPECT_TRUE(misses(3));
}

TEST(CacheBoundsTest, TablesStayWithinTheirBytes) {
  constexpr size_t kBound = 16 << 20;
  const auto scope = UseCache({.max_table_bytes = kBound});
  NDFFT_ASSERT_OK_AND_ASSIGN(const Stream stream,
                             Stream::Create(Device::Cpu()));
  Random random(1);
  NDFFT_ASSERT_OK_AND_ASSIGN(
      const Tensor x,
      RandomTensor(stream, DType::kC64, RowMajorLayout({100'200}), random));
  for (int64_t n = 100'001; n <= 100'200; ++n) {
    NDFFT_ASSERT_OK(Fft(*x.Slice(0, 0, n)));
    ASSERT_LE(GetCacheStats().table_bytes, kBound);
  }
  EXPECT_GT(GetCacheStats().table_bytes, kBound / 2);
  EXPECT_LT(GetCacheStats().plans, 200);
}

TEST_P(KernelCacheTest, BatchesOfEverySizeShareAFewKernels) {
  using Operator = absl::StatusOr<Tensor> (*)(const Tensor&);
  const Operator operators[] = {
      [](const Tensor& x) { return Fft(x); },
      [](const Tensor& x) { return Rfft(x); },
      [](const Tensor& x) { return Dct(x); },
      [](const Tensor& x) { return Rfft2(*x.Reshape({-1, 20, 20})); },
      [](const Tensor& x) {
        return Convolve(x, *x.AsStrided({1, 9}, {}), {.axes = {1}});
      }};
  const auto scope = UseCache({.kernel_directory = ""});
  const Tensor rows =
      *Tensor::Zeros(*Stream::Create(device()), DType::kF32, {1000, 400});
  for (const Operator& run : operators) {
    const int64_t before = GetCacheStats().kernels_compiled;
    for (int64_t batch = 1; batch <= 1000; ++batch) {
      NDFFT_ASSERT_OK(run(*rows.Slice(0, 0, batch)));
    }
    EXPECT_LE(GetCacheStats().kernels_compiled - before, 8)
        << "operator " << &run - operators;
  }
}

TEST_P(SharedPlanTest, ThreadsShareAPlanButNotItsWorkspace) {
  const Layout layout = RowMajorLayout({4, 262'144});
  NDFFT_ASSERT_OK_AND_ASSIGN(
      const NdFftPlan plan,
      NdFftPlan::Create(device(), {DType::kC64, layout.shape},
                        FftKind::kComplexForward,
                        {.axes = {1}, .engine = engine()}));
  std::vector<Tensor> inputs;
  std::vector<std::vector<std::complex<float>>> alone;
  for (int i = 0; i < kThreads; ++i) {
    Random random(i);
    inputs.push_back(
        RandomTensor(*Stream::Create(device()), DType::kC64, layout, random)
            .value());
    alone.push_back(
        plan.Execute(inputs[i]).value().ToHost<std::complex<float>>().value());
  }
  OnEachThread([&](int i) {
    NDFFT_ASSERT_OK_AND_ASSIGN(const Tensor output, plan.Execute(inputs[i]));
    EXPECT_TRUE(output.ToHost<std::complex<float>>().value() == alone[i]);
  });
}

// Only the last result of each stream is waited for. All else, streams too, is
// dropped with its work queued.
TEST_P(CacheTest, ThreadsDropEverythingAndClearTheCache) {
  const auto scope = UseCache({.max_plans = 4});
  std::vector<HostArray> alone(EveryCall().size());
  OnEachThread([&](int thread) {
    for (size_t i = thread; i < alone.size(); i += kThreads) {
      const Tensor rows = RandomRows(*Stream::Create(device()), 5).value();
      alone[i] = ReadBack(EveryCall()[i].run(rows).value()).value();
    }
  });
  OnEachThread([&](int thread) {
    Random random(thread);
    for (int round = 0; round < 20; ++round) {
      std::optional<Tensor> result;
      int64_t call = 0;
      for (int i = 0; i < 3; ++i) {
        call = random.Between(0, std::ssize(alone) - 1);
        const Tensor rows = RandomRows(*Stream::Create(device()), 5).value();
        NDFFT_ASSERT_OK_AND_ASSIGN(result, EveryCall()[call].run(rows));
        if (random.OneIn(4)) ClearPlanCache();
      }
      EXPECT_THAT(*result, IsCloseTo(alone[call], 0)) << EveryCall()[call].name;
    }
  });
}

void ExitWithWorkQueued(Device device) {
  const Tensor rows = RandomRows(*Stream::Create(device), 1).value();
  const Tensor many = rows.BroadcastTo({20'000, 96}).value();
  for (int i = 0; i < 4; ++i) {
    if (!Fft(many).ok()) std::abort();
  }
  std::exit(0);
}

TEST_P(CacheTest, AProcessMayExitWithWorkQueued) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_EXIT(ExitWithWorkQueued(device()), ::testing::ExitedWithCode(0), "");
}

}  // namespace
}  // namespace ndfft::testing
