#include "ndfft/testing/emulator/grid.h"

#include <ucontext.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/str_format.h"
#include "ndfft/testing/emulator/block_order.h"
#include "ndfft/testing/emulator/thread_order.h"

namespace ndfft::testing {
namespace {

constexpr size_t kStackBytes = 1 << 19;  // Nothing is optimised away.
constexpr size_t kMailboxWords = gpu::kMailboxBytes / sizeof(float);
constexpr int kMostPolls = 100;

// Runs one cluster at a time, and its threads in turn from barrier to barrier.
class Grid final : public Hooks {
 public:
  Grid(Entry entry, const gpu::LaunchShape& shape, void** arguments,
       AccessRule allowed)
      : entry_(entry),
        arguments_(arguments),
        allowed_(allowed),
        block_threads_(shape.threads),
        block_words_(kMailboxWords + shape.shared_bytes / sizeof(float)),
        threads_(size_t{1} * shape.threads * shape.cluster),
        shared_(block_words_ * shape.cluster),
        mail_(shape.cluster),
        stacks_(new std::byte[threads_.size() * kStackBytes]) {}

  absl::Status RunCluster(unsigned first_block) {
    first_block_ = first_block;
    order_.Start(first_block);
    thread_order_ = ThreadOrder(shared_.size());
    std::ranges::fill(shared_, NAN);
    for (size_t i = 0; i < threads_.size(); ++i) Start(threads_[i], i);
    while (status_.ok()) {
      for (current_ = 0; current_ < std::ssize(threads_) && status_.ok();
           ++current_) {
        running = this;
        swapcontext(&scheduler_, &threads_[current_].context);
      }
      const auto ended = std::ranges::count(threads_, true, &Thread::ended);
      if (ended == std::ssize(threads_)) break;
      if (ended > 0) {
        status_.Update(absl::InternalError("some threads miss a barrier"));
      }
    }
    if (!thread_order_.MayEnd(threads_[0].clock)) {
      status_.Update(absl::InternalError("a block ends while others use it"));
    }
    return status_;
  }

  unsigned thread() const override { return current_ % block_threads_; }
  unsigned block() const override { return first_block_ + clock().block; }
  unsigned rank() const override { return clock().block; }
  void* mailbox() override { return &shared_[rank() * block_words_]; }
  void* shared_memory_of(unsigned block) override {
    return shared_.data() + block * block_words_ + kMailboxWords;
  }

  void Barrier() override {
    ++threads_[current_].clock.barriers;
    Yield();
  }

  void PublishSharedMemory() override { threads_[current_].clock.Publish(); }
  void ClusterArrive() override { ++threads_[current_].clock.arrivals; }

  void CountMail(unsigned block, int bytes) override { mail_[block] += bytes; }

  // Every thread has posted its part when it comes here.
  void AwaitMail() override {
    PublishSharedMemory();
    ClusterArrive();
    ClusterWait();
    if (mail_[rank()] != 0) Fail("other mail than expected");
  }

  void ClusterWait() override {
    if (clock().arrivals != clock().waits + 1) Fail("a wait with no arrival");
    threads_[current_].clock.Wait();
    Yield();
  }

  void Access(const void* pointer, unsigned bytes, gpu::Space space,
              bool write) override {
    const auto address = reinterpret_cast<uintptr_t>(pointer);
    if (address % bytes != 0) Fail("a misaligned access");
    const bool own = space == gpu::Space::kShared;
    if (!own && space != gpu::Space::kCluster) {
      if (!allowed_(address, bytes, space, write)) {
        Fail("an access out of bounds");
      }
      if (space == gpu::Space::kRing && !order_.Access(address, write)) {
        Fail("a race between blocks");
      }
      return;
    }
    const size_t word =
        (address - reinterpret_cast<uintptr_t>(shared_.data())) / sizeof(float);
    if (word >= shared_.size() ||
        word % block_words_ + bytes / sizeof(float) > block_words_ ||
        (own && word / block_words_ != clock().block)) {
      Fail("an access outside shared memory");
    }
    if (!thread_order_.Access(word, clock(), write, /*remote=*/!own)) {
      Fail("a race in shared memory");
    }
  }

  unsigned Increment(int* counter) override {
    Access(counter, sizeof(int), gpu::Space::kGlobal, /*write=*/true);
    return (*counter)++;
  }

  int Poll(const int* counter) override {
    Access(counter, sizeof(int), gpu::Space::kGlobal, /*write=*/false);
    order_.Acquire(counter);
    if (++threads_[current_].polls > kMostPolls) {
      Fail("a wait for a later block");
    }
    return *counter;
  }

  void Release(int* counter) override {
    Access(counter, sizeof(int), gpu::Space::kGlobal, /*write=*/true);
    order_.Release(counter);
    ++*counter;
  }

 private:
  struct Thread {
    ucontext_t context = {};
    bool ended = false;
    int polls = 0;
    Clock clock = {};
  };

  const Clock& clock() const { return threads_[current_].clock; }

  void Yield() { swapcontext(&threads_[current_].context, &scheduler_); }

  static void RunThread() {
    Grid* grid = running;
    grid->entry_(grid, grid->arguments_);
    grid->threads_[grid->current_].ended = true;
  }

  void Start(Thread& thread, size_t index) {
    thread = {
        .clock = {.thread = static_cast<int>(index),
                  .block = static_cast<unsigned>(index / block_threads_)}};
    getcontext(&thread.context);
    thread.context.uc_stack.ss_sp = &stacks_[index * kStackBytes];
    thread.context.uc_stack.ss_size = kStackBytes;
    thread.context.uc_link = &scheduler_;
    makecontext(&thread.context, RunThread, 0);
  }

  // The thread is never resumed.
  void Fail(std::string_view fault) {
    status_ = absl::InternalError(absl::StrFormat(
        "%s, in thread %d of block %d", fault, thread(), block()));
    Yield();
  }

  static inline thread_local Grid* running = nullptr;

  Entry entry_;
  void** arguments_;
  AccessRule allowed_;
  int block_threads_;
  size_t block_words_;
  std::vector<Thread> threads_;
  std::vector<float> shared_;
  std::vector<int> mail_;  // The bytes that each block has yet to receive.
  std::unique_ptr<std::byte[]> stacks_;
  BlockOrder order_;
  ThreadOrder thread_order_{0};
  ucontext_t scheduler_ = {};
  unsigned first_block_ = 0;
  int current_ = 0;
  absl::Status status_;
};

}  // namespace

absl::Status RunGrid(Entry entry, const gpu::LaunchShape& shape,
                     void** arguments, AccessRule allowed) {
  Grid grid(entry, shape, arguments, allowed);
  absl::Status status;
  // A GPU tends to start the first blocks first, but does not promise it.
  for (int64_t end = shape.blocks; end > 0 && status.ok();
       end -= shape.cluster) {
    status = grid.RunCluster(end - shape.cluster);
  }
  return status;
}

}  // namespace ndfft::testing
