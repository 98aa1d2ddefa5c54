#include "ndfft/fft/cpu/model/tiling_cost.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstdlib>

#include "ndfft/fft/cpu/kernel/dft.h"
#include "ndfft/fft/cpu/kernel/kernels.h"
#include "ndfft/fft/cpu/model/tiling.h"
#include "ndfft/fft/ir/pass.h"

namespace ndfft::cpu {
namespace {

using internal::Port;
using internal::Sweep;

// The arithmetic for each pack.
constexpr double kCyclesPerBit = 1.5;
constexpr double kCyclesPerPrime = 0.5;  // Times each large one.
constexpr double kWholeShare = 0.7;      // What is left with no buffer.

// Loading or storing a pack.
constexpr double kCopyCycles = 2;
constexpr double kRowCycles = 2;
constexpr double kTransposeCycles = 4;
constexpr double kGatherCyclesPerLane = 1.2;
constexpr double kScalarCyclesPerLane = 3;

constexpr double kTileCycles = 200;
constexpr double kLineCycles = 80;  // For the stages along one.

// Vectors of 64 bytes have fewer execution ports, and those of 16 have no fused
// multiply-add.
constexpr double kWideSlowdown = 1.4;
constexpr double kBaselineSlowdown = 1.8;

double PackCycles(const Sweep& sweep) {
  double cycles = kCyclesPerBit * std::log2(2 * sweep.length);
  for (const int prime : Dft::LargePrimes(sweep.length)) {
    cycles += kCyclesPerPrime * prime;
  }
  return sweep.filter ? 2 * cycles : cycles;
}

bool StaysInRegisters(const Sweep& sweep, const Tiling& tiling) {
  const bool interleaved =
      sweep.domain == internal::Domain::kComplex && !sweep.filter;
  return tiling.idle_lanes == 0 &&
         (interleaved || tiling.lanes == Lanes::kAcross) &&
         tiling.kernels->Whole(tiling.lanes,
                               tiling.packs)[Format::kInterleaved] != nullptr;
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

// What idle lanes, and the overlap of the cross stage's last square, multiply
// the arithmetic along a line by.
double WasteAlong(const Sweep& sweep, const Tiling& tiling) {
  const int64_t lanes = tiling.kernels->lanes;
  const int64_t packs = DftLength(sweep) / (lanes - tiling.idle_lanes);
  const int64_t crossed = (packs + lanes - 1) / lanes * lanes;
  return static_cast<double>(crossed * lanes) /
         static_cast<double>(DftLength(sweep));
}

// How often a row of lines fills the lanes.
int64_t Fillings(const Tiling& tiling) {
  const int64_t lines = tiling.lines.extent;
  const int64_t lanes = tiling.kernels->lanes;
  if (tiling.lanes == Lanes::kAlong) return lines;
  if (tiling.lanes == Lanes::kRows) return lines / lanes + lines % lanes;
  return (lines + lanes - 1) / lanes;
}

// `per_pack` is the arithmetic.
double Cycles(const Sweep& sweep, const Tiling& tiling, double per_pack) {
  if (tiling.packs * tiling.kernels->pack_bytes() > kCacheBytes / 2) {
    per_pack *= 2;
  }
  per_pack += MoveCycles(sweep.source,
                         SourceDistance(sweep.source, tiling.lines), tiling) +
              MoveCycles(sweep.target,
                         TargetDistance(sweep.target, tiling.lines), tiling);
  if (tiling.kernels->vector_bytes() > 32) per_pack *= kWideSlowdown;
  if (tiling.kernels->vector_bytes() < 32) per_pack *= kBaselineSlowdown;
  const int64_t rows = Count(tiling.faster) * Count(tiling.slower);
  return static_cast<double>(rows * Fillings(tiling)) *
             static_cast<double>(tiling.packs) * per_pack +
         kTileCycles * static_cast<double>(tiling.tiles);
}

}  // namespace

double SweepCycles(const Sweep& sweep, const Tiling& tiling) {
  const double cycles = PackCycles(sweep);
  if (StaysInRegisters(sweep, tiling)) {
    return Cycles(sweep, tiling, kWholeShare * cycles);
  }
  if (tiling.lanes != Lanes::kAlong) return Cycles(sweep, tiling, cycles);
  // With idle lanes the lines are copied, so that they can be read past their
  // ends.
  const double copy = tiling.idle_lanes == 0 ? 0 : kCopyCycles;
  const double start = kLineCycles / static_cast<double>(tiling.packs);
  return Cycles(sweep, tiling,
                cycles * WasteAlong(sweep, tiling) + copy + start);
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
