// The order of the axes, and so the steps of a whole transform.

#ifndef NDFFT_FFT_PLANNER_SCHEDULE_H_
#define NDFFT_FFT_PLANNER_SCHEDULE_H_

#include <cstdint>

#include "absl/container/inlined_vector.h"
#include "ndfft/fft/ir/transform.h"
#include "ndfft/fft/planner/axis_steps.h"
#include "ndfft/fft/planner/chip.h"

namespace ndfft::internal {

using Shape = absl::InlinedVector<int64_t, 6>;

struct Schedule {
  Shape shape;  // The part of the operand that the first step loads.
  Steps steps;
};

// The input is not empty.
Schedule ScheduleTransform(const Transform& transform, const Chip& chip);

struct ConvolutionSchedule {
  Schedule filter;  // From the second operand to its spectrum.
  Schedule signal;  // From the input to the output.
};

// The transform has a filter, and neither operand is empty.
ConvolutionSchedule ScheduleConvolution(const Transform& transform,
                                        const Chip& chip);

// How many points of `axis` the output can hold.
int64_t OutputPoints(const Transform& transform, const Axis& axis);

}  // namespace ndfft::internal

#endif  // NDFFT_FFT_PLANNER_SCHEDULE_H_
