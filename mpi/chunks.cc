#include "ndfft/mpi/chunks.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <utility>

#include "absl/algorithm/container.h"
#include "ndfft/mpi/geometry.h"

namespace ndfft::mpi {
namespace {

// Narrower chunks of the innermost dimension would waste cache lines.
constexpr int64_t kFewestColumns = 4;

// The buffers of a smaller part are not worth a longer route.
constexpr int64_t kLeastCoarseVolume = 1 << 12;

// The pieces along each dimension. Outer ones are cut first.
Dims Pieces(const Box& part, DimSpan axes, int64_t wanted) {
  Dims pieces(part.shape.size(), 1);
  for (int64_t dim = 0; dim < std::ssize(pieces); ++dim) {
    if (absl::c_linear_search(axes, dim)) continue;
    const int64_t least = dim + 1 == std::ssize(pieces) ? kFewestColumns : 1;
    pieces[dim] = std::clamp<int64_t>(part.shape[dim] / least, 1, wanted);
    wanted /= pieces[dim];
  }
  return pieces;
}

}  // namespace

int64_t ChunkCount(const Box& part, DimSpan axes, int64_t wanted) {
  return Volume(Pieces(part, axes, wanted));
}

Box ChunkOf(Box part, DimSpan axes, int64_t wanted, int64_t index) {
  const Dims pieces = Pieces(part, axes, wanted);
  if (index >= Volume(pieces)) return All(Dims(pieces.size(), 0));
  for (size_t dim = pieces.size(); dim-- > 0; index /= pieces[dim]) {
    part = Piece(std::move(part), dim, index % pieces[dim], pieces[dim]);
  }
  return part;
}

bool IsCoarse(const Box& part, DimSpan axes) {
  return Volume(part) >= kLeastCoarseVolume &&
         ChunkCount(part, axes, 2 * kFewestChunks) < kFewestChunks;
}

}  // namespace ndfft::mpi
