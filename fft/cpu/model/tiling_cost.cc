#include "ndfft/fft/cpu/model/tiling_cost.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <optional>

#include "ndfft/fft/cpu/kernel/fold.h"
#include "ndfft/fft/cpu/kernel/kernels.h"
#include "ndfft/fft/cpu/kernel/stage_list.h"
#include "ndfft/fft/cpu/model/ends.h"
#include "ndfft/fft/cpu/model/tiling.h"
#include "ndfft/fft/ir/pass.h"

namespace ndfft::cpu {
namespace {

using internal::Port;
using internal::Sweep;

// The arithmetic for each pack.
constexpr double kCyclesPerBit = 1.5;
constexpr double kCyclesPerPrime = 0.49;  // Times each large one.
constexpr double kEndCycles = 4;          // Of the first and the last stage.
constexpr double kCrossCyclesPerBit = 2.7;
constexpr double kSharingCycles = 1.7;  // For each line in the lanes.
constexpr double kTurnCycles = 9.2;
constexpr double kMatrixCycles = 5.2;  // For each point that meets the pack.
constexpr double kPairAcrossCycles = 7.3;
constexpr double kPairAlongCycles = 6.7;
constexpr double kProductCycles = 4.7;

// Loading or storing a pack.
constexpr double kCopyCycles = 7;
constexpr double kConversionCycles = 3;  // A copy that keeps the order.
constexpr double kRowCycles = 0.58;
constexpr double kTransposeCyclesPerBit = 1.4;
constexpr double kGatherCyclesPerLane = 1;
constexpr double kLoneGatherCyclesPerLane = 1.3;  // Along a strided line.
constexpr double kAliasedCyclesPerLane = 3;  // If all share a set of the cache.
constexpr double kScalarCyclesPerLane = 2.4;

constexpr double kTileCycles = 100;
constexpr double kMoveCycles = 87;  // For each end of a tile that is copied.
constexpr double kOverlapCycles = 50;
constexpr double kCallCycles = 31;  // Of a kernel.
constexpr double kLineCycles = 17;

// A column that outgrows the first cache pays this share of its time again.
constexpr int64_t kFirstCacheBytes = 32 << 10;
constexpr int kFirstCacheWays = 8;
constexpr double kFarShare = 0.12;
constexpr double kFartherShare = 0.36;

constexpr int64_t kWidestFold = 512;

// Vectors of 64 bytes have fewer execution ports, and those of 16 have no fused
// multiply-add.
constexpr double kWideSlowdown = 1.2;
constexpr double kBaselineSlowdown = 1.15;

double Groups(int64_t count, int64_t size) {
  return static_cast<double>(CountGroups(count, size));
}

double PackCycles(int64_t length) {
  double cycles = kEndCycles + kCyclesPerBit * std::log2(length);
  for (const int prime : LargePrimes(length)) cycles += kCyclesPerPrime * prime;
  return cycles;
}

// For the DFT of one column, with lines across the lanes.
double ColumnCycles(const Kernels& kernels, Lanes lanes, int64_t length) {
  const double cycles = static_cast<double>(length) * PackCycles(length);
  if (IsWhole(kernels, lanes, length, {})) return cycles;
  return cycles + kLineCycles * std::ceil(std::log2(length) / 3);
}

// For the DFTs of the lines that share the lanes.
double FoldCycles(const Kernels& kernels, int64_t length, Fold fold) {
  const int64_t width = fold.width;
  const int64_t rows = length / width;
  if (rows == 1) {
    const int64_t half = length / 2;
    return 2 * kCallCycles + kMatrixCycles * static_cast<double>(half) *
                                 Groups(half, kernels.lanes);
  }
  const double down = static_cast<double>(rows) * PackCycles(rows);
  if (fold.Crosses(kernels)) {
    const double cycles = down + Groups(rows, width) *
                                     static_cast<double>(width) *
                                     (kCrossCyclesPerBit * std::log2(width) +
                                      kSharingCycles * fold.lines);
    return IsWhole(kernels, Lanes::kAlong, length, fold)
               ? cycles
               : cycles + kLineCycles * std::ceil(std::log2(rows) / 3);
  }
  const double columns = Groups(width, kernels.lanes);
  const double turned = Groups(rows, kernels.lanes);
  const double packs = columns * turned * kernels.lanes;
  const double copy =
      width < kernels.lanes ? 2 * kCallCycles + kCopyCycles * packs : 0;
  return columns * down + copy + kTurnCycles * packs +
         turned * ColumnCycles(kernels, Lanes::kAcross, width) +
         kCallCycles * (2 + columns + turned);
}

// For a step that pairs the points of one column.
double PairCycles(const Kernels& kernels, Lanes lanes, int64_t length) {
  if (lanes != Lanes::kAlong) {
    return kPairAcrossCycles * static_cast<double>(length);
  }
  return kLineCycles + kPairAlongCycles * 2 * Groups(length / 2, kernels.lanes);
}

// For the transforms of one column.
double DftCycles(const Sweep& sweep, const Kernels& kernels, Lanes lanes,
                 Fold fold) {
  const int64_t length = DftLength(sweep);
  const bool along = lanes == Lanes::kAlong;
  double cycles = along ? FoldCycles(kernels, length, fold) / fold.lines
                        : ColumnCycles(kernels, lanes, length);
  if (sweep.domain != internal::Domain::kComplex) {
    cycles += PairCycles(kernels, lanes, length);
  }
  return sweep.filter ? 2 * cycles : cycles;
}

// The share of a line's entries that do not lie forwards, with their own sign.
double TwistedShare(const internal::Placement& placement) {
  if (placement.framed) return 0;
  double all = 0;
  double twisted = 0;
  for (const internal::Run& run : placement.runs) {
    const auto size = static_cast<double>(run.high - run.low);
    all += size;
    twisted += run.slope != 1 || run.negated ? size : 0;
  }
  return twisted / std::max(all, 1.0);
}

// To copy a pack's worth of entries. Lines lie `distance` apart.
double CopyCycles(const End& end, int64_t distance, const Tiling& tiling) {
  const Port& port = end.port;
  const int lanes = tiling.kernels->lanes;
  const bool apart = port.memory.element.parts != internal::Parts::kInterleaved;
  const int gathered = apart ? 2 * lanes : lanes;
  const bool ordered = IsOrdered(port, end.points);
  const bool ready = ordered && FormatOf(end, *tiling.kernels, tiling.lanes);
  const double plain = ready ? 0 : ordered ? kConversionCycles : kCopyCycles;
  if (tiling.lanes == Lanes::kRows) return kRowCycles;
  if (tiling.lanes == Lanes::kAlong) {
    if (IsContiguous(port)) return plain;
    // Every other real takes a shuffle, and no gather.
    const bool alternate = apart && !end.stores && PointDistance(port) == 2;
    return alternate ? 2 * kCopyCycles : kLoneGatherCyclesPerLane * gathered;
  }
  if (end.factor && distance == 0) return 0;
  if (tiling.lines.extent < lanes) {
    return kScalarCyclesPerLane * static_cast<double>(tiling.lines.extent) *
           (apart ? 1.5 : 1);
  }
  if (std::abs(distance) <= 1) return plain;
  const bool aliases = lanes > kFirstCacheWays &&
                       distance * port.memory.element.bytes() % 4096 == 0;
  return std::lerp(
      kTransposeCyclesPerBit * std::log2(2 * lanes),
      (aliases ? kAliasedCyclesPerLane : kGatherCyclesPerLane) * gathered,
      PointDistance(port) == 1 ? TwistedShare(port.placement) : 1);
}

// What an end adds to a column, and to a tile.
struct Extra {
  double column = 0;
  double tile = 0;

