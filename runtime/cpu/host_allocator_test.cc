#include "ndfft/runtime/cpu/host_allocator.h"

#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <thread>
#include <vector>

#include "gtest/gtest.h"
#include "ndfft/runtime/cpu/thread_memory.h"

namespace ndfft::cpu {
namespace {

constexpr size_t kMiB = size_t{1} << 20;

TEST(HostAllocatorTest, ReusesOnlyLargeBlocks) {
  HostAllocator allocator(8 * kMiB);
  allocator.Deallocate(*allocator.Allocate(1000, {}), 1000, {});
  EXPECT_EQ(allocator.cached_bytes(), 0);

  void* block = *allocator.Allocate(3 * kMiB - 5, {});
  allocator.Deallocate(block, 3 * kMiB - 5, {});
  EXPECT_EQ(allocator.cached_bytes(), 3 * kMiB);
  EXPECT_EQ(*allocator.Allocate(3 * kMiB, {}), block);
  EXPECT_EQ(allocator.cached_bytes(), 0);
  allocator.Deallocate(block, 3 * kMiB, {});
  allocator.Trim();
  EXPECT_EQ(allocator.cached_bytes(), 0);
}

TEST(HostAllocatorTest, DropsTheOldestPastItsLimit) {
  HostAllocator allocator(8 * kMiB);
  for (const size_t bytes : {2 * kMiB, 3 * kMiB, 4 * kMiB, 9 * kMiB}) {
    allocator.Deallocate(*allocator.Allocate(bytes, {}), bytes, {});
  }
  EXPECT_EQ(allocator.cached_bytes(), 7 * kMiB);
}

TEST(HostAllocatorTest, TrimFreesWhatOtherThreadsKeepButNotWhatTheyUse) {
  ThreadMemory(0).Reset(std::malloc(100), 100);
  ThreadMemory(1).Reset(std::malloc(200), 200);
  EXPECT_EQ(ThreadMemory(0).bytes(), 100);
  {
    const ThreadMemory used(1);
    std::jthread([] {
      EXPECT_EQ(ThreadMemory(0).bytes(), 0);
      DefaultHostAllocator().Trim();
    }).join();
    std::memset(used.data(), 1, used.bytes());
  }
  EXPECT_EQ(ThreadMemory(0).bytes(), 0);
  EXPECT_EQ(ThreadMemory(1).bytes(), 200);
}

TEST(HostAllocatorTest, GivesEachThreadAlignedBlocksOfItsOwn) {
  HostAllocator allocator(kMiB);
  std::vector<std::jthread> threads(4);
  for (int id = 0; id < 4; ++id) {
    threads[id] = std::jthread([&allocator, id] {
      for (size_t bytes = 1; bytes < kMiB; bytes += 9973) {
        auto* block = static_cast<char*>(*allocator.Allocate(bytes, {}));
        EXPECT_EQ(reinterpret_cast<uintptr_t>(block) % Allocator::kAlignment,
                  0);
        std::memset(block, id, bytes);
        EXPECT_EQ(block[0] + block[bytes - 1], 2 * id);
        allocator.Deallocate(block, bytes, {});
      }
    });
  }
  threads.clear();
  EXPECT_LE(allocator.cached_bytes(), kMiB);
}

}  // namespace
}  // namespace ndfft::cpu
