#include "ndfft/tensor/copy_loops.h"

#include <algorithm>
#include <cstddef>
#include <cstdlib>

namespace ndfft::internal {
namespace {

using Loops = absl::InlinedVector<CopyLoop, 6>;

// In the destination's order, fastest first, with neighbours merged where both
// sides allow it.
Loops MergedLoops(const TensorSpec& from, const TensorSpec& to,
                  DimSpan rotations) {
  Loops loops;
  for (size_t i = 0; i < to.shape.size(); ++i) {
    if (to.shape[i] == 1) continue;
    loops.push_back({to.shape[i], from.strides[i], to.strides[i],
                     rotations.empty() ? 0 : rotations[i]});
  }
  std::ranges::sort(
      loops, {}, [](const CopyLoop& loop) { return std::abs(loop.to_stride); });
  Loops merged;
  for (const CopyLoop& loop : loops) {
    CopyLoop* inner = merged.empty() ? nullptr : &merged.back();
    if (inner != nullptr && inner->rotation == 0 &&
        loop.from_stride == inner->extent * inner->from_stride &&
        loop.to_stride == inner->extent * inner->to_stride) {
      inner->rotation = loop.rotation * inner->extent;
      inner->extent *= loop.extent;
    } else {
      merged.push_back(loop);
    }
  }
  return merged;
}

}  // namespace

CopyLoops MakeCopyLoops(const TensorSpec& from, const TensorSpec& to,
                        DimSpan rotations) {
  Loops loops = MergedLoops(from, to, rotations);
  if (loops.size() < 2) loops.resize(2);

  size_t fastest = 0;  // In the source, where a stride of 0 moves nowhere.
  for (size_t i = 1; i < loops.size(); ++i) {
    const int64_t stride = std::abs(loops[i].from_stride);
    if (stride != 0 && stride < std::abs(loops[fastest].from_stride)) {
      fastest = i;
    }
  }
  const size_t rows = std::max<size_t>(fastest, 1);
  CopyLoops result = {
      .columns = loops[0], .rows = loops[rows], .transposes = fastest != 0};
  for (size_t i = 1; i < loops.size(); ++i) {
    if (i != rows) result.outer.push_back(loops[i]);
  }
  return result;
}

}  // namespace ndfft::internal
