// How the lines of a pass lie in a tile: the items that go through the chip
// together.

#ifndef NDFFT_FFT_CUDA_MODEL_TILING_H_
#define NDFFT_FFT_CUDA_MODEL_TILING_H_

#include <cstdint>
#include <vector>

#include "ndfft/fft/cuda/kernel/config.h"
#include "ndfft/fft/cuda/model/shape.h"
#include "ndfft/fft/ir/pass.h"

namespace ndfft::gpu {

inline constexpr int kLineBytes = 128;  // Of the caches.

// A tile may take all of this many interleaved items, whatever their number.
// Each number then has a kernel of its own.
inline constexpr int kMostChannels = 32;

struct TiledPort {
  PortConfig config = {};
  int64_t stride = 0;  // A cell's may differ from the planner's.
  // The accesses that neighbouring threads make are `spacing` elements apart.
  // Across lines that holds for `run` of them; if `seamless`, the next point of
  // the first line comes right after those.
  int64_t spacing = 1;
  int64_t run = 1;
  bool seamless = false;
  int64_t alignment = 1;  // In bytes, of the start of each run.
  double fresh = 1;  // The share of a line that its neighbour does not overlap.
};

struct TiledSweep {
  TiledPort source = {};
  TiledPort target = {};
  // All lines of a tile, fastest first. `item_loop` runs over its items, and
  // has strides only for cells.
  internal::Loops loops = {};
  int item_loop = 0;
};

struct Tiling {
  TileShape shape = {};
  internal::Loops outer = {};  // Fastest first; at least one.
  std::vector<TiledSweep> sweeps = {};
};

// Whether neighbouring items are closer in memory than the points of one.
bool ItemsInterleave(const internal::Pass& pass);

Tiling Tile(const internal::Pass& pass, const TileShape& shape);

// The number of points of a sweep's complex DFT.
inline int ComplexPoints(const internal::Sweep& sweep) {
  return static_cast<int>(sweep.domain == Domain::kComplex ? sweep.length
                                                           : sweep.length / 2);
}

inline int ComplexBytes(Precision precision) {
  return Element{precision, Parts::kInterleaved}.bytes();
}

template <typename Int>
Int DivideUp(Int a, Int b) {
  return (a + b - 1) / b;
}

}  // namespace ndfft::gpu

#endif  // NDFFT_FFT_CUDA_MODEL_TILING_H_
