// Turns steps into a pass, and views into a sum: the place where entries become
// elements of memory.

#ifndef NDFFT_FFT_PLANNER_BIND_H_
#define NDFFT_FFT_PLANNER_BIND_H_

#include <cstdint>
#include <optional>

#include "absl/container/inlined_vector.h"
#include "absl/types/span.h"
#include "ndfft/fft/ir/pass.h"
#include "ndfft/fft/ir/sum.h"
#include "ndfft/fft/planner/axis_steps.h"
#include "ndfft/fft/planner/chip.h"
#include "ndfft/fft/planner/schedule.h"
#include "ndfft/fft/planner/view.h"

namespace ndfft::internal {

using DimOrder = absl::InlinedVector<int, 6>;  // The fastest comes first.

DimOrder OrderOf(const View& view);

// The operands of a sum, all of one shape. It adds along the dimensions in
// which the target has stride 0. Those must lie together in terms and weights.
struct Summands {
  View terms = {};
  std::optional<View> weights = {};
  View target = {};
  std::optional<View> gains = {};  // Varies along the last dimension only.
};

// What all the tasks of a part of a program have in common.
struct Binder {
  const Chip* chip = nullptr;
  Precision precision = Precision::kF32;
  DimOrder order = {};  // That of intermediates.
  Shape turns = {};     // The extents of the round's loops.

  // An array in scratch.
  View Dense(const Shape& shape, Element element, int64_t byte_offset) const;

  // `shape` is what the first step loads. The filter and the window are those
  // of `ends`.
  Pass Bind(absl::Span<const Step> steps, Shape shape, const View& source,
            const View& target, const Ends& ends) const;

  // If `along_last`, the first loop over points runs along the last dimension.
  Sum Bind(const Summands& summands, bool along_last) const;
};

// The scratch that a result of Binder::Dense takes.
int64_t ScratchBytes(const View& dense);

}  // namespace ndfft::internal

#endif  // NDFFT_FFT_PLANNER_BIND_H_
