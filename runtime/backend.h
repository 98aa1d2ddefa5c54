#ifndef NDFFT_RUNTIME_BACKEND_H_
#define NDFFT_RUNTIME_BACKEND_H_

#include <cstddef>
#include <memory>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "ndfft/runtime/allocator.h"

namespace ndfft::internal {

// A copy of contiguous bytes.
struct Transfer {
  const void* from = nullptr;
  void* to = nullptr;
  size_t bytes = 0;  // Not 0.
  int threads = 1;   // Host threads that may help.
};

// One device's side of stream.h and queue.h, which state the contracts. Streams
// are native handles. Thread-safe, and never destroyed.
class Backend {
 public:
  virtual ~Backend() = default;

  virtual Allocator& default_allocator() = 0;

  virtual absl::StatusOr<void*> CreateStream() = 0;
  virtual void DestroyStream(void* stream) = 0;
  // The one handle under which the caller's stream is known here.
  virtual absl::StatusOr<void*> BorrowStream(void* stream) = 0;

  virtual bool IsCapturing(void* stream) = 0;
  virtual absl::Status Synchronize(void* stream) = 0;
  // Makes `waiter`, on any GPU, wait for the work queued on `stream`.
  virtual absl::Status Signal(void* stream, StreamId waiter) = 0;
  // KeepForThisWork is this with `used_before` false.
  virtual void ReleaseAfterQueuedWork(void* stream, std::shared_ptr<void> owner,
                                      bool used_before) = 0;

  virtual absl::Status CopyFromHost(void* stream, const Transfer& copy) = 0;
  virtual absl::Status CopyToHost(void* stream, const Transfer& copy) = 0;
  virtual absl::Status CopyOnDevice(void* stream, const Transfer& copy) = 0;
};

}  // namespace ndfft::internal

#endif  // NDFFT_RUNTIME_BACKEND_H_
