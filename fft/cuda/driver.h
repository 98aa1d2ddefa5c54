#ifndef NDFFT_FFT_CUDA_DRIVER_H_
#define NDFFT_FFT_CUDA_DRIVER_H_

#include <cstddef>
#include <functional>
#include <memory>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "ndfft/runtime/cuda/kernel_source.h"
#include "ndfft/runtime/cuda/limits.h"
#include "ndfft/runtime/stream.h"

namespace ndfft::gpu {

// What runs the fused kernels: one GPU, or the emulator. Thread-safe. It
// outlives the memory that it gives.
class Driver {
 public:
  using Launcher = std::function<absl::Status(const Stream&, const LaunchShape&,
                                              void** arguments)>;
  // Read-only memory, to be dropped only after the work that reads it.
  using Memory = std::shared_ptr<const void>;

  virtual ~Driver() = default;

  virtual const GpuLimits& limits() const = 0;
  virtual absl::StatusOr<std::vector<Launcher>> Load(
      absl::Span<const KernelSource> sources) const = 0;
  virtual absl::StatusOr<Memory> Upload(const void* host,
                                        size_t bytes) const = 0;
};

}  // namespace ndfft::gpu

#endif  // NDFFT_FFT_CUDA_DRIVER_H_
