// Random layouts and their plain meaning, for the tests of tensor/.

#ifndef NDFFT_TENSOR_TEST_LAYOUTS_H_
#define NDFFT_TENSOR_TEST_LAYOUTS_H_

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <random>
#include <utility>
#include <vector>

#include "ndfft/tensor/tensor_spec.h"

namespace ndfft::testing {

// A view, and an allocation that is just large enough for it.
struct PlacedView {
  TensorSpec spec;
  int64_t offset = 0;
  int64_t allocated = 1;

  // Where each element lies in the allocation, in row-major order, each
  // dimension starting from its rotation.
  std::vector<int64_t> Positions(DimSpan rotations = {}) const {
    std::vector<int64_t> positions = {offset};
    for (size_t dim = 0; dim < spec.shape.size(); ++dim) {
      for (const int64_t start : std::exchange(positions, {})) {
        for (int64_t i = 0; i < spec.shape[dim]; ++i) {
          const int64_t entry = i + (rotations.empty() ? 0 : rotations[dim]);
          positions.push_back(start +
                              entry % spec.shape[dim] * spec.strides[dim]);
        }
      }
    }
    return positions;
  }
};

// Extents on both sides of the tiles' edges, with up to about 2^17 elements.
inline Dims RandomCopyShape(std::mt19937& random) {
  constexpr int64_t kExtents[] = {1, 2, 3, 5, 8, 31, 32, 33, 70, 513, 1100};
  Dims shape(1 + random() % 5);
  int64_t count = 1;
  for (int64_t& extent : shape) {
    extent = kExtents[random() % std::size(kExtents)];
    if (count * extent > 1 << 17) extent = 1;
    count *= extent;
  }
  return shape;
}

inline Dims RandomRotations(Dims shape, std::mt19937& random) {
  for (int64_t& entry : shape) {
    entry = random() % 3 == 0 ? 0 : static_cast<int64_t>(random() % entry);
  }
  return shape;
}

// Permuted, stepped and flipped, and if `shared`, sometimes broadcast.
inline PlacedView RandomView(DType dtype, const Dims& shape, bool shared,
                             std::mt19937& random) {
  PlacedView view = {.spec = {dtype, shape, Dims(shape.size())}};
  std::vector<int> order(shape.size());
  std::iota(order.rbegin(), order.rend(), 0);
  if (random() % 3 != 0) std::ranges::shuffle(order, random);
  for (const int dim : order) {
    if (shared && random() % 8 == 0) continue;
    const int64_t stride = view.allocated * (random() % 6 == 0 ? 2 : 1);
    const bool flipped = random() % 5 == 0;
    view.spec.strides[dim] = flipped ? -stride : stride;
    view.offset += flipped ? (shape[dim] - 1) * stride : 0;
    view.allocated += (shape[dim] - 1) * stride;
  }
  return view;
}

}  // namespace ndfft::testing

#endif  // NDFFT_TENSOR_TEST_LAYOUTS_H_
