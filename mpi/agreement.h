// The collective checks of Create. Every rank gets the same result.

#ifndef NDFFT_MPI_AGREEMENT_H_
#define NDFFT_MPI_AGREEMENT_H_

#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "ndfft/mpi/communicator.h"
#include "ndfft/mpi/geometry.h"

namespace ndfft::mpi {

// Returns InvalidArgument unless all ranks describe their `arguments` alike.
absl::Status CheckSameArguments(const Communicator& communicator,
                                const std::string& arguments);

// Returns the boxes of all ranks, or InvalidArgument unless they tile `shape`.
// Messages call them `name` boxes.
absl::StatusOr<Tiling> GatherTiling(const Communicator& communicator,
                                    const Box& mine, DimSpan shape,
                                    std::string_view name);

}  // namespace ndfft::mpi

#endif  // NDFFT_MPI_AGREEMENT_H_
