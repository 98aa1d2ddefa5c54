#ifndef NDFFT_MPI_CUDA_GPU_TRANSPORT_H_
#define NDFFT_MPI_CUDA_GPU_TRANSPORT_H_

#include <memory>

#include "absl/status/statusor.h"
#include "ndfft/mpi/communicator.h"
#include "ndfft/mpi/transport.h"
#include "ndfft/runtime/device.h"

namespace ndfft::mpi {

// Collective. Returns NCCL if every rank has it, and a GPU to itself as NCCL
// demands. Otherwise returns MPI through pinned host memory.
absl::StatusOr<std::shared_ptr<Transport>> ConnectGpus(
    Communicator& communicator, Device device);

}  // namespace ndfft::mpi

#endif  // NDFFT_MPI_CUDA_GPU_TRANSPORT_H_
