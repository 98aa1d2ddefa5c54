// Arithmetic on boxes.

#ifndef NDFFT_MPI_GEOMETRY_H_
#define NDFFT_MPI_GEOMETRY_H_

#include <cstddef>
#include <cstdint>
#include <vector>

#include "ndfft/mpi/box.h"
#include "ndfft/tensor/tensor_spec.h"

namespace ndfft::mpi {

// A box for each rank. Together they hold each element of an array once.
using Tiling = std::vector<Box>;

int64_t Volume(DimSpan shape);
inline int64_t Volume(const Box& box) { return Volume(box.shape); }
inline bool IsEmpty(const Box& box) { return Volume(box) == 0; }

int64_t Bytes(const Box& box, DType dtype);

// The box of a whole array.
Box All(DimSpan shape);

Box Intersect(const Box& a, const Box& b);

// Whether both hold the same elements, as all empty boxes do.
bool SameElements(const Box& a, const Box& b);

// `box` in the coordinates that put `origin` at zero.
Box RelativeTo(Box box, DimSpan origin);

// Piece `index` of `count` along `dim`. The first ones take the remainder.
Box Piece(Box box, size_t dim, int64_t index, int64_t count);

// `box` with the range that `model` has along each of `dims`. An empty box
// stays empty.
Box WithRanges(Box box, DimSpan dims, const Box& model);

}  // namespace ndfft::mpi

#endif  // NDFFT_MPI_GEOMETRY_H_
