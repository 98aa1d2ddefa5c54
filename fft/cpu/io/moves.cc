#include "ndfft/fft/cpu/io/moves.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <optional>
#include <utility>

#include "ndfft/fft/cpu/kernel/kernels.h"
#include "ndfft/fft/cpu/model/tiling.h"
#include "ndfft/fft/ir/element.h"
#include "ndfft/fft/ir/pass.h"

namespace ndfft::cpu {
namespace {

using internal::Part;
using internal::Parts;
using internal::Placement;
using internal::Port;

// How many of the positions 0, step, 2 step and so on lie below `limit`.
int64_t CountBelow(int64_t limit, int64_t step) {
  if (limit <= 0) return 0;
  return step == 1 ? limit : (limit + step - 1) / step;
}

// Along a contiguous line the buffer has the memory's own arrangement, so that
// the copy needs no shuffles. A product is faster with the parts apart.
BufferLayout LayOutBuffer(const Tiling& tiling, const End& end) {
  const Kernels& kernels = *tiling.kernels;
  BufferLayout layout = {.view = tiling.Split()};
  layout.part_bytes = layout.view.imag;
  if (tiling.lanes == Lanes::kAlong) {
    layout.pack_points = kernels.lanes;
    if (end.real ||
        (end.port.memory.element.parts == Parts::kInterleaved &&
         IsContiguous(end.port) && (!end.weighed || tiling.fold.lines > 1))) {
      layout.view.format = Format::kInterleaved;
      layout.view.imag = kernels.vector_bytes();
      layout.view.next = kernels.pack_bytes();
      layout.part_bytes = kernels.real_bytes;
    }
  }
  if (end.real) layout.pack_points *= 2;
  layout.point_bytes = layout.view.next / layout.pack_points;
  layout.packs = CountBelow(end.points, layout.pack_points);
  return layout;
}

// Clears rows of the buffer. The inner axis counts their bytes.
void ZeroRows(const Grid& grid, std::byte* /*memory*/, std::byte* buffer,
              Prefetch& /*prefetch*/) {
  for (int64_t i = 0; i < grid.outer.count; ++i) {
    std::memset(buffer + grid.buffer + i * grid.outer.buffer, 0,
                grid.inner.count);
  }
}

}  // namespace

struct MoveLister::Block {
  Sink sink;
  Range lines;
  int64_t points;
  int plane;
  int64_t memory;  // The first point of the first of these lines.
  int64_t line_stride;
  int64_t point_stride;
  int64_t buffer;  // The same point of the tile's first line.
  bool complex;
  bool negate;

