#ifndef NDFFT_FFT_PLANNER_FRAMES_H_
#define NDFFT_FFT_PLANNER_FRAMES_H_

#include "absl/status/status.h"
#include "ndfft/fft/ir/transform.h"
#include "ndfft/fft/planner/builder.h"
#include "ndfft/fft/planner/schedule.h"

namespace ndfft::internal {

// Adds the tasks of a transform that cuts a signal into frames, or joins frames
// into one, or both. No operand is empty.
absl::Status AddFramed(const Builder& builder, const Request& request,
                       const Transform& transform, const Framing& framing);

}  // namespace ndfft::internal

#endif  // NDFFT_FFT_PLANNER_FRAMES_H_
