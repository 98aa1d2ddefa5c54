// Groups steps into passes, and finds memory for what lies between them.

#ifndef NDFFT_FFT_PLANNER_PASSES_H_
#define NDFFT_FFT_PLANNER_PASSES_H_

#include <cstdint>
#include <vector>

#include "absl/types/span.h"
#include "ndfft/fft/ir/pass.h"
#include "ndfft/fft/planner/axis_steps.h"
#include "ndfft/fft/planner/bind.h"
#include "ndfft/fft/planner/schedule.h"

namespace ndfft::internal {

// The shape before each step, and after the last.
std::vector<Shape> Shapes(Shape first, absl::Span<const Step> steps);

// The cheapest passes that take `steps` from one end to the other. They use
// scratch from `scratch_end` on, and move that past what they use.
std::vector<Pass> MakePasses(const Binder& binder, absl::Span<const Step> steps,
                             const Ends& ends, int64_t& scratch_end);

}  // namespace ndfft::internal

#endif  // NDFFT_FFT_PLANNER_PASSES_H_
