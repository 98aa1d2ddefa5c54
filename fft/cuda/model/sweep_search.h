#ifndef NDFFT_FFT_CUDA_MODEL_SWEEP_SEARCH_H_
#define NDFFT_FFT_CUDA_MODEL_SWEEP_SEARCH_H_

#include <vector>

#include "ndfft/fft/cuda/model/cost_model.h"
#include "ndfft/fft/ir/pass.h"
#include "ndfft/runtime/cuda/limits.h"

namespace ndfft::gpu {

// The sensible shapes in which the sweep kernel runs `pass`.
std::vector<Candidate> SweepCandidates(const internal::Pass& pass,
                                       const GpuLimits& limits);

}  // namespace ndfft::gpu

#endif  // NDFFT_FFT_CUDA_MODEL_SWEEP_SEARCH_H_
