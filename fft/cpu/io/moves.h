// Turns a port's placement and strides into rectangles that kernels can copy.

#ifndef NDFFT_FFT_CPU_IO_MOVES_H_
#define NDFFT_FFT_CPU_IO_MOVES_H_

#include <cstdint>

#include "absl/functional/function_ref.h"
#include "ndfft/fft/cpu/kernel/kernels.h"
#include "ndfft/fft/cpu/model/ends.h"
#include "ndfft/fft/cpu/model/tiling.h"
#include "ndfft/fft/ir/pass.h"

namespace ndfft::cpu {

// Where the points of a tile lie in a buffer.
struct BufferLayout {
  View view = {};
  int64_t pack_points = 1;
  int64_t packs = 1;  // In a column.
  int64_t point_bytes = 0;
  int64_t part_bytes = 0;
};

// A call of a kernel. Offsets into memory count from the tile's own.
struct Move {
  Mover mover = nullptr;
  int plane = 0;
  Grid grid = {};
  int64_t transposed_vectors = 0;
};

// Immutable.
class MoveLister {
 public:
  using Sink = absl::FunctionRef<void(const Move&)>;

  MoveLister(const Tiling& tiling, const End& end);

  // Lists the moves, in order, that load or store a tile whose columns are
  // adjacent. A load sets every lane of every pack, to zero if nothing else.
  void List(const Tile& tile, Sink sink) const;

  // Lists only those that set zeros.
  void ListGaps(const Tile& tile, Sink sink) const { ZeroGaps({tile, sink}); }

  // What the placement adds to the position of each point of a tile's line.
  int64_t Phase(const Tile& tile, int64_t line) const;

  const BufferLayout& layout() const { return layout_; }

 private:
  using Run = internal::Run;

  struct Job {
    const Tile& tile;
    Sink sink;
  };

  struct Range {
    int64_t begin = 0;
    int64_t end = 0;

    int64_t size() const { return end - begin; }
    bool operator==(const Range&) const = default;
  };

  // A kind of unit, and how many neighbouring points it takes from a line.
  struct Piece {
    Unit unit;
    int64_t points;
  };

  // Evenly spaced reals or interleaved values: some points of some lines.
  struct Block;

  int64_t FirstPosition(const Tile& tile, int64_t line) const;
  Range Points(const Run& run, const Tile& tile, int64_t line) const;
  Range SharedPoints(const Run& run, const Tile& tile, Range lines) const;

  void ZeroGaps(const Job& job) const;
  void ZeroGapsOf(const Job& job, bool imag) const;
  void Zero(const Job& job, Range points) const;
  void MoveWeave(const Job& job, const internal::Weave& weave) const;
  void MoveRun(const Job& job, const Run& run, Range lines) const;
  void MovePoints(const Job& job, const Run& run, Range lines,
                  Range points) const;
  void MoveAlong(const Block& block) const;
  void MoveAcross(const Block& block) const;
  void MoveColumns(const Block& block) const;
  void MoveLanes(const Block& block) const;
  void MoveOverlapping(const Block& block, Grid grid, Piece large,
                       Piece small) const;
  void Emit(const Block& block, Unit unit, const Grid& grid) const;
  void Emit(Sink sink, int plane, Unit unit, const Grid& grid) const;

  End end_;
  const Kernels* kernels_;
  Lanes lanes_;
  internal::Strides line_step_;
  int64_t column_lines_;
  int64_t element_bytes_;
  BufferLayout layout_;
};

}  // namespace ndfft::cpu

#endif  // NDFFT_FFT_CPU_IO_MOVES_H_
