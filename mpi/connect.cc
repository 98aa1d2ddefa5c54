#include "ndfft/mpi/connect.h"

#include <memory>

#include "ndfft/mpi/mpi_transport.h"

#ifdef NDFFT_HAS_CUDA
#include "ndfft/mpi/cuda/gpu_transport.h"
#endif

namespace ndfft::mpi {

absl::StatusOr<std::shared_ptr<Transport>> Connect(
    Communicator& communicator, [[maybe_unused]] Device device) {
#ifdef NDFFT_HAS_CUDA
  if (device.is_cuda()) return ConnectGpus(communicator, device);
#endif
  return std::make_shared<MpiTransport>(communicator);
}

}  // namespace ndfft::mpi
