#include "ndfft/fft/cpu/model/chip.h"

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <optional>

#include "ndfft/fft/cpu/kernel/kernels.h"
#include "ndfft/fft/cpu/kernel/stage_list.h"
#include "ndfft/fft/cpu/model/pass_tiling.h"
#include "ndfft/fft/cpu/model/tiling.h"
#include "ndfft/fft/cpu/model/tiling_cost.h"
#include "ndfft/fft/ir/explain.h"
#include "ndfft/fft/planner/factors.h"

namespace ndfft::cpu {
namespace {

using internal::Element;
using internal::Factors;
using internal::Lines;
using internal::Precision;

// The longest lines to transform along themselves. That is the fastest way, but
// only one thread can work on a line.
constexpr int64_t kLongestLineBytes = 4 << 20;
constexpr int64_t kLongestLoneLineBytes = 1 << 20;
constexpr int64_t kFewLines = 4;

// Up to these lengths, idle lanes cost less than a second sweep.
constexpr int64_t kShortestSplit = 50;
constexpr int64_t kShortestRealSplit = 200;

constexpr int64_t kLargestCellBytes = 4 << 20;
constexpr double kMemoryCyclesPerByte = 0.2;
constexpr double kFarCellCyclesPerByte = 0.2;

// Items that are interleaved in memory, as channels are, each fetch the lines
// that they share.
double ItemsPerCacheLine(const internal::Pass& pass) {
  if (pass.outer.empty()) return 1;
  const internal::Port& target = pass.sweeps.back().target;
  const int64_t distance = std::abs(TargetDistance(target, pass.outer[0])) *
                           target.memory.element.bytes();
  return static_cast<double>(
      std::clamp<int64_t>(kCacheLineBytes / std::max<int64_t>(distance, 1), 1,
                          pass.outer[0].extent));
}

}  // namespace

// The matrix of a large prime costs in proportion to the prime, and more if too
// few lines are there to fill the lanes. Bluestein's algorithm does not.
bool CpuChip::IsSmooth(const Lines& lines) const {
  if (!internal::IsSmooth(lines.length, kLargestPrime)) return false;
  if (lines.length <= kLongestMatrixLine) return true;
  const int64_t lanes = kernels_[0].lanes;
  int64_t cost = 0;
  for (const int prime : LargePrimes(lines.length)) {
    const int64_t busy = std::min(lanes, lines.count) * (lines.length / prime);
    cost += prime * lanes / std::min(lanes, busy);
  }
  return cost <= kLargestPrime;
}

// A multiple of the lanes, so that a line can be transformed along itself.
int64_t CpuChip::FastLength(const Lines& lines) const {
  int64_t unit = lines.real ? 2 : 1;
  for (const Kernels& kernels : kernels_) {
    if (4 * lines.length > 3 * unit * kernels.lanes * kernels.lanes) {
      unit *= kernels.lanes;
      break;
    }
  }
  return unit * internal::NextSmooth((lines.length + unit - 1) / unit, 5);
}

Factors CpuChip::Split(const Lines& lines) const {
  const int64_t points = lines.length / (lines.real ? 2 : 1);
  const int64_t bytes = points * Element{lines.precision}.bytes();
  const bool few = lines.count < kFewLines;
  const bool along =
      bytes <= (few ? kLongestLoneLineBytes : kLongestLineBytes) &&
      std::ranges::any_of(kernels_, [&](const Kernels& kernels) {
        return FitsMatrix(kernels, points) || ChooseFold(kernels, points);
      });
  const bool prime = lines.length <= kLargestPrime &&
                     internal::Divisors(lines.length).size() == 2;
  const int64_t shortest = lines.real ? kShortestRealSplit : kShortestSplit;
  const bool across =
      few ? prime || lines.length <= shortest : points <= kLongestAcross;
  if (across || (along && (lines.contiguous || few))) return {lines.length};
  return internal::SplitEvenly(lines,
                               std::min(kLongestAcross, lines.length - 1));
}

// An odd number of cache lines.
int64_t CpuChip::CellPitch(int64_t extent, Precision precision) const {
  const int64_t line = kCacheLineBytes / Element{precision}.bytes();
  return extent < 2 * line ? extent : ((extent + line - 1) / line | 1) * line;
}

// About a core's share of the last cache, and enough work for many threads.
int64_t CpuChip::ChunkBytes() const { return 4 << 20; }

std::optional<double> CpuChip::Cost(const internal::Pass& pass) const {
  if (pass.cell_size > kLargestCellBytes / Element{pass.precision}.bytes()) {
    return std::nullopt;
  }
  const auto cells = static_cast<double>(pass.sweeps.size() - 1);
  double cycles = TilePass(kernels_, pass).cycles;
  if (2 * CellBytes(pass) > kCacheBytes) {
    cycles += kFarCellCyclesPerByte * cells *
              static_cast<double>(CellBytes(pass)) *
              static_cast<double>(Count(pass.outer));
  }
  double bytes = static_cast<double>(BytesMoved(pass));
  if (cells > 0) bytes *= ItemsPerCacheLine(pass);
  return cycles + kMemoryCyclesPerByte * bytes;
}

}  // namespace ndfft::cpu
