// The planner's output, as plain data. An engine runs it.
//
// A sweep is one forward DFT along one axis, for many lines, with a load before
// it and a store after it. A pass is one trip through memory: one or more
// sweeps, whose intermediates stay on chip. A program is a list of passes.
//
// Engines know forward DFTs of smooth lengths and nothing else. The planner
// builds the rest from the load and the store: an inverse conjugates, a long
// line takes several sweeps with twiddles, and a large prime is a convolution
// between two chirps. interpreter.cc spells out every field.

#ifndef NDFFT_FFT_IR_PASS_H_
#define NDFFT_FFT_IR_PASS_H_

#include <cstdint>
#include <optional>
#include <vector>

#include "absl/container/inlined_vector.h"
#include "ndfft/fft/ir/element.h"

namespace ndfft::internal {

enum class Slot {
  kInput,
  kOutput,
  kSecond,   // The call's second operand.
  kScratch,  // The call's workspace.
  kCell,     // On chip, between two sweeps of a pass.
};

// What one step along a dimension adds to each offset of a line. Memory offsets
// count elements.
struct Strides {
  int64_t source = 0;
  int64_t source_imag = 0;
  int64_t target = 0;
  int64_t target_imag = 0;
  int64_t filter = 0;
  int64_t phase = 0;   // Which part of a split axis the line is.
  int64_t origin = 0;  // Where the line's frame starts.

  bool operator==(const Strides&) const = default;
};

// A dimension over which a sweep is repeated.
struct Loop {
  int64_t extent = 1;
  Strides strides = {};

  bool operator==(const Loop&) const = default;
};
using Loops = absl::InlinedVector<Loop, 4>;

// Which entry in memory holds each point of a line.
//
// Point i has position p = i on its axis, or p = i * step + phase if step > 1.
// Positions [first, first + head) are entries 0 to head - 1. The last `tail`
// positions before `length` follow them. All others load as zero and are never
// stored.
struct Placement {
  int64_t length = 1;
  int64_t step = 1;
  int64_t first = 0;
  int64_t head = 1;
  int64_t tail = 0;
  // If not 0, the axis is Hermitian: a position above length / 2 stands for the
  // conjugate at length - p. A store skips those if 2 * phase is a multiple of
  // `mirror`, since such a line holds its own mirror image.
  int64_t mirror = 0;
  // If set, position p < length is entry p + origin - first instead, reflected
  // into [0, head), times window[p]. The window is the second operand.
  bool framed = false;
  // If not 0, positions with 2 p = 0 or length lose their imaginary part and
  // are multiplied by this. Whole real sweeps treat their edges as real anyway.
  double edge_weight = 0;

  bool operator==(const Placement&) const = default;
};

// One end of a sweep.
//
// A load takes the entry, applies the placement, conjugates if `conjugate`, and
// multiplies by chirp[p] if `chirp`. A store takes the twiddled, scaled point
// z, replaces it by chirp[p] * conj(z) if `chirp`, conjugates if `conjugate`,
// and applies the placement. chirp[p] is exp(-pi i p^2 / placement.length).
struct Port {
  Slot slot = Slot::kInput;
  int64_t byte_offset = 0;  // From the start of the slot, for both planes.
  int alignment = 1;        // Of the slot's address plus byte_offset.
  Element element = {};
  int64_t stride = 0;  // From one entry of a line to the next.
  int64_t imag_stride = 0;
  Placement placement = {};
  bool conjugate = false;
  bool chirp = false;

  bool operator==(const Port&) const = default;
};

// The spectrum of Bluestein's kernel, over its padded length M, the product of
// `factors`. With b[d mod M] = exp(pi i d^2 / length) for -inputs < d < outputs
// and zero elsewhere, bin k = k0 + f0 * (k1 + f1 * ...) of DFT(b) / M lies at
// the row-major index (k0, k1, ...) of an array whose shape is `factors`.
struct ChirpSpectrum {
  int64_t length = 1;
  int64_t inputs = 1;
  int64_t outputs = 1;
  absl::InlinedVector<int64_t, 3> factors = {};

  bool operator==(const ChirpSpectrum&) const = default;
};

// Turns a sweep into DFT(conj(DFT(x) * filter)): the conjugate of a circular
// convolution. For a real sweep the second DFT leads back to real points. The
// filter is interleaved, in compute precision.
struct SweepFilter {
  std::optional<ChirpSpectrum> table = {};  // If absent, it is in scratch...
  int64_t byte_offset = 0;                  // ...from here on.
  int64_t stride = 1;

  bool operator==(const SweepFilter&) const = default;
};

struct Sweep {
  Domain domain = Domain::kComplex;
  // Smooth, as the chip has it. Even unless the domain is kComplex.
  int64_t length = 1;
  Port source = {};
  Port target = {};
  // The lines of one item, fastest first. Empty in a pass of one sweep.
  Loops inner = {};
  std::optional<SweepFilter> filter = {};
  // If not 0, result k is multiplied by exp(-2 pi i k phase / twiddle_length).
  // k * phase is less than twiddle_length.
  int64_t twiddle_length = 0;
  double scale = 1;

  // The number of points that the load and the store see.
  int64_t source_points() const {
    return domain == Domain::kComplexToReal ? length / 2 + 1 : length;
  }
  int64_t target_points() const {
    return domain == Domain::kRealToComplex && !filter ? length / 2 + 1
                                                       : length;
  }

  bool operator==(const Sweep&) const = default;
};

// Runs its sweeps, in order, on each of many independent items.
//
// A line's offsets are the sums over `outer` and its sweep's `inner`, except
// that `outer` adds nothing to an offset into a cell. Each sweep but the last
// stores to a cell of the item's own, which the next one loads: interleaved, in
// compute precision.
//
// Source and target may be the same memory. A line of a lone sweep, or else an
// item, must be loaded whole before any of it is stored.
struct Pass {
  Precision precision = Precision::kF32;  // kF32 or kF64.
  absl::InlinedVector<Sweep, 1> sweeps = {};
  // The items, merged where possible, by increasing target stride.
  Loops outer = {};
  int64_t cell_size = 0;  // Elements of the largest cell.

  bool operator==(const Pass&) const = default;
};

struct Program {
  std::vector<Pass> passes;
  int64_t scratch_bytes = 0;
};

// Rounds up to what every size of scratch, and offset into it, is a multiple
// of.
inline int64_t AlignScratch(int64_t bytes) { return (bytes + 255) / 256 * 256; }

// The product of the extents.
inline int64_t Count(const Loops& loops) {
  int64_t count = 1;
  for (const Loop& loop : loops) count *= loop.extent;
  return count;
}

// How far apart, in elements, neighbouring lines of `loop` lie at each end.
inline int64_t SourceDistance(const Port& source, const Loop& loop) {
  const int64_t phase = source.placement.step > 1 ? loop.strides.phase : 0;
  return loop.strides.source + (phase + loop.strides.origin) * source.stride;
}
inline int64_t TargetDistance(const Port& target, const Loop& loop) {
  const int64_t phase = target.placement.step > 1 ? loop.strides.phase : 0;
  return loop.strides.target + phase * target.stride;
}

}  // namespace ndfft::internal

#endif  // NDFFT_FFT_IR_PASS_H_
