// What the framework has on each device before ndfft comes along: memory, a
// stream, and a kernel.

#ifndef NDFFT_EXAMPLES_OP_GRAPH_BACKEND_H_
#define NDFFT_EXAMPLES_OP_GRAPH_BACKEND_H_

#include <atomic>
#include <cstddef>
#include <functional>
#include <memory>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "ndfft/examples/op_graph/multiply.h"
#include "ndfft/runtime/allocator.h"
#include "ndfft/runtime/stream.h"

namespace ndfft::examples {

using Work = std::function<absl::Status()>;

// Being the Allocator of ndfft's Stream keeps it, and so the stream that it
// owns, alive for as long as any tensor is.
class Backend : public Allocator {
 public:
  absl::StatusOr<void*> Allocate(size_t bytes, StreamId) final {
    ++allocations_;
    return AllocateBlock(bytes);
  }
  int allocations() const { return allocations_; }

  virtual void* native_stream() = 0;
  virtual absl::Status Enqueue(const Stream& stream, Multiply multiply) = 0;

  // Returns a way to repeat what `work` enqueues.
  virtual absl::StatusOr<Work> Record(const Work& work) = 0;

 private:
  virtual absl::StatusOr<void*> AllocateBlock(size_t bytes) = 0;

  std::atomic<int> allocations_ = 0;
};

std::shared_ptr<Backend> MakeCpuBackend();

}  // namespace ndfft::examples

#endif  // NDFFT_EXAMPLES_OP_GRAPH_BACKEND_H_
