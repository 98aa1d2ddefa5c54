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

// Lists the cache lines that a tile loads and stores, so that the kernels
// of the tile before can prefetch them a few at a time. A stage reads many
// short streams at once, which a processor's own prefetchers follow badly.
//
// The list is a hint, and need not be exact. Immutable.
class Lookahead {
 public:
  // The ends of a sweep that are likely to miss the cache.
  struct Far {
    bool source = false;
    bool target = false;
    bool uncached = false;  // Even the last. Transpositions then prefetch too.
  };

  Lookahead() = default;

  // `visits` is how often the kernels visit each pack of a tile.
  Lookahead(const Ends& ends, const Tiling& tiling, Far far, double visits);

  // Calls body(tile, prefetch) for tiles `begin` to `end` - 1, each with the
  // list of the one after it.
  template <typename Body>
  void ForEachTile(const Tiling& tiling, const SweepMemory& memory,
                   int64_t begin, int64_t end, const Body& body) const {
    TileWalk walk(tiling, memory.item, begin);
    for (int64_t next = begin + 1; next <= end; ++next) {
      const Tile tile = walk.tile();
      if (next < tiling.tiles) walk.Step();
      Prefetch prefetch = Of(
          next < tiling.tiles ? walk.tile().first : memory.next_item, memory);
      body(tile, prefetch);
    }
  }

  size_t bytes() const { return lines_.size() * sizeof(lines_[0]); }

 private:
  // Finds the first line of a tile at one end.
  struct Base {
    bool is_target = false;
    // What each offset of a line adds to its address, in bytes.
    int64_t entry = 0;
    int64_t phase = 0;
    int64_t origin = 0;

    uintptr_t Of(const internal::Strides& line,
                 const SweepMemory& memory) const {
      const PortMemory& port = is_target ? memory.target : memory.source;
      return reinterpret_cast<uintptr_t>(port.real) +
             (is_target ? line.target : line.source) * entry +
             line.phase * phase + line.origin * origin;
    }
  };

  // For the tile whose first line has the offsets `line`.
  Prefetch Of(const internal::Strides& line, const SweepMemory& memory) const {
    if (lines_.empty()) return {};
    return {.next = lines_.data(),
            .end = lines_.data() + lines_.size(),
            .bases = {bases_[0].Of(line, memory), bases_[1].Of(line, memory)},
            .rate = rate_};
  }

  Base bases_[2];
  std::vector<Prefetch::Lines> lines_;
  int rate_ = 0;
};

}  // namespace ndfft::cpu

#endif  // NDFFT_FFT_CPU_IO_LOOKAHEAD_H_
