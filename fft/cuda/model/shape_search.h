#ifndef NDFFT_FFT_CUDA_MODEL_SHAPE_SEARCH_H_
#define NDFFT_FFT_CUDA_MODEL_SHAPE_SEARCH_H_

#include <optional>
#include <vector>

#include "ndfft/fft/cuda/model/shape.h"
#include "ndfft/fft/ir/pass.h"
#include "ndfft/runtime/cuda/limits.h"

namespace ndfft::gpu {

// The largest prime with a butterfly of its own.
inline constexpr int kLargestRadix = 31;

// The shape in which to run `pass`. There is none if its cells fit neither on
// chip nor in L2. Passes that differ only in their number of items share a few.
std::optional<PassShape> ChooseShape(const internal::Pass& pass,
                                     const GpuLimits& limits);

// All sensible shapes, the fastest by the cost model first.
std::vector<PassShape> RankShapes(const internal::Pass& pass,
                                  const GpuLimits& limits);

}  // namespace ndfft::gpu

#endif  // NDFFT_FFT_CUDA_MODEL_SHAPE_SEARCH_H_
