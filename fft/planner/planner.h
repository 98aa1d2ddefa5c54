#ifndef NDFFT_FFT_PLANNER_PLANNER_H_
#define NDFFT_FFT_PLANNER_PLANNER_H_

#include "absl/status/statusor.h"
#include "ndfft/fft/ir/program.h"
#include "ndfft/fft/ir/transform.h"
#include "ndfft/fft/planner/chip.h"

namespace ndfft::internal {

// Lists the tasks that compute `transform` on `chip`. It calls no device and
// allocates no tables.
//
// Returns ResourceExhausted if an intermediate could not be addressed.
absl::StatusOr<Program> PlanProgram(const Transform& transform,
                                    const Chip& chip);

// Whether the program is also right if the output is the very same view as the
// input, or if each line of a halved axis of stride 1 starts at one address in
// both.
bool CanRunInPlace(const Transform& transform);

}  // namespace ndfft::internal

#endif  // NDFFT_FFT_PLANNER_PLANNER_H_
