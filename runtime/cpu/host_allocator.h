#ifndef NDFFT_RUNTIME_CPU_HOST_ALLOCATOR_H_
#define NDFFT_RUNTIME_CPU_HOST_ALLOCATOR_H_

#include <cstddef>
#include <vector>

#include "absl/status/statusor.h"
#include "ndfft/runtime/allocator.h"

namespace ndfft::cpu {

// The machine's memory and swap, in bytes. No larger request can be met.
size_t SystemMemoryBytes();

// Small blocks come straight from the C library.
// Large ones are kept for reuse, because faulting in fresh pages costs several
// times as much as a pass over them.
class HostAllocator final : public Allocator {
 public:
  // Keeps at most `cache_limit` bytes of free blocks.
  explicit HostAllocator(size_t cache_limit) : cache_limit_(cache_limit) {}
  ~HostAllocator() override { ShrinkTo(0); }

  absl::StatusOr<void*> Allocate(size_t bytes, StreamId stream) override;
  void Deallocate(void* data, size_t bytes, StreamId stream) override;
  // Also frees the memory that threads keep between calls.
  void Trim() override;

  // A block that is aligned as Allocate's are, but goes back by std::free. For
  // memory that belongs to no stream. Both trim before they give up.
  absl::StatusOr<void*> AllocateUncached(size_t bytes);

  size_t cached_bytes() const;

 private:
  struct Block {
    void* data;
    size_t bytes;
  };

  // Returns a cached block of exactly this size, or null.
  void* Reuse(size_t bytes);
  // Frees the oldest blocks until at most `bytes` are cached.
  void ShrinkTo(size_t bytes);
  // Takes the oldest block out, or returns null if at most `bytes` are cached.
  void* TakeOldest(size_t bytes);

  const size_t cache_limit_;
  // ProcessLock guards the rest.
  std::vector<Block> cache_;  // Oldest first.
  size_t cached_bytes_ = 0;
};

// The one that CPU streams use by default.
HostAllocator& DefaultHostAllocator();

}  // namespace ndfft::cpu

#endif  // NDFFT_RUNTIME_CPU_HOST_ALLOCATOR_H_
