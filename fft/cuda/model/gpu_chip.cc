#include "ndfft/fft/cuda/model/gpu_chip.h"

#include <algorithm>
#include <cstdint>
#include <initializer_list>
#include <optional>

#include "ndfft/fft/cuda/model/cost_model.h"
#include "ndfft/fft/cuda/model/shape_search.h"
#include "ndfft/fft/cuda/model/tiling.h"
#include "ndfft/fft/planner/factors.h"

namespace ndfft::gpu {
namespace {

using internal::Factors;
using internal::Lines;

// A block takes enough strided lines to use this much of memory in a row.
constexpr int kLeastRunBytes = 64;
// A factor must have room for the largest prime and, if it is real, a 2.
constexpr int64_t kLeastLongest = int64_t{2} * kLargestRadix;
// The longest row worth a second DFT in the middle of a long convolution.
constexpr int64_t kLongestFilteredRow = 4096;
// So that a plan's scratch does not keep growing with the GPU's L2.
constexpr int64_t kMostChunkBytes = 16 << 20;

// The least number from n on that is a power of two times one of `odd_parts`.
int64_t NextOnMenu(int64_t n, std::initializer_list<int64_t> odd_parts) {
  int64_t best = 2 * n;
  for (int64_t length : odd_parts) {
    for (length *= 2; length < n;) length *= 2;
    best = std::min(best, length);
  }
  return best;
}

}  // namespace

bool GpuChip::IsSmooth(const Lines& lines) const {
  return internal::IsSmooth(lines.length, kLargestRadix);
}

bool GpuChip::FitsOnChip(const Lines& lines) const {
  const int64_t points = lines.real ? lines.length / 2 : lines.length;
  const int64_t together =
      lines.contiguous
          ? 1
          : std::min<int64_t>(lines.count,
                              kLeastRunBytes / ComplexBytes(lines.precision));
  // Large primes need more registers than a full block leaves.
  const int share = internal::IsSmooth(points, 7) ? 1 : 2;
  return points * together * share <= BlockCapacity(limits_, lines.precision);
}

// Few lengths are on the menu, so that lines of ever-changing length soon find
// all their kernels compiled.
int64_t GpuChip::FastLength(const Lines& lines) const {
  Lines fine = lines;
  fine.length = NextOnMenu(lines.length, {1, 3, 5, 7, 9});
  return FitsOnChip(fine) ? fine.length : NextOnMenu(lines.length, {1, 3, 5});
}

Factors GpuChip::Split(const Lines& lines) const {
  if (FitsOnChip(lines)) return {lines.length};
  const int64_t capacity = BlockCapacity(limits_, lines.precision);
  const int64_t longest = std::max<int64_t>(
      kLeastLongest, capacity * ComplexBytes(lines.precision) / kLeastRunBytes);
  if (lines.filtered && lines.contiguous) {
    // The rows take whatever varies, so the columns' kernels serve many
    // lengths.
    for (int64_t first = 64; first <= longest; first *= 4) {
      const int64_t row = lines.length / first;
      if (lines.length % first == 0 &&
          row <= std::min(capacity, kLongestFilteredRow)) {
        return {first, row};
      }
    }
  }
  return internal::SplitEvenly(
      lines,
      std::min(longest, std::max<int64_t>(kLeastLongest, lines.length - 1)));
}

// Short rows are shifted over the banks of shared memory. Long ones may lie in
// L2, and start on a sector.
int64_t GpuChip::CellPitch(int64_t extent, Precision) const {
  if (extent > 128) return DivideUp<int64_t>(extent, 4) * 4;
  const bool collides = extent == 4 || extent == 8 || extent % 16 == 0;
  return collides && extent < 128 ? extent + DivideUp<int64_t>(extent, 8)
                                  : extent;
}

int64_t GpuChip::ChunkBytes() const {
  return std::min(limits_.l2_bytes / 3, kMostChunkBytes);
}

std::optional<double> GpuChip::Cost(const internal::Pass& pass) const {
  const std::optional<PassShape> shape = ChooseShape(pass, limits_);
  if (!shape) return std::nullopt;
  return shape->cycles;
}

}  // namespace ndfft::gpu
