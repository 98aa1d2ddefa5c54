#include "ndfft/runtime/cpu/parallel_for.h"

#include <sched.h>

#include <algorithm>
#include <atomic>
#include <cfenv>
#include <cstdint>
#include <cstdlib>
#include <thread>
#include <vector>

#include "gtest/gtest.h"

namespace ndfft::cpu {
namespace {

// The counters are plain, so TSan also checks the ordering that is promised.
void ExpectEachTaskOnce(int threads, int64_t tasks) {
  std::vector<int> runs(tasks);
  std::vector<int64_t> by_worker(
      std::min<int64_t>({threads, MaxThreads(), tasks}));
  ParallelFor(threads, tasks, [&](int64_t task, int worker) {
    ++runs.at(task);
    ++by_worker.at(worker);
  });
  EXPECT_EQ(std::ranges::count(runs, 1), tasks);
}

TEST(ParallelForTest, RunsEachTaskOnce) {
  for (const int threads : {1, 2, 64}) {
    for (const int64_t tasks : {0, 1, 2, 3, 10000}) {
      ExpectEachTaskOnce(threads, tasks);
    }
  }
}

TEST(ParallelForTest, StaysOnTheCallerWithOneThreadOrTask) {
  const std::thread::id caller = std::this_thread::get_id();
  const auto body = [&](int64_t, int) {
    EXPECT_EQ(std::this_thread::get_id(), caller);
  };
  ParallelFor(1, 100, body);
  ParallelFor(8, 1, body);
}

TEST(ParallelForTest, RunsTasksAtTheSameTime) {
  if (MaxThreads() < 2) GTEST_SKIP() << "One processor";
  std::atomic<int> started = 0;
  ParallelFor(2, 2, [&](int64_t, int) {
    ++started;
    while (started < 2) std::this_thread::yield();
  });
  EXPECT_EQ(started, 2);
}

TEST(ParallelForTest, HelpersRoundAsTheCallerDoes) {
  if (MaxThreads() < 2) GTEST_SKIP() << "One processor";
  for (const int mode : {FE_UPWARD, FE_TONEAREST}) {
    std::fesetround(mode);
    std::atomic<int> started = 0;
    ParallelFor(2, 2, [&](int64_t, int) {
      ++started;
      while (started < 2) std::this_thread::yield();
      EXPECT_EQ(std::fegetround(), mode);
    });
  }
}

// Returns how many processors a helper may use, after pinning the caller to
// one.
int HelpersProcessorsUnderAPinnedCaller() {
  cpu_set_t mask;
  CPU_ZERO(&mask);
  CPU_SET(sched_getcpu(), &mask);
  sched_setaffinity(0, sizeof(mask), &mask);
  std::atomic<int> started = 0;
  ParallelFor(2, 2, [&](int64_t, int worker) {
    if (worker == 1) sched_getaffinity(0, sizeof(mask), &mask);
    ++started;
    while (started < 2) std::this_thread::yield();
  });
  return CPU_COUNT(&mask);
}

// In a new process, whose pool does not exist yet.
TEST(ParallelForDeathTest, APinnedFirstCallerDoesNotPinThePool) {
  if (MaxThreads() < 2) GTEST_SKIP() << "One processor";
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const auto check = [] {
    std::_Exit(HelpersProcessorsUnderAPinnedCaller() == MaxThreads() ? 0 : 1);
  };
  EXPECT_EXIT(std::thread(check).join(), ::testing::ExitedWithCode(0), "");
}

TEST(ParallelForTest, ServesManyCallersAndNests) {
  std::vector<std::jthread> callers(8);
  for (std::jthread& caller : callers) {
    caller = std::jthread([] {
      for (int i = 0; i < 100; ++i) {
        ParallelFor(4, 3, [](int64_t, int) { ExpectEachTaskOnce(4, 50); });
      }
    });
  }
}

}  // namespace
}  // namespace ndfft::cpu
