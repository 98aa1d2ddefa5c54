#ifndef NDFFT_MPI_CUDA_NCCL_TRANSPORT_H_
#define NDFFT_MPI_CUDA_NCCL_TRANSPORT_H_

#include <memory>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "ndfft/mpi/communicator.h"
#include "ndfft/mpi/transport.h"
#include "ndfft/runtime/device.h"

namespace ndfft::mpi {

// Opens NCCL, or returns Unavailable.
absl::Status LoadNccl();

// Collective. Every rank has loaded NCCL, and has a GPU to itself.
absl::StatusOr<std::shared_ptr<Transport>> ConnectNccl(
    const Communicator& communicator, Device device);

}  // namespace ndfft::mpi

#endif  // NDFFT_MPI_CUDA_NCCL_TRANSPORT_H_
