#ifndef NDFFT_RUNTIME_ALLOCATOR_H_
#define NDFFT_RUNTIME_ALLOCATOR_H_

#include <cstddef>

#include "absl/status/statusor.h"
#include "absl/strings/str_format.h"
#include "ndfft/runtime/device.h"

namespace ndfft {

// Names a stream and owns nothing. Equal ids are the same stream.
struct StreamId {
  Device device = {};
  void* native = nullptr;  // On a GPU, the cudaStream_t.

  bool operator==(const StreamId&) const = default;

  template <typename Sink>
  friend void AbslStringify(Sink& sink, const StreamId& id) {
    absl::Format(&sink, "%v stream %p", id.device, id.native);
  }
};

// The source of a stream's tensors and scratch. A host framework may supply its
// own through StreamOptions. Every method must be thread-safe.
//
// Memory is stream-ordered. A block is valid for work enqueued on its stream
// after Allocate and before Deallocate. That work may still be queued when
// Deallocate is called: the same stream may have the block again at once, but
// anyone else only after the work has run.
class Allocator {
 public:
  static constexpr size_t kAlignment = 256;

  virtual ~Allocator() = default;

  // Returns `bytes` of the stream's device's memory, aligned to kAlignment, or
  // ResourceExhausted. ndfft never asks for 0 bytes.
  virtual absl::StatusOr<void*> Allocate(size_t bytes, StreamId stream) = 0;

  // Takes back a block, with the size and the stream that Allocate was given.
  virtual void Deallocate(void* data, size_t bytes, StreamId stream) = 0;

  // Gives cached memory, scratch included, back to the system.
  virtual void Trim() {}
};

}  // namespace ndfft

#endif  // NDFFT_RUNTIME_ALLOCATOR_H_
