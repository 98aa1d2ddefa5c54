#include "ndfft/fft/cuda/engine.h"

#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <utility>
#include <vector>

#include "absl/base/no_destructor.h"
#include "ndfft/fft/cuda/fused.h"
#include "ndfft/runtime/cuda/gpu.h"
#include "ndfft/runtime/cuda/kernel.h"
#include "ndfft/runtime/cuda/resident.h"
#include "ndfft/runtime/status_macros.h"

namespace ndfft::gpu {
namespace {

class CudaDriver final : public Driver {
 public:
  CudaDriver(Device device, const GpuLimits& limits)
      : device_(device), limits_(limits) {}

  const GpuLimits& limits() const override { return limits_; }

  absl::StatusOr<std::vector<Launcher>> Load(
      absl::Span<const KernelSource> sources) const override {
    NDFFT_ASSIGN_OR_RETURN(const auto kernels, GetKernels(device_, sources));
    std::vector<Launcher> launchers;
    launchers.reserve(kernels.size());
    for (const Kernel* kernel : kernels) {
      launchers.emplace_back(std::bind_front(&Kernel::Launch, kernel));
    }
    return launchers;
  }

  absl::StatusOr<Memory> Upload(const void* host, size_t bytes) const override {
    NDFFT_ASSIGN_OR_RETURN(ResidentMemory memory,
                           ResidentMemory::Upload(device_, host, bytes));
    const auto owner = std::make_shared<ResidentMemory>(std::move(memory));
    return Memory(owner, owner->data());
  }

 private:
  Device device_;
  GpuLimits limits_;
};

}  // namespace

absl::StatusOr<const Driver*> DriverOf(Device device) {
  static absl::NoDestructor<std::mutex> mutex;
  static absl::NoDestructor<std::map<int, CudaDriver>> drivers;
  NDFFT_ASSIGN_OR_RETURN(const GpuLimits limits, GetLimits(device));
  const std::lock_guard lock(*mutex);
  return &drivers->try_emplace(device.ordinal(), device, limits).first->second;
}

absl::StatusOr<std::unique_ptr<internal::Executable>> CompileFused(
    Device device, const internal::Transform& transform) {
  NDFFT_ASSIGN_OR_RETURN(const Driver* driver, DriverOf(device));
  return CompileFor(*driver, transform);
}

}  // namespace ndfft::gpu
