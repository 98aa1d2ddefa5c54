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

namespace ndfft::testing {
namespace {

constexpr size_t kStackBytes = 1 << 19;  // Nothing is optimised away.
constexpr int kMostPolls = 100;
constexpr int kNobody = -1;
constexpr int kSeveral = -2;

class Grid final : public Hooks {
 public:
  Grid(Entry entry, const gpu::LaunchShape& shape, void** arguments,
       AccessRule allowed)
      : entry_(entry),
        arguments_(arguments),
        allowed_(allowed),
        threads_(shape.threads),
        shared_(shape.shared_bytes / sizeof(float)),
        users_(shared_.size()),
        stacks_(new std::byte[shape.threads * kStackBytes]) {}

  absl::Status RunBlock(unsigned index) {
    block_ = index;
    order_.Start(index);
    std::ranges::fill(shared_, NAN);
    for (size_t i = 0; i < threads_.size(); ++i) Start(threads_[i], i);
    while (status_.ok()) {
      std::ranges::fill(users_, Users());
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
    return status_;
  }

  unsigned thread() const override { return current_; }
  unsigned block() const override { return block_; }
  void* shared_memory() override { return shared_.data(); }
  void Barrier() override {
    swapcontext(&threads_[current_].context, &scheduler_);
  }

  void Access(const void* pointer, unsigned bytes, gpu::Space space,
              bool write) override {
    const auto address = reinterpret_cast<uintptr_t>(pointer);
    if (address % bytes != 0) Fail("a misaligned access");
    if (space != gpu::Space::kShared) {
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
    if (word + bytes / sizeof(float) > shared_.size()) {
      Fail("an access outside shared memory");
    }
    Users& users = users_[word];
    const auto other = [&](int user) {
      return user != kNobody && user != current_;
    };
    if (other(users.writer) || (write && other(users.reader))) {
      Fail("a race in shared memory");
    }
    if (write) users.writer = current_;
    if (!write) users.reader = other(users.reader) ? kSeveral : current_;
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
  };

  // Who has touched a point of shared memory since the last barrier.
  struct Users {
    int writer = kNobody;
    int reader = kNobody;
  };

  static void RunThread() {
    Grid* grid = running;
    grid->entry_(grid, grid->arguments_);
    grid->threads_[grid->current_].ended = true;
  }

  void Start(Thread& thread, size_t index) {
    thread = {};
    getcontext(&thread.context);
    thread.context.uc_stack.ss_sp = &stacks_[index * kStackBytes];
    thread.context.uc_stack.ss_size = kStackBytes;
    thread.context.uc_link = &scheduler_;
    makecontext(&thread.context, RunThread, 0);
  }

  // The thread is never resumed.
  void Fail(std::string_view fault) {
    status_ = absl::InternalError(absl::StrFormat(
        "%s, in thread %d of block %d", fault, current_, block_));
    Barrier();
  }

  static inline thread_local Grid* running = nullptr;

  Entry entry_;
  void** arguments_;
  AccessRule allowed_;
  std::vector<Thread> threads_;
  std::vector<float> shared_;
  std::vector<Users> users_;
  std::unique_ptr<std::byte[]> stacks_;
  BlockOrder order_;
  ucontext_t scheduler_ = {};
  unsigned block_ = 0;
  int current_ = 0;
  absl::Status status_;
};

}  // namespace

absl::Status RunGrid(Entry entry, const gpu::LaunchShape& shape,
                     void** arguments, AccessRule allowed) {
  Grid grid(entry, shape, arguments, allowed);
  absl::Status status;
  for (unsigned block = 0; block < shape.blocks && status.ok(); ++block) {
    status = grid.RunBlock(block);
  }
  return status;
}

}  // namespace ndfft::testing