  void Add(const End& end, int64_t distance, const Tiling& tiling) {
    const double entries = EntriesPerLine(end.port.placement, end.points);
    const bool reals = end.real || HoldsPartsApart(end.port.placement);
    const int lanes = tiling.lanes == Lanes::kAlong ? tiling.kernels->lanes : 1;
    const double packs = entries / (reals ? 2 : 1) / lanes;
    const double copy = CopyCycles(end, distance, tiling);
    const bool product = end.weighed || end.factor;
    column += packs * (copy + (product ? kProductCycles : 0));
    tile += (copy > 0 ? kMoveCycles : 0) + (product ? kMoveCycles : 0);
  }
};

// How often a row of lines fills the lanes.
double Fillings(const Tiling& tiling) {
  const int64_t lines = tiling.lines.extent;
  const int64_t lanes = tiling.kernels->lanes;
  if (tiling.lanes == Lanes::kAlong) {
    const int64_t rest = lines % tiling.fold.lines;
    return static_cast<double>(lines + rest * (tiling.fold.lines - 1));
  }
  if (tiling.stacked) return static_cast<double>(tiling.row.extent);
  if (tiling.lanes == Lanes::kAcross) return Groups(lines, lanes);
  const int64_t whole = lines / lanes;
  return static_cast<double>(whole + lines % lanes);
}

// `extra` has all but the two ends.
double Cycles(const Ends& ends, const Tiling& tiling, Extra extra) {
  for (const End* end : {&ends.source, &ends.target}) {
    extra.Add(*end, end->Distance(tiling.lines), tiling);
  }
  const Kernels& kernels = *tiling.kernels;
  const int64_t bytes = tiling.packs * kernels.pack_bytes() * tiling.fold.lines;
  double column = extra.column;
  if (2 * bytes > kFirstCacheBytes) column *= 1 + kFarShare;
  if (2 * bytes > kCacheBytes) column *= 1 + kFartherShare;
  if (kernels.vector_bytes() > 32) column *= kWideSlowdown;
  if (kernels.vector_bytes() < 32) column *= kBaselineSlowdown;
  const int64_t rows = Count(tiling.faster) * Count(tiling.slower);
  // Columns that are not adjacent are copied one by one.
  if (tiling.stacked) column += extra.tile / 2;
  const bool overlaps = tiling.ragged_lines > tiling.column_lines();
  return static_cast<double>(rows) *
             (Fillings(tiling) * column +
              (overlaps ? kOverlapCycles + extra.tile : 0)) +
         static_cast<double>(tiling.tiles) * (kTileCycles + extra.tile);
}

}  // namespace

double SweepCycles(const Sweep& sweep, const Ends& ends, const Tiling& tiling) {
  Extra extra = {DftCycles(sweep, *tiling.kernels, tiling.lanes, tiling.fold)};
  if (sweep.filter) {
    extra.Add({.port = *sweep.filter, .points = sweep.bins(), .factor = true},
              tiling.lines.strides.*FactorRole(*sweep.filter), tiling);
  }
  for (const End* end : {&ends.source, &ends.target}) {
    if (!end->order.is_weighted()) continue;
    extra.column +=
        end->order.kind == Order::Kind::kReflected
            ? PairCycles(*tiling.kernels, tiling.lanes, DftLength(sweep))
            : kProductCycles / 2 * static_cast<double>(tiling.packs);
  }
  if (sweep.twiddle_length != 0) {
    extra.column += 2 * kProductCycles * static_cast<double>(tiling.packs);
  }
  return Cycles(ends, tiling, extra);
}

double BundleCycles(const internal::Pass& pass, const Ends& items,
                    const Tiling& tiling) {
  Extra extra;
  for (const Sweep& sweep : pass.sweeps) {
    extra.column +=
        kCallCycles + DftCycles(sweep, *tiling.kernels, Lanes::kAcross, {}) *
                          static_cast<double>(Count(sweep.inner));
  }
  // Every stage goes through the whole bundle before the next one starts.
  if (2 * tiling.packs * tiling.kernels->pack_bytes() > kFirstCacheBytes) {
    extra.column *= 1 + kFartherShare;
  }
  return Cycles(items, tiling, extra);
}

std::optional<Fold> ChooseFold(const Kernels& kernels, int64_t length) {
  std::optional<Fold> best;
  double least = HUGE_VAL;
  for (int64_t width = 2;
       width <= kWidestFold && width * kernels.lanes <= length; ++width) {
    if (length % width != 0) continue;
    const double cycles = FoldCycles(kernels, length, {width});
    if (cycles >= least) continue;
    least = cycles;
    best = {width};
  }
  return best;
}

}  // namespace ndfft::cpu
