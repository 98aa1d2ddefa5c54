#ifndef NDFFT_FFT_PLANNER_CONVOLUTION_H_
#define NDFFT_FFT_PLANNER_CONVOLUTION_H_

#include "absl/status/status.h"
#include "ndfft/fft/ir/transform.h"
#include "ndfft/fft/planner/builder.h"

namespace ndfft::internal {

// Adds the tasks of a transform whose filter is taps. No operand is empty.
absl::Status AddConvolution(const Builder& builder, const Transform& transform,
                            const Filter& filter);

}  // namespace ndfft::internal

#endif  // NDFFT_FFT_PLANNER_CONVOLUTION_H_
