// What the library itself asks of a stream, on any device and in any build.

#ifndef NDFFT_RUNTIME_QUEUE_H_
#define NDFFT_RUNTIME_QUEUE_H_

#include <cstddef>
#include <memory>

#include "absl/status/status.h"
#include "ndfft/runtime/stream.h"

namespace ndfft::internal {

// Whether the stream's work is being captured into a CUDA graph.
bool IsCapturing(const Stream& stream);

// Drops `owner` once the work queued on `stream` so far has run, without
// blocking. During capture, the graph keeps `owner` for as long as it or an
// instance of it lives, and so does the stream until it is next synchronized,
// destroyed or given something to release: only then can the end of the work
// from before the capture be marked.
//
// An owner that had to wait is dropped inside a later call, on that caller's
// thread: at the latest in the first Synchronize after the work.
void ReleaseAfterQueuedWork(const Stream& stream, std::shared_ptr<void> owner);

// The same for what only the call being enqueued uses, as each call that uses
// it says so. During capture the graph alone keeps it.
void KeepForThisWork(const Stream& stream, std::shared_ptr<const void> owner);

// Enqueues a copy to the stream's device. Has finished reading `host` when it
// returns. Returns FailedPrecondition during capture.
absl::Status CopyFromHost(const Stream& stream, const void* host, void* device,
                          size_t bytes);

// Copies from the stream's device, after its queued work, and waits for the
// result. Returns FailedPrecondition during capture.
absl::Status CopyToHost(const Stream& stream, const void* device, void* host,
                        size_t bytes);

// Enqueues a copy between ranges that the stream's device can address and that
// do not overlap.
absl::Status CopyOnDevice(const Stream& stream, const void* from, void* to,
                          size_t bytes);

}  // namespace ndfft::internal

#endif  // NDFFT_RUNTIME_QUEUE_H_
