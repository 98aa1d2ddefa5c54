// The operators as guests of a process that forks, caps its memory or changes
// how it rounds.

#include <pmmintrin.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cfenv>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <stop_token>
#include <thread>
#include <vector>

#include "absl/functional/function_ref.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "ndfft/fft/nd_fft_plan.h"
#include "ndfft/ops/cache.h"
#include "ndfft/ops/convolve.h"
#include "ndfft/ops/fft.h"
#include "ndfft/ops/frequencies.h"
#include "ndfft/ops/stft.h"
#include "ndfft/testing/random.h"
#include "ndfft/testing/status_matchers.h"

namespace ndfft::testing {
namespace {

#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
constexpr bool kSanitized = true;
#else
constexpr bool kSanitized = false;
#endif

constexpr int64_t kMiB = 1 << 20;

// Enough rows for several threads, and for the allocator's cache.
Tensor Rows(int threads, int64_t length, float scale = 1) {
  Random random(1);
  std::vector<float> values(256 * length);
  for (float& value : values) {
    value = scale * static_cast<float>(random.Signed());
  }
  return *Tensor::FromHost(
      *Stream::Create(Device::Cpu(), {.cpu_threads = threads}), {256, length},
      values);
}

std::vector<float> Spectra(const Tensor& rows) {
  return Rfft(rows).value().AsReal()->ToHost<float>().value();
}

TEST(FloatModeTest, FlushingToZeroGivesTheSameBitsAtAnyThreadCount) {
  const Tensor alone = Rows(1, 4096, 1e-38F);
  const Tensor shared = Rows(2, 4096, 1e-38F);
  const std::vector<float> gradual = Spectra(shared);
  std::jthread([&] {
    _MM_SET_FLUSH_ZERO_MODE(_MM_FLUSH_ZERO_ON);
    _MM_SET_DENORMALS_ZERO_MODE(_MM_DENORMALS_ZERO_ON);
    const std::vector<float> flushed = Spectra(alone);
    EXPECT_FALSE(flushed == gradual);
    for (int i = 0; i < 4; ++i) EXPECT_TRUE(Spectra(shared) == flushed);
  }).join();
  EXPECT_TRUE(Spectra(alone) == gradual);
}

TEST(FloatModeTest, ACachedPlanForgetsHowItsFirstCallerRounded) {
  const Tensor rows = Rows(1, 1009);
  const std::vector<float> expected = Spectra(rows);
  ClearPlanCache();
  std::fesetround(FE_UPWARD);
  Spectra(rows);
  std::fesetround(FE_TONEAREST);
  EXPECT_TRUE(Spectra(rows) == expected);
}

// As a memory-mapped NumPy array's are. A write would end the process.
TEST(ReadOnlyTest, ProtectedPagesAreNeverWritten) {
  const TensorSpec spec = {DType::kC64, {64, 64, 64, 3}};
  constexpr size_t kBytes = size_t{64} * 64 * 64 * 3 * 8;
  void* pages =
      mmap(nullptr, kBytes, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  const Tensor x =
      Tensor::Wrap(*Stream::Create(Device::Cpu()), spec, pages)->AsReadOnly();
  const NdFftPlan forward =
      *NdFftPlan::Create(x, FftKind::kComplexForward, {.axes = {0, 1}});
  EXPECT_THAT(forward.ExecuteInto(x, x), IsInvalid("read-only"));

  const NdFftPlan inverse =
      *NdFftPlan::Create(x, FftKind::kRealInverse, {.axes = {0, 1, 2, 3}});
  ASSERT_LT(inverse.overwriting_workspace_bytes(), inverse.workspace_bytes());
  const Tensor y =
      *Tensor::Empty(x.stream(), DType::kF32, inverse.output_shape());
  EXPECT_THAT(inverse.ExecuteInto(x, y, {.overwrite_input = true}), IsOk());
  munmap(pages, kBytes);
}

int64_t ThreadCount() {
  return std::distance(std::filesystem::directory_iterator("/proc/self/task"),
                       {});
}

// The other threads take every lock there is, as often as they can.
TEST(ForkTest, AChildTransformsWhateverOtherThreadsWereDoing) {
  if (kSanitized) GTEST_SKIP() << "a sanitizer's own locks do not survive fork";
  const Tensor rows = Rows(0, 1000);
  const Tensor line = *rows.AsStrided({8}, {1});
  const std::vector<float> expected = Spectra(rows);
  const auto keep = [](auto work) {
    return std::jthread([work](const std::stop_token& stop) {
      while (!stop.stop_requested()) work();
    });
  };
  const std::jthread busy[] = {keep([&] { Rfft(line).IgnoreError(); }),
                               keep([&] { Rfft(rows).IgnoreError(); }),
                               keep([&] {
                                 rows.stream().allocator().Trim();
                                 ClearPlanCache();
                               })};
  for (int i = 0; i < 60; ++i) {
    const pid_t child = fork();
    ASSERT_GE(child, 0);
    if (child == 0) {
      alarm(20);
      const bool right = Spectra(rows) == expected;
      std::_Exit(right && ThreadCount() == rows.stream().cpu_threads() ? 0 : 1);
    }
    int status = -1;
    waitpid(child, &status, 0);
    ASSERT_EQ(status, 0) << "child " << i;
  }
}

// Lets the process's address space grow by no more than `bytes`.
void CapMemory(int64_t bytes) {
  int64_t pages = 0;
  std::ifstream("/proc/self/statm") >> pages;
  const rlimit limit = {static_cast<rlim_t>(pages * getpagesize() + bytes),
                        RLIM_INFINITY};
  ASSERT_EQ(setrlimit(RLIMIT_AS, &limit), 0);
}

// Runs `test` in a new process, which has no pool and no caches yet.
void InNewProcess(absl::FunctionRef<void()> test) {
  if (kSanitized) GTEST_SKIP() << "a sanitizer aborts when memory is capped";
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const auto run = [&] {
    test();
    std::_Exit(::testing::Test::HasFailure() ? 1 : 0);
  };
  EXPECT_EXIT(run(), ::testing::ExitedWithCode(0), "");
}

TEST(MemoryCapDeathTest, TheCallerWorksAloneWhenNoThreadCanStart) {
  InNewProcess([] {
    const Tensor alone = Rows(1, 1000);
    const std::vector<float> expected = Spectra(alone);
    const Tensor shared = *alone.To(*Stream::Create(Device::Cpu()));
    CapMemory(6 * kMiB);
    EXPECT_TRUE(Spectra(shared) == expected);
    EXPECT_EQ(ThreadCount(), 1);
  });
}

TEST(MemoryCapDeathTest, WhatDoesNotFitIsRefused) {
  InNewProcess([] {
    const auto exhausted = StatusIs(absl::StatusCode::kResourceExhausted, "");
    const Tensor rows = Rows(0, 64);
    const Stream& stream = rows.stream();
    constexpr int64_t kPrime = 50'000'017;
    const Tensor line = *rows.AsStrided({kPrime}, {0});
    const Tensor window = *rows.AsStrided({64}, {1});
    CapMemory(64 * kMiB);
    EXPECT_THAT(line.ToHost<float>(), exhausted);
    EXPECT_THAT(line.Contiguous(), exhausted);
    EXPECT_THAT(Tensor::Zeros(stream, DType::kF32, {kPrime}), exhausted);
    EXPECT_THAT(FftFreq(stream, kPrime), exhausted);
    EXPECT_THAT(FftShift(line), exhausted);
    EXPECT_THAT(Fft(line), exhausted);
    EXPECT_THAT(Convolve(line, window), exhausted);
    EXPECT_THAT(Stft(line, window), exhausted);
    EXPECT_THAT(
        Istft(*rows.AsStrided({kPrime, 33}, {0, 0}), window, {}, kPrime),
        exhausted);
    // Here the result is small, and the tables or the scratch are not.
    EXPECT_THAT(Fft(line, {.modes = {kPrime / 100}}), exhausted);
    EXPECT_THAT(NdFftPlan::Create(line, FftKind::kComplexForward), exhausted);
    EXPECT_THAT(Fft(rows), IsOk());
  });
}

TEST(MemoryCapDeathTest, IdleBlocksMakeWayForATable) {
  InNewProcess([] {
    const Stream stream = *Stream::Create(Device::Cpu(), {.cpu_threads = 1});
    NDFFT_ASSERT_OK(Tensor::Empty(stream, DType::kU8, {96 * kMiB}));
    CapMemory(4 * kMiB);
    EXPECT_THAT(NdFftPlan::Create(Device::Cpu(), {DType::kC64, {200'003}},
                                  FftKind::kComplexForward),
                IsOk());
  });
}

}  // namespace
}  // namespace ndfft::testing
