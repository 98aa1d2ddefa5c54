#include "ndfft/fft/cuda/model/sweep_search.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "absl/numeric/bits.h"
#include "ndfft/fft/cuda/kernel/config.h"
#include "ndfft/fft/cuda/model/cost_model.h"
#include "ndfft/fft/cuda/model/radices.h"
#include "ndfft/fft/cuda/model/tiling.h"

namespace ndfft::gpu {
namespace {

using internal::Count;
using internal::Pass;

constexpr int kItemCounts[] = {1,  2,  3,  4,  5,  6,   8,
                               12, 16, 24, 32, 64, 128, 256};
constexpr int kBlockSizes[] = {64, 128, 192, 256, 384, 512, 640, 768, 1024};
constexpr int kChainBlockSizes[] = {128, 256, 384, 512};
constexpr int kSetsPerStageCount = 4;
// A tile of a chain fills this part of L2: enough for many blocks, so that few
// are partly empty, and little enough for a ring of many.
constexpr int kChainTilesPerL2 = 128;

// The most even factorizations with the fewest stages, and with one more.
std::vector<Radices> RadixSets(int points, Precision precision) {
  if (points == 1) return {{1}};
  const int most = precision == Precision::kF64 ? 32 : 40;
  std::vector<Radices> sets;
  for (int stages = 1, found = 0; stages <= kMostStages / 2 && found < 2;
       ++stages) {
    std::vector<Radices> more = Factorizations(points, stages, most);
    if (!more.empty()) ++found;
    more.resize(std::min<size_t>(more.size(), kSetsPerStageCount));
    sets.insert(sets.end(), more.begin(), more.end());
  }
  return sets;
}

// A real output pairs its bins before the first stage. If half of its threads
// then sit that stage out, it runs slower than its demands explain.
bool StartsSlowly(const internal::Sweep& sweep, const SweepShape& shape) {
  return sweep.domain == Domain::kComplexToReal &&
         shape.threads >= 2 * ComplexPoints(sweep) / shape.radices.front();
}

// The ways to spread one line over threads.
std::vector<SweepShape> LineShapes(const internal::Sweep& sweep,
                                   Precision precision) {
  const int points = ComplexPoints(sweep);
  const int most_held = 384 / ComplexBytes(precision);
  std::vector<SweepShape> shapes;
  for (const Radices& radices : RadixSets(points, precision)) {
    for (const int radix : radices) {
      for (int turns = 1; turns <= 4; ++turns) {
        const SweepShape shape = {radices, DivideUp(points / radix, turns)};
        const bool needed =
            turns == 1 || DivideUp(points / radix, turns - 1) > kMostThreads;
        if ((needed || turns * radix <= most_held) &&
            !StartsSlowly(sweep, shape) &&
            std::ranges::find(shapes, shape) == shapes.end()) {
          shapes.push_back(shape);
        }
      }
    }
    // Stages of radix 1 let several threads move a line that one transforms.
    if (radices.size() == 1 && points > 4) {
      shapes.push_back({{1, points, 1}, points > 16 ? 8 : 4});
    }
  }
  return shapes;
}

std::vector<int> ItemCounts(const Pass& pass) {
  std::vector<int> counts(std::begin(kItemCounts), std::end(kItemCounts));
  const int64_t run = pass.outer.empty() ? 1 : pass.outer[0].extent;
  if (ItemsInterleave(pass) && run <= kMostChannels &&
      std::ranges::count(counts, run) == 0) {
    counts.push_back(static_cast<int>(run));
  }
  return counts;
}

// Warps that go across lines do well only on rows of a power of two, or whole.
bool CutsRowsUnevenly(const Tiling& tiling) {
  const bool across = tiling.sweeps.front().source.config.across ||
                      tiling.sweeps.back().target.config.across;
  return across && tiling.sweeps[0].item_loop == 0 &&
         tiling.shape.items % tiling.outer[0].extent != 0 &&
         !absl::has_single_bit(static_cast<unsigned>(tiling.shape.items));
}

// Neighbouring tiles of a chain run at different times, so each would fetch for
// itself a cache line that they share.
bool StartsOnCacheLines(const Tiling& tiling) {
  return tiling.sweeps.front().source.alignment == kLineBytes &&
         tiling.sweeps.back().target.alignment == kLineBytes;
}

class Search {
 public:
  Search(const Pass& pass, const GpuLimits& limits)
      : pass_(pass), limits_(limits) {
    for (const internal::Sweep& sweep : pass.sweeps) {
      line_shapes_.push_back(LineShapes(sweep, pass.precision));
    }
  }

  std::vector<Candidate> Run() && {
    const int64_t room = BlockCapacity(limits_, pass_.precision) * 9 / 8;
    const int64_t size = pass_.sweeps.size() == 1
                             ? ComplexPoints(pass_.sweeps[0])
                             : pass_.cell_size;
    for (const int items : ItemCounts(pass_)) {
      if (items * size <= room) AddResident({.items = items});
    }
    if (pass_.sweeps.size() > 1) AddChains();
    return std::move(candidates_);
  }

