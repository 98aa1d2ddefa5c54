#include "ndfft/fft/cpu/model/tiling.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstdlib>

#include "ndfft/fft/cpu/kernel/fold.h"
#include "ndfft/fft/cpu/kernel/kernels.h"
#include "ndfft/fft/ir/pass.h"

namespace ndfft::cpu {
namespace {

using internal::Loops;
using internal::Slot;

// A tile stays in the first cache if it can, and else in the second.
constexpr int64_t kNearBytes = 8 << 10;
constexpr int64_t kRowsBytes = 32 << 10;  // These need no buffer.
constexpr int64_t kFarBytes = kCacheBytes / 2;
constexpr int64_t kBesideCellBytes = kCacheBytes / 4;
// The bytes of a tile's rows. Memory delivers cache lines in pairs.
constexpr int64_t kShortestRow = 128;
constexpr int64_t kLongestRow = 512;

bool MeetsCell(const Ends& ends) {
  return ends.source.port.memory.slot == Slot::kCell ||
         ends.target.port.memory.slot == Slot::kCell;
}

// Half types take twice the lines to make rows as long. A cell is near, and
// needs none that long.
int64_t RowFactor(const Ends& ends) {
  const int narrowest =
      std::min(BytesOf(ends.source.port.memory.element.precision),
               BytesOf(ends.target.port.memory.element.precision));
  return narrowest < 4 && !MeetsCell(ends) ? 2 : 1;
}

int64_t TileColumns(const Ends& ends, const Tiling& tiling) {
  const int64_t pack = tiling.kernels->pack_bytes();
  const int64_t bytes = tiling.packs * pack;
  if (tiling.lanes == Lanes::kRows) {
    return kRowsBytes / bytes * tiling.kernels->lanes;
  }
  // The tiles of the faster loops come back to the same cache lines.
  const int64_t sharing = std::min(Count(tiling.faster), kCacheLineBytes / 8);
  const int64_t columns = kNearBytes / bytes / sharing;
  const bool has_rows = tiling.lanes == Lanes::kAcross && !tiling.stacked &&
                        (std::abs(ends.source.Distance(tiling.lines)) <= 1 ||
                         std::abs(ends.target.Distance(tiling.lines)) <= 1);
  const int lines = tiling.fold.lines;
  if (!has_rows) return std::max<int64_t>(1, columns / lines) * lines;
  const int64_t room = MeetsCell(ends) ? kBesideCellBytes : kFarBytes;
  return std::max(
      columns, RowFactor(ends) * std::clamp(room / bytes, kShortestRow / pack,
                                            kLongestRow / pack));
}

}  // namespace

Tiling TileLoop(const Kernels& kernels, Lanes lanes, const Ends& ends,
                int64_t length, const Loops& loops, size_t index, Fold fold) {
  Tiling tiling = {.kernels = &kernels,
                   .lanes = lanes,
                   .packs = PackCount(kernels, lanes, length),
                   .fold = fold};
  if (!loops.empty()) {
    tiling.lines = loops[index];
    tiling.faster.assign(loops.begin(), loops.begin() + index);
    tiling.slower.assign(loops.begin() + index + 1, loops.end());
  }
  const int64_t extent = tiling.lines.extent;
  const int64_t width = tiling.column_lines();
  const bool ragged = extent % width != 0;
  if (ragged) tiling.ragged_lines = std::min(extent, width + extent % width);
  Advance(tiling.ragged_step, tiling.lines.strides, extent % width);
  tiling.row.extent = (extent - tiling.ragged_lines) / width;
  Advance(tiling.row.strides, tiling.lines.strides, width);
  tiling.stacked = lanes == Lanes::kAcross && extent == width &&
                   tiling.faster.empty() && !tiling.slower.empty();
  if (tiling.stacked) {
    tiling.row = tiling.slower.front();
    tiling.slower.erase(tiling.slower.begin());
  }
  const int64_t plain_columns = tiling.row.extent;
  tiling.columns =
      std::max<int64_t>(1, std::min(TileColumns(ends, tiling), plain_columns));
  tiling.full_tiles = plain_columns / tiling.columns;
  tiling.row_tiles =
      (plain_columns + tiling.columns - 1) / tiling.columns + (ragged ? 1 : 0);
  tiling.tiles = Count(tiling.faster) * tiling.row_tiles * Count(tiling.slower);
  return tiling;
}

// If the lanes do not divide a row of lines, its last two columns overlap. They
// share a tile, so that both are loaded before either is stored.
void TileWalk::Seek() {
  const Tiling& tiling = tiling_;
  tile_.first = item_;
  const int64_t row_index = Advance(tile_.first, tiling.faster, index_);
  const int64_t row =
      row_index < tiling.row_tiles ? 0 : row_index / tiling.row_tiles;
  Advance(tile_.first, tiling.slower, row);

  const int64_t width = tiling.column_lines();
  const int64_t place = row_index - row * tiling.row_tiles;
  const int64_t first = std::min(place * tiling.columns, tiling.row.extent);
  Advance(tile_.first, tiling.row.strides, first);
  if (first < tiling.row.extent) {
    tile_.columns = std::min(tiling.columns, tiling.row.extent - first);
    tile_.lines = tile_.columns * width;
    tile_.step = &tiling.row.strides;
    tile_.adjacent = !tiling.stacked;
  } else {
    const bool overlaps = tiling.ragged_lines > width;
    tile_.columns = overlaps ? 2 : 1;
    tile_.lines = overlaps ? 2 * width : tiling.ragged_lines;
    tile_.step = &tiling.ragged_step;
    tile_.adjacent = !overlaps;
  }

  const auto follow = [&](const internal::Loop& loop, int64_t index) {
    alike_ = loop.extent - (index < loop.extent ? index : index % loop.extent);
    step_ = &loop.strides;
    steps_ = 1;
  };
  if (!tiling.faster.empty()) return follow(tiling.faster[0], index_);
  if (tiling.row_tiles == 1 && !tiling.slower.empty()) {
    return follow(tiling.slower[0], row);
  }
  alike_ = std::max<int64_t>(1, tiling.full_tiles - place);
  step_ = &tiling.row.strides;
  steps_ = tiling.columns;
}

}  // namespace ndfft::cpu
