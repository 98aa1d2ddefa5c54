// Cuts a large job into chunks that take turns in a little scratch.

#ifndef NDFFT_FFT_PLANNER_CHUNKS_H_
#define NDFFT_FFT_PLANNER_CHUNKS_H_

#include <cstdint>
#include <vector>

#include "absl/container/inlined_vector.h"
#include "ndfft/fft/ir/transform.h"
#include "ndfft/fft/planner/bind.h"
#include "ndfft/fft/planner/view.h"

namespace ndfft::internal {

// Equal chunks: the turns of one round.
struct Chunks {
  // Turn t takes `extent` entries of `dim`, from first + t * extent on.
  struct Cut {
    int dim = 0;
    int64_t first = 0;
    int64_t extent = 1;
    int64_t turns = 1;
  };

  absl::InlinedVector<Cut, 2> cuts = {};

  // The extents of the loops over the chunks.
  Shape Turns() const;

  // The chunk of `view` in each turn.
  View Of(View view) const;
};

// Covers `shape` with chunks that need at most `budget` where the whole needs
// `bytes`, as far as cutting `dims` allows. The last of those is cut first.
std::vector<Chunks> CutIntoChunks(const Shape& shape, const DimOrder& dims,
                                  double bytes, int64_t budget);

// The product of the extents, which may be beyond any integer.
double Volume(const Shape& shape);

}  // namespace ndfft::internal

#endif  // NDFFT_FFT_PLANNER_CHUNKS_H_
