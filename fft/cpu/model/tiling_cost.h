// Estimates of time, in cycles, for data that is in the caches. They only have
// to rank the ways to run one pass, and to say when threads are worth waking.

#ifndef NDFFT_FFT_CPU_MODEL_TILING_COST_H_
#define NDFFT_FFT_CPU_MODEL_TILING_COST_H_

#include "ndfft/fft/cpu/model/tiling.h"
#include "ndfft/fft/ir/pass.h"

namespace ndfft::cpu {

// All the tiles of a sweep.
double SweepCycles(const internal::Sweep& sweep, const Tiling& tiling);

// All the bundles of a pass. `tiling` is that of `items`, its ItemSweep.
double BundleCycles(const internal::Pass& pass, const internal::Sweep& items,
                    const Tiling& tiling);

}  // namespace ndfft::cpu

#endif  // NDFFT_FFT_CPU_MODEL_TILING_COST_H_
