#ifndef NDFFT_FFT_CUDA_CUFFT_REMAP_SOURCE_H_
#define NDFFT_FFT_CUDA_CUFFT_REMAP_SOURCE_H_

#include "ndfft/fft/ir/element.h"
#include "ndfft/runtime/cuda/kernel_source.h"

namespace ndfft::gpu::cufft {

// Names the RemapKernel for operands that are stored in `precision`.
KernelSource RemapSource(internal::Precision precision);

}  // namespace ndfft::gpu::cufft

#endif  // NDFFT_FFT_CUDA_CUFFT_REMAP_SOURCE_H_