  Block Narrowed(Range part) const {
    Block block = *this;
    block.lines = part;
    block.memory += (part.begin - lines.begin) * line_stride;
    return block;
  }
};

MoveLister::MoveLister(const Tiling& tiling, const End& end)
    : end_(end),
      kernels_(tiling.kernels),
      lanes_(tiling.lanes),
      line_step_(tiling.lines.strides),
      column_lines_(tiling.column_lines()),
      element_bytes_(end.port.memory.element.bytes()),
      layout_(LayOutBuffer(tiling, end)) {}

void MoveLister::List(const Tile& tile, Sink sink) const {
  const Job job = {tile, sink};
  if (!end_.stores) ZeroGaps(job);
  const std::optional<internal::Weave> weave = FindWeave(end_.port);
  if (weave && lanes_ == Lanes::kAlong && weave->pairs() >= kernels_->lanes) {
    return MoveWeave(job, *weave);
  }
  const Placement& at = end_.port.placement;
  for (const Run& run : at.runs) {
    // A line that holds its own mirror image stores only the first half.
    const bool skips = end_.stores && at.mirror != 0 && 2 * run.low > at.length;
    int64_t begin = 0;
    for (int64_t line = 0; skips && line < tile.lines; ++line) {
      if (2 * (tile.first.phase + line * line_step_.phase) % at.mirror == 0) {
        MoveRun(job, run, {begin, line});
        begin = line + 1;
      }
    }
    MoveRun(job, run, {begin, tile.lines});
  }
}

// Zeroes the points that do not get a value in every lane and both parts.
void MoveLister::ZeroGaps(const Job& job) const {
  const bool lacks_imag =
      end_.port.memory.element.parts == Parts::kReal && !end_.real;
  if (job.tile.lines < job.tile.columns * column_lines_) {
    return Zero(job, {0, layout_.packs * layout_.pack_points});
  }
  if (lacks_imag) ZeroGapsOf(job, /*imag=*/true);
  if (!lacks_imag || HoldsPartsApart(end_.port.placement)) {
    ZeroGapsOf(job, /*imag=*/false);
  }
}

// Zeroes what the runs for the imaginary part leave out, or what the others do.
void MoveLister::ZeroGapsOf(const Job& job, bool imag) const {
  int64_t covered = 0;
  for (const Run& run : end_.port.placement.runs) {
    if ((run.part == Part::kImag) != imag) continue;
    const Range shared = SharedPoints(run, job.tile, {0, job.tile.lines});
    if (shared.size() <= 0) continue;
    Zero(job, {covered, shared.begin});
    covered = shared.end;
  }
  Zero(job, {covered, layout_.packs * layout_.pack_points});
}

void MoveLister::Zero(const Job& job, Range points) const {
  if (points.size() <= 0) return;
  const bool two_planes = layout_.view.next < kernels_->pack_bytes();
  const int planes = two_planes ? 2 : 1;
  job.sink({.mover = ZeroRows,
            .grid = {.buffer = points.begin * layout_.point_bytes,
                     .outer = {.count = planes * job.tile.columns,
                               .buffer = layout_.view.column / planes},
                     .inner = {points.size() * layout_.point_bytes}}});
}

int64_t MoveLister::Phase(const Tile& tile, int64_t line) const {
  if (end_.port.placement.step == 1) return 0;
  return tile.first.phase + line * line_step_.phase;
}

int64_t MoveLister::FirstPosition(const Tile& tile, int64_t line) const {
  const Placement& at = end_.port.placement;
  const int64_t origin = tile.first.origin + line * line_step_.origin;
  return Phase(tile, line) + (at.framed ? origin : 0);
}

MoveLister::Range MoveLister::Points(const Run& run, const Tile& tile,
                                     int64_t line) const {
  const Placement& at = end_.port.placement;
  const int64_t first = FirstPosition(tile, line);
  const int64_t high =
      std::min(run.high - first, at.length - Phase(tile, line));
  return {CountBelow(run.low - first, at.step),
          std::min(end_.points, CountBelow(high, at.step))};
}

// Both bounds move steadily from line to line, so the outer lines decide.
MoveLister::Range MoveLister::SharedPoints(const Run& run, const Tile& tile,
                                           Range lines) const {
  const Range first = Points(run, tile, lines.begin);
  const Range last = Points(run, tile, lines.end - 1);
  return {std::max(first.begin, last.begin), std::min(first.end, last.end)};
}

// Both runs move together, along the lines. The last unit may overlap the one
// before.
void MoveLister::MoveWeave(const Job& job, const internal::Weave& weave) const {
  const int64_t lanes = kernels_->lanes;
  const auto place = [&](const Run& run, int64_t position) {
    return position * layout_.point_bytes +
           (run.part == Part::kImag ? layout_.part_bytes : 0);
  };
  const auto move = [&](int64_t pair, int64_t units) {
    const int64_t even = place(weave.even, weave.even.low + pair);
    const int64_t odd = place(weave.odd, weave.odd.high - pair - lanes);
    Emit(
        job.sink, 0, Unit::kWoven,
        {.memory = 2 * pair * element_bytes_,
         .buffer = even,
         .outer = {job.tile.lines, end_.Offset(line_step_) * element_bytes_,
                   layout_.view.column},
         .inner = {units, 2 * lanes * element_bytes_, kernels_->vector_bytes()},
         .buffer_step = odd - even,
         .negate = weave.odd.negated,
         .negate_even = weave.even.negated});
  };
  move(0, weave.pairs() / lanes);
  if (weave.pairs() % lanes != 0) move(weave.pairs() - lanes, 1);
}

// Moves the points that all lines have in the run together, and the rest line
// by line.
void MoveLister::MoveRun(const Job& job, const Run& run, Range lines) const {
  if (lines.size() <= 0) return;
  const Range shared = SharedPoints(run, job.tile, lines);
  MovePoints(job, run, lines, shared);
  if (Points(run, job.tile, lines.begin) ==
      Points(run, job.tile, lines.end - 1)) {
    return;
  }
  for (int64_t line = lines.begin; line < lines.end; ++line) {
    const Range own = Points(run, job.tile, line);
    if (shared.size() <= 0) {
      MovePoints(job, run, {line, line + 1}, own);
    } else if (own != shared) {
      MovePoints(job, run, {line, line + 1}, {own.begin, shared.begin});
      MovePoints(job, run, {line, line + 1}, {shared.end, own.end});
    }
  }
}

void MoveLister::MovePoints(const Job& job, const Run& run, Range lines,
                            Range points) const {
  if (points.size() <= 0) return;
  const Port& port = end_.port;
  const Placement& at = port.placement;
  const int64_t entry = run.EntryOf(FirstPosition(job.tile, lines.begin) +
                                    points.begin * at.step);
  const int64_t line_shift =
      FirstPosition(job.tile, 1) - FirstPosition(job.tile, 0);
  const bool complex = port.memory.element.parts == Parts::kInterleaved;
  const int planes = port.memory.element.parts == Parts::kPlanar ? 2 : 1;
  for (int plane = 0; plane < planes; ++plane) {
    const int64_t stride =
        plane == 0 ? port.memory.stride : port.memory.imag_stride;
    const bool imag = plane == 1 || run.part == Part::kImag;
    const int64_t line_offset = end_.Offset(line_step_, plane);
    const Block block = {
        .sink = job.sink,
        .lines = lines,
        .points = points.size(),
        .plane = plane,
        .memory = element_bytes_ * (lines.begin * line_offset + entry * stride),
        .line_stride =
            element_bytes_ * (line_offset + run.slope * line_shift * stride),
        .point_stride = element_bytes_ * run.slope * at.step * stride,
        .buffer = points.begin * layout_.point_bytes +
                  (imag ? layout_.part_bytes : 0),
        .complex = complex,
        .negate = run.negated && (complex || imag || run.part == Part::kReal)};
    if (lanes_ == Lanes::kAlong) {
      MoveAlong(block);
    } else {
      MoveAcross(block);
    }
  }
}

void MoveLister::MoveAlong(const Block& block) const {
  Grid grid = {
      .memory = block.memory,
      .buffer = block.buffer + block.lines.begin * layout_.view.column,
      .outer = {block.lines.size(), block.line_stride, layout_.view.column},
      .inner = {block.points, block.point_stride, layout_.point_bytes},
      .buffer_step = layout_.part_bytes,
      .negate = block.negate};
  const int64_t lanes = kernels_->lanes;
  const Piece vector = {Unit::kVector, lanes / (block.complex ? 2 : 1)};
  const Piece spread = {block.complex ? Unit::kSpreadPack : Unit::kSpreadVector,
                        lanes};
  const bool interleaved =
      block.complex && layout_.view.format != Format::kSplit;
  if (block.point_stride == element_bytes_ && interleaved == block.complex &&
      !(block.complex && block.negate) && block.points >= vector.points) {
    MoveOverlapping(block, grid, vector, vector);
  } else if (block.point_stride == element_bytes_ && block.complex &&
             !interleaved && block.points >= lanes) {
    MoveOverlapping(block, grid, {Unit::kPack, lanes}, {Unit::kPack, lanes});
  } else if (block.point_stride == -element_bytes_ && !block.complex &&
             block.points >= lanes) {
    const Piece reversed = {Unit::kReversedVector, lanes};
    MoveOverlapping(block, grid, reversed, reversed);
  } else if (!interleaved && block.points >= spread.points) {
    grid.memory_step = block.point_stride;
    MoveOverlapping(block, grid, spread, spread);
  } else {
    Emit(block, block.complex ? Unit::kComplex : Unit::kReal, grid);
  }
}

void MoveLister::MoveAcross(const Block& block) const {
  const int64_t lanes = column_lines_;
  const Range whole = {(block.lines.begin + lanes - 1) / lanes * lanes,
                       block.lines.end / lanes * lanes};
  if (whole.size() <= 0) return MoveLanes(block);
  MoveColumns(block.Narrowed(whole));
  MoveLanes(block.Narrowed({block.lines.begin, whole.begin}));
  MoveLanes(block.Narrowed({whole.end, block.lines.end}));
}

// Moves whole columns, by vectors.
void MoveLister::MoveColumns(const Block& block) const {
  const int64_t lanes = column_lines_;
  Grid grid = {
      .memory = block.memory,
      .buffer = block.buffer + block.lines.begin / lanes * layout_.view.column,
      .outer = {block.points, block.point_stride, layout_.point_bytes},
      .inner = {block.lines.size() / lanes, lanes * block.line_stride,
                layout_.view.column},
      .buffer_step = layout_.part_bytes,
      .negate = block.negate};
  const int parts = block.complex ? 2 : 1;
  const int64_t square = lanes / parts;
  const int64_t strip = kStripBytes / kernels_->real_bytes / parts;
  if (block.line_stride == element_bytes_) {
    Emit(block, block.complex ? Unit::kPack : Unit::kVector, grid);
  } else if (block.line_stride == -element_bytes_ && block.complex) {
    grid.memory += (lanes - 1) * block.line_stride;
    Emit(block, Unit::kReversedPack, grid);
  } else if (block.line_stride == 0 && !end_.stores) {
    if (block.complex) {
      Grid real = grid;
      real.negate = false;
      Emit(block, Unit::kBroadcast, real);
      grid.memory += element_bytes_ / 2;
      grid.buffer += layout_.part_bytes;
    }
    Emit(block, Unit::kBroadcast, grid);
  } else if (block.point_stride == element_bytes_ && !block.negate &&
             block.points >= strip) {
    grid.outer = grid.inner;
    grid.memory_step = block.line_stride;
    if (!block.complex) grid.buffer_step = layout_.point_bytes;
    const bool squares = block.points >= square;
    MoveOverlapping(
        block, grid,
        squares ? Piece{Unit::kSquare, square} : Piece{Unit::kStrip, strip},
        {Unit::kStrip, strip});
  } else {
    if (std::abs(grid.outer.memory) < std::abs(grid.inner.memory)) {
      std::swap(grid.outer, grid.inner);
    }
    grid.memory_step = block.line_stride;
    Emit(block, block.complex ? Unit::kSpreadPack : Unit::kSpreadVector, grid);
  }
}

// Moves one value at a time.
void MoveLister::MoveLanes(const Block& block) const {
  const int64_t lanes = column_lines_;
  for (int64_t line = block.lines.begin; line < block.lines.end;) {
    const int64_t count =
        std::min(block.lines.end - line, lanes - line % lanes);
    Grid grid = {
        .memory = block.memory + (line - block.lines.begin) * block.line_stride,
        .buffer = block.buffer + line / lanes * layout_.view.column +
                  line % lanes * kernels_->real_bytes,
        .outer = {block.points, block.point_stride, layout_.point_bytes},
        .inner = {count, block.line_stride, kernels_->real_bytes},
        .buffer_step = layout_.part_bytes,
        .negate = block.negate};
    if (count == 1) std::swap(grid.outer, grid.inner);
    Emit(block, block.complex ? Unit::kComplex : Unit::kReal, grid);
    line += count;
  }
}

// Moves as many `large` units as fit. The rest of the points take one more
// unit, which is `small` if that is enough, and may overlap the one before.
void MoveLister::MoveOverlapping(const Block& block, Grid grid, Piece large,
                                 Piece small) const {
  grid.inner = {block.points / large.points, large.points * block.point_stride,
                large.points * layout_.point_bytes};
  Emit(block, large.unit, grid);
  const int64_t rest = block.points % large.points;
  if (rest == 0) return;
  const Piece last = rest <= small.points ? small : large;
  grid.memory += (block.points - last.points) * block.point_stride;
  grid.buffer += (block.points - last.points) * layout_.point_bytes;
  grid.inner.count = 1;
  Emit(block, last.unit, grid);
}

void MoveLister::Emit(const Block& block, Unit unit, const Grid& grid) const {
  Emit(block.sink, block.plane, unit, grid);
}

void MoveLister::Emit(Sink sink, int plane, Unit unit, const Grid& grid) const {
  const internal::Precision stored = end_.port.memory.element.precision;
  const Movers& movers =
      end_.stores ? kernels_->stores[stored] : kernels_->loads[stored];
  sink({movers[unit], plane, grid,
        grid.outer.count * grid.inner.count *
            TransposedVectors(unit, kernels_->lanes, kernels_->real_bytes)});
}

}  // namespace ndfft::cpu
