#include "ndfft/runtime/cuda/resident.h"

#include "absl/cleanup/cleanup.h"
#include "cuda_runtime_api.h"
#include "ndfft/runtime/cuda/api.h"
#include "ndfft/runtime/status_macros.h"

namespace ndfft::gpu {

absl::StatusOr<ResidentMemory> ResidentMemory::Upload(Device device,
                                                      const void* host,
                                                      size_t bytes) {
  ResidentMemory memory;
  if (bytes == 0) return memory;
  const DeviceScope scope(device.ordinal());
  NDFFT_RETURN_IF_ERROR(scope.status());
  const RelaxedCaptureScope relaxed;
  memory.ordinal_ = device.ordinal();
  NDFFT_RETURN_IF_CUDA_ERROR(cudaMalloc(&memory.data_, bytes));
  memory.size_ = bytes;

  // A stream of its own waits for nobody's work and joins nobody's capture.
  cudaStream_t stream = nullptr;
  NDFFT_RETURN_IF_CUDA_ERROR(
      cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  const absl::Cleanup destroy = [&] { Succeeded(cudaStreamDestroy(stream)); };
  NDFFT_RETURN_IF_CUDA_ERROR(cudaMemcpyAsync(memory.data_, host, bytes,
                                             cudaMemcpyHostToDevice, stream));
  NDFFT_RETURN_IF_CUDA_ERROR(cudaStreamSynchronize(stream));
  return memory;
}

ResidentMemory::~ResidentMemory() {
  if (data_ == nullptr) return;
  const DeviceScope scope(ordinal_);
  const RelaxedCaptureScope relaxed;
  Succeeded(cudaFree(data_));
}

}  // namespace ndfft::gpu
