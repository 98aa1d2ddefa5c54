#include "ndfft/fft/cpu/tiling.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstdlib>

#include "absl/types/span.h"
#include "ndfft/fft/cpu/dft.h"
#include "ndfft/fft/cpu/kernels.h"
#include "ndfft/fft/planner/pass.h"

namespace ndfft::cpu {
namespace {

using internal::Loop;
using internal::Loops;
using internal::Port;
using internal::Sweep;

// Cycles for each pack.
constexpr double kCyclesPerBit = 1.5;
constexpr double kTransposeCycles = 5;
constexpr double kGatherCyclesPerLane = 3;
// Cycles for each tile.
constexpr double kTileCycles = 100;
// Vectors of 64 bytes have fewer execution ports, and those of 16 have no fused
// multiply-add.
constexpr double kWideSlowdown = 1.4;
constexpr double kBaselineSlowdown = 1.3;

// A tile stays in the first cache if it can, and else in the second.
constexpr int64_t kNearBytes = 8 << 10;
constexpr int64_t kFarBytes = kCacheBytes / 2;
// The bytes of a tile's rows. Memory delivers cache lines in pairs.
constexpr int64_t kShortestRow = 128;
constexpr int64_t kLongestRow = 512;

bool LanesAreNeighbours(const Port& port, int64_t offset, const Loop& lines) {
  return std::abs(LineDistance(port.placement, port.stride, offset,
                               lines.strides)) <= 1;
}

double MoveCycles(const Port& port, int64_t offset, const Tiling& tiling) {
  const bool contiguous = port.stride == 1 && port.placement.step == 1;
  const double gather = kGatherCyclesPerLane * tiling.kernels->lanes;
  // A strided line alone uses little of each cache line that it touches.
  if (tiling.lanes == Lanes::kAlong) return contiguous ? 0 : 2 * gather;
  if (tiling.lines.extent < tiling.kernels->lanes) {
    return kGatherCyclesPerLane * static_cast<double>(tiling.lines.extent);
  }
  if (LanesAreNeighbours(port, offset, tiling.lines)) return 0;
  return contiguous ? kTransposeCycles : gather;
}

int64_t TileColumns(const Sweep& sweep, const Tiling& tiling) {
  const int64_t bytes = tiling.packs * tiling.kernels->pack_bytes();
  int64_t columns = kNearBytes / bytes;
  const internal::Strides& step = tiling.lines.strides;
  if (tiling.lanes == Lanes::kAcross &&
      (LanesAreNeighbours(sweep.source, step.source, tiling.lines) ||
       LanesAreNeighbours(sweep.target, step.target, tiling.lines))) {
    const int64_t pack = tiling.kernels->pack_bytes();
    columns = std::max(
        columns,
        std::clamp(kFarBytes / bytes, kShortestRow / pack, kLongestRow / pack));
  }
  return std::max<int64_t>(
      1, std::min(columns, tiling.lines.extent / tiling.column_lines()));
}

double Cycles(const Sweep& sweep, const Tiling& tiling) {
  const auto packs = static_cast<double>(tiling.packs);
  const internal::Strides& step = tiling.lines.strides;
  double per_pack =
      kCyclesPerBit * std::log2(2 * sweep.length) * (sweep.filter ? 2 : 1);
  if (tiling.packs * tiling.kernels->pack_bytes() > kFarBytes) per_pack *= 2;
  per_pack += MoveCycles(sweep.source, step.source, tiling) +
              MoveCycles(sweep.target, step.target, tiling);
  if (tiling.kernels->vector_bytes() > 32) per_pack *= kWideSlowdown;
  if (tiling.kernels->vector_bytes() < 32) per_pack *= kBaselineSlowdown;
  const double columns = std::ceil(static_cast<double>(tiling.lines.extent) /
                                   static_cast<double>(tiling.column_lines()));
  return static_cast<double>(Count(tiling.others)) * columns *
         (packs * per_pack + kTileCycles / static_cast<double>(tiling.columns));
}

Tiling TileAlongLoop(const Kernels& kernels, Lanes lanes, const Sweep& sweep,
                     const Loops& loops, size_t index) {
  Tiling tiling = {
      .kernels = &kernels,
      .lanes = lanes,
      .others = loops,
      .packs = DftLength(sweep) / (lanes == Lanes::kAlong ? kernels.lanes : 1)};
  if (!loops.empty()) {
    tiling.lines = loops[index];
    tiling.others.erase(tiling.others.begin() + index);
  }
  tiling.columns = TileColumns(sweep, tiling);
  tiling.cycles = Cycles(sweep, tiling);
  return tiling;
}

}  // namespace

Tiling ChooseTiling(absl::Span<const Kernels> kernels, const Sweep& sweep,
                    const Loops& loops) {
  Tiling best = {.cycles = HUGE_VAL};
  const auto consider = [&](const Tiling& tiling) {
    if (tiling.cycles < best.cycles) best = tiling;
  };
  const int64_t length = DftLength(sweep);
  for (const Kernels& candidate : kernels) {
    if (sweep.twiddle_length == 0 && Dft::FitsAlong(candidate, length)) {
      consider(TileAlongLoop(candidate, Lanes::kAlong, sweep, loops, 0));
    }
  }
  if (length > kLongestAcross && best.kernels != nullptr) return best;
  for (const Kernels& candidate : kernels) {
    for (size_t i = 0; i < std::max<size_t>(1, loops.size()); ++i) {
      consider(TileAlongLoop(candidate, Lanes::kAcross, sweep, loops, i));
    }
  }
  return best;
}

}  // namespace ndfft::cpu
