// A request with every argument resolved: what the planner is asked to compute.

#ifndef NDFFT_FFT_IR_TRANSFORM_H_
#define NDFFT_FFT_IR_TRANSFORM_H_

#include <cstdint>
#include <optional>

#include "absl/container/inlined_vector.h"
#include "ndfft/fft/ir/element.h"

namespace ndfft::internal {

// The largest alignment that any kernel makes use of, in bytes.
inline constexpr int kFullAlignment = 16;

// A tensor without its address. Every list has one entry per dimension.
struct Operand {
  Element element = {};
  absl::InlinedVector<int64_t, 6> shape = {};
  absl::InlinedVector<int64_t, 6> strides = {};
  absl::InlinedVector<int64_t, 6> imag_strides = {};  // Only if planar.
  // A power of two, at most kFullAlignment, that divides the address of the
  // first element (of both, if planar).
  int alignment = kFullAlignment;

  bool operator==(const Operand&) const = default;
};

// A dimension that is transformed.
//
// An operand's entries are the first points of the axis. Input points past them
// are zero, and input entries past the last point are ignored. Output points
// past them are dropped, and output entries past the last point become zero.
struct Axis {
  int dim = 0;
  int64_t length = 1;
  // How many of the entries, at the end, stand for the last points instead:
  // the negative frequencies among kept modes.
  int64_t input_tail = 0;
  int64_t output_tail = 0;
  // In a convolution, the point that the first output entry stands for.
  int64_t output_first = 0;

  bool operator==(const Axis&) const = default;
};

// Makes the only axis of a real transform a frame of a longer signal. Point p
// of frame f is sample f * hop + p - padding, reflected at the signal's ends,
// times window[p].
//
// The input's extent and stride along the axis are the whole signal's. Along
// `dim` its extent is the number of frames and its stride is 0. The window is
// the call's second operand: `length` dense reals in compute precision.
struct Framing {
  int dim = 0;
  int64_t hop = 1;
  int64_t padding = 0;  // Less than the signal's extent.

  bool operator==(const Framing&) const = default;
};

// Makes the transform a circular convolution with the call's second operand.
//
// Each axis's length is then a lower bound, which the planner rounds up to a
// fast one. The domain is kRealToComplex if both operands are real, and
// kComplex if not. The planner supplies the scale of the inverse transform.
// Along the other dimensions the filter has the output's extents, and stride 0
// where it is broadcast.
struct Filter {
  Operand operand = {};
  bool conjugate = false;

  bool operator==(const Filter&) const = default;
};

// output = scale * DFT(input) over `axes`. The output is not empty, and along
// the other dimensions both operands have the same extents.
struct Transform {
  Domain domain = Domain::kComplex;
  bool inverse = false;  // Whether the exponent is positive.
  double scale = 1;
  // An extra factor on bins 0 and length / 2 of the halved axis, which have no
  // mirror image. The adjoints of the real transforms need it.
  double edge_weight = 1;
  absl::InlinedVector<Axis, 3> axes = {};  // The last is the halved one.
  Operand input = {};
  Operand output = {};
  std::optional<Framing> framing = {};
  std::optional<Filter> filter = {};

  bool operator==(const Transform&) const = default;
};

}  // namespace ndfft::internal

#endif  // NDFFT_FFT_IR_TRANSFORM_H_
