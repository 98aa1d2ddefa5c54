#ifndef NDFFT_FFT_CUDA_MODEL_SLAB_SEARCH_H_
#define NDFFT_FFT_CUDA_MODEL_SLAB_SEARCH_H_

#include <vector>

#include "ndfft/fft/cuda/model/box.h"
#include "ndfft/fft/cuda/model/cost_model.h"
#include "ndfft/runtime/cuda/limits.h"

namespace ndfft::gpu {

// Appends the sensible shapes in which the slab kernel runs `box`.
void AddSlabCandidates(const Box& box, const GpuLimits& limits,
                       std::vector<Candidate>& candidates);

}  // namespace ndfft::gpu

#endif  // NDFFT_FFT_CUDA_MODEL_SLAB_SEARCH_H_
