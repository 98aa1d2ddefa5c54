// Filling the kernel cache needs NVRTC. Only running from it needs a GPU.

#include <cstdint>
#include <cstdlib>
#include <filesystem>
#include <string>

#include "absl/status/status.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "ndfft/fft/cuda/model/known_gpus.h"
#include "ndfft/fft/nd_fft_plan.h"
#include "ndfft/ops/cache.h"
#include "ndfft/ops/dct.h"
#include "ndfft/ops/frequencies.h"
#include "ndfft/ops/spectral_filter.h"
#include "ndfft/ops/stft.h"
#include "ndfft/runtime/cpu/thread.h"
#include "ndfft/runtime/cuda/limits_text.h"
#include "ndfft/runtime/status_macros.h"
#include "ndfft/testing/status_matchers.h"
#include "ndfft/testing/suite/calls.h"

namespace ndfft::testing {
namespace {

namespace fs = std::filesystem;

constexpr char kModel[] = "H100-SXM5-80GB";

class PrecompileTest : public ::testing::Test {
 protected:
  PrecompileTest() : folder_(::testing::TempDir() + "/kernels_XXXXXX") {
    SetCacheOptions({.kernel_directory = mkdtemp(folder_.data())});
  }
  ~PrecompileTest() override {
    fs::permissions(folder_, fs::perms::owner_all);
    fs::remove_all(folder_);
  }

  // Since the last time that this was asked.
  int64_t NewKernels() {
    const int64_t before = compiled_;
    compiled_ = GetCacheStats().kernels_compiled;
    return compiled_ - before;
  }

  std::string folder_;
  int64_t compiled_ = GetCacheStats().kernels_compiled;
};

absl::Status PlanAndShift(Device device) {
  NDFFT_ASSIGN_OR_RETURN(const Stream stream, Stream::Create(device));
  NDFFT_ASSIGN_OR_RETURN(const Tensor x,
                         Tensor::Zeros(stream, DType::kC128, {1000, 12}));
  NDFFT_RETURN_IF_ERROR(FftShift(x).status());
  return NdFftPlan::Create(x, FftKind::kComplexForward, {.axes = {1}}).status();
}

absl::Status Rehearse() { return PlanAndShift(Device::Cpu()); }

TEST_F(PrecompileTest, StoresPlansAndCopiesOnceForAllToRead) {
  NDFFT_ASSERT_OK(PrecompileKernels(kModel, Rehearse));
  EXPECT_EQ(NewKernels(), 2);
  int files = 0;
  for (const fs::directory_entry& file : fs::directory_iterator(folder_)) {
    ++files;
    EXPECT_NE(file.status().permissions() & fs::perms::others_read,
              fs::perms::none);
  }
  EXPECT_EQ(files, 2);
  NDFFT_ASSERT_OK(PrecompileKernels(gpu::FormatLimits(gpu::kH100), Rehearse));
  EXPECT_EQ(NewKernels(), 0);
  SetCacheOptions({.kernel_directory = ""});
  NDFFT_ASSERT_OK(Rehearse());  // It is over.
  EXPECT_EQ(NewKernels(), 0);
}

// The emulator's compiler accepts more than NVRTC does.
TEST_F(PrecompileTest, EveryKindOfPortAndSumCompiles) {
  using enum DType;
  const auto plan = []() -> absl::Status {
    const Device cpu = Device::Cpu();
    NDFFT_RETURN_IF_ERROR(
        DctPlan::Create(cpu, {kU8, {64, 32}}, DctKind::kIdst, {.axes = {1}})
            .status());
    NDFFT_RETURN_IF_ERROR(
        DctPlan::Create(cpu, {kF64, {64, 32}}, DctKind::kDct,
                        {.type = 4, .axes = {0}, .precision = kBF16})
            .status());
    NDFFT_RETURN_IF_ERROR(
        IstftPlan::Create(cpu, {kC32, {99, 17}}, {kF64, {32}}, {}, 700)
            .status());
    NDFFT_ASSIGN_OR_RETURN(
        const StftPlan power,
        StftPlan::Create(cpu, {kF32, {700}}, {kF32, {32}}, StftKind::kPower));
    NDFFT_RETURN_IF_ERROR(power.GradientPlan(0).status());
    NDFFT_ASSIGN_OR_RETURN(const SpectralFilterPlan filter,
                           SpectralFilterPlan::Create(cpu, {kCI8, {999, 8}},
                                                      {kF16, {1, 8}}, {{1}}));
    return filter.GradientPlan(1).status();
  };
  NDFFT_ASSERT_OK(PrecompileKernels(kModel, plan));
  EXPECT_GE(NewKernels(), 10);
}

TEST_F(PrecompileTest, SaysWhatStandsInItsWay) {
  const auto refused = [](const char* words) {
    return StatusIs(absl::StatusCode::kFailedPrecondition, words);
  };
  EXPECT_THAT(PrecompileKernels("H1000", Rehearse), IsInvalid("no known name"));
  EXPECT_THAT(PrecompileKernels("sm=90,multiprocessors=0", Rehearse),
              IsInvalid("multiprocessors=1 to"));
  EXPECT_THAT(DescribeGpu(Device::Cpu()), IsInvalid("must be a GPU"));
  EXPECT_THAT(
      PrecompileKernels("T4", [] { return PrecompileKernels("T4", Rehearse); }),
      refused("under way"));
  SetCacheOptions({.kernel_directory = "/dev/null/kernels"});
  EXPECT_THAT(PrecompileKernels(kModel, Rehearse), refused("must be writable"));
}

TEST_F(PrecompileTest, PlansAndCompilesOnASmallStack) {
  const auto plan = [](Device device) {
    return NdFftPlan::Create(device, {DType::kC64, {64, 128, 96}},
                             FftKind::kComplexForward, {.axes = {1, 2}})
        .status();
  };
  cpu::Thread::Start(256 << 10, [&] {
    EXPECT_THAT(PrecompileKernels("T4", [&] { return plan(Device::Cpu()); }),
                IsOk());
    EXPECT_THAT(plan(Device::Best()), IsOk());
  }).reset();
  EXPECT_GT(NewKernels(), 0);
}

TEST_F(PrecompileTest, AGpuThenCompilesNothing) {
  const absl::StatusOr<Device> gpu = Device::Cuda();
  if (!gpu.ok()) GTEST_SKIP() << gpu.status();
  const auto run = [](Device device) -> absl::Status {
    const Tensor rows = RandomRows(*Stream::Create(device), 3).value();
    for (const Call& call : EveryCall()) {
      NDFFT_RETURN_IF_ERROR(call.run(rows).status());
    }
    return rows.stream().Synchronize();
  };
  NDFFT_ASSERT_OK_AND_ASSIGN(const std::string model, DescribeGpu(*gpu));
  RecordProperty("model", model);
  NDFFT_ASSERT_OK(PrecompileKernels(model, [&] { return run(Device::Cpu()); }));
  EXPECT_GT(NewKernels(), 0);
  fs::permissions(folder_, fs::perms::owner_read | fs::perms::owner_exec);
  NDFFT_ASSERT_OK(run(*gpu));
  EXPECT_EQ(NewKernels(), 0);
}

}  // namespace
}  // namespace ndfft::testing
