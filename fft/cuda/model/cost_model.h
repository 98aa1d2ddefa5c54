// Estimates how long a pass takes in a given shape. demand.cc counts the work,
// and cost_model.cc prices it.

#ifndef NDFFT_FFT_CUDA_MODEL_COST_MODEL_H_
#define NDFFT_FFT_CUDA_MODEL_COST_MODEL_H_

#include <cstdint>

#include "ndfft/fft/cuda/model/demand.h"
#include "ndfft/fft/cuda/model/shape.h"
#include "ndfft/fft/cuda/model/tiling.h"
#include "ndfft/fft/ir/pass.h"
#include "ndfft/runtime/cuda/limits.h"

namespace ndfft::gpu {

inline constexpr int kMostThreads = 1024;

class CostModel {
 public:
  CostModel(const internal::Pass& pass, const Tiling& tiling,
            const GpuLimits& limits);

  // The cycles per line if a whole launch were this sweep, in blocks of
  // `threads`. It ranks the shapes of one sweep of several.
  double CyclesPerLine(int sweep, const SweepShape& shape, int threads) const;

  // Fills in the derived fields of `shape`. Returns false if it cannot run.
  bool Complete(PassShape& shape) const;

 private:
  Demand DemandOf(int sweep, const SweepShape& shape) const;

  int ResidentBlocks(const Demand& demand) const;
  double BlockCycles(const Demand& demand, double resident) const;
  bool SizeRing(PassShape& shape) const;
  int64_t BlocksPerTile(int sweep, const SweepShape& shape) const;
  int64_t Tiles() const;

  const internal::Pass& pass_;
  const Tiling& tiling_;
  const GpuLimits& limits_;
  bool cached_;  // Whether the pass fits in L2.
};

// The most complex points that one block can hold.
int BlockCapacity(const GpuLimits& limits, Precision precision);

// The shared memory that each of `blocks` resident blocks may have.
int SharedBudget(const GpuLimits& limits, int blocks);

}  // namespace ndfft::gpu

#endif  // NDFFT_FFT_CUDA_MODEL_COST_MODEL_H_
