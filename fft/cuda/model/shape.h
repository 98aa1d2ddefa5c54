// The free choices in running a pass. Any shape gives the right result.

#ifndef NDFFT_FFT_CUDA_MODEL_SHAPE_H_
#define NDFFT_FFT_CUDA_MODEL_SHAPE_H_

#include <optional>
#include <string>

#include "absl/container/inlined_vector.h"
#include "ndfft/fft/cuda/kernel/slab_config.h"

namespace ndfft::gpu {

using Radices = absl::InlinedVector<int, 6>;

struct SweepShape {
  Radices radices = {};  // Their product is the number of complex points.
  int threads = 1;       // Per line.
  int lines = 1;         // Per block.

  bool operator==(const SweepShape&) const = default;
};

// How many items go through the chip together, and where their cells lie.
struct TileShape {
  int items = 1;
  bool chained = false;  // In L2, not in the shared memory of one block.

  bool operator==(const TileShape&) const = default;
};

struct PassShape {
  TileShape tile = {};
  absl::InlinedVector<SweepShape, 3> sweeps = {};
  std::optional<SlabConfig> slabs = {};  // In their place, for the slab kernel.

  // The cost model derives the rest.
  int threads = 1;          // Per block.
  int resident_blocks = 1;  // Per multiprocessor.

  int lag = 0;  // In a chain, the tiles by which a sweep trails the one before.
  int slots = 0;  // And the tiles in each ring.
  double cycles = 0;

  bool operator==(const PassShape&) const = default;
};

// To follow the explanation of its pass.
std::string Explain(const PassShape& shape);

}  // namespace ndfft::gpu

#endif  // NDFFT_FFT_CUDA_MODEL_SHAPE_H_
