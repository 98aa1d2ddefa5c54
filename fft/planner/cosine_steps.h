#ifndef NDFFT_FFT_PLANNER_COSINE_STEPS_H_
#define NDFFT_FFT_PLANNER_COSINE_STEPS_H_

#include "ndfft/fft/ir/transform.h"
#include "ndfft/fft/planner/axis_steps.h"
#include "ndfft/fft/planner/chip.h"

namespace ndfft::internal {

// The DCT or DST of an axis of reals. Of `job` only the dimension, the lines
// and the numbers of entries count.
Steps CosineSteps(const AxisJob& job, const Cosine& cosine, const Chip& chip);

}  // namespace ndfft::internal

#endif  // NDFFT_FFT_PLANNER_COSINE_STEPS_H_
