// Estimates how long a pass takes. demand.cc and slab_demand.cc count the work
// of a block, and this prices it.

#ifndef NDFFT_FFT_CUDA_MODEL_COST_MODEL_H_
#define NDFFT_FFT_CUDA_MODEL_COST_MODEL_H_

#include <cstdint>
#include <optional>

#include "ndfft/fft/cuda/model/demand.h"
#include "ndfft/fft/cuda/model/shape.h"
#include "ndfft/runtime/cuda/limits.h"

namespace ndfft::gpu {

inline constexpr int kMostThreads = 1024;

// A shape, with the work that it has on one tile.
struct Candidate {
  PassShape shape = {};  // Without the fields that the model derives.
  Demand block = {};     // On average.
  int64_t parts = 1;     // Blocks per tile.
  int cluster = 1;
  // For a chain: what goes from link to link, and through how many rings. It
  // has none if its tiles wait in the target.
  int64_t tile_bytes = 0;
  int rings = 0;
};

// The cycles that a pass of `items` takes, or nothing if it cannot run so.
std::optional<double> Cycles(const Candidate& candidate, int64_t items,
                             const GpuLimits& limits);

// The whole shape for a pass of `items`, which must be able to run.
PassShape Complete(const Candidate& candidate, int64_t items,
                   const GpuLimits& limits);

// The cycles per block in a long launch of the sweep kernel.
double SteadyCycles(const Demand& block, const GpuLimits& limits);

// The most complex points that one block can hold.
int BlockCapacity(const GpuLimits& limits, Precision precision);

// The shared memory that each of `blocks` resident blocks may have.
int SharedBudget(const GpuLimits& limits, int blocks);

// The most blocks in a cluster.
int LargestCluster(const GpuLimits& limits);

}  // namespace ndfft::gpu

#endif  // NDFFT_FFT_CUDA_MODEL_COST_MODEL_H_
