// Turns steps into a pass, given where its two ends lie in memory.

#ifndef NDFFT_FFT_PLANNER_BIND_H_
#define NDFFT_FFT_PLANNER_BIND_H_

#include <cstdint>
#include <optional>

#include "absl/container/inlined_vector.h"
#include "absl/types/span.h"
#include "ndfft/fft/ir/pass.h"
#include "ndfft/fft/ir/transform.h"
#include "ndfft/fft/planner/axis_steps.h"
#include "ndfft/fft/planner/chip.h"
#include "ndfft/fft/planner/schedule.h"

namespace ndfft::internal {

// An operand, or an intermediate, and the memory that holds it.
struct View {
  Slot slot = Slot::kInput;
  int64_t byte_offset = 0;
  Operand operand = {};
};

// What all the passes of a transform have in common.
struct Binder {
  const Chip* chip = nullptr;
  Precision precision = Precision::kF32;
  absl::InlinedVector<int, 6> order = {};  // The output's dims, fastest first.
  std::optional<Framing> framing = {};
  View filter = {};  // The spectrum of the second operand, if there is one.

  // An intermediate of `shape` in scratch, laid out like the output.
  View Dense(const Shape& shape, int64_t byte_offset = 0) const;

  // `shape` is what the first step loads.
  Pass Bind(absl::Span<const Step> steps, Shape shape, const View& source,
            const View& target) const;
};

}  // namespace ndfft::internal

#endif  // NDFFT_FFT_PLANNER_BIND_H_
