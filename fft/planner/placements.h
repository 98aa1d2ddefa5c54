// The placements that the planner gives to loads and stores.

#ifndef NDFFT_FFT_PLANNER_PLACEMENTS_H_
#define NDFFT_FFT_PLANNER_PLACEMENTS_H_

#include <cstdint>

#include "ndfft/fft/ir/port.h"
#include "ndfft/fft/planner/view.h"

namespace ndfft::internal {

// The entries are positions `first` onwards.
Placement Band(int64_t length, int64_t entries, int64_t first = 0);

// The last `tail` entries are the last positions, and the others the first.
Placement Wrapped(int64_t length, int64_t entries, int64_t tail);

// Entry i is position i - entries / 2, modulo the length.
Placement Centered(int64_t length, int64_t entries);

// Adds the positions above length / 2, as the conjugates of those below.
Placement Hermitian(const Placement& half);

Placement Framed(int64_t length, const Frames& frames);

// The runs, without the positions whose entries are not from 0 to entries - 1.
Placement Within(int64_t length, const Runs& runs, int64_t entries);

}  // namespace ndfft::internal

#endif  // NDFFT_FFT_PLANNER_PLACEMENTS_H_
