// An operator with every argument resolved: what the planner is asked to
// compute, and the key of the plan cache. It takes its operands as the caller
// gives them, so other strides need no other change.

#ifndef NDFFT_FFT_IR_TRANSFORM_H_
#define NDFFT_FFT_IR_TRANSFORM_H_

#include <cstdint>
#include <optional>

#include "absl/container/inlined_vector.h"
#include "ndfft/fft/ir/element.h"

namespace ndfft::internal {

// The largest alignment that any kernel makes use of, in bytes.
inline constexpr int kFullAlignment = 16;

using Shape = absl::InlinedVector<int64_t, 6>;

// A tensor without its address. Every list has one entry per dimension.
struct Operand {
  Element element = {};
  Shape shape = {};
  Shape strides = {};
  Shape imag_strides = {};  // Only if planar.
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
  // Whether entry i is point i - extent / 2 instead, modulo the length, for
  // points from -(length / 2) to (length - 1) / 2.
  bool input_centered = false;
  bool output_centered = false;
  // In a convolution, the point that the first output entry stands for.
  int64_t output_first = 0;

  bool operator==(const Axis&) const = default;
};
using Axes = absl::InlinedVector<Axis, 3>;

// Puts scipy.fft's unscaled DCT or DST in the place of the DFT. The parts of
// complex values are transformed separately.
struct Cosine {
  int type = 2;
  bool sine = false;
  // Factors on the terms that `orthogonalize` weighs: both ends of the input
  // and the output of a DCT of type 1, the constant or alternating term of the
  // output of type 2, and that of the input of type 3.
  double input_edge = 1;
  double output_edge = 1;

  bool operator==(const Cosine&) const = default;
};

// A second operand of the input's rank. Along the dimensions that are not
// transformed, either may be broadcast from an extent of 1, and an output of
// extent 1 is the sum.
struct Filter {
  enum class Kind {
    // The output is part of the linear convolution, which has `length` points
    // along each axis and is zero beyond them. The domain is kRealToComplex if
    // both operands are real, and kComplex if not.
    kTaps,
    // The output is the unscaled inverse DFT of DFT(input) * filter. The filter
    // may be broadcast along the axes too.
    kResponse,
    // The output is DFT(input) * DFT(filter). It may be summed along the axes
    // too.
    kSignal,
  };

  Kind kind = Kind::kTaps;
  Operand operand = {};
  // Whether the filter's spectrum is conjugated, and whether the input's is.
  // For taps, that means conjugating and flipping the operand.
  bool reversed = false;
  bool input_reversed = false;

  bool operator==(const Filter&) const = default;
};

// Makes the only axis, the last dimension of an array of frames, a piece of a
// signal [..., samples]. Point p of frame f is sample f * hop + p - margin,
// times the window, which is centred in the frame and zero beyond its ends.
struct Framing {
  Operand window = {};
  int64_t hop = 1;
  int64_t margin = 0;
  bool reflects = false;  // Beyond its ends the signal is mirrored, not zero.
  // Whether samples are divided by their envelope: the sum of the squares of
  // the windows that hold them.
  bool normalizes = false;
  // Which operands are signals. An output adds its frames up. If both are, the
  // transform has a response for each frame.
  bool cuts_input = false;
  bool joins_output = false;

  bool operator==(const Framing&) const = default;
};

// output = scale * DFT(input) over `axes`, unless the last fields say more. A
// real output takes the real part. The output is not empty.
struct Transform {
  Domain domain = Domain::kComplex;
  bool inverse = false;  // Whether the exponent is positive.
  double scale = 1;
  // An extra factor on bins 0 and length / 2 of the halved axis, which have no
  // mirror image. The gradients of the real transforms need it.
  double edge_weight = 1;
  Axes axes = {};  // The last is the halved one.
  Operand input = {};
  Operand output = {};
  bool overwrites_input = false;  // Whether it may serve as scratch.
  std::optional<Cosine> cosine = {};
  std::optional<Filter> filter = {};
  std::optional<Framing> framing = {};

  // Of the arithmetic: the widest of kF32 and the operands, the window aside.
  Precision precision() const {
    const bool wide =
        input.element.precision == Precision::kF64 ||
        output.element.precision == Precision::kF64 ||
        (filter && filter->operand.element.precision == Precision::kF64);
    return wide ? Precision::kF64 : Precision::kF32;
  }

  bool operator==(const Transform&) const = default;
};

// How many points of `axis` the spectrum of a real signal has, or else all.
inline int64_t Bins(const Axis& axis, const Axes& axes, bool real) {
  return real && axis.dim == axes.back().dim ? axis.length / 2 + 1
                                             : axis.length;
}

}  // namespace ndfft::internal

#endif  // NDFFT_FFT_IR_TRANSFORM_H_
