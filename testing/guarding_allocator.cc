#include "ndfft/testing/guarding_allocator.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <mutex>
#include <string>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_format.h"
#include "ndfft/runtime/queue.h"
#include "ndfft/runtime/status_macros.h"
#include "ndfft/runtime/stream.h"

namespace ndfft::testing {
namespace {

constexpr size_t kFence = 4 * Allocator::kAlignment;
constexpr char kPoison = '\xff';  // All ones is a NaN in every format.

absl::Status Poison(const Stream& stream, char* data, size_t bytes) {
  const std::string poison(std::min<size_t>(bytes, 1 << 20), kPoison);
  for (size_t done = 0; done < bytes; done += poison.size()) {
    NDFFT_RETURN_IF_ERROR(
        internal::CopyFromHost(stream, poison.data(), data + done,
                               std::min(poison.size(), bytes - done)));
  }
  return absl::OkStatus();
}

// Checks the fence that starts `offset` from a block of `bytes`.
absl::Status CheckFence(const Stream& stream, const char* block, size_t bytes,
                        int64_t offset) {
  std::string fence(kFence, 0);
  NDFFT_RETURN_IF_ERROR(
      internal::CopyToHost(stream, block + offset, fence.data(), kFence));
  const size_t broken = fence.find_first_not_of(kPoison);
  if (broken == std::string::npos) return absl::OkStatus();
  return absl::DataLossError(
      absl::StrFormat("byte %d of a block of %d bytes was written",
                      offset + static_cast<int64_t>(broken), bytes));
}

}  // namespace

absl::StatusOr<void*> GuardingAllocator::Allocate(size_t bytes, StreamId id) {
  {
    const std::lock_guard lock(mutex_);
    allocated_bytes_ += bytes;
    if (++allocations_ == failing_) {
      return absl::ResourceExhaustedError("this allocation was made to fail");
    }
  }
  // The same stream, with the device's default allocator.
  NDFFT_ASSIGN_OR_RETURN(const Stream stream,
                         Stream::Borrow(id.device, id.native));
  const size_t fenced = bytes + 2 * kFence;
  NDFFT_ASSIGN_OR_RETURN(void* start, stream.allocator().Allocate(fenced, id));
  if (absl::Status status = Poison(stream, static_cast<char*>(start), fenced);
      !status.ok()) {
    stream.allocator().Deallocate(start, fenced, id);
    return status;
  }
  void* data = static_cast<char*>(start) + kFence;
  const std::lock_guard lock(mutex_);
  live_[data] = bytes;
  return data;
}

void GuardingAllocator::Deallocate(void* data, size_t bytes, StreamId id) {
  const absl::Status status = Release(data, bytes, id);
  const std::lock_guard lock(mutex_);
  status_.Update(status);
}

absl::Status GuardingAllocator::Release(void* data, size_t bytes, StreamId id) {
  {
    const std::lock_guard lock(mutex_);
    const auto block = live_.find(data);
    if (block == live_.end() || block->second != bytes) {
      return absl::DataLossError(absl::StrFormat(
          "%d bytes at %p were freed, but are no live block", bytes, data));
    }
    live_.erase(block);
  }
  NDFFT_ASSIGN_OR_RETURN(const Stream stream,
                         Stream::Borrow(id.device, id.native));
  char* block = static_cast<char*>(data);
  absl::Status status = CheckFence(stream, block, bytes, -int64_t{kFence});
  status.Update(CheckFence(stream, block, bytes, static_cast<int64_t>(bytes)));
  status.Update(Poison(stream, block, bytes));
  stream.allocator().Deallocate(block - kFence, bytes + 2 * kFence, id);
  return status;
}

void GuardingAllocator::FailAllocation(int64_t n) {
  const std::lock_guard lock(mutex_);
  failing_ = allocations_ + n;
}

int64_t GuardingAllocator::allocations() const {
  const std::lock_guard lock(mutex_);
  return allocations_;
}

size_t GuardingAllocator::allocated_bytes() const {
  const std::lock_guard lock(mutex_);
  return allocated_bytes_;
}

int64_t GuardingAllocator::live_blocks() const {
  const std::lock_guard lock(mutex_);
  return std::ssize(live_);
}

absl::Status GuardingAllocator::status() const {
  const std::lock_guard lock(mutex_);
  return status_;
}

}  // namespace ndfft::testing
