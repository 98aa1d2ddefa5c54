#include "ndfft/fft/cpu/transfer.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <utility>

#include "ndfft/fft/cpu/kernels.h"
#include "ndfft/fft/cpu/tiling.h"
#include "ndfft/fft/planner/element.h"
#include "ndfft/fft/planner/pass.h"

namespace ndfft::cpu {
namespace {

using internal::Parts;
using internal::Placement;
using internal::Port;

// How many of the positions 0, step, 2 step and so on lie below `limit`.
int64_t CountBelow(int64_t limit, int64_t step) {
  if (limit <= 0) return 0;
  return step == 1 ? limit : (limit + step - 1) / step;
}

template <typename T>
void Weigh(std::byte* real, std::byte* imag, double weight) {
  *reinterpret_cast<T*>(real) *= static_cast<T>(weight);
  *reinterpret_cast<T*>(imag) = 0;
}

}  // namespace

struct Transfer::Block {
  Range lines;
  int64_t points;
  std::byte* memory;  // The first point of the first of these lines.
  int64_t line_stride;
  int64_t point_stride;
  std::byte* buffer;  // The same point of the tile's first line.
  bool complex;
  bool negate;

  Block Narrowed(Range part) const {
    Block block = *this;
    block.lines = part;
    block.memory += (part.begin - lines.begin) * line_stride;
    return block;
  }
};

Transfer::Transfer(const Tiling& tiling, const End& end)
    : end_(end),
      kernels_(tiling.kernels),
      movers_(&(
          end.stores
              ? kernels_->stores
              : kernels_->loads)[static_cast<int>(end.port.element.precision)]),
      lanes_(tiling.lanes),
      line_step_(tiling.lines.strides),
      column_lines_(tiling.column_lines()),
      element_bytes_(end.port.element.bytes()) {
  ListRuns();
  LayOutBuffer(tiling);
  can_be_direct_ = FindDirectView();
}

void Transfer::ListRuns() {
  const Placement& at = end_.port.placement;
  if (at.framed) {
    runs_ = {{.low = -at.first, .high = 0, .sign = -1},
             {.low = 0, .high = at.head},
             {.low = at.head,
              .high = 2 * at.head,
              .base = 2 * (at.head - 1),
              .sign = -1}};
    return;
  }
  const int64_t tail_start = at.length - at.tail;
  const Run stored[] = {
      {.low = at.first, .high = at.first + at.head, .base = -at.first},
      {.low = tail_start, .high = at.length, .base = at.head - tail_start}};
  for (Run run : stored) {
    if (at.mirror != 0) {
      const int64_t high = std::min(run.high, (at.length + 1) / 2);
      runs_.push_back({.low = at.length + 1 - high,
                       .high = at.length + 1 - run.low,
                       .base = run.base + at.length,
                       .sign = -1,
                       .mirrored = true});
      run.high = std::min(run.high, at.length / 2 + 1);
    }
    runs_.push_back(run);
  }
  const auto empty = [](const Run& run) { return run.low >= run.high; };
  runs_.erase(std::ranges::remove_if(runs_, empty).begin(), runs_.end());
  std::ranges::sort(runs_, {}, &Run::low);
}

// Along a line the buffer has the memory's own arrangement, so that the copy
// needs no shuffles.
void Transfer::LayOutBuffer(const Tiling& tiling) {
  buffered_ = tiling.Split(nullptr);
  part_bytes_ = buffered_.imag;
  if (lanes_ == Lanes::kAlong) {
    pack_points_ = kernels_->lanes;
    if (end_.real || end_.port.element.parts == Parts::kInterleaved) {
      buffered_.interleaved = true;
      buffered_.imag = kernels_->vector_bytes();
      buffered_.next = kernels_->pack_bytes();
      part_bytes_ = kernels_->real_bytes;
    }
  }
  if (end_.real) pack_points_ *= 2;
  point_bytes_ = buffered_.next / pack_points_;
  packs_ = CountBelow(end_.points, pack_points_);
}

bool Transfer::FindDirectView() {
  const Port& port = end_.port;
  const Placement& at = port.placement;
  const Parts parts = port.element.parts;
  const int64_t line = Offset(line_step_, end_.offset);
  const bool whole = at.step == 1 && at.first == 0 && at.head >= end_.points &&
                     at.length >= end_.points && at.mirror == 0 && !at.framed &&
                     at.edge_weight == 0 &&
                     (!end_.whole_packs || end_.points % pack_points_ == 0);
  const bool paired =
      parts == Parts::kPlanar
          ? port.stride == port.imag_stride &&
                line == Offset(line_step_, end_.imag_offset)
          : parts == (end_.real ? Parts::kReal : Parts::kInterleaved);
  const bool along = lanes_ == Lanes::kAlong;
  if (!whole || !paired || port.chirp || (along ? port.stride : line) != 1 ||
      port.element.precision != kernels_->precision) {
    return false;
  }
  const int64_t point = port.stride * element_bytes_;
  direct_ = {
      .imag = kernels_->vector_bytes(),
      .next = pack_points_ * point,
      .column = column_lines_ * line * element_bytes_,
      .interleaved = parts == Parts::kInterleaved || (along && end_.real)};
  if (end_.real && !along) direct_.imag = point;
  return true;
}

void Transfer::Fill(const Job& job) const {
  const Range lines = {0, job.tile.lines};
  const bool has_holes =
      (end_.port.element.parts == Parts::kReal && !end_.real) ||
      job.tile.lines < job.tile.columns * column_lines_;
  int64_t covered = 0;
  if (!has_holes) {
    for (const Run& run : runs_) {
      const Range shared = SharedPoints(run, job.tile, lines);
      if (shared.size() <= 0) continue;
      Zero(job, {covered, shared.begin});
      covered = shared.end;
    }
  }
  Zero(job, {covered, packs_ * pack_points_});
  for (const Run& run : runs_) MoveRun(job, run, lines);
  WeighEdges(job);
}

void Transfer::Drain(const Job& job) const {
  WeighEdges(job);
  if (end_.port.element.parts == Parts::kPower) {
    const View values = Buffered(job.buffer);
    View conjugates = values;
    conjugates.conjugate = true;
    kernels_->multiply(values, conjugates, {packs_, job.tile.columns}, values);
  }
  const int64_t mirror = end_.port.placement.mirror;
  for (const Run& run : runs_) {
    // A line that holds its own mirror image stores only the first half.
    int64_t begin = 0;
    for (int64_t line = 0; run.mirrored && line < job.tile.lines; ++line) {
      if (2 * (job.tile.first.phase + line * line_step_.phase) % mirror == 0) {
        MoveRun(job, run, {begin, line});
        begin = line + 1;
      }
    }
    MoveRun(job, run, {begin, job.tile.lines});
  }
}

void Transfer::Zero(const Job& job, Range points) const {
  if (points.size() <= 0) return;
  const bool two_planes = buffered_.next < kernels_->pack_bytes();
  for (int64_t c = 0; c < job.tile.columns; ++c) {
    std::byte* const first =
        job.buffer + c * buffered_.column + points.begin * point_bytes_;
    std::memset(first, 0, points.size() * point_bytes_);
    if (two_planes) {
      std::memset(first + part_bytes_, 0, points.size() * point_bytes_);
    }
  }
}

void Transfer::WeighEdges(const Job& job) const {
  const Placement& at = end_.port.placement;
  if (at.edge_weight == 0) return;
  const auto weigh = kernels_->real_bytes == 8 ? Weigh<double> : Weigh<float>;
  for (int edge = 0; edge < (at.length % 2 == 0 ? 2 : 1); ++edge) {
    const int64_t position = edge * at.length / 2;
    const int64_t point = position / at.step;
    const int64_t phase = position % at.step;
    if (point >= end_.points) continue;
    for (int64_t line = 0; line < job.tile.lines; ++line) {
      if (Phase(job.tile, line) != phase) continue;
      std::byte* const real = job.buffer + point * point_bytes_ +
                              line / column_lines_ * buffered_.column +
                              line % column_lines_ * kernels_->real_bytes;
      weigh(real, real + part_bytes_, at.edge_weight);
    }
  }
}

int64_t Transfer::Phase(const Tile& tile, int64_t line) const {
  if (end_.port.placement.step == 1) return 0;
  return tile.first.phase + line * line_step_.phase;
}

int64_t Transfer::FirstPosition(const Tile& tile, int64_t line) const {
  const Placement& at = end_.port.placement;
  const int64_t origin = tile.first.origin + line * line_step_.origin;
  return Phase(tile, line) + (at.framed ? origin - at.first : 0);
}

Transfer::Range Transfer::Points(const Run& run, const Tile& tile,
                                 int64_t line) const {
  const Placement& at = end_.port.placement;
  const int64_t first = FirstPosition(tile, line);
  const int64_t high =
      std::min(run.high - first, at.length - Phase(tile, line));
  return {CountBelow(run.low - first, at.step),
          std::min(end_.points, CountBelow(high, at.step))};
}

// Both bounds move steadily from line to line, so the outer lines decide.
Transfer::Range Transfer::SharedPoints(const Run& run, const Tile& tile,
                                       Range lines) const {
  const Range first = Points(run, tile, lines.begin);
  const Range last = Points(run, tile, lines.end - 1);
  return {std::max(first.begin, last.begin), std::min(first.end, last.end)};
}

// Moves the points that all lines have in the run together, and the rest line
// by line.
void Transfer::MoveRun(const Job& job, const Run& run, Range lines) const {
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

void Transfer::MovePoints(const Job& job, const Run& run, Range lines,
                          Range points) const {
  if (points.size() <= 0) return;
  const Port& port = end_.port;
  const Placement& at = port.placement;
  const int64_t entry =
      run.base + run.sign * (FirstPosition(job.tile, lines.begin) +
                             points.begin * at.step);
  const bool complex = port.element.parts == Parts::kInterleaved;
  const int planes = port.element.parts == Parts::kPlanar ? 2 : 1;
  for (int plane = 0; plane < planes; ++plane) {
    const auto role = plane == 0 ? end_.offset : end_.imag_offset;
    const int64_t stride = plane == 0 ? port.stride : port.imag_stride;
    const int64_t line_offset = Offset(line_step_, role);
    const int64_t first = Offset(job.tile.first, role) +
                          lines.begin * line_offset + entry * stride;
    const Block block = {
        .lines = lines,
        .points = points.size(),
        .memory = (plane == 0 ? job.memory.real : job.memory.imag) +
                  first * element_bytes_,
        .line_stride = element_bytes_ * LineDistance(at, run.sign * stride,
                                                     line_offset, line_step_),
        .point_stride = element_bytes_ * run.sign * at.step * stride,
        .buffer =
            job.buffer + points.begin * point_bytes_ + plane * part_bytes_,
        .complex = complex,
        .negate = run.mirrored && (complex || plane == 1)};
    if (lanes_ == Lanes::kAlong) {
      MoveAlong(block);
    } else {
      MoveAcross(block);
    }
  }
}

void Transfer::MoveAlong(const Block& block) const {
  Grid grid = {
      .memory = block.memory,
      .buffer = block.buffer + block.lines.begin * buffered_.column,
      .outer = {block.lines.size(), block.line_stride, buffered_.column},
      .inner = {block.points, block.point_stride, point_bytes_},
      .buffer_step = part_bytes_,
      .negate = block.negate};
  const int64_t width = kernels_->lanes / (block.complex ? 2 : 1);
  if (block.point_stride != element_bytes_ || block.negate ||
      block.points < width) {
    Move(block.complex ? Cell::kComplex : Cell::kReal, grid);
    return;
  }
  grid.inner = {block.points / width, width * element_bytes_,
                width * point_bytes_};
  MoveOverlapping(Cell::kVector, grid, block.points % width);
}

void Transfer::MoveAcross(const Block& block) const {
  const int64_t lanes = column_lines_;
  const Range whole = {(block.lines.begin + lanes - 1) / lanes * lanes,
                       block.lines.end / lanes * lanes};
  if (whole.size() <= 0 || !MoveColumns(block.Narrowed(whole))) {
    MoveLanes(block);
  } else if (whole != block.lines) {
    MoveLanes(block.Narrowed({block.lines.begin, whole.begin}));
    MoveLanes(block.Narrowed({whole.end, block.lines.end}));
  }
}

// Moves whole columns by vectors, or returns false if their strides forbid it.
bool Transfer::MoveColumns(const Block& block) const {
  const int64_t lanes = column_lines_;
  Grid grid = {
      .memory = block.memory,
      .buffer = block.buffer + block.lines.begin / lanes * buffered_.column,
      .outer = {block.points, block.point_stride, point_bytes_},
      .inner = {block.lines.size() / lanes, lanes * block.line_stride,
                buffered_.column},
      .negate = block.negate};
  const int64_t width = lanes / (block.complex ? 2 : 1);
  if (block.line_stride == element_bytes_) {
    Move(block.complex ? Cell::kPack : Cell::kVector, grid);
  } else if (block.line_stride == -element_bytes_ && block.complex) {
    grid.memory += (lanes - 1) * block.line_stride;
    Move(Cell::kReversedPack, grid);
  } else if (block.line_stride == 0 && !end_.stores) {
    if (block.complex) {
      Grid real = grid;
      real.negate = false;
      Move(Cell::kBroadcast, real);
      grid.memory += element_bytes_ / 2;
      grid.buffer += part_bytes_;
    }
    Move(Cell::kBroadcast, grid);
  } else if (block.point_stride == element_bytes_ && !block.negate &&
             block.points >= width) {
    grid.outer = grid.inner;
    grid.inner = {block.points / width, width * element_bytes_,
                  width * point_bytes_};
    grid.memory_step = block.line_stride;
    grid.buffer_step = block.complex ? part_bytes_ : point_bytes_;
    MoveOverlapping(Cell::kSquare, grid, block.points % width);
  } else {
    return false;
  }
  return true;
}

// Moves one value at a time.
void Transfer::MoveLanes(const Block& block) const {
  const int64_t lanes = column_lines_;
  for (int64_t line = block.lines.begin; line < block.lines.end;) {
    const int64_t count =
        std::min(block.lines.end - line, lanes - line % lanes);
    Grid grid = {
        .memory = block.memory + (line - block.lines.begin) * block.line_stride,
        .buffer = block.buffer + line / lanes * buffered_.column +
                  line % lanes * kernels_->real_bytes,
        .outer = {block.points, block.point_stride, point_bytes_},
        .inner = {count, block.line_stride, kernels_->real_bytes},
        .buffer_step = part_bytes_,
        .negate = block.negate};
    if (count == 1) std::swap(grid.outer, grid.inner);
    Move(block.complex ? Cell::kComplex : Cell::kReal, grid);
    line += count;
  }
}

// Moves cells of several neighbouring points, and `rest` more points by one
// that overlaps the last.
void Transfer::MoveOverlapping(Cell cell, Grid grid, int64_t rest) const {
  Move(cell, grid);
  if (rest == 0) return;
  const int64_t before = grid.inner.count - 1;
  grid.memory += before * grid.inner.memory + rest * element_bytes_;
  grid.buffer += before * grid.inner.buffer + rest * point_bytes_;
  grid.inner.count = 1;
  Move(cell, grid);
}

}  // namespace ndfft::cpu
