#include "ndfft/fft/cuda/launch.h"

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <numbers>
#include <optional>

#include "ndfft/fft/cuda/exchange.h"
#include "ndfft/fft/cuda/model/cost_model.h"
#include "ndfft/fft/cuda/model/port_class.h"
#include "ndfft/fft/cuda/model/tiling.h"
#include "ndfft/fft/cuda/spelling.h"
#include "ndfft/fft/ir/program.h"

namespace ndfft::gpu {
namespace {

using internal::Count;
using internal::Loop;
using internal::Pass;
using internal::Port;
using internal::Sweep;

PortArguments Spell(const Port& port, const TiledPort& tiled) {
  PortArguments arguments = gpu::Spell(port);
  arguments.stride = tiled.stride;
  return arguments;
}

PortArguments Spell(const std::optional<Port>& factor) {
  return factor ? gpu::Spell(*factor) : PortArguments{};
}

PortConfig ConfigOf(const std::optional<Port>& factor, int64_t points,
                    bool packed = false) {
  return factor ? ClassifyFactor(*factor, points, packed) : PortConfig{};
}

// UnpackSpectrum doubles its results.
double ScaleOf(const Sweep& sweep) {
  return sweep.domain == Domain::kRealToComplex ? sweep.scale / 2 : sweep.scale;
}

SweepArguments Spell(const Sweep& sweep, const TiledSweep& tiled,
                     const SweepShape& shape) {
  const int64_t roots = std::max<int64_t>(1, sweep.twiddle_length);
  const int64_t lines = Count(tiled.loops);
  return {
      .source = Spell(sweep.source, tiled.source),
      .target = Spell(sweep.target, tiled.target),
      .source_weights = Spell(sweep.source_weights),
      .filter = Spell(sweep.filter),
      .target_weights = Spell(sweep.target_weights),
      .lines = lines,
      .twiddle_length = roots,
      .twiddle_quarters = 4 / static_cast<float>(roots),
      .twiddle_angle = Both(std::numbers::pi / 2 / static_cast<double>(roots)),
      .scale = Both(ScaleOf(sweep)),
      .parts = static_cast<int>(DivideUp<int64_t>(lines, shape.lines))};
}

// The stages of one DFT, whose twiddles start at `table`. Returns their end.
int AppendStages(const Radices& radices, int table, SweepConfig& sweep) {
  int done = 1;
  for (const int radix : radices) {
    sweep.stages[sweep.stage_count++] = {
        .radix = radix, .done = done, .twiddles = table + done - 1};
    done *= radix;
  }
  return table + sweep.points - 1;
}

// The threads sit as the source wants them until the last exchange, and then as
// the target does. A stage between two others that has one butterfly a line
// packs those into as few warps as it can.
void SeatStages(SweepConfig& sweep) {
  const int last = sweep.stage_count - 1;
  const int joint = sweep.joint();
  for (int s = 0; s <= last; ++s) {
    Stage& stage = sweep.stages[s];
    stage.across =
        s == last && s > 0 ? sweep.target.across : sweep.source.across;
    if (stage.radix == sweep.points && sweep.threads > 1 && s != 0 &&
        s != joint && s != joint + 1 && s != last) {
      stage.across = true;
    }
  }
}

SweepConfig Configure(const Sweep& sweep, const TiledSweep& tiled,
                      const SweepShape& shape) {
  SweepConfig config = {
      .domain = sweep.domain,
      .points = ComplexPoints(sweep),
      .threads = shape.threads,
      .lines = shape.lines,
      .loops = static_cast<int>(tiled.loops.size()),
      .source = tiled.source.config,
      .target = tiled.target.config,
      .source_weights = ConfigOf(sweep.source_weights, sweep.source_points(),
                                 sweep.real_source()),
      .filter = ConfigOf(sweep.filter, sweep.bins()),
      .target_weights = ConfigOf(sweep.target_weights, sweep.target_points()),
      .filtered = sweep.filter.has_value(),
      .twiddled = sweep.twiddle_length != 0,
      .scaled = ScaleOf(sweep) != 1,
      .stage_count = 0};
  const Radices& radices = shape.radices;
  int table = AppendStages(radices, 0, config);
  if (config.filtered) {
    table =
        AppendStages(Radices(radices.rbegin(), radices.rend()), table, config);
  }
  config.real_twiddles = table;
  SeatStages(config);
  return config;
}

void PlanGrid(const Pass& pass, const PassShape& shape, Launch& launch) {
  const int64_t items = Count(pass.outer);
  const int64_t tiles = DivideUp<int64_t>(items, shape.tile.items);
  const int64_t tile_bytes =
      shape.tile.items * pass.cell_size * ComplexBytes(pass.precision);
  launch.tiles = {.items = items,
                  .items_per_tile = shape.tile.items,
                  .count = static_cast<int>(tiles)};
  launch.grid.threads = shape.threads;
  launch.grid.overlaps_previous = true;
  if (!shape.tile.chained) {
    launch.grid.blocks = tiles;
    launch.grid.shared_bytes =
        std::max(launch.grid.shared_bytes, static_cast<int>(tile_bytes));
    return;
  }
  const int64_t rings = std::ssize(pass.sweeps) - 1;
  launch.tiles.blocks_per_round = 0;
  for (const SweepArguments& sweep : launch.sweeps) {
    launch.tiles.blocks_per_round += sweep.parts;
  }
  launch.tiles.lag = shape.lag;
  launch.tiles.slots = shape.slots;
  launch.tiles.slot_bytes = internal::AlignScratch(tile_bytes);
  launch.grid.blocks =
      (tiles + rings * shape.lag) * launch.tiles.blocks_per_round;
  launch.counter_bytes =
      internal::AlignScratch((rings + 1) * tiles * int64_t{sizeof(int)});
  launch.ring_bytes = rings * shape.slots * launch.tiles.slot_bytes;
}

}  // namespace

Launch PlanLaunch(const Pass& pass, const PassShape& shape,
                  const GpuLimits& limits) {
  const Tiling tiling = Tile(pass, shape.tile);
  Launch launch;
  PassConfig& config = launch.config;
  config = PassConfig{
      .precision = pass.precision,
      .wide = static_cast<double>(Count(pass.outer)) >= kNarrowIndices,
      .chained = shape.tile.chained,

      .threads = shape.threads,
      .resident_blocks = shape.resident_blocks,
      .outer_loops = static_cast<int>(tiling.outer.size()),
      .sweep_count = static_cast<int>(pass.sweeps.size())};
  for (const Loop& loop : tiling.outer) {
    launch.loops.push_back(Spell(loop));
  }
  for (int s = 0; s < config.sweep_count; ++s) {
    const Sweep& sweep = pass.sweeps[s];
    const TiledSweep& tiled = tiling.sweeps[s];
    config.wide |= NeedsWideIndices(sweep, pass.outer);
    config.sweeps[s] = Configure(sweep, tiled, shape.sweeps[s]);
    config.sweeps[s].first_loop = static_cast<int>(launch.loops.size());
    launch.grid.shared_bytes =
        std::max(launch.grid.shared_bytes,
                 LayOutExchanges(config.sweeps[s], ComplexBytes(pass.precision),
                                 SharedBudget(limits, shape.resident_blocks)));
    for (int i = 0; i < std::ssize(tiled.loops); ++i) {
      launch.loops.push_back(Spell(tiled.loops[i]));
      launch.loops.back().strides.item = i == tiled.item_loop ? 1 : 0;
    }
    launch.sweeps.push_back(Spell(sweep, tiled, shape.sweeps[s]));
  }
  config.all_loops = static_cast<int>(launch.loops.size());
  PlanGrid(pass, shape, launch);
  return launch;
}

}  // namespace ndfft::gpu
