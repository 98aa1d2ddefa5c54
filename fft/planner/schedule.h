// The order of the axes, and so the steps from one view to another.

#ifndef NDFFT_FFT_PLANNER_SCHEDULE_H_
#define NDFFT_FFT_PLANNER_SCHEDULE_H_

#include <cstdint>
#include <optional>

#include "absl/types/span.h"
#include "ndfft/fft/ir/transform.h"
#include "ndfft/fft/planner/axis_steps.h"
#include "ndfft/fft/planner/chip.h"
#include "ndfft/fft/planner/view.h"

namespace ndfft::internal {

// The memory that a list of steps reads and writes. None is empty, and source
// and target have no entry that stands for no point.
struct Ends {
  View source = {};
  View target = {};
  std::optional<View> filter = {};  // Has every extent of the spectrum.
  std::optional<View> window = {};  // For a source that has frames.
};

// The fields of a Transform that say what to compute along its axes.
struct Request {
  Domain domain = Domain::kComplex;
  bool inverse = false;
  double scale = 1;
  double edge_weight = 1;
  Axes axes = {};
  Precision precision = Precision::kF32;
  std::optional<Cosine> cosine = {};
};

Lines LinesAlong(int dim, int64_t length, Precision precision,
                 const Ends& ends);

// The DFT, DCT or DST of the source.
Steps ScheduleTransform(const Request& request, const Ends& ends,
                        const Chip& chip);

// The unscaled inverse DFT of the product of the source's DFT and the filter.
Steps ScheduleResponse(const Request& request, const Ends& ends,
                       const Chip& chip);

// One axis of a circular convolution, at a smooth length.
struct ConvolvedAxis {
  AxisJob job = {};
  Factors factors = {};
};

// From the input of `axes` to the spectrum that the next function multiplies
// by.
Steps ScheduleSpectrum(absl::Span<const ConvolvedAxis> axes);

// The convolution along `axes`, of which the first may be real.
Steps ScheduleConvolution(absl::Span<const ConvolvedAxis> axes,
                          bool real_output);

}  // namespace ndfft::internal

#endif  // NDFFT_FFT_PLANNER_SCHEDULE_H_
