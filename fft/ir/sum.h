// The one kind of work that is no DFT: sums of products, for overlapping
// frames, for the gradient of a broadcast operand, and for a plain product.

#ifndef NDFFT_FFT_IR_SUM_H_
#define NDFFT_FFT_IR_SUM_H_

#include <cstdint>
#include <optional>

#include "ndfft/fft/ir/element.h"
#include "ndfft/fft/ir/loops.h"
#include "ndfft/fft/ir/memory.h"
#include "ndfft/fft/ir/port.h"

namespace ndfft::internal {

// Makes the terms of a sum frames that overlap. A point's `origin` offset is a
// sample. Each run that holds the sample leads to a place, and frame t has a
// term for it at entry place - t * hop, if that is from 0 to length - 1.
struct Overlap {
  int64_t hop = 1;
  int64_t length = 1;
  Runs runs = {};  // At most kMostRuns, of slope 1 or -1. They may overlap.

  bool operator==(const Overlap&) const = default;
};

// For each point, target = gain * the sum of term * weight. Terms move with the
// `source` offset, weights with `filter`, and gains with `origin`. No memory is
// planar, and a real target takes the real part.
//
// The error must not grow with the number of terms.
struct Sum {
  Precision precision = Precision::kF32;  // kF32 or kF64.
  Memory terms = {};
  std::optional<Memory> weights = {};
  std::optional<Memory> gains = {};  // Real, dense, in compute precision.
  Memory target = {};
  bool conjugate_terms = false;
  bool conjugate_weights = false;
  bool accumulates = false;  // Whether the target's own value is added.
  bool inverts = false;      // Whether a real sum gives way to its Reciprocal.
  std::optional<Overlap> overlap = {};
  Loop over = {};  // The terms of a point. There may be none.
  // Never none. Only the first has an `origin` stride, which is 1.
  Loops points = {};
  Loops turns = {};  // Those of its round.

  bool operator==(const Sum&) const = default;
};

}  // namespace ndfft::internal

#endif  // NDFFT_FFT_IR_SUM_H_
