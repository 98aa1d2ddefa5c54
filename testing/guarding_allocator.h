#ifndef NDFFT_TESTING_GUARDING_ALLOCATOR_H_
#define NDFFT_TESTING_GUARDING_ALLOCATOR_H_

#include <cstddef>
#include <cstdint>
#include <map>
#include <mutex>

#include "absl/base/thread_annotations.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "ndfft/runtime/allocator.h"

namespace ndfft::testing {

// An allocator, for any device, that makes memory errors show. New and freed
// blocks are full of NaNs of every precision, and so is a fence on either side
// of each, so a stray read spoils the result. A stray write breaks a fence.
//
// Thread-safe. Its calls wait for the stream, so a CUDA graph cannot capture
// them.
class GuardingAllocator : public Allocator {
 public:
  absl::StatusOr<void*> Allocate(size_t bytes, StreamId id) override;
  void Deallocate(void* data, size_t bytes, StreamId id) override;

  // Makes the n-th allocation from now, counting from 1, and no other, fail
  // with ResourceExhausted. 0 makes none fail.
  void FailAllocation(int64_t n);

  int64_t allocations() const;     // So far, failed ones included.
  size_t allocated_bytes() const;  // Of those, freed or not.
  int64_t live_blocks() const;

  // The first broken fence or mismatched Deallocate. A block's fences are
  // checked when it is freed.
  absl::Status status() const;

 private:
  absl::Status Release(void* data, size_t bytes, StreamId id);

  mutable std::mutex mutex_;
  std::map<void*, size_t> live_ ABSL_GUARDED_BY(mutex_);
  int64_t allocations_ ABSL_GUARDED_BY(mutex_) = 0;
  size_t allocated_bytes_ ABSL_GUARDED_BY(mutex_) = 0;
  int64_t failing_ ABSL_GUARDED_BY(mutex_) = 0;
  absl::Status status_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace ndfft::testing

#endif  // NDFFT_TESTING_GUARDING_ALLOCATOR_H_
