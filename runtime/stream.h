#ifndef NDFFT_RUNTIME_STREAM_H_
#define NDFFT_RUNTIME_STREAM_H_

#include <memory>
#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_format.h"
#include "ndfft/runtime/allocator.h"
#include "ndfft/runtime/device.h"

namespace ndfft {

struct StreamOptions {
  // Null selects the device's default allocator.
  std::shared_ptr<Allocator> allocator = nullptr;
  // The most host threads that one call uses, the caller included. 0 is all.
  int cpu_threads = 0;

  bool operator==(const StreamOptions&) const = default;
};

// A shared handle to an ordered queue of work on one device. A GPU stream runs
// its work later; a CPU stream runs each operator before the call returns.
//
// Thread-safe. It may be dropped with work queued. Tensors keep their stream
// and its allocator alive. A moved-from Stream may only be assigned or dropped.
class Stream {
 public:
  // A new stream. On a GPU it does not synchronize with CUDA's default stream.
  // Returns InvalidArgument if `options.cpu_threads` is negative.
  static absl::StatusOr<Stream> Create(Device device,
                                       StreamOptions options = {});

  // Wraps the caller's cudaStream_t, which must belong to `device` and outlive
  // every tensor on it. Null is CUDA's legacy default stream.
  // cudaStreamPerThread is refused, as it is another stream on each thread. On
  // the CPU, any pointer serves as the stream's name. Cheap enough for every
  // call.
  static absl::StatusOr<Stream> Borrow(Device device, void* cuda_stream,
                                       StreamOptions options = {});

  // Orders this stream's future work after all that `other` has queued. Between
  // GPU streams it does not block the host. Returns FailedPrecondition if only
  // this stream is being captured into a CUDA graph.
  absl::Status WaitFor(const Stream& other) const;

  // Blocks until all queued work has run. Returns Internal after a CUDA fault,
  // and FailedPrecondition during capture, which stays valid.
  absl::Status Synchronize() const;

  StreamId id() const { return state_->id; }
  Device device() const { return state_->id.device; }
  void* native_handle() const { return state_->id.native; }
  Allocator& allocator() const { return *state_->allocator; }
  // At least 1, and at most the processors that this process may use.
  int cpu_threads() const { return state_->cpu_threads; }

  // Whether both are the same queue, whatever their options.
  bool operator==(const Stream& other) const { return id() == other.id(); }

  template <typename Sink>
  friend void AbslStringify(Sink& sink, const Stream& stream) {
    absl::Format(&sink, "%v", stream.id());
  }

 private:
  struct State {
    State(StreamId id, StreamOptions options, bool owned);
    State(const State&) = delete;
    State& operator=(const State&) = delete;
    ~State();

    StreamId id;
    std::shared_ptr<Allocator> custom_allocator;
    Allocator* allocator;
    int cpu_threads;
    bool owned;
  };

  explicit Stream(std::shared_ptr<const State> state)
      : state_(std::move(state)) {}

  std::shared_ptr<const State> state_;
};

}  // namespace ndfft

#endif  // NDFFT_RUNTIME_STREAM_H_
