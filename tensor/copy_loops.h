// Turns a strided copy into as few loops as possible.

#ifndef NDFFT_TENSOR_COPY_LOOPS_H_
#define NDFFT_TENSOR_COPY_LOOPS_H_

#include <cstdint>

#include "absl/container/inlined_vector.h"
#include "ndfft/tensor/tensor_spec.h"

namespace ndfft::internal {

struct CopyLoop {
  int64_t extent = 1;
  int64_t from_stride = 0;
  int64_t to_stride = 0;
  int64_t rotation = 0;  // Step i reads step (i + rotation) % extent.

  bool operator==(const CopyLoop&) const = default;
};

// The copy as a stack of matrices. A loop that it does not need has extent 1.
struct CopyLoops {
  CopyLoop columns = {};  // The destination's fastest dimension.
  CopyLoop rows = {};
  // Whether the source is fastest along `rows`, so that tiles pay.
  bool transposes = false;
  absl::InlinedVector<CopyLoop, 4> outer = {};  // Fastest first.
};

// The specs are resolved, and have one shape, which is not empty. `rotations`
// is as for CopyStrided.
CopyLoops MakeCopyLoops(const TensorSpec& from, const TensorSpec& to,
                        DimSpan rotations);

}  // namespace ndfft::internal

#endif  // NDFFT_TENSOR_COPY_LOOPS_H_
