// Results that are summed over some dimensions, as the gradient of a broadcast
// operand is. The terms exist only a chunk at a time.

#ifndef NDFFT_FFT_PLANNER_REDUCTION_H_
#define NDFFT_FFT_PLANNER_REDUCTION_H_

#include <optional>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "ndfft/fft/ir/transform.h"
#include "ndfft/fft/planner/builder.h"
#include "ndfft/fft/planner/chunks.h"
#include "ndfft/fft/planner/view.h"

namespace ndfft::internal {

struct Terms {
  View values = {};
  std::optional<View> weights = {};
};

// Adds the tasks that compute one chunk's terms, of the given shape, in scratch
// that it reserves from the builder.
using TermMaker = absl::FunctionRef<absl::StatusOr<Terms>(
    Builder& builder, const Chunks& chunks, const Shape& shape)>;

// Sums terms of `shape` into `output`, along the dimensions in which that has
// extent 1. No chunk cuts `axes`. `like` has the layout of the terms' source.
absl::Status AddReduction(const Builder& builder, const Shape& shape,
                          const Axes& axes, const View& like,
                          const View& output, TermMaker make_terms);

}  // namespace ndfft::internal

#endif  // NDFFT_FFT_PLANNER_REDUCTION_H_
