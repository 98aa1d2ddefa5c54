// How one axis becomes sweeps: whole, split into factors, or by Bluestein.

#ifndef NDFFT_FFT_PLANNER_AXIS_STEPS_H_
#define NDFFT_FFT_PLANNER_AXIS_STEPS_H_

#include <cstdint>
#include <optional>
#include <vector>

#include "ndfft/fft/ir/pass.h"
#include "ndfft/fft/planner/chip.h"

namespace ndfft::internal {

// A sweep that knows nothing yet of memory or of the other dimensions. Its
// strides count entries along `dim`, and its inner loops are the other factors
// of a split axis. A filter or weights name only their slot, unless they are a
// table.
struct Step {
  int dim = 0;
  Sweep sweep = {};
  int64_t extent = 1;                 // Of `dim`, afterwards.
  Parts parts = Parts::kInterleaved;  // Of what it stores: that, or kReal.
  bool in_place = true;               // No line stores where another one loads.
};
using Steps = std::vector<Step>;

// One axis, and where its points lie before and after.
struct AxisJob {
  struct Side {
    Port port = {};  // Only its placement and gains count.
    int64_t entries = 1;
    std::optional<Port> weights = {};
  };

  int dim = 0;
  Domain domain = Domain::kComplex;
  Lines lines = {};
  Side input = {};
  Side output = {};
  // For the edges of a half spectrum. Without `real_edges` their imaginary
  // parts are left for weights to remove.
  double edge_weight = 1;
  bool real_edges = true;
};

// The DFT of an axis of any length.
Steps TransformSteps(const AxisJob& job, const Chip& chip);

// The two halves of a convolution at the smooth length that `factors` split.
// Between them the spectrum has its digits reversed, which a product with
// another such spectrum does not mind.
Steps ToSpectrumSteps(const AxisJob& job, const Factors& factors);
Steps FromSpectrumSteps(const AxisJob& job, const Factors& factors);

// Joins the halves: the last step of `forward` and the first of `back` become
// one that multiplies by a spectrum in `filter` that is ordered like theirs.
Steps JoinByFilter(Steps forward, const Memory& filter, const Steps& back);

// The conjugate of a circular convolution along an axis of a smooth length,
// given the filter's spectrum in natural order.
Steps ResponseSteps(AxisJob job, const Chip& chip);

void Append(Steps& steps, const Steps& more);

}  // namespace ndfft::internal

#endif  // NDFFT_FFT_PLANNER_AXIS_STEPS_H_
