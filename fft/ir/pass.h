// A sweep is one forward DFT along one axis, for many lines, with a load before
// it and a store after it. A pass is one trip through memory: one or more
// sweeps, whose intermediates stay on chip.
//
// Engines know forward DFTs of smooth lengths and nothing else. The planner
// builds the rest from the load and the store: an inverse conjugates, a long
// line takes several sweeps with twiddles, a large prime is a convolution
// between two chirps, and a cosine transform reorders and weighs.
// fft/testing/interpreter.cc spells out every field.

#ifndef NDFFT_FFT_IR_PASS_H_
#define NDFFT_FFT_IR_PASS_H_

#include <cstdint>
#include <optional>

#include "absl/container/inlined_vector.h"
#include "ndfft/fft/ir/element.h"
#include "ndfft/fft/ir/loops.h"
#include "ndfft/fft/ir/port.h"

namespace ndfft::internal {

// In the order in which a line meets its fields.
struct Sweep {
  Domain domain = Domain::kComplex;
  // Smooth, as the chip has it. Even unless the domain is kComplex.
  int64_t length = 1;
  Port source = {};
  // Each point is multiplied by what this loads for it.
  std::optional<Port> source_weights = {};
  // Turns the DFT into DFT(conj(DFT(x) * filter)): the conjugate of a circular
  // convolution. For a real sweep the second DFT leads back to real points.
  std::optional<Port> filter = {};
  // If not 0, result k is multiplied by exp(-2 pi i k phase / twiddle_length).
  // k * phase is less than twiddle_length.
  int64_t twiddle_length = 0;
  double scale = 1;
  std::optional<Port> target_weights = {};  // Only for complex points.
  Port target = {};
  Loops inner = {};  // The lines of one item. Empty in a pass of one sweep.

  // Whether the load and the store see real points, which the DFT packs in
  // pairs.
  bool real_source() const { return domain == Domain::kRealToComplex; }
  bool real_target() const {
    return domain == Domain::kComplexToReal || (real_source() && filter);
  }

  // The number of points that the load, the filter and the store see.
  int64_t source_points() const { return real_source() ? length : bins(); }
  int64_t bins() const {
    return domain == Domain::kComplex ? length : length / 2 + 1;
  }
  int64_t target_points() const { return real_target() ? length : bins(); }

  bool operator==(const Sweep&) const = default;
};

// Runs its sweeps, in order, on each of many independent items.
//
// A line's offsets are the sums over `turns`, `outer` and its sweep's `inner`,
// except that the first two add nothing to an offset into a cell. Each sweep
// but the last stores to a cell of the item's own, which the next one loads: in
// compute precision, and interleaved or real.
//
// Source and target may be the same memory. A line of a lone sweep, or else an
// item, must be loaded whole before any of it is stored.
struct Pass {
  Precision precision = Precision::kF32;  // kF32 or kF64.
  absl::InlinedVector<Sweep, 1> sweeps = {};
  // The items, merged where possible, by increasing target stride.
  Loops outer = {};
  int64_t cell_size = 0;  // Of the largest cell, in complex values.
  Loops turns = {};       // Those of its round.
  // Whether it may run beside the pass before, and whatever runs beside that.
  // None of them touches memory that another stores to.
  bool beside_previous = false;

  bool operator==(const Pass&) const = default;
};

}  // namespace ndfft::internal

#endif  // NDFFT_FFT_IR_PASS_H_
