// Chooses which axes are transformed together, and which rank does which part.

#ifndef NDFFT_MPI_ROUTE_H_
#define NDFFT_MPI_ROUTE_H_

#include <vector>

#include "ndfft/mpi/geometry.h"
#include "ndfft/mpi/problem.h"

namespace ndfft::mpi {

// Local transforms with no exchange among them.
struct Stage {
  Dims axes;
  // What each rank transforms. A part has every entry along `axes`, so its
  // range there says only whether it is empty.
  Tiling parts;
};

// One to three stages, which have each axis once. Backwards, it is a route of
// the inverse and of the adjoint.
using Route = std::vector<Stage>;

// Slabs along the first dimension that has a plane for each rank, or else
// pencils. Where it can, it leaves whole an axis that may be transformed first.
Tiling DefaultInput(const Problem& problem, int ranks);

// Returns the route that best spreads the work and sends the least. The problem
// has input boxes, perhaps output boxes, and is no adjoint.
Route ChooseRoute(const Problem& problem);

// Where a route leaves the result.
Tiling DefaultOutput(const Problem& problem, const Route& route);

}  // namespace ndfft::mpi

#endif  // NDFFT_MPI_ROUTE_H_
