#ifndef NDFFT_FFT_CUDA_SLAB_BANKS_H_
#define NDFFT_FFT_CUDA_SLAB_BANKS_H_

#include "ndfft/fft/cuda/kernel/slab_config.h"

namespace ndfft::gpu {

// Gives the digits their strides in shared memory, padded against bank
// conflicts as far as `budget` bytes allow, and the walks their leads. Returns
// the bytes that it takes.
int LayOutDigits(SlabConfig& config, int budget);

}  // namespace ndfft::gpu

#endif  // NDFFT_FFT_CUDA_SLAB_BANKS_H_
