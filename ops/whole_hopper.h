#ifndef NDFFT_OPS_WHOLE_HOPPER_H_
#define NDFFT_OPS_WHOLE_HOPPER_H_

#include "ndfft/runtime/device.h"

#ifdef NDFFT_HAS_CUDA
#include "ndfft/runtime/cuda/gpu.h"
#endif

namespace ndfft::testing {

// Whether `device` is the GPU on which tests know what plans to expect.
inline bool IsWholeHopper([[maybe_unused]] Device device) {
#ifdef NDFFT_HAS_CUDA
  if (device.is_cuda()) {
    const gpu::GpuLimits limits = gpu::GetLimits(device).value();
    return limits.sm == 90 && limits.multiprocessors == 132;
  }
#endif
  return false;
}

}  // namespace ndfft::testing

#endif  // NDFFT_OPS_WHOLE_HOPPER_H_
