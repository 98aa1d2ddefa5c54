// The memory that each thread keeps from one call to the next.

#ifndef NDFFT_RUNTIME_CPU_THREAD_MEMORY_H_
#define NDFFT_RUNTIME_CPU_THREAD_MEMORY_H_

#include <atomic>
#include <cstddef>
#include <utility>

namespace ndfft::cpu {

// Takes one of this thread's blocks off its shelf, and puts it back when it is
// dropped. It takes no lock after a thread's first. A block on its shelf is
// freed when the thread ends, or by TrimThreadMemory.
class ThreadMemory {
 public:
  static constexpr int kShelves = 2;

  struct Shelf {
    std::atomic<void*> data = nullptr;
    size_t bytes = 0;  // Of `data`, if any. Only its own thread looks.
  };

  // A thread has at most one of these at a time for each shelf.
  explicit ThreadMemory(int shelf);
  ThreadMemory(ThreadMemory&& other) noexcept
      : shelf_(other.shelf_), data_(std::exchange(other.data_, nullptr)) {}
  ThreadMemory& operator=(ThreadMemory&&) = delete;
  ~ThreadMemory() {
    if (data_ != nullptr) shelf_->data.store(data_, std::memory_order_release);
  }

  std::byte* data() const { return static_cast<std::byte*>(data_); }
  size_t bytes() const { return data_ == nullptr ? 0 : shelf_->bytes; }

  // Frees the block, and takes over one that std::free will free, or none.
  void Reset(void* data = nullptr, size_t bytes = 0);

 private:
  Shelf* shelf_;
  void* data_;
};

// Frees every thread's blocks, except those in use.
void TrimThreadMemory();

}  // namespace ndfft::cpu

#endif  // NDFFT_RUNTIME_CPU_THREAD_MEMORY_H_
