// Parts of operands and of scratch, as the planner cuts and rearranges them.

#ifndef NDFFT_FFT_PLANNER_VIEW_H_
#define NDFFT_FFT_PLANNER_VIEW_H_

#include <cstdint>
#include <optional>

#include "absl/container/inlined_vector.h"
#include "ndfft/fft/ir/memory.h"
#include "ndfft/fft/ir/transform.h"

namespace ndfft::internal {

// Makes the last dimension of a view a frame, whose point p is sample
// p + f * hop - margin of a signal. The dimension before counts f, with stride
// 0.
struct Frames {
  int64_t samples = 1;
  int64_t hop = 1;
  int64_t margin = 0;  // Negative if the first frame starts further in.
  bool reflects = false;
};

struct View {
  // In elements, for each plane.
  struct Shift {
    int64_t real = 0;
    int64_t imag = 0;
  };

  Slot slot = Slot::kInput;
  Operand operand = {};
  Shift offset = {};
  // For each loop of a round, what a turn adds. Missing ones add nothing.
  absl::InlinedVector<Shift, 2> turns = {};
  bool conjugate = false;   // Whether it is read as its conjugate.
  bool expendable = false;  // Whether an input may serve as scratch.
  std::optional<Frames> frames = {};

  int rank() const { return static_cast<int>(operand.shape.size()); }
  const Shape& shape() const { return operand.shape; }
  bool is_real() const { return operand.element.parts == Parts::kReal; }

  Shift Stride(int dim) const {
    return {operand.strides[dim],
            operand.imag_strides.empty() ? 0 : operand.imag_strides[dim]};
  }
};

View ViewOf(Slot slot, const Operand& operand);

// Its stride is left 0.
Memory MemoryOf(const View& view);

// The distance between neighbours along `dim`; infinite if there are none.
int64_t Distance(const View& view, int dim);

bool IsEmpty(const View& view);

View Sliced(View view, int dim, int64_t first, int64_t extent);

View Flipped(View view, int dim);

// Conjugated, and flipped along `axes`.
View Reversed(View view, const Axes& axes);

// With the extents of `shape` where its own are 1.
View Broadcast(View view, const Shape& shape);

// With an extent of 1 where its stride is 0, except along `axes`.
View Distinct(View view, const Axes& axes);

// With one more dimension, last, whose steps are `step` entries along `dim`.
View Unfolded(View view, int dim, int64_t extent, int64_t step);

// Interleaved values as reals, with a last dimension for their parts.
View AsParts(View view);

// With one more loop of turns, each `step` entries along `dim` from the last.
View Turning(View view, int dim, int64_t step);

// Without the entries that stand for no point of `axes`. `halved` says that it
// holds half a spectrum, and `centered` names the flag of its side.
View Trimmed(View view, const Axes& axes, bool halved = false,
             bool Axis::* centered = nullptr);

}  // namespace ndfft::internal

#endif  // NDFFT_FFT_PLANNER_VIEW_H_
