#include "ndfft/runtime/cuda/gpu.h"

#include <algorithm>
#include <utility>

#include "absl/strings/str_format.h"
#include "cuda_runtime_api.h"
#include "ndfft/runtime/cuda/api.h"

namespace ndfft::gpu {

absl::StatusOr<GpuLimits> GetLimits(Device device) {
  if (!device.is_cuda()) {
    return absl::InvalidArgumentError(
        absl::StrFormat("device is %v, but must be a GPU", device));
  }
  GpuLimits limits;
  int major = 0;
  int minor = 0;
  int l2_bytes = 0;
  int core_clock = 0;
  int memory_clock = 0;
  int bus_bits = 0;
  // One by one, because cudaGetDeviceProperties takes milliseconds.
  const std::pair<int*, cudaDeviceAttr> queries[] = {
      {&major, cudaDevAttrComputeCapabilityMajor},
      {&minor, cudaDevAttrComputeCapabilityMinor},
      {&limits.multiprocessors, cudaDevAttrMultiProcessorCount},
      {&limits.shared_bytes_per_block, cudaDevAttrMaxSharedMemoryPerBlockOptin},
      {&limits.shared_bytes_per_multiprocessor,
       cudaDevAttrMaxSharedMemoryPerMultiprocessor},
      {&limits.threads_per_multiprocessor,
       cudaDevAttrMaxThreadsPerMultiProcessor},
      {&limits.registers_per_multiprocessor,
       cudaDevAttrMaxRegistersPerMultiprocessor},
      {&l2_bytes, cudaDevAttrL2CacheSize},
      {&core_clock, cudaDevAttrClockRate},
      {&memory_clock, cudaDevAttrMemoryClockRate},
      {&bus_bits, cudaDevAttrGlobalMemoryBusWidth},
      {&limits.fp64_ratio, cudaDevAttrSingleToDoublePrecisionPerfRatio}};
  for (const auto& [value, attribute] : queries) {
    NDFFT_RETURN_IF_CUDA_ERROR(
        cudaDeviceGetAttribute(value, attribute, device.ordinal()));
  }
  limits.sm = 10 * major + minor;
  limits.l2_bytes = l2_bytes;
  // The bus moves data on both edges of its clock.
  limits.memory_bytes_per_cycle = static_cast<int>(
      int64_t{2} * memory_clock * (bus_bits / 8) / std::max(1, core_clock));
  return limits;
}

absl::Status ZeroAsync(const Stream& stream, void* data, size_t bytes) {
  if (bytes == 0) return absl::OkStatus();
  const DeviceScope device(stream.device().ordinal());
  NDFFT_RETURN_IF_CUDA_ERROR(cudaMemsetAsync(
      data, 0, bytes, static_cast<cudaStream_t>(stream.native_handle())));
  return absl::OkStatus();
}

}  // namespace ndfft::gpu
