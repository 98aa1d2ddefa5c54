#include "ndfft/fft/cuda/launch.h"

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <numbers>

#include "absl/numeric/bits.h"
#include "ndfft/fft/cuda/exchange.h"
#include "ndfft/fft/cuda/model/cost_model.h"
#include "ndfft/fft/cuda/model/tiling.h"

namespace ndfft::gpu {
namespace {

using internal::Count;
using internal::Loop;
using internal::Loops;
using internal::Pass;
using internal::Port;
using internal::Strides;
using internal::Sweep;

// Narrow indices leave room for the last, partial tile, and positions for the
// products by which twiddles are reduced.
constexpr double kNarrowIndices = 0x1p31 - 0x1p24;
constexpr int64_t kNarrowPositions = 1 << 28;

Scalar Both(double value) { return {value, static_cast<float>(value)}; }

// Rounding the reciprocal up to 32 bits makes every quotient of 31 bits exact
// (Granlund and Montgomery).
LoopArguments Spell(const Loop& loop, bool over_items) {
  const auto extent =
      static_cast<uint64_t>(std::min<int64_t>(loop.extent, 1U << 31));
  const auto shift = static_cast<unsigned>(31 + absl::bit_width(extent - 1));
  const Strides& by = loop.strides;
  return {.extent = loop.extent,
          .multiplier =
              static_cast<unsigned>(DivideUp(uint64_t{1} << shift, extent)),
          .shift = shift,
          .strides = {by.source, by.source_imag, by.target, by.target_imag,
                      by.filter, by.phase, by.origin, over_items ? 1 : 0}};
}

PortArguments Spell(const Port& port, const TiledPort& tiled) {
  const internal::Placement& at = port.placement;
  return {.stride = tiled.stride,
          .imag_stride = port.imag_stride,
          .length = at.length,
          .step = at.step,
          .first = at.first,
          .head = at.head,
          .tail = at.tail,
          .mirror = at.mirror,
          .edge_weight = static_cast<float>(at.edge_weight)};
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
      .lines = lines,
      .filter_stride = sweep.filter ? sweep.filter->stride : 0,
      .twiddle_length = roots,
      .twiddle_quarters = 4 / static_cast<float>(roots),
      .twiddle_angle = Both(std::numbers::pi / 2 / static_cast<double>(roots)),
      .scale = Both(ScaleOf(sweep)),
      .parts = static_cast<int>(DivideUp<int64_t>(lines, shape.lines))};
}

bool NeedsWideIndices(const Sweep& sweep, const Loops& outer) {
  const auto spans = [&](int64_t Strides::* role, int64_t stride,
                         int64_t entries) {
    double span =
        std::abs(static_cast<double>(stride)) * static_cast<double>(entries);
    for (const Loops* loops : {&outer, &sweep.inner}) {
      for (const Loop& loop : *loops) {
        span += std::abs(static_cast<double>(loop.strides.*role)) *
                static_cast<double>(loop.extent - 1);
      }
    }
    return span >= kNarrowIndices;
  };
  const auto wide = [&](const Port& port, int64_t Strides::* real,
                        int64_t Strides::* imag) {
    const int64_t entries = port.placement.head + port.placement.tail;
    return std::max(port.placement.length, entries) >= kNarrowPositions ||
           spans(real, port.stride, entries) ||
           spans(imag, port.imag_stride, entries);
  };
  return wide(sweep.source, &Strides::source, &Strides::source_imag) ||
         wide(sweep.target, &Strides::target, &Strides::target_imag) ||
         spans(&Strides::filter, sweep.filter ? sweep.filter->stride : 0,
               sweep.length) ||
         sweep.twiddle_length >= kNarrowPositions;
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
  SweepConfig config = {.domain = sweep.domain,
                        .points = ComplexPoints(sweep),
                        .threads = shape.threads,
                        .lines = shape.lines,
                        .loops = static_cast<int>(tiled.loops.size()),
                        .source = tiled.source.config,
                        .target = tiled.target.config,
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
    launch.loops.push_back(Spell(loop, false));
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
      launch.loops.push_back(Spell(tiled.loops[i], i == tiled.item_loop));
    }
    launch.sweeps.push_back(Spell(sweep, tiled, shape.sweeps[s]));
  }
  config.all_loops = static_cast<int>(launch.loops.size());
  PlanGrid(pass, shape, launch);
  return launch;
}

}  // namespace ndfft::gpu
