// A sum, spelled out for its kernel. Plain data: no device is called.

#ifndef NDFFT_FFT_CUDA_SUM_LAUNCH_H_
#define NDFFT_FFT_CUDA_SUM_LAUNCH_H_

#include <vector>

#include "ndfft/fft/cuda/kernel/arguments.h"
#include "ndfft/fft/cuda/kernel/sum_config.h"
#include "ndfft/fft/ir/memory.h"
#include "ndfft/fft/ir/sum.h"
#include "ndfft/runtime/cuda/kernel_source.h"

namespace ndfft::gpu {

struct SumLaunch {
  SumConfig config = {};
  LaunchShape grid = {};
  SumArguments arguments = {};
  OverlapArguments overlap = {};
  std::vector<LoopArguments> loops = {};
};

SumLaunch PlanLaunch(const internal::Sum& sum);

SumPointers PointersOf(const internal::Sum& sum,
                       const internal::Addresses& addresses,
                       const internal::Strides& turn);

}  // namespace ndfft::gpu

#endif  // NDFFT_FFT_CUDA_SUM_LAUNCH_H_
