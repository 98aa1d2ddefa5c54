#ifndef NDFFT_RUNTIME_CUDA_LIMITS_H_
#define NDFFT_RUNTIME_CUDA_LIMITS_H_

#include <cstdint>

namespace ndfft::gpu {

// What a planner needs to know of a GPU.
struct GpuLimits {
  int sm = 0;  // The compute capability, as in sm_90.
  int multiprocessors = 0;
  int shared_bytes_per_block = 0;  // The most that a kernel can opt in to.
  int shared_bytes_per_multiprocessor = 0;
  int threads_per_multiprocessor = 0;
  int registers_per_multiprocessor = 0;
  int64_t l2_bytes = 0;
  int fp64_ratio = 0;              // Single- over double-precision throughput.
  int memory_bytes_per_cycle = 0;  // At peak, per cycle of a multiprocessor.

  bool operator==(const GpuLimits&) const = default;
};

}  // namespace ndfft::gpu

#endif  // NDFFT_RUNTIME_CUDA_LIMITS_H_
