#include "ndfft/fft/cpu/io/transfer.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <optional>

#include "ndfft/fft/cpu/io/moves.h"
#include "ndfft/fft/cpu/kernel/kernels.h"
#include "ndfft/fft/cpu/model/tiling.h"
#include "ndfft/fft/ir/element.h"
#include "ndfft/fft/ir/pass.h"

namespace ndfft::cpu {
namespace {

using internal::Parts;
using internal::Placement;

// `imag` is null for real points.
template <typename T>
void Weigh(std::byte* real, std::byte* imag, int64_t count,
           const internal::Gains& gains) {
  const auto weight = static_cast<T>(gains.edge_weight);
  for (int64_t i = 0; i < count; ++i) {
    reinterpret_cast<T*>(real)[i] *= weight;
    if (imag == nullptr) continue;
    T& part = reinterpret_cast<T*>(imag)[i];
    part = gains.real_edges ? 0 : part * weight;
  }
}

}  // namespace

Transfer::Transfer(const Tiling& tiling, const End& end, bool prefetches)
    : end_(end),
      kernels_(tiling.kernels),
      column_lines_(tiling.column_lines()),
      element_bytes_(end.port.memory.element.bytes()),
      lister_(tiling, end),
      product_(FindProduct(tiling)),
      direct_(FindDirectView(tiling)) {
  if (direct_) return;
  if (prefetches) visits_ = CountVisits(tiling);
  if (!IsUniform(end.port.placement)) return;
  for (Listed& listed : listed_) {
    const int64_t columns =
        &listed == listed_ && !tiling.stacked ? tiling.columns : 1;
    listed.lines = std::min(tiling.lines.extent, columns * column_lines_);
    lister_.List({.lines = listed.lines, .columns = columns},
                 [&](const Move& move) { listed.moves.push_back(move); });
  }
}

ProductExtent Transfer::FindProduct(const Tiling& tiling) const {
  const int64_t points = end_.weighed_points();
  const int64_t pack_points = lister_.layout().pack_points;
  const int64_t packs = std::max<int64_t>(1, CountGroups(points, pack_points));
  const int64_t spare = packs * pack_points - points;
  const bool overlaps = tiling.lanes == Lanes::kAlong && packs > 1 &&
                        (!end_.real || spare % 2 == 0);
  return {.packs = packs,
          .overlap = overlaps ? spare / (end_.real ? 2 : 1) : 0};
}

// Whether the entries are just the points that kernels will touch.
bool Transfer::IsInOrder(const Tiling& tiling) const {
  if (end_.order.has_reals()) return true;
  internal::Port port = end_.port;
  if (!end_.weighed && !end_.factor) return IsOrdered(port, end_.points);
  port.gains.chirp = false;
  // A taper converts nothing.
  const bool converts =
      port.memory.element.precision != tiling.kernels->precision;
  const int64_t points = end_.weighed_points();
  return IsOrdered(port, points) && points > 0 && !(end_.real && converts) &&
         (product_.overlap > 0 || points % lister_.layout().pack_points == 0);
}

std::optional<View> Transfer::FindDirectView(const Tiling& tiling) const {
  const internal::Memory& memory = end_.port.memory;
  const auto [precision, parts] = memory.element;
  const int64_t line = end_.Offset(tiling.lines.strides);
  const auto is_level = [&](const internal::Loop& loop) {
    return end_.Offset(loop.strides) == end_.Offset(loop.strides, 1);
  };
  const bool paired =
      is_planar() ? memory.stride == memory.imag_stride &&
                        is_level(tiling.lines) && is_level(tiling.row)
                  : parts == (end_.real ? Parts::kReal : Parts::kInterleaved);
  if (!paired || !IsInOrder(tiling)) return std::nullopt;

  const bool along = tiling.lanes != Lanes::kAcross;
  const int64_t point = memory.stride * element_bytes_;
  View view = {.imag = end_.real && !along ? point : BytesOf(precision),
               .next = lister_.layout().pack_points * point};
  if (end_.factor && !along && line == 0 && precision == kernels_->precision) {
    view.shared = true;
    return view;
  }
  if (along || !end_.real) view.imag *= kernels_->lanes;
  const std::optional<Format> format = FormatOf(end_, *kernels_, tiling.lanes);
  if (!format || tiling.lines.extent < column_lines_ ||
      (along ? memory.stride : line) != 1) {
    return std::nullopt;
  }
  view.format = *format;
  return view;
}

double Transfer::CountVisits(const Tiling& tiling) const {
  if (tiling.lanes != Lanes::kAcross) return 0;
  int64_t vectors = 0;
  lister_.List({.lines = std::min(tiling.lines.extent, column_lines_)},
               [&](const Move& move) { vectors += move.transposed_vectors; });
  return static_cast<double>(vectors) / static_cast<double>(2 * tiling.packs);
}

void Transfer::ZeroGaps(const Tile& tile, std::byte* buffer) const {
  if (product_.packs == packs() && product_.overlap == 0) return;
  Prefetch nothing;
  lister_.ListGaps(tile, [&](const Move& move) {
    move.mover(move.grid, nullptr, buffer, nothing);
  });
}

void Transfer::CopyColumns(const Tile& tile, const PortMemory& memory,
                           std::byte* buffer, Prefetch& prefetch) const {
  if (!tile.adjacent) {
    Tile column = {tile.first, column_lines_};
    for (int64_t c = 0; c < tile.columns; ++c) {
      CopyColumns(column, memory, buffer + c * lister_.layout().view.column,
                  prefetch);
      Advance(column.first, *tile.step, 1);
    }
    return;
  }
  if (!end_.stores) RunMoves(tile, memory, buffer, prefetch);
  if (HasEdges(end_.port)) WeighEdges(tile, buffer);
  if (end_.port.memory.element.parts == Parts::kPower) {
    const View values = Buffered(buffer);
    Prefetch nothing;
    kernels_->multiply(values, Conjugated(values), {packs(), tile.columns},
                       values, nothing);
  }
  if (end_.stores) RunMoves(tile, memory, buffer, prefetch);
}

void Transfer::RunMoves(const Tile& tile, const PortMemory& memory,
                        std::byte* buffer, Prefetch& prefetch) const {
  const PortMemory first = FirstLine(tile, memory);
  Prefetch nothing;
  const auto run = [&](const Move& move) {
    move.mover(move.grid, move.plane == 0 ? first.real : first.imag, buffer,
               visits_ > 0 ? prefetch : nothing);
  };
  const auto* const listed =
      std::ranges::find(listed_, tile.lines, &Listed::lines);
  if (listed != std::end(listed_)) {
    std::ranges::for_each(listed->moves, run);
  } else {
    lister_.List(tile, run);
  }
}

void Transfer::WeighEdges(const Tile& tile, std::byte* buffer) const {
  const Placement& at = end_.port.placement;
  const BufferLayout& layout = lister_.layout();
  const auto weigh = [&](std::byte* real, int64_t count) {
    (kernels_->real_bytes == 8
         ? Weigh<double>
         : Weigh<float>)(real, end_.real ? nullptr : real + layout.part_bytes,
                         count, end_.port.gains);
  };
  for (int edge = 0; edge < (at.length % 2 == 0 ? 2 : 1); ++edge) {
    const int64_t position = edge * at.length / 2;
    const int64_t point = position / at.step;
    const int64_t phase = position % at.step;
    if (point >= end_.points) continue;
    std::byte* column = buffer + point * layout.point_bytes;
    for (int64_t first = 0; first < tile.lines;
         first += column_lines_, column += layout.view.column) {
      const int64_t count = std::min(column_lines_, tile.lines - first);
      if (at.step == 1) {
        weigh(column, count);
        continue;
      }
      for (int64_t lane = 0; lane < count; ++lane) {
        if (lister_.Phase(tile, first + lane) != phase) continue;
        weigh(column + lane * kernels_->real_bytes, 1);
      }
    }
  }
}

}  // namespace ndfft::cpu
