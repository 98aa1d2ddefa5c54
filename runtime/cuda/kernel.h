#ifndef NDFFT_RUNTIME_CUDA_KERNEL_H_
#define NDFFT_RUNTIME_CUDA_KERNEL_H_

#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "ndfft/runtime/cuda/kernel_source.h"
#include "ndfft/runtime/device.h"
#include "ndfft/runtime/stream.h"

namespace ndfft::gpu {

// A kernel loaded on one GPU. It stays loaded until the process ends, so queued
// work and CUDA graphs never outlive it. Thread-safe.
class Kernel {
 public:
  // For GetKernels. `handle` is a CUfunction.
  Kernel(void* handle, bool can_overlap)
      : handle_(handle), can_overlap_(can_overlap) {}

  // Enqueues a launch on a stream of the kernel's device. `arguments` points to
  // each parameter in turn, and is read before the call returns. A block may
  // have all the shared memory that the GPU allows one.
  //
  // Does nothing for 0 blocks. Returns InvalidArgument for 2^31 or more.
  absl::Status Launch(const Stream& stream, const LaunchShape& shape,
                      void** arguments) const;

 private:
  void* handle_;
  bool can_overlap_;
};

// Returns the kernel of each source, in order. Those that this process has not
// loaded come from the disk cache or are compiled, in parallel and once each,
// however many threads ask. It does not disturb a stream capture.
absl::StatusOr<std::vector<const Kernel*>> GetKernels(
    Device device, absl::Span<const KernelSource> sources);

// Returns the kernel if it is loaded already, and null if not.
const Kernel* FindKernel(Device device, const KernelSource& source);

}  // namespace ndfft::gpu

#endif  // NDFFT_RUNTIME_CUDA_KERNEL_H_
