// Fixtures for the tests of runtime/ and tensor/.

#ifndef NDFFT_RUNTIME_TEST_SUPPORT_H_
#define NDFFT_RUNTIME_TEST_SUPPORT_H_

#include <atomic>
#include <cstddef>
#include <string>
#include <utility>

#include "absl/status/statusor.h"
#include "gtest/gtest.h"
#include "ndfft/runtime/allocator.h"
#include "ndfft/runtime/device.h"
#include "ndfft/runtime/stream.h"

// Runs the TEST_Ps of a DeviceTest on the CPU and on a GPU.
#define NDFFT_TEST_ON_EACH_DEVICE(suite)                             \
  INSTANTIATE_TEST_SUITE_P(, suite, ::testing::Values("Cpu", "Gpu"), \
                           [](const auto& test) { return test.param; })

namespace ndfft::testing {

// Gives each test a stream on the first GPU, or skips it.
class GpuTest : public ::testing::Test {
 protected:
  void SetUp() override { Use(Device::Cuda()); }

  void Use(const absl::StatusOr<Device>& device) {
    if (!device.ok()) GTEST_SKIP() << device.status();
    device_ = *device;
    stream_ = NewStream();
  }

  Device device() const { return device_; }
  const Stream& stream() const { return *stream_; }
  Stream NewStream(StreamOptions options = {}) const {
    return *Stream::Create(device_, std::move(options));
  }

 private:
  Device device_;
  absl::StatusOr<Stream> stream_;
};

class DeviceTest : public GpuTest,
                   public ::testing::WithParamInterface<std::string> {
 protected:
  void SetUp() override {
    Use(GetParam() == "Gpu" ? Device::Cuda() : Device::Cpu());
  }
};

// Counts the bytes that are out of another allocator.
class CountingAllocator : public Allocator {
 public:
  explicit CountingAllocator(Allocator& inner) : inner_(inner) {}

  absl::StatusOr<void*> Allocate(size_t bytes, StreamId stream) override {
    absl::StatusOr<void*> data = inner_.Allocate(bytes, stream);
    if (data.ok()) live_bytes_ += bytes;
    return data;
  }

  void Deallocate(void* data, size_t bytes, StreamId stream) override {
    live_bytes_ -= bytes;
    inner_.Deallocate(data, bytes, stream);
  }

  size_t live_bytes() const { return live_bytes_; }

 private:
  Allocator& inner_;
  std::atomic<size_t> live_bytes_ = 0;
};

}  // namespace ndfft::testing

#endif  // NDFFT_RUNTIME_TEST_SUPPORT_H_
