// Random distributed transforms, and their data. Every rank draws the same
// numbers, and holds whole arrays on the host.

#ifndef NDFFT_MPI_TESTING_CASES_H_
#define NDFFT_MPI_TESTING_CASES_H_

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "ndfft/fft/options.h"
#include "ndfft/mpi/distributed_plan.h"
#include "ndfft/mpi/geometry.h"
#include "ndfft/tensor/tensor.h"
#include "ndfft/testing/host_array.h"
#include "ndfft/testing/matchers.h"
#include "ndfft/testing/random.h"

namespace ndfft::testing {

// Of MPI_COMM_WORLD.
int Rank();
int Ranks();

// From 0 to `usual`, unless NDFFT_CASES gives the count or NDFFT_SEED one seed.
std::vector<uint64_t> Seeds(int usual);

struct DistributedCase {
  TensorSpec input;
  FftKind kind;
  FftOptions options;  // With axes and lengths.
  TensorSpec output = {};
  std::optional<mpi::Tiling> input_boxes = {};
  std::optional<mpi::Tiling> output_boxes = {};
};

// Boxes may be slabs, pencils or bricks, uneven or empty, in any order of
// ranks. Extents and lengths are up to `scale` times those of a case that is
// quick to run.
DistributedCase RandomCase(Random& random, int ranks = Ranks(),
                           int64_t scale = 1);

// Collective.
absl::StatusOr<DistributedFftPlan> PlanOf(const DistributedCase& c,
                                          Device device);

std::string ToString(const DistributedCase& c);

// Values that `spec.dtype` holds exactly.
HostArray RandomArray(const TensorSpec& spec, Random& random);

// A tensor of a box's shape, with random values and often random strides. These
// differ between ranks, so they draw only one number from `random`.
absl::StatusOr<Tensor> Local(const Stream& stream, DType dtype, const Box& box,
                             Random& random);

// The same, with the values that `array` has there.
absl::StatusOr<Tensor> Local(const Stream& stream, DType dtype, const Box& box,
                             const HostArray& array, Random& random);

// Matches within the library's error bound. A half result may have no more than
// the error of rounding `expected` once, on top of f32's.
IsCloseTo IsResult(const HostArray& expected, DType dtype, DimSpan lengths);

// Collective. The sum of all ranks' parts, each put in its box.
HostArray Assemble(const Tensor& local, const Box& box, DimSpan shape);

}  // namespace ndfft::testing

#endif  // NDFFT_MPI_TESTING_CASES_H_
