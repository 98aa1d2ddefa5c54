#include "ndfft/fft/cpu/model/tiling_cost.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <optional>

#include "ndfft/fft/cpu/kernel/fold.h"
#include "ndfft/fft/cpu/kernel/kernels.h"
#include "ndfft/fft/cpu/kernel/stage_list.h"
#include "ndfft/fft/cpu/model/tiling.h"
#include "ndfft/fft/ir/pass.h"

namespace ndfft::cpu {
namespace {

using internal::Port;
using internal::Sweep;

// The arithmetic for each pack.
constexpr double kCyclesPerBit = 1.5;
constexpr double kCyclesPerPrime = 0.5;  // Times each large one.
constexpr double kPairCycles = 3;  // Of a real line, times those in the lanes.
constexpr double kWholeShare = 0.7;  // What is left with no buffer.

// Loading or storing a pack.
constexpr double kCopyCycles = 2;
constexpr double kRowCycles = 1;
constexpr double kTransposeCycles = 4;
constexpr double kGatherCyclesPerLane = 1.2;
constexpr double kScalarCyclesPerLane = 3;

constexpr double kTileCycles = 200;
constexpr double kCallCycles = 25;  // Of a kernel.
constexpr double kTurnCycles = 4;   // For each pack, beyond the cross stage's.

// A column that outgrows the first cache pays this share of its arithmetic
// again.
constexpr int64_t kFirstCacheBytes = 32 << 10;
constexpr double kFarShare = 0.3;

constexpr int64_t kWidestFold = 512;

// Vectors of 64 bytes have fewer execution ports, and those of 16 have no fused
// multiply-add.
constexpr double kWideSlowdown = 1.2;
constexpr double kBaselineSlowdown = 1.8;

int64_t CountGroups(int64_t count, int64_t size) {
  return (count + size - 1) / size;
}

double PackCycles(int64_t length) {
  double cycles = kCyclesPerBit * std::log2(2 * length);
  for (const int prime : LargePrimes(length)) cycles += kCyclesPerPrime * prime;
  return cycles;
}

double PackCycles(const Sweep& sweep) {
  return PackCycles(sweep.length) * (sweep.filter ? 2 : 1);
}

bool StaysInRegisters(const Sweep& sweep, const Tiling& tiling) {
  return WholeDfts(*tiling.kernels, tiling.lanes, DftLength(sweep),
                   tiling.fold)[Format::kInterleaved] != nullptr &&
         (!sweep.filter || tiling.lanes == Lanes::kAcross);
}

// For the DFTs of `lines` lines of `length` points, across the lanes.
double ColumnCycles(const Kernels& kernels, int64_t lines, int64_t length) {
  const bool far = length * kernels.pack_bytes() > kFirstCacheBytes;
  const double column = static_cast<double>(length) * PackCycles(length) *
                        (far ? 1 + kFarShare : 1);
  const double calls = std::ceil(std::log2(length) / 3);
  return static_cast<double>(CountGroups(lines, kernels.lanes)) *
         (column + calls * kCallCycles);
}

// For the lines that share the lanes.
double FoldCycles(const Kernels& kernels, int64_t length, Fold fold) {
  const int64_t width = fold.width;
  const int64_t rows = length / width;
  if (rows == 1) {
    const int64_t half = length / 2;
    return 2 * kCallCycles +
           2.2 * static_cast<double>(half * CountGroups(half, kernels.lanes));
  }
  const double down = ColumnCycles(kernels, width, rows);
  if (fold.Crosses(kernels)) {
    return down + kCallCycles +
           kCyclesPerBit * std::log2(width) *
               static_cast<double>(CountGroups(rows, width) * width);
  }
  const int64_t columns = CountGroups(width, kernels.lanes);
  const auto turned = static_cast<double>(
      columns * CountGroups(rows, kernels.lanes) * kernels.lanes);
  const double copy =
      width < kernels.lanes ? kCallCycles + kCopyCycles * turned : 0;
  return down + copy + kTurnCycles * turned +
         kCallCycles * static_cast<double>(columns) +
         ColumnCycles(kernels, rows, width);
}

// The arithmetic for each pack of a line.
double CyclesAlong(const Sweep& sweep, const Tiling& tiling) {
  const int64_t length = DftLength(sweep);
  const int lines = tiling.fold.lines;
  const auto packs = static_cast<double>(tiling.packs);
  double cycles =
      StaysInRegisters(sweep, tiling) && tiling.fold.width != length
          ? kWholeShare * PackCycles(length)
          : FoldCycles(*tiling.kernels, length, tiling.fold) / (packs * lines);
  if (sweep.domain != internal::Domain::kComplex) {
    cycles += kPairCycles * lines + kCallCycles / packs;
  }
  return sweep.filter ? 2 * cycles : cycles;
}

// For each pack. `distance` lies between neighbouring lines.
double MoveCycles(const Port& port, int64_t distance, const Tiling& tiling) {
  if (tiling.lanes == Lanes::kRows) return kRowCycles;
  const double gather = kGatherCyclesPerLane * tiling.kernels->lanes;
  // A strided line alone uses little of each cache line that it touches.
  if (tiling.lanes == Lanes::kAlong) return IsContiguous(port) ? 0 : 2 * gather;
  if (tiling.lines.extent < tiling.kernels->lanes) {
    return kScalarCyclesPerLane * static_cast<double>(tiling.lines.extent);
  }
  if (std::abs(distance) <= 1) return 0;
  if (!IsContiguous(port)) return gather;
  const double entries = EntriesPerLine(port.placement, port.placement.length);
  return kTransposeCycles *
         std::min(1.0, entries / static_cast<double>(tiling.packs));
}

// How often a row of lines fills the lanes.
int64_t Fillings(const Tiling& tiling) {
  const int64_t lines = tiling.lines.extent;
  const int64_t lanes = tiling.kernels->lanes;
  if (tiling.lanes == Lanes::kAlong) {
    return CountGroups(lines, tiling.fold.lines) * tiling.fold.lines;
  }
  if (tiling.lanes == Lanes::kRows) return lines / lanes + lines % lanes;
  return CountGroups(lines, lanes);
}

// `per_pack` is the arithmetic.
double Cycles(const Sweep& sweep, const Tiling& tiling, double per_pack) {
  if (tiling.packs * tiling.kernels->pack_bytes() > kCacheBytes / 2) {
    per_pack *= 2;
  }
  // Every other real takes a shuffle, and no gather.
  const bool alternate = tiling.lanes == Lanes::kAlong && sweep.real_source() &&
                         PointDistance(sweep.source) == 2;
  per_pack +=
      (alternate
           ? kTransposeCycles
           : MoveCycles(sweep.source,
                        SourceDistance(sweep.source, tiling.lines), tiling)) +
      MoveCycles(sweep.target, TargetDistance(sweep.target, tiling.lines),
                 tiling);
  if (tiling.kernels->vector_bytes() > 32) per_pack *= kWideSlowdown;
  if (tiling.kernels->vector_bytes() < 32) per_pack *= kBaselineSlowdown;
  const int64_t rows = Count(tiling.faster) * Count(tiling.slower);
  return static_cast<double>(rows * Fillings(tiling)) *
             static_cast<double>(tiling.packs) * per_pack +
         kTileCycles * static_cast<double>(tiling.tiles);
}

}  // namespace

double SweepCycles(const Sweep& sweep, const Tiling& tiling) {
  if (tiling.lanes == Lanes::kAlong) {
    return Cycles(sweep, tiling, CyclesAlong(sweep, tiling));
  }
  const double share = StaysInRegisters(sweep, tiling) ? kWholeShare : 1;
  return Cycles(sweep, tiling, share * PackCycles(sweep));
}

std::optional<Fold> ChooseFold(const Kernels& kernels, int64_t length) {
  std::optional<Fold> best;
  double least = HUGE_VAL;
  if (length / 2 >= kernels.lanes && length <= kLongestMatrixLine) {
    best = {length};
    least = FoldCycles(kernels, length, *best);
  }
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

double BundleCycles(const internal::Pass& pass, const Sweep& items,
                    const Tiling& tiling) {
  double cycles = 0;
  for (const Sweep& sweep : pass.sweeps) {
    cycles += PackCycles(sweep) *
              static_cast<double>(DftLength(sweep) * Count(sweep.inner));
  }
  return Cycles(items, tiling, cycles / static_cast<double>(tiling.packs));
}

}  // namespace ndfft::cpu
