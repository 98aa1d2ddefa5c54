// Python's arrays, streams and allocators as ndfft's, for any extension module.
// Everything here needs the GIL, and throws what nanobind turns into Python's
// exceptions.

#ifndef NDFFT_PYTHON_NATIVE_ARRAYS_H_
#define NDFFT_PYTHON_NATIVE_ARRAYS_H_

#include <memory>
#include <utility>

#include "absl/container/inlined_vector.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "nanobind/nanobind.h"
#include "ndfft/runtime/stream.h"
#include "ndfft/tensor/tensor.h"

namespace ndfft::python {

// Raises ValueError for InvalidArgument, MemoryError for ResourceExhausted, and
// RuntimeError for any other failure.
void RaiseIfError(const absl::Status& status);

template <typename T>
T ValueOrRaise(absl::StatusOr<T> value) {
  RaiseIfError(value.status());
  return *std::move(value);
}

// From a tuple of integers.
Dims ToDims(nanobind::handle tuple);

// From NumPy's or PyTorch's name for a type, such as "complex64".
DType ToDType(nanobind::handle name);

using Tensors = absl::InlinedVector<Tensor, 2>;

// Where one call from Python runs. Keep it until the call is enqueued, and drop
// it after its tensors.
class CallSite {
 public:
  // `place` is the CPU's thread count, 0 for all, or for a GPU the tuple
  // (ordinal, cudaStream_t, allocate). `allocate(ordinal, bytes)` returns
  // (owner, address) of memory that is ordered on that stream.
  explicit CallSite(nanobind::handle place);
  CallSite(const CallSite&) = delete;
  CallSite& operator=(const CallSite&) = delete;
  ~CallSite();

  const Stream& stream() const { return stream_; }

  // Views an array that the caller keeps alive. It is the tuple (type, buffer),
  // or (type, address, shape, strides in elements or () for row-major). Raises
  // BufferError for a buffer whose elements are not aligned.
  Tensor Borrow(nanobind::handle array) const;

  // As RaiseIfError, but with the allocator's own exception if it raised one.
  void Finish(const absl::Status& status) const;

 private:
  class PythonAllocator;

  Stream Open(nanobind::handle place);

  std::shared_ptr<PythonAllocator> allocator_;
  Stream stream_;
};

}  // namespace ndfft::python

#endif  // NDFFT_PYTHON_NATIVE_ARRAYS_H_
