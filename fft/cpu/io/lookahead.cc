#include "ndfft/fft/cpu/io/lookahead.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "ndfft/fft/cpu/kernel/kernels.h"
#include "ndfft/fft/cpu/model/tiling.h"
#include "ndfft/fft/ir/pass.h"

namespace ndfft::cpu {
namespace {

using internal::Port;

// The list is done a little before the tile is, so that its last lines arrive
// in time.
constexpr double kHaste = 1.15;

struct Side {
  int64_t count;
  int64_t distance;
};

// A line that is extended by its mirror image loads each entry twice.
int64_t DistinctEntries(const internal::Placement& placement, int64_t points) {
  const auto entries =
      static_cast<int64_t>(std::ceil(EntriesPerLine(placement, points)));
  return IsUniform(placement) ? std::min(entries, EntryLimit(placement))
                              : entries;
}

// The offsets of the cache lines of a tile at one port; none if it is too large
// to stay in the cache, or runs backwards.
std::vector<int32_t> Footprint(const Port& port, int64_t points, Side lines) {
  const int64_t bytes = port.memory.element.bytes();
  // The runs of a whole line fill each other's gaps.
  const int64_t stride =
      port.placement.step > 1 ? PointDistance(port) : port.memory.stride;
  Side inner = {DistinctEntries(port.placement, points), stride * bytes};
  Side outer = {lines.count,
                lines.count == 1 ? INT32_MAX : lines.distance * bytes};
  if (outer.distance < inner.distance) std::swap(inner, outer);
  if (inner.distance < 0 || inner.distance > kCacheLineBytes) return {};
  int64_t row = (inner.count - 1) * inner.distance + bytes;
  if (outer.distance <= row) {
    row += (std::exchange(outer.count, 1) - 1) * outer.distance;
  }
  if (row * outer.count > kCacheBytes) return {};

  // The line in which a row starts is usually the one in which the row of the
  // tile before has ended.
  std::vector<int32_t> offsets;
  for (int64_t i = 0; i < outer.count; ++i) {
    for (int64_t start = 0; start < row; start += kCacheLineBytes) {
      offsets.push_back(static_cast<int32_t>(
          i * outer.distance + std::min(start + kCacheLineBytes, row) - 1));
    }
  }
  return offsets;
}

std::vector<int32_t> Repeated(std::vector<int32_t> list, Side copies) {
  const size_t size = list.size();
  list.resize(size * copies.count);
  for (size_t i = size; i < list.size(); ++i) {
    list[i] = static_cast<int32_t>(list[i - size] + copies.distance);
  }
  return list;
}

std::vector<Prefetch::Lines> InPairs(const std::vector<int32_t>& list) {
  std::vector<Prefetch::Lines> pairs((list.size() + 1) / 2);
  for (size_t i = 0; i < pairs.size(); ++i) {
    pairs[i] = {list[2 * i], list[std::min(2 * i + 1, list.size() - 1)]};
  }
  return pairs;
}

// The shorter list is stretched, so that both advance at an even pace.
std::vector<Prefetch::Lines> SideBySide(const std::vector<int32_t>& a,
                                        const std::vector<int32_t>& b) {
  std::vector<Prefetch::Lines> pairs(std::max(a.size(), b.size()));
  for (size_t i = 0; i < pairs.size(); ++i) {
    pairs[i] = {a[i * a.size() / pairs.size()], b[i * b.size() / pairs.size()]};
  }
  return pairs;
}

}  // namespace

Lookahead::Lookahead(const Ends& ends, const Tiling& tiling, Far far,
                     double visits) {
  std::vector<int32_t> lists[2];
  int sides = 0;
  for (const End* end : {&ends.source, &ends.target}) {
    if (!(end->stores ? far.target : far.source)) continue;
    const int64_t bytes = end->port.memory.element.bytes();
    bases_[sides] = {end->stores, bytes,
                     bytes * end->Distance({.strides = {.phase = 1}}),
                     bytes * end->Distance({.strides = {.origin = 1}})};
    const int64_t stacks = tiling.stacked ? tiling.columns : 1;
    const int64_t lines = tiling.columns / stacks * tiling.column_lines();
    lists[sides] = Repeated(
        Footprint(end->port, end->points, {lines, end->Distance(tiling.lines)}),
        {stacks, bytes * end->Distance(tiling.row)});
    if (!lists[sides].empty()) ++sides;
  }
  if (sides == 1) bases_[1] = bases_[0];
  lines_ = sides == 1 ? InPairs(lists[0]) : SideBySide(lists[0], lists[1]);
  const double vectors =
      2 * visits * static_cast<double>(tiling.packs * tiling.columns);
  rate_ =
      static_cast<int>(std::ceil(kHaste * static_cast<double>(lines_.size()) *
                                 Prefetch::kRateVectors / vectors));
}

}  // namespace ndfft::cpu
