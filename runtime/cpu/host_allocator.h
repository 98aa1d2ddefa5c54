#ifndef NDFFT_RUNTIME_CPU_HOST_ALLOCATOR_H_
#define NDFFT_RUNTIME_CPU_HOST_ALLOCATOR_H_

#include <cstddef>
#include <mutex>
#include <vector>

#include "absl/status/statusor.h"
#include "ndfft/runtime/allocator.h"

namespace ndfft::cpu {

// The machine's memory and swap, in bytes. No larger request can be met.
size_t SystemMemoryBytes();

// The CPU's default allocator. Small blocks come straight from the C library.
// Large ones are kept for reuse, because faulting in fresh pages costs several
// times as much as a pass over them.
class HostAllocator final : public Allocator {
 public:
  // Keeps at most `cache_limit` bytes of free blocks.
  explicit HostAllocator(size_t cache_limit) : cache_limit_(cache_limit) {}
  ~HostAllocator() override { Trim(); }

  absl::StatusOr<void*> Allocate(size_t bytes, StreamId stream) override;
  void Deallocate(void* data, size_t bytes, StreamId stream) override;
  void Trim() override;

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

  const size_t cache_limit_;
  mutable std::mutex mutex_;  // Guards the rest.
  std::vector<Block> cache_;  // Oldest first.
  size_t cached_bytes_ = 0;
};

}  // namespace ndfft::cpu

#endif  // NDFFT_RUNTIME_CPU_HOST_ALLOCATOR_H_
