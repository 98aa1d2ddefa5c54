// Shares memory with other frameworks through DLPack, with no copy.

#ifndef NDFFT_TENSOR_DLPACK_H_
#define NDFFT_TENSOR_DLPACK_H_

#include <cstdint>
#include <optional>

#include "absl/status/statusor.h"
#include "dlpack/dlpack.h"
#include "ndfft/runtime/stream.h"
#include "ndfft/tensor/tensor.h"

namespace ndfft {

// What to give a producer's `__dlpack__(stream=...)`, for values that are ready
// for `stream`. It is the native handle, but 1 for CUDA's legacy stream, as the
// protocol forbids 0, and none for the CPU.
std::optional<intptr_t> DLPackStreamNumber(const Stream& stream);

// Views `managed` on `stream`, and takes it over, on failure too. Its deleter
// runs once, after the last view and the work queued until then.
//
// DLPack carries no stream. The values must be ready for `stream`: pass its
// DLPackStreamNumber to the producer's export, or borrow the producer's stream.
// A tensor with the read-only flag becomes a read-only Tensor.
//
// Returns InvalidArgument for another major version, a type that is no DType,
// memory that is not the stream's device's, or what Tensor::Wrap refuses.
absl::StatusOr<Tensor> FromDLPack(const Stream& stream,
                                  DLManagedTensorVersioned* managed);
absl::StatusOr<Tensor> FromDLPack(const Stream& stream,
                                  DLManagedTensor* managed);

// Exports `tensor` to a framework that will use it on `consumer`, a stream of
// the same device. That stream first waits for the tensor's, and the memory
// outlasts the work on both.
//
// The receiver calls the deleter once, on any thread, and before a borrowed
// stream is destroyed. A read-only view is flagged so, as is one whose elements
// share addresses. Returns InvalidArgument for kBC32, kCI8 and kCI16, which
// DLPack cannot name.
absl::StatusOr<DLManagedTensorVersioned*> ToDLPack(const Tensor& tensor,
                                                   const Stream& consumer);

// The same, for use on the tensor's own stream.
absl::StatusOr<DLManagedTensorVersioned*> ToDLPack(const Tensor& tensor);

}  // namespace ndfft

#endif  // NDFFT_TENSOR_DLPACK_H_
