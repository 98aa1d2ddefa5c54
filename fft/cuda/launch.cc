#include "ndfft/fft/cuda/launch.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <numbers>
#include <numeric>
#include <optional>
#include <vector>

#include "ndfft/fft/cuda/exchange.h"
#include "ndfft/fft/cuda/model/box.h"
#include "ndfft/fft/cuda/model/cost_model.h"
#include "ndfft/fft/cuda/model/port_class.h"
#include "ndfft/fft/cuda/model/slab_demand.h"
#include "ndfft/fft/cuda/model/tiling.h"
#include "ndfft/fft/cuda/slab_banks.h"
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

PortConfig ConfigOf(const std::optional<Port>& weights, int64_t points,
                    bool packed = false) {
  return weights ? ClassifyWeights(*weights, points, packed) : PortConfig{};
}

// UnpackSpectrum doubles its results.
double ScaleOf(const Sweep& sweep) {
  return sweep.domain == Domain::kRealToComplex ? sweep.scale / 2 : sweep.scale;
}

SweepArguments Spell(const Sweep& sweep, const TiledSweep& tiled) {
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
      .scale = Both(ScaleOf(sweep))};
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
      .filter = sweep.filter ? ClassifyFilter(*sweep.filter, sweep.bins())
                             : PortConfig{},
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

// `parts` has the blocks per tile of each link of a chain, or of the only one.
void PlanGrid(const Pass& pass, const PassShape& shape,
              const std::vector<int>& parts, int64_t slot_bytes,
              Launch& launch) {
  const int64_t items = Count(pass.outer);
  const int64_t tiles = DivideUp<int64_t>(items, shape.tile.items);
  const int round = std::reduce(parts.begin(), parts.end());
  const int64_t rings = std::ssize(parts) - 1;
  launch.tiles = {.items = items,
                  .items_per_tile = shape.tile.items,
                  .count = static_cast<int>(tiles),
                  .blocks_per_round = round,
                  .lag = shape.lag,
                  .slots = shape.slots,
                  .slot_bytes = internal::AlignScratch(slot_bytes)};
  std::ranges::copy(parts, launch.tiles.parts);
  launch.grid.blocks = (tiles + rings * shape.lag) * round;
  launch.grid.threads = shape.threads;
  launch.grid.overlaps_previous = true;
  if (!shape.tile.chained) return;
  // The first counter gives out tickets.
  launch.counter_bytes =
      internal::AlignScratch((1 + (rings + 1) * tiles) * int64_t{sizeof(int)});
  launch.ring_bytes = rings * shape.slots * launch.tiles.slot_bytes;
}

bool NeedsWideIndices(const Pass& pass) {
  return static_cast<double>(Count(pass.outer)) >= kNarrowIndices ||
         std::ranges::any_of(pass.sweeps, [&](const Sweep& sweep) {
           return gpu::NeedsWideIndices(sweep, pass.outer);
         });
}

Launch PlanSweeps(const Pass& pass, const PassShape& shape, int shared_budget) {
  const Tiling tiling = Tile(pass, shape.tile);
  const int point_bytes = ComplexBytes(pass.precision);
  Launch launch;
  auto& [config, sweeps] = launch.kernel.emplace<SweepKernel>();
  config = PassConfig{.precision = pass.precision,
                      .wide = NeedsWideIndices(pass),
                      .chained = shape.tile.chained,
                      .threads = shape.threads,
                      .resident_blocks = shape.resident_blocks,
                      .outer_loops = static_cast<int>(tiling.outer.size()),
                      .sweep_count = static_cast<int>(pass.sweeps.size())};
  for (const Loop& loop : tiling.outer) {
    launch.loops.push_back(gpu::Spell(loop));
  }
  const int64_t tile_bytes = shape.tile.items * pass.cell_size * point_bytes;
  if (!config.chained) launch.grid.shared_bytes = static_cast<int>(tile_bytes);
  std::vector<int> parts;
  for (int s = 0; s < config.sweep_count; ++s) {
    const Sweep& sweep = pass.sweeps[s];
    const TiledSweep& tiled = tiling.sweeps[s];
    config.sweeps[s] = Configure(sweep, tiled, shape.sweeps[s]);
    config.sweeps[s].first_loop = static_cast<int>(launch.loops.size());
    launch.grid.shared_bytes =
        std::max(launch.grid.shared_bytes,
                 LayOutExchanges(config.sweeps[s], point_bytes, shared_budget));
    for (int i = 0; i < std::ssize(tiled.loops); ++i) {
      launch.loops.push_back(gpu::Spell(tiled.loops[i]));
      launch.loops.back().strides.item = i == tiled.item_loop ? 1 : 0;
    }
    sweeps.push_back(Spell(sweep, tiled));
    parts.push_back(static_cast<int>(
        DivideUp<int64_t>(sweeps[s].lines, shape.sweeps[s].lines)));
  }
  config.all_loops = static_cast<int>(launch.loops.size());
  if (!config.chained) parts = {1};
  PlanGrid(pass, shape, parts, tile_bytes, launch);
  return launch;
}

// The slab kernel steps to a rotated entry from a point that may be padding, so
// the offsets of padding must be exact too.
bool RotatesFar(const Box& box) {
  using internal::Strides;
  const auto far = [&](const BoxEnd& end, const Int64* strides,
                       int64_t Strides::* role) {
    double span = SpanOf(box.outer, role);
    for (int a = 0; a < box.axes(); ++a) {
      const int entries = end.shifts[a] != 0
                              ? box.points[a] * (a == box.halved ? 2 : 1)
                              : end.axes.entries[a];
      span += std::abs(static_cast<double>(strides[a])) * (entries - 1);
    }
    return span >= kNarrowIndices;
  };
  const BoxEnd& from = box.source;
  const BoxEnd& to = box.target;
  return far(from, from.axes.strides, &Strides::source) ||
         far(from, from.axes.imag_strides, &Strides::source_imag) ||
         far(to, to.axes.strides, &Strides::target) ||
         far(to, to.axes.imag_strides, &Strides::target_imag);
}

Launch PlanSlabs(const Pass& pass, const PassShape& shape, SlabConfig config,
                 int shared_budget) {
  // NOLINTNEXTLINE(bugprone-unchecked-optional-access): only a box has slabs.
  const Box box = *AsBox(pass, config.backwards);
  Launch launch;
  for (const Loop& loop : box.outer) launch.loops.push_back(gpu::Spell(loop));
  config.wide = NeedsWideIndices(pass) || RotatesFar(box);
  config.resident_blocks = shape.resident_blocks;
  launch.grid.shared_bytes = LayOutDigits(config, shared_budget);
  launch.kernel = SlabKernel{config,
                             {.source = box.source.axes,
                              .target = box.target.axes,
                              .scale = Both(ScaleOf(box))}};
  std::vector<int> parts = {config.body.parts()};
  if (config.route == Route::kCluster) launch.grid.cluster = parts[0];
  if (config.chained()) {
    parts.insert(config.backwards ? parts.end() : parts.begin(),
                 config.head.parts());
  }
  PlanGrid(pass, shape, parts,
           config.route == Route::kRing ? RingSlotBytes(config) : 0, launch);
  return launch;
}

}  // namespace

Launch PlanLaunch(const Pass& pass, const PassShape& shape,
                  const GpuLimits& limits) {
  const int budget = SharedBudget(limits, shape.resident_blocks);
  return shape.slabs ? PlanSlabs(pass, shape, *shape.slabs, budget)
                     : PlanSweeps(pass, shape, budget);
}

}  // namespace ndfft::gpu
