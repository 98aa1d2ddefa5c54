// The strided copy on raw memory of a stream's device.

#ifndef NDFFT_TENSOR_COPY_H_
#define NDFFT_TENSOR_COPY_H_

#include "absl/status/status.h"
#include "ndfft/runtime/device.h"
#include "ndfft/runtime/stream.h"
#include "ndfft/tensor/tensor_spec.h"

namespace ndfft::internal {

// Enqueues a copy of each element, converted with one rounding. A real element
// gains a zero imaginary part, and a complex one loses its own. Allocates no
// device memory.
//
// The caller has checked that the specs are resolved and have one shape, that
// `to` has a floating type or that of `from`, that its elements are distinct,
// and that the views do not overlap.
//
// `rotations` is empty, or has a number below each extent. Entry i of a
// dimension then comes from entry (i + rotation) % extent.
//
// On a GPU, the first copy between two types compiles a kernel. During capture
// that is FailedPrecondition, unless PrepareCopy has done it.
absl::Status CopyStrided(const Stream& stream, const TensorSpec& from,
                         const void* from_first, const TensorSpec& to,
                         void* to_first, DimSpan rotations = {});

// Enqueues the zeroing of each element, under the same rules.
absl::Status ZeroStrided(const Stream& stream, const TensorSpec& spec,
                         void* first);

// Loads what CopyStrided needs for these specs. For ZeroStrided, pass its spec
// twice.
absl::Status PrepareCopy(Device device, const TensorSpec& from,
                         const TensorSpec& to);

}  // namespace ndfft::internal

#endif  // NDFFT_TENSOR_COPY_H_
