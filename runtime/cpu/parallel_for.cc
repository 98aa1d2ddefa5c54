#include "ndfft/runtime/cpu/parallel_for.h"

#include <pthread.h>
#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <thread>
#include <utility>

#include "Eigen/ThreadPool"
#include "ndfft/runtime/cpu/float_mode.h"
#include "ndfft/runtime/cpu/process_lock.h"
#include "ndfft/runtime/cpu/thread.h"

namespace ndfft::cpu {
namespace {

using Body = absl::FunctionRef<void(int64_t task, int worker)>;

// One call of ParallelFor. The caller waits for the tasks, never for a helper
// to start, so a busy pool cannot hold it up. A helper that starts late finds
// no task and leaves the body, which may be gone by then, alone.
class Job {
 public:
  Job(int64_t tasks, Body body) : tasks_(tasks), body_(body), left_(tasks) {}

  void Work(int worker) {
    int64_t done = 0;
    for (int64_t task = Claim(); task < tasks_; task = Claim()) {
      body_(task, worker);
      ++done;
    }
    if (done > 0 && left_.fetch_sub(done) == done && worker != 0) {
      const std::lock_guard lock(mutex_);
      finished_.notify_one();
    }
  }

  // A task's bits must not depend on which thread runs it.
  void Help(int worker) {
    const FloatModeScope scope(&callers_mode_);
    Work(worker);
  }

  void Wait() {
    // The others are on their last tasks, which often end sooner than a
    // sleeping thread could wake.
    using Clock = std::chrono::steady_clock;
    const auto deadline = Clock::now() + std::chrono::microseconds(100);
    while (left_ != 0 && Clock::now() < deadline) std::this_thread::yield();
    if (left_ == 0) return;
    std::unique_lock lock(mutex_);
    finished_.wait(lock, [this] { return left_ == 0; });
  }

 private:
  int64_t Claim() { return next_.fetch_add(1, std::memory_order_relaxed); }

  const int64_t tasks_;
  const Body body_;
  const femode_t callers_mode_ = CurrentFloatMode();
  std::atomic<int64_t> next_ = 0;
  std::atomic<int64_t> left_;
  std::mutex mutex_;  // Only orders the wake-up.
  std::condition_variable finished_;
};

// The process's mask: the calling thread may be pinned to one processor.
const std::optional<cpu_set_t>& AllowedProcessors() {
  return ProcessWide([]() -> std::optional<cpu_set_t> {
    cpu_set_t mask;
    if (sched_getaffinity(getpid(), sizeof(mask), &mask) != 0) return {};
    return mask;
  });
}

int CountProcessors() {
  if (const auto& mask = AllowedProcessors()) return CPU_COUNT(&*mask);
  return static_cast<int>(std::max(1U, std::thread::hardware_concurrency()));
}

// Starts the pool's threads, and counts those that the system grants. They
// steal the work that is queued for the others.
struct Helpers : Eigen::StlThreadEnvironment {
  struct EnvThread {
    std::unique_ptr<Thread> thread;
    void OnCancel() {}
  };

  // NOLINTNEXTLINE(bugprone-derived-method-shadowing-base-method)
  EnvThread* CreateThread(std::function<void()> run) const {
    // It would otherwise inherit the mask of the pool's first caller.
    auto unpinned = [mask = AllowedProcessors(), run = std::move(run)] {
      if (mask) sched_setaffinity(0, sizeof(*mask), &*mask);
      run();
    };
    auto thread = Thread::Start(size_t{8} << 20, std::move(unpinned));
    if (thread != nullptr) ++*started;
    return new EnvThread{std::move(thread)};
  }

  int* started;
};

struct Pool {
  int helpers = 0;
  Eigen::ThreadPoolTempl<Helpers> threads{MaxThreads() - 1, {{}, &helpers}};
};

// A forked child has none of its parent's threads, so it starts a pool anew.
constinit std::atomic<Pool*> own_pool = nullptr;
[[maybe_unused]] const int fork_forgets =
    pthread_atfork(nullptr, nullptr, [] { own_pool = nullptr; });

Pool& GetPool() {
  if (own_pool == nullptr) {
    const ProcessLock lock;
    if (own_pool == nullptr) own_pool = new Pool;
  }
  return *own_pool;
}

}  // namespace

int MaxThreads() {
  return ProcessWide([] { return CountProcessors(); });
}

void ParallelFor(int threads, int64_t tasks, Body body) {
  const auto workers = std::min<int64_t>({threads, MaxThreads(), tasks});
  if (workers <= 1) {
    for (int64_t task = 0; task < tasks; ++task) body(task, 0);
    return;
  }
  Pool& pool = GetPool();
  const auto job = std::make_shared<Job>(tasks, body);
  for (int worker = 1; worker < workers && worker <= pool.helpers; ++worker) {
    pool.threads.Schedule([job, worker] { job->Help(worker); });
  }
  job->Work(0);
  job->Wait();
}

}  // namespace ndfft::cpu
