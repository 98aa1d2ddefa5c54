#ifndef NDFFT_FFT_CPU_IO_LOOKAHEAD_H_
#define NDFFT_FFT_CPU_IO_LOOKAHEAD_H_

#include <cstddef>
#include <cstdint>
#include <vector>

#include "ndfft/fft/cpu/io/sweep_memory.h"
#include "ndfft/fft/cpu/kernel/kernels.h"
#include "ndfft/fft/cpu/model/tiling.h"
#include "ndfft/fft/ir/pass.h"

namespace ndfft::cpu {

// Lists the cache lines that a tile loads and stores, so that the butterflies
// of the tile before can prefetch them a few at a time. A stage reads many
// short streams at once, which a processor's own prefetchers follow badly.
//
// The list is a hint, and need not be exact. Immutable.
class Lookahead {
 public:
  // The ends of a sweep that are likely to miss the cache.
  struct Ends {
    bool source = false;
    bool target = false;
  };

  Lookahead() = default;

  // `visits` is how often the stages visit each pack of a tile.
  Lookahead(const internal::Sweep& sweep, const Tiling& tiling, Ends ends,
            int visits);

  // Calls body(tile, prefetch) for tiles `begin` to `end` - 1, each with the
  // list of the one after it.
  template <typename Body>
  void ForEachTile(const Tiling& tiling, const SweepMemory& memory,
                   int64_t begin, int64_t end, const Body& body) const {
    Tile tile = tiling.TileAt(memory.item, begin);
    for (int64_t next = begin + 1; next <= end; ++next) {
      const Tile after = next == tiling.tiles
                             ? Tile{memory.next_item}
                             : tiling.TileAt(memory.item, next);
      Prefetch prefetch = lines_.empty() ? Prefetch{} : Of(after.first, memory);
      body(tile, prefetch);
      tile = after;
    }
  }

  size_t bytes() const { return lines_.size() * sizeof(lines_[0]); }

 private:
  // For the tile whose first line has the offsets `line`.
  Prefetch Of(const internal::Strides& line, const SweepMemory& memory) const;

  internal::Port source_;
  internal::Port target_;
  std::vector<Prefetch::Lines> lines_;
  int rate_ = 0;
};

}  // namespace ndfft::cpu

#endif  // NDFFT_FFT_CPU_IO_LOOKAHEAD_H_
