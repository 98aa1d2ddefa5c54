// Counts the work of the slab kernel.

#ifndef NDFFT_FFT_CUDA_MODEL_SLAB_DEMAND_H_
#define NDFFT_FFT_CUDA_MODEL_SLAB_DEMAND_H_

#include <cstdint>

#include "ndfft/fft/cuda/kernel/slab_config.h"
#include "ndfft/fft/cuda/model/box.h"
#include "ndfft/fft/cuda/model/cost_model.h"

namespace ndfft::gpu {

// One operation in double precision counts as `fp64_ratio` instructions.
Candidate CandidateFor(const Box& box, const SlabConfig& config,
                       int fp64_ratio);

// The best value for `column_threads`, or 0 if the block has too few.
int ColumnThreads(const SlabConfig& config);

// The points that a block keeps in shared memory in one half, without padding.
int SharedPoints(const SlabConfig& config, bool in_head);

// What goes from one half of a tile to the other.
int64_t RingSlotBytes(const SlabConfig& config);

}  // namespace ndfft::gpu

#endif  // NDFFT_FFT_CUDA_MODEL_SLAB_DEMAND_H_
