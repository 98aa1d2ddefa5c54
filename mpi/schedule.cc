#include "ndfft/mpi/schedule.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <limits>
#include <utility>
#include <vector>

#include "absl/algorithm/container.h"
#include "ndfft/mpi/chunks.h"
#include "ndfft/mpi/geometry.h"

namespace ndfft::mpi {
namespace {

// An array as all ranks hold it.
struct Array {
  Place place;
  DType dtype;
  Box all;
  Tiling held;

  Box Tile(size_t rank) const { return Intersect(held[rank], all); }
};

Array ArrayOf(const Side& side, Place place) {
  return {place, side.global.dtype, All(side.used.shape), side.Held()};
}

Tiling PartsOf(const Stage& stage, const Box& all) {
  Tiling parts = stage.parts;
  for (Box& part : parts) part = WithRanges(std::move(part), stage.axes, all);
  return parts;
}

// Whether each rank holds just the values in its box of `tiling`.
bool IsTiledAs(const Array& array, const Tiling& tiling) {
  for (size_t rank = 0; rank < tiling.size(); ++rank) {
    if (!SameElements(array.Tile(rank), tiling[rank])) return false;
  }
  return true;
}

// The arrays before, between and after the stages. One array is enough for all
// that lies between: the middle one of three stages works in place.
std::vector<Array> ArraysOf(const Problem& problem, const Route& route) {
  const Array input = ArrayOf(problem.input, Place::kInput);
  const Array output = ArrayOf(problem.output, Place::kOutput);
  if (route.size() == 1) return {input, output};

  const DType dtype = problem.intermediate();
  const Box early = WithRanges(input.all, route[0].axes, output.all);
  if (route.size() == 3) {
    const Box late = WithRanges(early, route[1].axes, output.all);
    Box both = early;
    std::ranges::transform(early.shape, late.shape, both.shape.begin(),
                           std::ranges::max);
    const Tiling held = PartsOf(route[1], both);
    return {input,
            {Place::kScratch, dtype, early, held},
            {Place::kScratch, dtype, late, held},
            output};
  }
  const Tiling parts[] = {PartsOf(route[0], early), PartsOf(route[1], early)};
  const auto held_by = [&](int stage) -> std::vector<Array> {
    return {input, {Place::kScratch, dtype, early, parts[stage]}, output};
  };
  const auto is_coarse = [&](int stage) {
    return absl::c_any_of(parts[stage], [&](const Box& part) {
      return IsCoarse(part, route[stage].axes);
    });
  };
  if (is_coarse(0) && !is_coarse(1)) return held_by(0);
  if (dtype == output.dtype && early == output.all &&
      IsTiledAs(output, parts[1])) {
    return {input, output, output};
  }
  // Chunks of the stage that leaves the outer axis alone are contiguous in the
  // other stage's array.
  const bool first_is_outer =
      std::ranges::min(route[0].axes) < std::ranges::min(route[1].axes);
  return held_by(first_is_outer && !is_coarse(1) ? 0 : 1);
}

// A stage's axes, in the order that keeps the array between them smallest.
Dims InTurn(const Problem& problem, Dims axes) {
  const int real_turn = TakesReal(problem.kind) != problem.adjoint ? -1 : 2;
  const bool has_real = TakesReal(problem.kind) || GivesReal(problem.kind);
  std::ranges::sort(axes, {}, [&](int64_t axis) {
    const bool real = has_real && axis == problem.options.axes.back();
    const bool grows =
        problem.output.used.shape[axis] > problem.input.used.shape[axis];
    return std::pair(real ? real_turn : static_cast<int>(grows), -axis);
  });
  return axes;
}

// Gives each axis a stage of its own, with no exchange that `route` lacks.
Route AxisByAxis(const Problem& problem, const Route& route) {
  Route finer;
  Box all = All(problem.input.used.shape);
  for (const Stage& stage : route) {
    for (const int64_t axis : InTurn(problem, stage.axes)) {
      finer.push_back({{axis}, PartsOf(stage, all)});
      all.shape[axis] = problem.output.used.shape[axis];
    }
  }
  return finer;
}

// As ArraysOf, but each stage leaves an array that is tiled as it is.
std::vector<Array> WholeArraysOf(const Problem& problem, const Route& route) {
  std::vector<Array> arrays = {ArrayOf(problem.input, Place::kInput)};
  const Array output = ArrayOf(problem.output, Place::kOutput);
  for (size_t i = 0; i + 1 < route.size(); ++i) {
    const Box all = WithRanges(arrays[i].all, route[i].axes, output.all);
    arrays.push_back(
        {Place::kScratch, problem.intermediate(), all, PartsOf(route[i], all)});
  }
  arrays.push_back(output);
  return arrays;
}

// The first dimension from which on `box` is contiguous in row-major `held`.
size_t RunStart(const Box& box, const Box& held) {
  size_t dim = box.shape.size() - 1;
  while (dim > 0 && box.shape[dim] == held.shape[dim]) --dim;
  return dim;
}

// Halves `box` until it has one entry along the dimensions before `run_start`,
// and no more than `most` elements.
void Cut(int peer, const Box& box, size_t run_start, int64_t most,
         std::vector<Message>& messages) {
  size_t dim = 0;
  while (dim < box.shape.size() && box.shape[dim] == 1) ++dim;
  if (dim >= run_start && Volume(box) <= most) {
    messages.push_back({peer, box});
    return;
  }
  for (const int half : {0, 1}) {
    Cut(peer, Piece(box, dim, half, 2), run_start, most, messages);
  }
}

// Appends the messages between a chunk's buffer and one rank's part of an
// array. If runs are long enough, each is a message, which then needs no
// packing.
void AppendMessages(int peer, const Box& chunk, const Array& array, int holder,
                    const Granularity& granularity,
                    std::vector<Message>& messages) {
  const Box box = Intersect(chunk, array.Tile(holder));
  if (IsEmpty(box)) return;
  const auto element = static_cast<int64_t>(SizeOf(array.dtype));
  size_t run_start = 0;
  for (const Box* memory : {&chunk, &array.held[holder]}) {
    const size_t dim = RunStart(box, *memory);
    if (Volume(DimSpan(box.shape).subspan(dim)) * element >=
        granularity.run_bytes) {
      run_start = std::max(run_start, dim);
    }
  }
  Cut(peer, box, run_start, granularity.most_message_bytes / element, messages);
}

// How all ranks cut their parts of a stage.
struct Chunker {
  Chunker(DimSpan axes, const Tiling& parts, int64_t wanted)
      : axes(axes), wanted(wanted) {
    for (const Box& part : parts) {
      if (!IsEmpty(part)) {
        count = std::max(count, ChunkCount(part, axes, wanted));
      }
    }
  }

