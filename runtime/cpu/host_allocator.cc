#include "ndfft/runtime/cpu/host_allocator.h"

#include <sys/mman.h>
#include <sys/sysinfo.h>

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <iterator>

#include "absl/status/status.h"
#include "absl/strings/str_format.h"
#include "ndfft/runtime/cpu/process_lock.h"
#include "ndfft/runtime/cpu/thread_memory.h"

namespace ndfft::cpu {
namespace {

// From this size on, the C library may map and unmap each block.
constexpr size_t kLargeBytes = size_t{128} << 10;
constexpr size_t kHugePageBytes = size_t{2} << 20;

// Rounds up by at most an eighth, so that similar sizes share blocks.
size_t SizeClass(size_t bytes) {
  const size_t step = std::bit_floor(bytes) / 8;
  return (bytes + step - 1) / step * step;
}

void* AllocateFresh(size_t bytes) {
  const bool huge = bytes >= kHugePageBytes;
  void* data = nullptr;
  if (posix_memalign(&data, huge ? kHugePageBytes : Allocator::kAlignment,
                     bytes) != 0) {
    return nullptr;
  }
  // Fewer faults now, and fewer TLB misses on strided passes later.
  if (huge) madvise(data, bytes, MADV_HUGEPAGE);
  return data;
}

void* AllocateOrTrim(HostAllocator& allocator, size_t bytes) {
  if (void* data = AllocateFresh(bytes)) return data;
  allocator.Trim();
  return AllocateFresh(bytes);
}

absl::Status OutOfMemory(size_t bytes) {
  return absl::ResourceExhaustedError(absl::StrFormat(
      "cannot allocate %d bytes on the CPU, which has %d in all", bytes,
      SystemMemoryBytes()));
}

}  // namespace

size_t SystemMemoryBytes() {
  return ProcessWide([]() -> size_t {
    struct sysinfo info = {};
    sysinfo(&info);
    return (info.totalram + info.totalswap) * info.mem_unit;
  });
}

HostAllocator& DefaultHostAllocator() {
  return ProcessWide([] {
    return HostAllocator(std::min(size_t{1} << 30, SystemMemoryBytes() / 8));
  });
}

absl::StatusOr<void*> HostAllocator::Allocate(size_t bytes, StreamId) {
  if (bytes < kLargeBytes || bytes > SystemMemoryBytes()) {
    return AllocateUncached(bytes);
  }
  if (void* data = Reuse(SizeClass(bytes))) return data;
  if (void* data = AllocateOrTrim(*this, SizeClass(bytes))) return data;
  return OutOfMemory(bytes);
}

absl::StatusOr<void*> HostAllocator::AllocateUncached(size_t bytes) {
  // Linux may grant more than it has, and kill the process that touches it.
  if (bytes > SystemMemoryBytes()) return OutOfMemory(bytes);
  if (void* data = AllocateOrTrim(*this, bytes)) return data;
  return OutOfMemory(bytes);
}

void HostAllocator::Deallocate(void* data, size_t bytes, StreamId) {
  if (bytes < kLargeBytes || SizeClass(bytes) > cache_limit_) {
    std::free(data);
    return;
  }
  {
    const ProcessLock lock;
    cache_.push_back({data, SizeClass(bytes)});
    cached_bytes_ += cache_.back().bytes;
  }
  ShrinkTo(cache_limit_);
}

void HostAllocator::Trim() {
  ShrinkTo(0);
  TrimThreadMemory();
}

size_t HostAllocator::cached_bytes() const {
  const ProcessLock lock;
  return cached_bytes_;
}

void* HostAllocator::Reuse(size_t bytes) {
  const ProcessLock lock;
  // The newest block is the likeliest to be in the processor's caches.
  for (auto block = cache_.rbegin(); block != cache_.rend(); ++block) {
    if (block->bytes != bytes) continue;
    void* data = block->data;
    cache_.erase(std::next(block).base());
    cached_bytes_ -= bytes;
    return data;
  }
  return nullptr;
}

void HostAllocator::ShrinkTo(size_t bytes) {
  // Unmapping is slow, so it is done outside the lock.
  while (void* data = TakeOldest(bytes)) std::free(data);
}

void* HostAllocator::TakeOldest(size_t bytes) {
  const ProcessLock lock;
  if (cached_bytes_ <= bytes) return nullptr;
  const Block oldest = cache_.front();
  cache_.erase(cache_.begin());
  cached_bytes_ -= oldest.bytes;
  return oldest.data;
}

}  // namespace ndfft::cpu
