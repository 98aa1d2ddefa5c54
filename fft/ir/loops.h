#ifndef NDFFT_FFT_IR_LOOPS_H_
#define NDFFT_FFT_IR_LOOPS_H_

#include <cstdint>

#include "absl/container/inlined_vector.h"
#include "ndfft/fft/ir/offsets.h"

namespace ndfft::internal {

using Strides = Offsets<int64_t>;

// A dimension over which some work is repeated.
struct Loop {
  int64_t extent = 1;
  Strides strides = {};

  bool operator==(const Loop&) const = default;
};
using Loops = absl::InlinedVector<Loop, 4>;  // The fastest comes first.

// The product of the extents.
inline int64_t Count(const Loops& loops) {
  int64_t count = 1;
  for (const Loop& loop : loops) count *= loop.extent;
  return count;
}

// Adds the offsets of turn `index` of `loops`. Returns how often all of them
// have run out.
inline int64_t Advance(Strides& offsets, const Loops& loops, int64_t index) {
  for (const auto& [extent, strides] : loops) {
    if (index == 0) break;
    Advance(offsets, strides, index % extent);
    index /= extent;
  }
  return index;
}

}  // namespace ndfft::internal

#endif  // NDFFT_FFT_IR_LOOPS_H_