  Box At(const Box& part, int64_t index) const {
    return ChunkOf(part, axes, wanted, index);
  }

  DimSpan axes;
  int64_t wanted;
  int64_t count = 1;
};

// Returns the gather of each chunk of `parts` out of `array`.
std::vector<Exchange> Gathers(const Array& array, const Tiling& parts,
                              const Chunker& chunker, int rank,
                              const Granularity& granularity) {
  std::vector<Exchange> gathers(chunker.count);
  const auto ranks = static_cast<int>(parts.size());
  // Each rank starts with its neighbour, so that they do not all call on one.
  for (int step = 0; step < ranks; ++step) {
    const int peer = (rank + step) % ranks;
    if (IsEmpty(Intersect(parts[rank], array.Tile(peer))) &&
        IsEmpty(Intersect(parts[peer], array.Tile(rank)))) {
      continue;
    }
    for (int64_t i = 0; i < chunker.count; ++i) {
      const Box mine = chunker.At(parts[rank], i);
      if (peer == rank && !granularity.loopback) {
        const Box kept = Intersect(mine, array.Tile(rank));
        if (!IsEmpty(kept)) gathers[i].kept.push_back(kept);
        continue;
      }
      AppendMessages(peer, mine, array, peer, granularity, gathers[i].receives);
      AppendMessages(peer, chunker.At(parts[peer], i), array, rank, granularity,
                     gathers[i].sends);
    }
  }
  return gathers;
}

int64_t LargestBytes(const Tiling& tiling, DType dtype) {
  int64_t most = 0;
  for (const Box& box : tiling) most = std::max(most, Bytes(box, dtype));
  return most;
}

Phase PhaseOf(const Problem& problem, const Stage& stage, const Array& source,
              const Array& target, int rank, const Granularity& granularity,
              Flow flow) {
  const Tiling loaded = PartsOf(stage, problem.input.span);
  const Tiling stored = PartsOf(stage, problem.output.span);
  // A local plan runs in place only between equal shapes.
  const bool overwrites = flow == Flow::kChunked &&
                          source.place == target.place && loaded != stored;
  Phase phase = {.axes = stage.axes,
                 .source = {source.place, source.dtype, source.held[rank]},
                 .target = {target.place, target.dtype, target.held[rank]},
                 .gathers = granularity.loopback || !IsTiledAs(source, loaded),
                 .scatters = granularity.loopback || overwrites ||
                             !IsTiledAs(target, stored),
                 .pads = Intersect(loaded[rank], source.all) != loaded[rank]};

  const int64_t exchanges = (phase.gathers ? 1 : 0) + (phase.scatters ? 1 : 0);
  const int64_t bytes = std::max(LargestBytes(loaded, source.dtype),
                                 LargestBytes(stored, target.dtype));
  const Chunker chunker(stage.axes, loaded,
                        exchanges == 0 || flow == Flow::kWhole
                            ? 1
                            : std::max(exchanges * kFewestChunks,
                                       bytes / granularity.chunk_bytes));
  std::vector<Exchange> gathers(chunker.count), scatters(chunker.count);
  if (phase.gathers) {
    gathers = Gathers(source, loaded, chunker, rank, granularity);
  }
  if (phase.scatters) {
    scatters = Gathers(target, stored, chunker, rank, granularity);
  }
  for (int64_t i = 0; i < chunker.count; ++i) {
    // A scatter is a gather backwards.
    std::swap(scatters[i].sends, scatters[i].receives);
    phase.chunks.push_back({chunker.At(loaded[rank], i),
                            chunker.At(stored[rank], i), std::move(gathers[i]),
                            std::move(scatters[i])});
  }
  return phase;
}

std::vector<Phase> PhasesOf(const Problem& problem, const Route& route,
                            int rank, const Granularity& granularity,
                            Flow flow) {
  const std::vector<Array> arrays = flow == Flow::kChunked
                                        ? ArraysOf(problem, route)
                                        : WholeArraysOf(problem, route);
  std::vector<Phase> phases;
  phases.reserve(route.size());
  for (size_t i = 0; i < route.size(); ++i) {
    phases.push_back(PhaseOf(problem, route[i], arrays[i], arrays[i + 1], rank,
                             granularity, flow));
  }
  return phases;
}

}  // namespace

std::vector<Phase> Schedule(const Problem& problem, const Route& route,
                            int rank, const Granularity& granularity,
                            Flow flow) {
  if (IsEmpty(problem.input.used) || IsEmpty(problem.output.used)) return {};
  if (flow == Flow::kChunked) {
    return PhasesOf(problem, route, rank, granularity, flow);
  }
  // The runs of a whole part could be too many messages for one round.
  Granularity uncut = granularity;
  uncut.run_bytes = std::numeric_limits<int64_t>::max();
  return PhasesOf(problem, AxisByAxis(problem, route), rank, uncut, flow);
}

int64_t ShareBytes(const Problem& problem, const Route& route, int rank,
                   const Granularity& granularity, bool staged) {
  int64_t most = 0;
  const auto count = [&](const Box& part, const Operand& operand, bool sent) {
    most = std::max(most, Bytes(part, operand.dtype));
    if (staged && sent) {
      most = std::max(most, Bytes(operand.held, operand.dtype));
    }
  };
  for (const Phase& phase :
       Schedule(problem, route, rank, granularity, Flow::kWhole)) {
    count(phase.chunks[0].loaded, phase.source, phase.gathers);
    count(phase.chunks[0].stored, phase.target, phase.scatters);
  }
  return most;
}

}  // namespace ndfft::mpi