 private:
  void AddResident(const TileShape& tile) {
    const Tiling tiling = Tile(pass_, tile);
    if (CutsRowsUnevenly(tiling)) return;
    if (pass_.sweeps.size() > 1) {
      for (const int threads : kBlockSizes) AddBest(tiling, threads);
      return;
    }
    for (SweepShape sweep : line_shapes_[0]) {
      sweep.lines = tile.items;
      if (tile.items * sweep.threads <= kMostThreads) {
        Add(tiling, {.tile = tile, .sweeps = {sweep}});
      }
    }
  }

  void AddChains() {
    const int64_t cell_bytes = pass_.cell_size * ComplexBytes(pass_.precision);
    if (cell_bytes > limits_.l2_bytes) {
      return;
    }
    const auto enough = static_cast<int>(absl::bit_ceil(static_cast<uint64_t>(
        DivideUp(limits_.l2_bytes / kChainTilesPerL2, cell_bytes))));
    const bool interleave = ItemsInterleave(pass_);
    for (int items = enough; items <= std::max(enough, interleave ? 32 : 1);
         items *= 2) {
      const Tiling tiling = Tile(pass_, {.items = items, .chained = true});
      if (interleave && !StartsOnCacheLines(tiling)) return;
      for (const int threads : kChainBlockSizes) {
        AddBest(tiling, threads);
      }
    }
  }

  // Adds the shape in which each sweep does best in a block of `threads`.
  void AddBest(const Tiling& tiling, int threads) {
    PassShape shape = {.tile = tiling.shape};
    for (int s = 0; s < std::ssize(tiling.sweeps); ++s) {
      const std::optional<SweepShape> best = BestSweep(tiling, s, threads);
      if (!best) return;
      shape.sweeps.push_back(*best);
    }
    Add(tiling, shape);
  }

  std::optional<SweepShape> BestSweep(const Tiling& tiling, int s,
                                      int threads) const {
    const int64_t all = Count(tiling.sweeps[s].loops);
    const int most_lines = BlockCapacity(limits_, pass_.precision) /
                           ComplexPoints(pass_.sweeps[s]);
    std::optional<SweepShape> best;
    double least = HUGE_VAL;
    for (SweepShape shape : line_shapes_[s]) {
      const int64_t room = std::min(
          threads / shape.threads, tiling.shape.chained ? most_lines : threads);
      if (room < (tiling.shape.chained ? 1 : all)) continue;
      const auto even =
          static_cast<int64_t>(absl::bit_floor(static_cast<uint64_t>(room)));
      shape.lines =
          static_cast<int>(tiling.shape.chained ? std::min(all, even) : all);
      const double cycles = CyclesPerLine(tiling, s, shape, threads);
      if (cycles < least) {
        least = cycles;
        best = shape;
      }
    }
    return best;
  }

  Demand DemandOf(const Tiling& tiling, int s, const SweepShape& shape) const {
    return gpu::DemandOf(pass_.sweeps[s], tiling.sweeps[s], shape,
                         pass_.precision, limits_.fp64_ratio);
  }

  static int64_t BlocksPerTile(const Tiling& tiling, int s,
                               const SweepShape& shape) {
    return DivideUp<int64_t>(Count(tiling.sweeps[s].loops), shape.lines);
  }

  // As if a whole launch were this sweep, in blocks of `threads`.
  double CyclesPerLine(const Tiling& tiling, int s, const SweepShape& shape,
                       int threads) const {
    Demand demand = DemandOf(tiling, s, shape);
    demand.threads = threads;
    return SteadyCycles(demand, limits_) *
           static_cast<double>(BlocksPerTile(tiling, s, shape)) /
           static_cast<double>(Count(tiling.sweeps[s].loops));
  }

  // A block of a chain is the average over its sweeps; any other is their sum.
  void Add(const Tiling& tiling, const PassShape& shape) {
    if (!candidates_.empty() && candidates_.back().shape == shape) return;
    const int sweeps = static_cast<int>(shape.sweeps.size());
    const bool chained = shape.tile.chained;
    Candidate candidate = {.shape = shape,
                           .parts = chained ? 0 : 1,
                           .tile_bytes = shape.tile.items * pass_.cell_size *
                                         ComplexBytes(pass_.precision),
                           .rings = sweeps - 1};
    for (int s = 0; s < sweeps && chained; ++s) {
      candidate.parts += BlocksPerTile(tiling, s, shape.sweeps[s]);
    }
    if (!chained) {
      candidate.block.shared_bytes = static_cast<int>(candidate.tile_bytes);
    }
    for (int s = 0; s < sweeps; ++s) {
      candidate.block.Add(
          DemandOf(tiling, s, shape.sweeps[s]),
          static_cast<double>(BlocksPerTile(tiling, s, shape.sweeps[s])) /
              static_cast<double>(candidate.parts));
    }
    candidates_.push_back(std::move(candidate));
  }

  const Pass& pass_;
  const GpuLimits& limits_;
  std::vector<std::vector<SweepShape>> line_shapes_;
  std::vector<Candidate> candidates_;
};

}  // namespace

std::vector<Candidate> SweepCandidates(const Pass& pass,
                                       const GpuLimits& limits) {
  if (pass.sweeps.size() > internal::kMostSweeps) return {};
  return Search(pass, limits).Run();
}

}  // namespace ndfft::gpu
