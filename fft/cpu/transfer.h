#ifndef NDFFT_FFT_CPU_TRANSFER_H_
#define NDFFT_FFT_CPU_TRANSFER_H_

#include <cstddef>
#include <cstdint>

#include "absl/container/inlined_vector.h"
#include "ndfft/fft/cpu/kernels.h"
#include "ndfft/fft/cpu/tiling.h"
#include "ndfft/fft/planner/pass.h"

namespace ndfft::cpu {

// The memory of a port, with its byte offset added.
struct Planes {
  std::byte* real = nullptr;
  std::byte* imag = nullptr;
};

// Presents the lines of a tile at one port as packs. Where the memory has that
// form already, the view is the memory itself. Otherwise it is a buffer, to and
// from which this class applies the port's element type and placement.
// Conjugation, chirps and windows are left to the caller. Immutable.
class Transfer {
 public:
  struct End {
    internal::Port port = {};
    int64_t points = 1;
    bool stores = false;
    bool real = false;         // Points 2j and 2j + 1 are the parts of value j.
    bool whole_packs = false;  // The view is read past the last point.
    // Which of a line's offsets apply, if any.
    int64_t internal::Strides::* offset = nullptr;
    int64_t internal::Strides::* imag_offset = nullptr;
  };

  Transfer(const Tiling& tiling, const End& end);

  // Where the packs of `tile` are to be. `buffer` has room for its columns.
  View Locate(const Tile& tile, const Planes& memory, std::byte* buffer) const {
    if (!IsDirect(tile)) return Buffered(buffer);
    View view = direct_;
    view.data = memory.real + Offset(tile.first, end_.offset) * element_bytes_;
    if (end_.port.element.parts == internal::Parts::kPlanar) {
      view.imag = memory.imag - view.data +
                  Offset(tile.first, end_.imag_offset) * element_bytes_;
    }
    return view;
  }

  View Load(const Tile& tile, const Planes& memory, std::byte* buffer) const {
    if (!IsDirect(tile)) Fill({tile, memory, buffer});
    return Locate(tile, memory, buffer);
  }

  // Finishes a tile whose packs were written to the view from Locate.
  void Store(const Tile& tile, const Planes& memory, std::byte* buffer) const {
    if (!IsDirect(tile)) Drain({tile, memory, buffer});
  }

  // The packs that the points take in a column.
  int64_t packs() const { return packs_; }

 private:
  struct Job {
    const Tile& tile;
    const Planes& memory;
    std::byte* buffer;
  };

  // Positions in [low, high) are entry `base` + `sign` * position. A frame's
  // positions count from the start of the signal.
  struct Run {
    int64_t low = 0;
    int64_t high = 0;
    int64_t base = 0;
    int64_t sign = 1;
    bool mirrored = false;
  };

  struct Range {
    int64_t begin = 0;
    int64_t end = 0;

    int64_t size() const { return end - begin; }
    bool operator==(const Range&) const = default;
  };

  // Evenly spaced reals or interleaved values: some points of some lines.
  struct Block;

  static int64_t Offset(const internal::Strides& line,
                        int64_t internal::Strides::* offset) {
    return offset == nullptr ? 0 : line.*offset;
  }

  bool IsDirect(const Tile& tile) const {
    return can_be_direct_ && tile.lines == tile.columns * column_lines_;
  }

  View Buffered(std::byte* buffer) const {
    View view = buffered_;
    view.data = buffer;
    return view;
  }

  void ListRuns();
  void LayOutBuffer(const Tiling& tiling);
  bool FindDirectView();

  void Fill(const Job& job) const;
  void Drain(const Job& job) const;
  void Zero(const Job& job, Range points) const;
  void WeighEdges(const Job& job) const;

  int64_t Phase(const Tile& tile, int64_t line) const;
  int64_t FirstPosition(const Tile& tile, int64_t line) const;
  Range Points(const Run& run, const Tile& tile, int64_t line) const;
  Range SharedPoints(const Run& run, const Tile& tile, Range lines) const;

  void MoveRun(const Job& job, const Run& run, Range lines) const;
  void MovePoints(const Job& job, const Run& run, Range lines,
                  Range points) const;
  void MoveAlong(const Block& block) const;
  void MoveAcross(const Block& block) const;
  bool MoveColumns(const Block& block) const;
  void MoveLanes(const Block& block) const;
  void MoveOverlapping(Cell cell, Grid grid, int64_t rest) const;
  void Move(Cell cell, const Grid& grid) const {
    (*movers_)[static_cast<int>(cell)](grid);
  }

  End end_;
  const Kernels* kernels_;
  const Movers* movers_;
  Lanes lanes_;
  internal::Strides line_step_;
  int64_t column_lines_;
  int64_t element_bytes_;
  absl::InlinedVector<Run, 4> runs_;  // By position.

  View buffered_;
  int64_t packs_ = 0;
  int64_t pack_points_ = 1;
  int64_t point_bytes_ = 0;  // In the buffer, as is the next.
  int64_t part_bytes_ = 0;

  View direct_;
  bool can_be_direct_ = false;
};

}  // namespace ndfft::cpu

#endif  // NDFFT_FFT_CPU_TRANSFER_H_
