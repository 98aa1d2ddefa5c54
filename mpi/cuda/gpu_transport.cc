#include "ndfft/mpi/cuda/gpu_transport.h"

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <memory>
#include <set>
#include <string_view>
#include <utility>
#include <vector>

#include "cuda_runtime_api.h"
#include "ndfft/mpi/cuda/nccl_transport.h"
#include "ndfft/mpi/mpi_transport.h"
#include "ndfft/runtime/cuda/api.h"
#include "ndfft/runtime/status_macros.h"

namespace ndfft::mpi {
namespace {

// The GPU's copies reach pinned memory directly, so packing a message and
// moving it to the host are one step.
class PinnedTransport : public MpiTransport {
 public:
  PinnedTransport(const Communicator& communicator, Device device)
      : MpiTransport(communicator), device_(device) {}

  std::string_view name() const override {
    return "MPI, through pinned host memory";
  }

  Granularity granularity() const override {
    return {.chunk_bytes = int64_t{16} << 20,
            .run_bytes = std::numeric_limits<int64_t>::max()};
  }

  Staging staging() const override { return Staging::kAll; }

  absl::StatusOr<std::shared_ptr<void>> AllocateStaging(size_t bytes) override {
    const gpu::DeviceScope scope(device_.ordinal());
    NDFFT_RETURN_IF_ERROR(scope.status());
    const gpu::RelaxedCaptureScope relaxed;
    void* data = nullptr;
    NDFFT_RETURN_IF_CUDA_ERROR(
        cudaHostAlloc(&data, bytes, cudaHostAllocMapped));
    return std::shared_ptr<void>(data, [device = device_](void* pinned) {
      const gpu::DeviceScope scope(device.ordinal());
      const gpu::RelaxedCaptureScope relaxed;
      gpu::Succeeded(cudaFreeHost(pinned));
    });
  }

 private:
  Device device_;
};

// Ordinals depend on the machine and the process. This does not.
using Uuid = std::array<int64_t, 2>;

absl::StatusOr<Uuid> UuidOf(Device device) {
  cudaDeviceProp properties = {};
  NDFFT_RETURN_IF_CUDA_ERROR(
      cudaGetDeviceProperties(&properties, device.ordinal()));
  return std::bit_cast<Uuid>(properties.uuid);
}

bool AreDistinct(const std::vector<int64_t>& uuids) {
  std::set<Uuid> seen;
  for (size_t i = 0; i < uuids.size(); i += 2) {
    if (!seen.insert({uuids[i], uuids[i + 1]}).second) return false;
  }
  return true;
}

}  // namespace

absl::StatusOr<std::shared_ptr<Transport>> ConnectGpus(
    Communicator& communicator, Device device) {
  const absl::StatusOr<Uuid> uuid = UuidOf(device);
  NDFFT_RETURN_IF_ERROR(communicator.Agree(uuid.status()));
  NDFFT_ASSIGN_OR_RETURN(const std::vector<int64_t> uuids,
                         communicator.AllGather(*uuid));
  std::shared_ptr<Transport>& transport = communicator.transports()[uuids];
  if (transport != nullptr) return transport;
  if (AreDistinct(uuids) && communicator.Agree(LoadNccl()).ok()) {
    NDFFT_ASSIGN_OR_RETURN(transport, ConnectNccl(communicator, device));
  } else {
    transport = std::make_shared<PinnedTransport>(communicator, device);
  }
  return transport;
}

}  // namespace ndfft::mpi
