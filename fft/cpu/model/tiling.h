// How the lines of a sweep are dealt to the lanes of vectors.

#ifndef NDFFT_FFT_CPU_MODEL_TILING_H_
#define NDFFT_FFT_CPU_MODEL_TILING_H_

#include <cstddef>
#include <cstdint>

#include "ndfft/fft/cpu/kernel/fold.h"
#include "ndfft/fft/cpu/kernel/kernels.h"
#include "ndfft/fft/cpu/model/ends.h"
#include "ndfft/fft/ir/pass.h"

namespace ndfft::cpu {

// The second-level cache that tiles and cells are sized for. It is a constant,
// at the low end of today's cores, so that plans and their bits repeat.
inline constexpr int64_t kCacheBytes = 512 << 10;

// Longer DFTs would need too large a buffer to have lines across the lanes.
inline constexpr int64_t kLongestAcross = 4096;

// Neighbouring lines that are transformed together.
struct Tile {
  internal::Strides first = {};  // The offsets of its first line.
  int64_t lines = 1;
  int64_t columns = 1;
  const internal::Strides* step = nullptr;  // From one column to the next.
  // Whether the lines of each column follow those of the one before. If columns
  // overlap instead, `lines` counts those that they share twice.
  bool adjacent = true;
};

// The packs that hold `length` values in a column.
inline int64_t PackCount(const Kernels& kernels, Lanes lanes, int64_t length) {
  return lanes == Lanes::kAlong ? CountGroups(length, kernels.lanes) : length;
}

// A buffer with the parts apart. Along a line they are two planes, so that a
// pack may start at any point. The odd pack in a column holds the last bin of a
// real transform, and spreads the
// columns over the cache.
inline View SplitView(const Kernels& kernels, Lanes lanes, int64_t packs) {
  const int64_t vector = kernels.vector_bytes();
  const int64_t plane = ((packs + 1) | 1) * vector;
  const bool along = lanes == Lanes::kAlong;
  return {.imag = along ? plane : vector,
          .next = along ? vector : 2 * vector,
          .column = 2 * plane};
}

struct Tiling {
  const Kernels* kernels = nullptr;
  Lanes lanes = Lanes::kAcross;
  internal::Loop lines = {};  // The loop that the lanes lie along.
  // The whole columns of a row of tiles. They follow `lines`, unless one holds
  // all of those. Then they are `stacked` along the next loop.
  internal::Loop row = {};
  bool stacked = false;
  // The sweep's other loops, by whether they are faster in memory.
  internal::Loops faster = {};
  internal::Loops slower = {};
  int64_t packs = 1;    // In a column, for the complex DFT.
  Fold fold = {};       // For lanes along a line.
  int64_t columns = 1;  // In a full tile.
  double cycles = 0;    // An estimate for all lines, in cache.
  // The lines of the tile that ends a row, if the lanes do not divide it.
  int64_t ragged_lines = 0;
  internal::Strides ragged_step = {};
  int64_t row_tiles = 1;
  int64_t full_tiles = 1;  // Of those in a row.
  int64_t tiles = 1;

  int64_t column_lines() const {
    return lanes == Lanes::kAcross ? kernels->lanes : 1;
  }
  int64_t most_columns() const {
    return ragged_lines > column_lines() && columns == 1 ? 2 : columns;
  }
  View Split() const { return SplitView(*kernels, lanes, packs); }
  // What a buffer takes to hold any tile.
  int64_t buffer_bytes() const {
    return lanes == Lanes::kRows
               ? 0
               : WholeCacheLines(most_columns() * Split().column);
  }
};

// Goes through the tiles of one item, from `index` on. Most differ from the one
// before by one step of the fastest loop, which takes no division to find.
class TileWalk {
 public:
  TileWalk(const Tiling& tiling, const internal::Strides& item, int64_t index)
      : tiling_(tiling), item_(item), index_(index) {
    Seek();
  }

  const Tile& tile() const { return tile_; }

  void Step() {
    ++index_;
    if (--alike_ == 0) return Seek();
    Advance(tile_.first, *step_, steps_);
  }

 private:
  void Seek();

  const Tiling& tiling_;
  const internal::Strides& item_;
  int64_t index_;
  Tile tile_;
  // The tiles of this one's shape from here on, and how they follow each other.
  int64_t alike_ = 1;
  const internal::Strides* step_ = nullptr;
  int64_t steps_ = 1;
};

// The tiling whose tiles lie along loops[index], with no cycles yet.
// A column holds `length` complex values.
Tiling TileLoop(const Kernels& kernels, Lanes lanes, const Ends& ends,
                int64_t length, const internal::Loops& loops, size_t index,
                Fold fold = {});

inline Ends EndsOf(const internal::Sweep& sweep, const Tiling& tiling) {
  return EndsOf(sweep, *tiling.kernels, tiling.lanes, tiling.fold);
}

inline int64_t CellBytes(const internal::Pass& pass) {
  return pass.cell_size * internal::Element{pass.precision}.bytes();
}

}  // namespace ndfft::cpu

#endif  // NDFFT_FFT_CPU_MODEL_TILING_H_
