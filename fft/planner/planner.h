#ifndef NDFFT_FFT_PLANNER_PLANNER_H_
#define NDFFT_FFT_PLANNER_PLANNER_H_

#include "absl/status/statusor.h"
#include "ndfft/fft/ir/pass.h"
#include "ndfft/fft/ir/transform.h"
#include "ndfft/fft/planner/chip.h"

namespace ndfft::internal {

// Lists the passes that compute `transform` on `chip`. It calls no device and
// allocates no tables. The program is also right if the output is the very same
// view as the input, unless it has entries past the last point of an axis.
//
// Returns ResourceExhausted if an intermediate could not be addressed.
absl::StatusOr<Program> PlanProgram(const Transform& transform,
                                    const Chip& chip);

}  // namespace ndfft::internal

#endif  // NDFFT_FFT_PLANNER_PLANNER_H_
