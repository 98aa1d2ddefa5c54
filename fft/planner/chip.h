// What the planner asks of an engine.

#ifndef NDFFT_FFT_PLANNER_CHIP_H_
#define NDFFT_FFT_PLANNER_CHIP_H_

#include <cstdint>
#include <optional>

#include "absl/container/inlined_vector.h"
#include "ndfft/fft/ir/element.h"
#include "ndfft/fft/ir/pass.h"

namespace ndfft::internal {

// The lines along one axis.
struct Lines {
  int64_t length = 1;
  int64_t count = 1;
  Precision precision = Precision::kF32;  // kF32 or kF64.
  bool real = false;        // Real at one end. The length is then even.
  bool filtered = false;    // To be convolved, not just transformed.
  bool contiguous = false;  // The axis is the fastest in memory.
};

using Factors = absl::InlinedVector<int64_t, 3>;

// The limits and costs of a processor. Answers depend on the arguments alone,
// never on timing, so that plans and their bits repeat.
class Chip {
 public:
  virtual ~Chip() = default;

  // Whether the length is smooth: sweeps are to take its prime factors as they
  // are. That always holds for 2, 3 and 5.
  virtual bool IsSmooth(const Lines& lines) const = 0;

  // A smooth length, at least lines.length and even if they are real, at which
  // to convolve them.
  virtual int64_t FastLength(const Lines& lines) const = 0;

  // The lengths of the sweeps that transform lines of a smooth length: just
  // that length if they fit on chip. The first is even if the lines are real.
  virtual Factors Split(const Lines& lines) const = 0;

  // The pitch to give the rows of a cell, whose fastest dimension has `extent`.
  virtual int64_t CellPitch(int64_t extent, Precision precision) const = 0;

  // The scratch for one chunk of a large call: enough to keep the processor
  // busy, and little enough to stay in its cache.
  virtual int64_t ChunkBytes() const = 0;

  virtual int MostSweeps() const { return kMostSweeps; }  // In one pass.

  // The time that `pass` takes, in any fixed unit, or nothing if its cells do
  // not fit. A pass of one sweep always fits, and none has more than
  // MostSweeps().
  virtual std::optional<double> Cost(const Pass& pass) const = 0;
};

}  // namespace ndfft::internal

#endif  // NDFFT_FFT_PLANNER_CHIP_H_
