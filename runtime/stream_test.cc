// Tests devices, streams and what is built directly on them.

#include "ndfft/runtime/stream.h"

#include <cstdint>
#include <memory>
#include <numeric>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "ndfft/runtime/buffer.h"
#include "ndfft/runtime/cpu/parallel_for.h"
#include "ndfft/runtime/queue.h"
#include "ndfft/runtime/test_support.h"
#include "ndfft/testing/status_matchers.h"

namespace ndfft::testing {
namespace {

using internal::Buffer;

TEST(DeviceChoiceTest, ExplainsAMissingGpu) {
  EXPECT_THAT(Device::Cuda(1000), StatusIs(absl::StatusCode::kUnavailable, ""));
  EXPECT_THAT(Device::Cuda(-1), IsInvalid("ordinal is -1"));
  EXPECT_EQ(Device::Best(), Device::Cuda().value_or(Device::Cpu()));
  EXPECT_EQ(absl::StrCat(Device::Cpu()), "cpu");
}

class StreamTest : public DeviceTest {};
NDFFT_TEST_ON_EACH_DEVICE(StreamTest);

TEST_P(StreamTest, IsEqualOnlyToTheSameQueue) {
  EXPECT_NE(stream(), NewStream());
  EXPECT_EQ(stream(), *Stream::Borrow(device(), stream().native_handle()));
  NDFFT_ASSERT_OK(stream().WaitFor(NewStream()));
  NDFFT_ASSERT_OK(stream().Synchronize());  // The borrower did not destroy it.
}

TEST_P(StreamTest, ResolvesItsThreadCount) {
  EXPECT_EQ(stream().cpu_threads(), cpu::MaxThreads());
  EXPECT_EQ(NewStream({.cpu_threads = 1}).cpu_threads(), 1);
  EXPECT_EQ(NewStream({.cpu_threads = 1 << 30}).cpu_threads(),
            cpu::MaxThreads());
  EXPECT_THAT(Stream::Create(device(), {.cpu_threads = -2}),
              IsInvalid("cpu_threads is -2"));
}

TEST_P(StreamTest, RefusesFarMoreThanMemoryAndGoesOn) {
  for (const size_t bytes : {size_t{1} << 46, ~size_t{0}}) {
    EXPECT_THAT(
        Buffer::Allocate(stream(), bytes).status(),
        StatusIs(absl::StatusCode::kResourceExhausted, "cannot allocate"));
  }
  NDFFT_ASSERT_OK(Buffer::Allocate(stream(), 1));
}

TEST_P(StreamTest, BufferReturnsItsBlockOnce) {
  const auto counter =
      std::make_shared<CountingAllocator>(stream().allocator());
  {
    Buffer first = *Buffer::Allocate(NewStream({.allocator = counter}), 100);
    Buffer second = *Buffer::Allocate(first.stream(), 20);
    EXPECT_EQ(counter->live_bytes(), 120);
    first = std::move(second);
    EXPECT_EQ(counter->live_bytes(), 20);
    EXPECT_EQ(Buffer::Allocate(first.stream(), 0)->data(), nullptr);
  }
  EXPECT_EQ(counter->live_bytes(), 0);
  EXPECT_EQ(counter.use_count(), 1);
}

TEST_P(StreamTest, BufferRefusesAMisalignedBlock) {
  struct Misaligned : Allocator {
    absl::StatusOr<void*> Allocate(size_t, StreamId) override {
      return bytes + 16;
    }
    void Deallocate(void*, size_t, StreamId) override { ++returned; }
    alignas(kAlignment) char bytes[32] = {};
    int returned = 0;
  };
  const auto allocator = std::make_shared<Misaligned>();
  EXPECT_THAT(Buffer::Allocate(NewStream({.allocator = allocator}), 8).status(),
              IsInvalid("aligned to 256"));
  EXPECT_EQ(allocator->returned, 1);
}

TEST_P(StreamTest, CopiesEverySizeThereAndBack) {
  // From less than a chunk to more than all the staging chunks together.
  for (const size_t count : {1, 131072, 131073, 10'000'019}) {
    for (const int threads : {1, 0}) {
      const Stream queue = NewStream({.cpu_threads = threads});
      std::vector<uint32_t> values(count);
      std::iota(values.begin(), values.end(), threads);
      const size_t bytes = count * sizeof(uint32_t);
      const Buffer first = *Buffer::Allocate(queue, bytes);
      const Buffer second = *Buffer::Allocate(queue, bytes);
      std::vector<uint32_t> host = values;
      NDFFT_ASSERT_OK(
          internal::CopyFromHost(queue, host.data(), first.data(), bytes));
      host.assign(count, 0);
      NDFFT_ASSERT_OK(
          internal::CopyOnDevice(queue, first.data(), second.data(), bytes));
      NDFFT_ASSERT_OK(
          internal::CopyToHost(queue, second.data(), host.data(), bytes));
      EXPECT_TRUE(host == values) << count << " values, threads " << threads;
    }
  }
}

}  // namespace
}  // namespace ndfft::testing
