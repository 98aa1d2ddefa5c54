// A load or a store, and every question that the planner and the engines ask
// about one. A fast path asks here, so a new field reaches all of them.

#ifndef NDFFT_FFT_IR_PORT_H_
#define NDFFT_FFT_IR_PORT_H_

#include <cstdint>
#include <optional>

#include "absl/container/inlined_vector.h"
#include "ndfft/fft/ir/element.h"
#include "ndfft/fft/ir/loops.h"
#include "ndfft/fft/ir/memory.h"

namespace ndfft::internal {

// Positions [low, high) are entries base + slope * position.
struct Run {
  static constexpr int64_t kEndless = int64_t{1} << 62;

  int64_t low = 0;
  int64_t high = 1;
  int64_t base = 0;
  int slope = 1;
  Part part = Part::kBoth;
  // Whether the entry has the opposite sign: for kBoth, in its imaginary part.
  bool negated = false;

  int64_t EntryOf(int64_t position) const { return base + slope * position; }

  bool operator==(const Run&) const = default;
};
using Runs = absl::InlinedVector<Run, 2>;

// Which entry holds each point of a line.
//
// Point i has position p = i on its axis, or p = i * step + phase if step > 1.
// What no run holds loads as zero and is never stored.
struct Placement {
  int64_t length = 1;  // No position from here on is held.
  int64_t step = 1;
  // At most kMostRuns, none empty. Those for kImag come last, and otherwise
  // they are in order of position.
  Runs runs = {};
  // If not 0, the axis is Hermitian and split. A store skips the positions
  // above length / 2 if 2 * phase is a multiple of this, since such a line
  // holds its own mirror image. No run lies on both sides of length / 2.
  int64_t mirror = 0;
  bool framed = false;  // Loads only: the runs count from p + origin.

  bool operator==(const Placement&) const = default;
};

// What a value is multiplied by between its entry and its point.
struct Gains {
  double edge_weight = 1;   // For the edges: positions with 2 p = 0 or length.
  bool real_edges = false;  // Whether those lose their imaginary part.
  bool conjugate = false;
  bool chirp = false;  // chirp[p] is exp(-pi i p^2 / placement.length).

  bool operator==(const Gains&) const = default;
};

// A load takes the entry, treats the edges, conjugates, and multiplies by
// chirp[p]. A store replaces the point z by chirp[p] * conj(z), conjugates, and
// treats the edges.
struct Port {
  Memory memory = {};
  Placement placement = {};
  Gains gains = {};

  bool operator==(const Port&) const = default;
};

// The placement of `points` points that are all held, in order.
inline Placement Whole(int64_t points) {
  return {.length = points, .runs = {{.high = points}}};
}

// Which of a line's offsets applies to a port that loads a filter or weights.
inline int64_t Strides::* FactorRole(const Port& factor) {
  const Slot slot = factor.memory.slot;
  return slot == Slot::kTable || slot == Slot::kWindow ? &Strides::table
                                                       : &Strides::filter;
}

// How many leading positions are the first entries, in order, with no gain but
// a conjugation. 0 if the port holds any others, or does any more.
int64_t OrderedPositions(const Port& port);

// Whether the `points` of a line are just its first entries, with no gain but a
// conjugation.
bool IsOrdered(const Port& port, int64_t points);

// Position p is entry (p + shift) % length, if that is below `entries`.
struct Rotation {
  int64_t entries = 0;
  int64_t shift = 0;
};
// Of a line of `points`, with no gain but a conjugation.
std::optional<Rotation> FindRotation(const Port& port, int64_t points);

// Whether points 2 j and 2 j + 1 are real entries 2 k and 2 k + 1 of a dense
// line, or both not held.
bool KeepsPairs(const Port& port);

// A dense line of reals whose even entries are one run, forwards, and whose odd
// entries are another, backwards. Taken together they are one stream.
struct Weave {
  Run even;
  Run odd;

  int64_t pairs() const { return even.high - even.low; }
};
std::optional<Weave> FindWeave(const Port& port);

// A dense line of reals that two runs of single parts make between them, with
// no gain. They follow one another, or take turns.
struct Shuffle {
  Run first;  // It has entry 0.
  Run second;
  int64_t entries = 0;

  bool woven() const { return first.slope % 2 == 0; }
};
std::optional<Shuffle> FindShuffle(const Port& port);

// Whether all lines have their points in the same entries.
bool IsUniform(const Placement& placement);

// Whether a line's entries are neighbours in memory, and are met in order or as
// a Weave.
bool IsContiguous(const Port& port);

bool HasEdges(const Port& port);

// Whether the parts of a point lie in two entries.
bool HoldsPartsApart(const Placement& placement);

// No position from here on is held.
int64_t PositionLimit(const Placement& placement);

// No entry lies further than this from the first.
int64_t EntryLimit(const Placement& placement);

// How many entries a line of `points` touches, on average.
double EntriesPerLine(const Placement& placement, int64_t points);

// How far apart, in elements, neighbouring points lie.
int64_t PointDistance(const Port& port);

// How far apart, in elements, neighbouring lines of `loop` lie at each end.
int64_t SourceDistance(const Port& source, const Loop& loop);
int64_t TargetDistance(const Port& target, const Loop& loop);

}  // namespace ndfft::internal

#endif  // NDFFT_FFT_IR_PORT_H_
