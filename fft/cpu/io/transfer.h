#ifndef NDFFT_FFT_CPU_IO_TRANSFER_H_
#define NDFFT_FFT_CPU_IO_TRANSFER_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "ndfft/fft/cpu/io/moves.h"
#include "ndfft/fft/cpu/io/sweep_memory.h"
#include "ndfft/fft/cpu/kernel/kernels.h"
#include "ndfft/fft/cpu/model/tiling.h"
#include "ndfft/fft/ir/element.h"

namespace ndfft::cpu {

// Presents the lines of a tile at one port as packs. Where the memory has that
// form already, the view is the memory itself. Otherwise it is a buffer, to and
// from which this class applies the port's element type and placement.
// Conjugation, chirps and weights are left to the caller, whose product then
// leads between that view and the buffer. Immutable.
class Transfer {
 public:
  // `prefetches` lets its transpositions take a share of the prefetching.
  Transfer(const Tiling& tiling, const End& end, bool prefetches = false);

  // Where the packs of `tile` are to be. `buffer` has room for its columns.
  View Locate(const Tile& tile, const PortMemory& memory,
              std::byte* buffer) const {
    if (!direct_) return Buffered(buffer);
    const PortMemory first = FirstLine(tile, memory);
    return {.data = first.real,
            .imag = is_planar() ? first.imag - first.real : direct_->imag,
            .next = direct_->next,
            .column = ColumnBytes(tile),
            .format = direct_->format,
            .shared = direct_->shared};
  }

  View Buffered(std::byte* buffer) const {
    return lister_.layout().view.At(buffer);
  }

  // The view from Locate with no address, if it is the memory itself.
  std::optional<View> DirectView(const Tile& tile) const {
    std::optional<View> view = direct_;
    if (view) view->column = ColumnBytes(tile);
    return view;
  }

  // Makes ready the view from Locate, for a load. For a store, finishes a tile
  // whose packs were written to that view.
  void Copy(const Tile& tile, const PortMemory& memory, std::byte* buffer,
            Prefetch& prefetch) const {
    if (!direct_) {
      CopyColumns(tile, memory, buffer, prefetch);
    } else if (end_.weighed && !end_.stores) {
      ZeroGaps(tile, buffer);
    }
  }

  View Load(const Tile& tile, const PortMemory& memory, std::byte* buffer,
            Prefetch& prefetch) const {
    Copy(tile, memory, buffer, prefetch);
    return Locate(tile, memory, buffer);
  }

  // What a product with the points covers.
  ProductExtent Product(const Tile& tile) const {
    return {product_.packs, tile.columns, product_.overlap};
  }

  const End& end() const { return end_; }

  // The share of a tile's packs that have entries.
  double held() const {
    return static_cast<double>(product_.packs) / static_cast<double>(packs());
  }

  // What the copy of a column adds to Lookahead's visits.
  double visits() const { return visits_; }

  // The packs that the points take in a column.
  int64_t packs() const { return lister_.layout().packs; }

 private:
  bool is_planar() const {
    return end_.port.memory.element.parts == internal::Parts::kPlanar;
  }

  int64_t ColumnBytes(const Tile& tile) const {
    return end_.Offset(*tile.step) * element_bytes_;
  }

  PortMemory FirstLine(const Tile& tile, const PortMemory& memory) const {
    return {memory.real + end_.Offset(tile.first) * element_bytes_,
            is_planar()
                ? memory.imag + end_.Offset(tile.first, 1) * element_bytes_
                : nullptr};
  }

  ProductExtent FindProduct(const Tiling& tiling) const;
  bool IsInOrder(const Tiling& tiling) const;
  std::optional<View> FindDirectView(const Tiling& tiling) const;
  double CountVisits(const Tiling& tiling) const;
  void ZeroGaps(const Tile& tile, std::byte* buffer) const;
  void CopyColumns(const Tile& tile, const PortMemory& memory,
                   std::byte* buffer, Prefetch& prefetch) const;
  void RunMoves(const Tile& tile, const PortMemory& memory, std::byte* buffer,
                Prefetch& prefetch) const;
  void WeighEdges(const Tile& tile, std::byte* buffer) const;

  End end_;
  const Kernels* kernels_;
  int64_t column_lines_;
  int64_t element_bytes_;
  MoveLister lister_;
  ProductExtent product_;
  std::optional<View> direct_;  // With no distance between columns.

  // The moves of a full tile and of one column, if they never change.
  struct Listed {
    int64_t lines = 0;
    std::vector<Move> moves = {};
  };
  Listed listed_[2];
  double visits_ = 0;
};

}  // namespace ndfft::cpu

#endif  // NDFFT_FFT_CPU_IO_TRANSFER_H_
