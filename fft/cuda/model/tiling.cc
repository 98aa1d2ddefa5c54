#include "ndfft/fft/cuda/model/tiling.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <limits>
#include <numeric>
#include <vector>

#include "ndfft/fft/cuda/kernel/config.h"
#include "ndfft/fft/cuda/model/port_class.h"
#include "ndfft/fft/ir/pass.h"
#include "ndfft/fft/planner/sort_by.h"

namespace ndfft::gpu {
namespace {

using internal::Loop;
using internal::Loops;
using internal::Pass;
using internal::Port;
using internal::Slot;
using internal::Sweep;

constexpr int64_t kFar = std::numeric_limits<int64_t>::max();

// One end of a sweep.
struct Side {
  const Sweep& sweep;
  bool is_source;

  const Port& port() const { return is_source ? sweep.source : sweep.target; }
  int64_t points() const {
    return is_source ? sweep.source_points() : sweep.target_points();
  }
  // Whether its points are the real ones of a real sweep.
  bool packed() const {
    return is_source ? sweep.real_source() : sweep.real_target();
  }
  int64_t Distance(const Loop& loop) const {
    const int64_t distance =
        is_source ? SourceDistance(port(), loop) : TargetDistance(port(), loop);
    return distance == 0 || loop.extent == 1 ? kFar : std::abs(distance);
  }
  int64_t PointDistance() const {
    const int64_t distance = std::abs(internal::PointDistance(port()));
    return distance == 0 || points() == 1 ? kFar : distance;
  }
  int64_t Nearest(const Loops& loops) const {
    int64_t nearest = kFar;
    for (const Loop& loop : loops) nearest = std::min(nearest, Distance(loop));
    return nearest;
  }
  bool IsAcross(const Loops& loops) const {
    return Nearest(loops) < PointDistance();
  }
  // Whether one of `outer` is the fastest of all its dimensions.
  bool Interleaves(const Loops& outer) const {
    return Nearest(outer) < std::min(PointDistance(), Nearest(sweep.inner));
  }
  double FreshShare(const Loops& loops) const {
    const double span = EntriesPerLine(port().placement, points()) *
                        std::abs(static_cast<double>(port().memory.stride));
    const auto hop = static_cast<double>(Nearest(loops));
    return hop < span ? hop / span : 1;
  }
  // The largest power of two, up to a cache line, that all `loops` keep in
  // bytes.
  int64_t Alignment(const Loops& loops) const {
    int64_t alignment = kLineBytes;
    for (const Loop& loop : loops) {
      if (Distance(loop) == kFar) continue;
      alignment =
          std::gcd(alignment, Distance(loop) * port().memory.element.bytes());
    }
    return alignment;
  }
};

Space SpaceOf(const Port& port, bool chained) {
  if (port.memory.slot == Slot::kCell) {
    return chained ? Space::kRing : Space::kShared;
  }
  return chained ? Space::kStreamed : Space::kGlobal;
}

// `loops` are those of a tile, and `outer` those that lead to other tiles.
TiledPort Describe(const Side& end, const Loops& loops, const Loops& outer,
                   bool chained) {
  const Port& port = end.port();
  Loops all = loops;
  if (port.memory.slot != Slot::kCell) {
    all.insert(all.end(), outer.begin(), outer.end());
  }
  const int pair_bytes = 2 * port.memory.element.bytes();
  const Approach approach = {.points = end.points(),
                             .space = SpaceOf(port, chained),
                             .stores = !end.is_source,
                             .across = end.IsAcross(all),
                             .packed = end.packed(),
                             .on_pairs = end.Alignment(all) >= pair_bytes};
  TiledPort tiled = {.config = Classify(port, approach),
                     .stride = port.memory.stride};
  if (tiled.config.across) {
    tiled.spacing = end.Distance(loops[0]);
    tiled.run = loops[0].extent;
    tiled.seamless = tiled.spacing != kFar &&
                     end.PointDistance() == tiled.spacing * tiled.run;
    for (Loop& loop : all) {
      if (end.Distance(loop) == tiled.spacing) loop.extent = 1;
    }
    all.push_back(
        {2, {.source = PointDistance(port), .target = PointDistance(port)}});
  } else {
    tiled.spacing = end.PointDistance();
    if (end.packed() && tiled.spacing != kFar) tiled.spacing *= 2;
    if (tiled.config.gather.pairs > 0) tiled.spacing = 2;
    tiled.fresh = end.FreshShare(all);
  }
  tiled.alignment = end.Alignment(all);
  return tiled;
}

// Lays the cells of a tile's items side by side or, if `interleave`, element by
// element. Returns the loop over them, with the strides of `fastest` in memory.
Loop SpreadCells(Sweep& sweep, const Pass& pass, int items, bool interleave,
                 const Loop& fastest) {
  Loop loop = {items, fastest.strides};
  const auto spread = [&](Port& port, int64_t internal::Strides::* role) {
    if (port.memory.slot != Slot::kCell) return;
    const bool real = port.memory.element.parts == Parts::kReal;
    loop.strides.*role = interleave ? 1 : pass.cell_size * (real ? 2 : 1);
    if (!interleave) return;
    port.memory.stride *= items;
    for (Loop& inner : sweep.inner) inner.strides.*role *= items;
  };
  spread(sweep.source, &internal::Strides::source);
  spread(sweep.target, &internal::Strides::target);
  return loop;
}

TiledSweep TileSweep(Sweep sweep, const Pass& pass, const Tiling& tiling) {
  const Loop item_loop = SpreadCells(sweep, pass, tiling.shape.items,
                                     ItemsInterleave(pass), tiling.outer[0]);
  const Side source = {sweep, true};
  const Side target = {sweep, false};
  TiledSweep tiled = {.loops = sweep.inner};
  tiled.loops.push_back(item_loop);

  // Threads must follow memory at one end; an end on chip minds least.
  const bool by_source =
      source.IsAcross(tiled.loops) &&
      (!target.IsAcross(tiled.loops) ||
       (sweep.target.memory.slot == Slot::kCell && !tiling.shape.chained));
  const Side& lead = by_source ? source : target;
  internal::SortBy(tiled.loops,
                   [&](const Loop& loop) { return lead.Distance(loop); });
  tiled.item_loop = static_cast<int>(std::ranges::find(tiled.loops, item_loop) -
                                     tiled.loops.begin());

  // In memory, neighbouring items end where the fastest outer loop does.
  Loop& items = tiled.loops[tiled.item_loop];
  const auto describe = [&](const Side& end) {
    items.extent =
        end.port().memory.slot == Slot::kCell ? tiling.shape.items
        : pass.sweeps.size() == 1
            ? tiling.outer[0].extent
            : std::min<int64_t>(tiling.shape.items, tiling.outer[0].extent);
    return Describe(end, tiled.loops, tiling.outer, tiling.shape.chained);
  };
  tiled.source = describe(source);
  tiled.target = describe(target);
  items = {
      tiling.shape.items,
      {.source =
           sweep.source.memory.slot == Slot::kCell ? items.strides.source : 0,
       .target =
           sweep.target.memory.slot == Slot::kCell ? items.strides.target : 0}};
  return tiled;
}

}  // namespace

bool ItemsInterleave(const Pass& pass) {
  return Side{pass.sweeps.front(), true}.Interleaves(pass.outer) ||
         Side{pass.sweeps.back(), false}.Interleaves(pass.outer);
}

Tiling Tile(const Pass& pass, const TileShape& shape) {
  Tiling tiling = {.shape = shape, .outer = pass.outer};
  if (tiling.outer.empty()) tiling.outer.emplace_back();
  const Side source = {pass.sweeps.front(), true};
  const Side target = {pass.sweeps.back(), false};
  if (source.Interleaves(pass.outer) && !target.Interleaves(pass.outer)) {
    internal::SortBy(tiling.outer,
                     [&](const Loop& loop) { return source.Distance(loop); });
  }
  for (const Sweep& sweep : pass.sweeps) {
    tiling.sweeps.push_back(TileSweep(sweep, pass, tiling));
  }
  return tiling;
}

}  // namespace ndfft::gpu
