#ifndef NDFFT_FFT_CUDA_INSTANCE_H_
#define NDFFT_FFT_CUDA_INSTANCE_H_

#include "ndfft/fft/cuda/kernel/sum_config.h"
#include "ndfft/fft/cuda/launch.h"
#include "ndfft/runtime/cuda/kernel_source.h"

namespace ndfft::gpu {

// The embedded files of kernel/, and the name of RunPass<config> in them.
KernelSource InstanceOf(const SumConfig& config);
KernelSource InstanceOf(const Launch& launch);

// Clears the counters of a chain, one per thread.
inline constexpr int kClearingThreads = 256;
KernelSource ClearingKernel();

}  // namespace ndfft::gpu

#endif  // NDFFT_FFT_CUDA_INSTANCE_H_
