#include "ndfft/fft/cpu/chip.h"

#include <algorithm>
#include <cstdint>
#include <optional>

#include "ndfft/fft/cpu/dft.h"
#include "ndfft/fft/cpu/kernels.h"
#include "ndfft/fft/cpu/tiling.h"
#include "ndfft/fft/planner/explain.h"
#include "ndfft/fft/planner/factors.h"

namespace ndfft::cpu {
namespace {

using internal::Element;
using internal::Factors;
using internal::Lines;
using internal::Precision;

// The longest line to transform along itself, and the longest column of packs.
constexpr int64_t kLineBytes = 512 << 10;
constexpr int64_t kColumnPoints = 4096;
// Below this length, idle lanes cost less than a second sweep.
constexpr int64_t kShortestSplit = 100;

constexpr int64_t kNearCellBytes = 256 << 10;
constexpr int64_t kCellBytes = 4 << 20;
constexpr double kMemoryCyclesPerByte = 0.2;
constexpr double kFarCellCyclesPerByte = 0.1;

}  // namespace

int CpuChip::LargestRadix(Precision /*precision*/) const { return 13; }

// A multiple of the lanes, so that a line can be transformed along itself.
int64_t CpuChip::FastLength(const Lines& lines) const {
  const int64_t lanes = kernels_.back().lanes;
  int64_t unit = lines.real ? 2 : 1;
  if (lines.length > unit * lanes * lanes * 3 / 4) unit *= kernels_[0].lanes;
  return unit * internal::NextSmooth((lines.length + unit - 1) / unit, 5);
}

Factors CpuChip::Split(const Lines& lines) const {
  const int64_t points = lines.length / (lines.real ? 2 : 1);
  const Kernels& narrowest = kernels_.back();
  const bool few = 2 * lines.count <= narrowest.lanes;
  const bool along = (lines.contiguous || few) &&
                     Dft::FitsAlong(narrowest, points) &&
                     points * Element{lines.precision}.bytes() <= kLineBytes;
  const bool across = points <= (few ? kShortestSplit : kColumnPoints);
  if (along || across) return {lines.length};
  return internal::SplitEvenly(lines,
                               std::min(kColumnPoints, lines.length - 1));
}

// An odd number of cache lines.
int64_t CpuChip::CellPitch(int64_t extent, Precision precision) const {
  const int64_t line = 64 / Element{precision}.bytes();
  return extent < 2 * line ? extent : ((extent + line - 1) / line | 1) * line;
}

std::optional<double> CpuChip::Cost(const internal::Pass& pass) const {
  if (pass.cell_size > kCellBytes / Element{pass.precision}.bytes()) {
    return std::nullopt;
  }
  const int64_t cell_bytes = pass.cell_size * Element{pass.precision}.bytes();
  double cycles = 0;
  for (const internal::Sweep& sweep : pass.sweeps) {
    cycles += ChooseTiling(kernels_, sweep, SweepLoops(pass, sweep)).cycles;
    if (sweep.target.slot == internal::Slot::kCell &&
        cell_bytes > kNearCellBytes) {
      cycles += 2 * kFarCellCyclesPerByte * static_cast<double>(cell_bytes);
    }
  }
  if (pass.sweeps.size() > 1) cycles *= static_cast<double>(Count(pass.outer));
  return cycles + kMemoryCyclesPerByte * static_cast<double>(BytesMoved(pass));
}

}  // namespace ndfft::cpu
