// Lays out the exchanges between stages so that threads avoid each other's
// banks of shared memory.

#ifndef NDFFT_FFT_CUDA_EXCHANGE_H_
#define NDFFT_FFT_CUDA_EXCHANGE_H_

#include "ndfft/fft/cuda/kernel/config.h"

namespace ndfft::gpu {

// Sets the exchanges and the natural pitch of a sweep that is otherwise
// complete, for points of `point_bytes`. Padding stays within `budget` bytes.
// Returns the bytes used.
int LayOutExchanges(SweepConfig& sweep, int point_bytes, int budget);

}  // namespace ndfft::gpu

#endif  // NDFFT_FFT_CUDA_EXCHANGE_H_
