#ifndef NDFFT_MPI_BENCHMARKS_CONTENDER_H_
#define NDFFT_MPI_BENCHMARKS_CONTENDER_H_

#include <cstdint>
#include <memory>

#include "absl/status/status.h"
#include "absl/status/statusor.h"

namespace ndfft::benchmarks {

// A cube of real f64 values, and the side of the spectrum that is kept of it.
struct Cube {
  int64_t points;
  int64_t modes;
};

// One rank's planes of the cube.
struct Slab {
  int64_t first_plane;
  int64_t planes;
  int64_t row_pitch;
  double* data;
};

// Takes a cube on MPI_COMM_WORLD to its modes and back, unscaled.
class Contender {
 public:
  virtual ~Contender() = default;
  virtual Slab slab() const = 0;
  virtual absl::Status RoundTrip() = 0;
};

absl::StatusOr<std::unique_ptr<Contender>> NdfftContender(Cube cube);
std::unique_ptr<Contender> FftwContender(Cube cube, bool in_place);

}  // namespace ndfft::benchmarks

#endif  // NDFFT_MPI_BENCHMARKS_CONTENDER_H_
