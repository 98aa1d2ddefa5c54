#include "ndfft/mpi/geometry.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>

namespace ndfft::mpi {

int64_t Volume(DimSpan shape) {
  int64_t volume = 1;
  for (const int64_t extent : shape) volume *= extent;
  return volume;
}

int64_t Bytes(const Box& box, DType dtype) {
  return Volume(box) * static_cast<int64_t>(SizeOf(dtype));
}

Box All(DimSpan shape) {
  return {Dims(shape.size(), 0), Dims(shape.begin(), shape.end())};
}

Box Intersect(const Box& a, const Box& b) {
  Box both = a;
  for (size_t dim = 0; dim < a.shape.size(); ++dim) {
    const int64_t stop =
        std::min(a.start[dim] + a.shape[dim], b.start[dim] + b.shape[dim]);
    both.start[dim] = std::max(a.start[dim], b.start[dim]);
    both.shape[dim] = std::max<int64_t>(stop - both.start[dim], 0);
  }
  return both;
}

bool SameElements(const Box& a, const Box& b) {
  return a == b || (IsEmpty(a) && IsEmpty(b));
}

Box RelativeTo(Box box, DimSpan origin) {
  for (size_t dim = 0; dim < origin.size(); ++dim) {
    box.start[dim] -= origin[dim];
  }
  return box;
}

Box Piece(Box box, size_t dim, int64_t index, int64_t count) {
  const int64_t least = box.shape[dim] / count;
  const int64_t remainder = box.shape[dim] % count;
  box.start[dim] += index * least + std::min(index, remainder);
  box.shape[dim] = least + (index < remainder ? 1 : 0);
  return box;
}

Box WithRanges(Box box, DimSpan dims, const Box& model) {
  for (const int64_t dim : dims) {
    box.start[dim] = model.start[dim];
    if (box.shape[dim] != 0) box.shape[dim] = model.shape[dim];
  }
  return box;
}

}  // namespace ndfft::mpi
