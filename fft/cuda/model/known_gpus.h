// The limits of some GPUs, for planning and compiling without one.

#ifndef NDFFT_FFT_CUDA_MODEL_KNOWN_GPUS_H_
#define NDFFT_FFT_CUDA_MODEL_KNOWN_GPUS_H_

#include "ndfft/runtime/cuda/limits.h"

namespace ndfft::gpu {

inline constexpr GpuLimits kT4 = {75,      40,      64 << 10, 64 << 10, 1024,
                                  1 << 16, 4 << 20, 32,       201};
inline constexpr GpuLimits kA100 = {
    80, 108, 163 << 10, 164 << 10, 2048, 1 << 16, 40 << 20, 2, 1102};
inline constexpr GpuLimits kA10 = {86,      72,      99 << 10, 100 << 10, 1536,
                                   1 << 16, 6 << 20, 64,       354};
inline constexpr GpuLimits kH100 = {
    90, 132, 227 << 10, 228 << 10, 2048, 1 << 16, 50 << 20, 2, 1692};

}  // namespace ndfft::gpu

#endif  // NDFFT_FFT_CUDA_MODEL_KNOWN_GPUS_H_
