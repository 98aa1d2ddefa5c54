#include "ndfft/fft/math/table_store.h"

#include <latch>
#include <memory>
#include <thread>
#include <vector>

#include "absl/status/status.h"
#include "gtest/gtest.h"

namespace ndfft::internal {
namespace {

TEST(TableStoreTest, SharesAValueOnlyWhileItLives) {
  TableStore<int, int> store;
  int made = 0;
  const auto make = [&] { return ++made; };
  auto first = *store.Get(7, make);
  EXPECT_EQ(*store.Get(7, make), first);
  EXPECT_EQ(**store.Get(8, make), 2);
  first.reset();
  EXPECT_EQ(**store.Get(7, make), 3);
}

TEST(TableStoreTest, ForgetsErrorsAndDeadValues) {
  TableStore<int, int> store;
  EXPECT_FALSE(store.Get(0, [] { return absl::UnknownError("no"); }).ok());
  for (int key = 0; key < 1000; ++key) {
    EXPECT_EQ(**store.Get(key, [&] { return key; }), key);
  }
  EXPECT_LE(store.size(), 16);
}

TEST(TableStoreTest, ThreadsBuildAtOnceAndEndWithOneValue) {
  constexpr int kThreads = 4;
  TableStore<int, int> store;
  std::latch building(kThreads);
  std::shared_ptr<const int> values[kThreads];
  std::vector<std::thread> threads;
  for (auto& value : values) {
    threads.emplace_back([&] {
      value = *store.Get(1, [&] {
        building.arrive_and_wait();
        return 5;
      });
    });
  }
  for (std::thread& thread : threads) thread.join();
  for (const auto& value : values) EXPECT_EQ(value, values[0]);
}

}  // namespace
}  // namespace ndfft::internal
