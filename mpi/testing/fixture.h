#ifndef NDFFT_MPI_TESTING_FIXTURE_H_
#define NDFFT_MPI_TESTING_FIXTURE_H_

#include <memory>
#include <string>

#include "gtest/gtest.h"
#include "ndfft/runtime/stream.h"
#include "ndfft/testing/guarding_allocator.h"
#include "ndfft/testing/status_matchers.h"

namespace ndfft::testing {

// Runs a test on the CPU, and on the first GPU, with guarded memory. An
// assertion must fail on all ranks or on none, or the others would wait.
class OnEachDevice : public ::testing::TestWithParam<std::string> {
 protected:
  void SetUp() override {
    if (GetParam() == "gpu") {
      const absl::StatusOr<Device> gpu = Device::Cuda();
      if (!gpu.ok()) GTEST_SKIP() << gpu.status();
      device_ = *gpu;
    }
    stream_ = Stream::Create(device_, {allocator_, /*cpu_threads=*/1}).value();
  }

  void TearDown() override {
    EXPECT_THAT(allocator_->status(), IsOk());
    EXPECT_EQ(allocator_->live_blocks(), 0);
  }

  // Each case compiles kernels on a GPU.
  int Cases(int on_cpu) const { return device_.is_cuda() ? 8 : on_cpu; }

  const std::shared_ptr<GuardingAllocator> allocator_ =
      std::make_shared<GuardingAllocator>();
  Device device_;
  Stream stream_ = Stream::Create(Device::Cpu()).value();
};

}  // namespace ndfft::testing

#define NDFFT_INSTANTIATE_ON_EACH_DEVICE(suite)                      \
  INSTANTIATE_TEST_SUITE_P(, suite, ::testing::Values("cpu", "gpu"), \
                           [](const auto& test) { return test.param; })

#endif  // NDFFT_MPI_TESTING_FIXTURE_H_
