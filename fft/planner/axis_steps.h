// How one axis becomes sweeps: whole, split into factors, or by Bluestein.

#ifndef NDFFT_FFT_PLANNER_AXIS_STEPS_H_
#define NDFFT_FFT_PLANNER_AXIS_STEPS_H_

#include <cstdint>
#include <vector>

#include "ndfft/fft/ir/pass.h"
#include "ndfft/fft/planner/chip.h"

namespace ndfft::internal {

// A sweep that knows nothing yet of memory or of the other dimensions. Its
// strides count entries along `dim`, and its inner loops are the other factors
// of a split axis.
struct Step {
  int dim = 0;
  Sweep sweep = {};
  int64_t extent = 1;    // Of `dim`, afterwards.
  bool in_place = true;  // No line stores where another one loads.
};
using Steps = std::vector<Step>;

// One axis, and where its points lie before and after.
struct AxisJob {
  int dim = 0;
  Domain domain = Domain::kComplex;
  Lines lines = {};
  Placement input = {};
  Placement output = {};
  double edge_weight = 1;
};

// The DFT of an axis of any length.
Steps TransformSteps(const AxisJob& job, const Chip& chip);

// The two halves of a convolution at the smooth length that `factors` split.
// Between them the spectrum has its digits reversed, which a product with
// another such spectrum does not mind.
Steps ToSpectrumSteps(const AxisJob& job, const Factors& factors);
Steps FromSpectrumSteps(const AxisJob& job, const Factors& factors);

// Joins the halves: the last step of `forward` and the first of `back` become
// one that multiplies by `filter` on chip.
Steps JoinByFilter(Steps forward, const SweepFilter& filter, const Steps& back);

// The placement of `points` points that are all stored, in order.
inline Placement Whole(int64_t points) {
  return {.length = points, .head = points};
}

}  // namespace ndfft::internal

#endif  // NDFFT_FFT_PLANNER_AXIS_STEPS_H_
