#ifndef NDFFT_MPI_CONNECT_H_
#define NDFFT_MPI_CONNECT_H_

#include <memory>

#include "absl/status/statusor.h"
#include "ndfft/mpi/communicator.h"
#include "ndfft/mpi/transport.h"
#include "ndfft/runtime/device.h"

namespace ndfft::mpi {

// Collective. Returns the transport between the ranks' devices, which are all
// CPUs or all GPUs. It must not outlive the communicator.
absl::StatusOr<std::shared_ptr<Transport>> Connect(Communicator& communicator,
                                                   Device device);

}  // namespace ndfft::mpi

#endif  // NDFFT_MPI_CONNECT_H_
