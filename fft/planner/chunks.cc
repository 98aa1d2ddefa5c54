#include "ndfft/fft/planner/chunks.h"

#include <algorithm>
#include <cstdint>
#include <vector>

namespace ndfft::internal {

Shape Chunks::Turns() const {
  Shape turns;
  for (const Cut& cut : cuts) turns.push_back(cut.turns);
  return turns;
}

View Chunks::Of(View view) const {
  for (const auto& [dim, first, extent, turns] : cuts) {
    view =
        Turning(Sliced(view, dim, first, extent), dim, turns > 1 ? extent : 0);
  }
  return view;
}

std::vector<Chunks> CutIntoChunks(const Shape& shape, const DimOrder& dims,
                                  double bytes, int64_t budget) {
  const auto room = static_cast<double>(budget);
  Chunks chunks;
  for (auto dim = dims.rbegin(); dim != dims.rend() && bytes > room; ++dim) {
    const int64_t extent = shape[*dim];
    if (extent == 1) continue;
    bytes /= static_cast<double>(extent);
    const int64_t most =
        std::max<int64_t>(1, static_cast<int64_t>(room / bytes));
    // As even as can be, so that the last chunk is hardly smaller.
    const int64_t count = (extent + most - 1) / most;
    const int64_t size = (extent + count - 1) / count;
    chunks.cuts.insert(chunks.cuts.begin(), {*dim, 0, size, extent / size});
    if (extent % size == 0) continue;
    Chunks rest = chunks;
    rest.cuts[0] = {*dim, extent - extent % size, extent % size};
    return {chunks, rest};
  }
  return {chunks};
}

double Volume(const Shape& shape) {
  double volume = 1;
  for (const int64_t extent : shape) volume *= static_cast<double>(extent);
  return volume;
}

}  // namespace ndfft::internal
