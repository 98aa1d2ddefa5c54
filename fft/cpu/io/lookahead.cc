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

struct Side {
  int64_t count;
  int64_t distance;
};

// The offsets of the cache lines of a tile at one port; none if it is too large
// to stay in the cache, or runs backwards.
std::vector<int32_t> Footprint(const Port& port, int64_t points, Side lines) {
  const int64_t bytes = port.memory.element.bytes();
  // The runs of a whole line fill each other's gaps.
  const int64_t stride =
      port.placement.step > 1 ? PointDistance(port) : port.memory.stride;
  Side inner = {
      static_cast<int64_t>(std::ceil(EntriesPerLine(port.placement, points))),
      stride * bytes};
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

}  // namespace

Lookahead::Lookahead(const Ends& ends, const Tiling& tiling, Far far,
                     double visits) {
  const Port& source = ends.source.port;
  const Port& target = ends.target.port;
  const auto steps = [](const Port& port, auto distance) -> Steps {
    const int64_t bytes = port.memory.element.bytes();
    return {bytes, bytes * distance(port, {.strides = {.phase = 1}}),
            bytes * distance(port, {.strides = {.origin = 1}})};
  };
  source_ = steps(source, internal::SourceDistance);
  target_ = steps(target, internal::TargetDistance);
  const int64_t count = tiling.columns * tiling.column_lines();
  std::vector<int32_t> loads;
  std::vector<int32_t> stores;
  if (far.source) {
    loads = Footprint(source, ends.source.points,
                      {count, SourceDistance(source, tiling.lines)});
  }
  if (far.target) {
    stores = Footprint(target, ends.target.points,
                       {count, TargetDistance(target, tiling.lines)});
  }

  // The shorter list is stretched, so that both advance at an even pace.
  lines_.resize(std::max(loads.size(), stores.size()));
  for (size_t i = 0; i < lines_.size(); ++i) {
    const auto pick = [&](const std::vector<int32_t>& offsets) {
      return offsets.empty() ? 0 : offsets[i * offsets.size() / lines_.size()];
    };
    lines_[i] = {pick(loads), pick(stores)};
  }
  const double vectors =
      2 * visits * static_cast<double>(tiling.packs * tiling.columns);
  rate_ = static_cast<int>(std::ceil(static_cast<double>(lines_.size()) *
                                     Prefetch::kRateVectors / vectors));
}

}  // namespace ndfft::cpu
