#ifndef NDFFT_FFT_CUDA_MODEL_SHAPE_SEARCH_H_
#define NDFFT_FFT_CUDA_MODEL_SHAPE_SEARCH_H_

#include <vector>

#include "ndfft/fft/cuda/model/shape.h"
#include "ndfft/fft/ir/pass.h"
#include "ndfft/runtime/cuda/limits.h"

namespace ndfft::gpu {

// The largest prime with a butterfly of its own.
inline constexpr int kLargestRadix = 31;

// Sensible shapes for `pass`, the fastest by the cost model first. There is
// none if its cells fit neither in shared memory nor in L2.
std::vector<PassShape> RankShapes(const internal::Pass& pass,
                                  const GpuLimits& limits);

}  // namespace ndfft::gpu

#endif  // NDFFT_FFT_CUDA_MODEL_SHAPE_SEARCH_H_
