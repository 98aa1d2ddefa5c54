#ifndef NDFFT_FFT_CUDA_INSTANCE_H_
#define NDFFT_FFT_CUDA_INSTANCE_H_

#include "ndfft/fft/cuda/kernel/config.h"
#include "ndfft/fft/cuda/kernel/sum_config.h"
#include "ndfft/runtime/cuda/kernel_source.h"

namespace ndfft::gpu {

// The embedded files of kernel/, and the name of RunPass<config> in them.
KernelSource InstanceOf(const PassConfig& config);
KernelSource InstanceOf(const SumConfig& config);

}  // namespace ndfft::gpu

#endif  // NDFFT_FFT_CUDA_INSTANCE_H_
