// Estimates of time, in cycles, for data that is in the caches. They only have
// to rank the ways to run one pass, and to say when threads are worth waking.
// The constants were fitted so that the cheapest tiling is near the fastest, on
// some thousand random sweeps, each timed in all its tilings.

#ifndef NDFFT_FFT_CPU_MODEL_TILING_COST_H_
#define NDFFT_FFT_CPU_MODEL_TILING_COST_H_

#include <cstdint>
#include <optional>

#include "ndfft/fft/cpu/kernel/fold.h"
#include "ndfft/fft/cpu/kernel/kernels.h"
#include "ndfft/fft/cpu/model/tiling.h"
#include "ndfft/fft/ir/pass.h"

namespace ndfft::cpu {

// All the tiles of a sweep.
double SweepCycles(const internal::Sweep& sweep, const Ends& ends,
                   const Tiling& tiling);

// All the bundles of a pass. `items` are its ItemEnds.
double BundleCycles(const internal::Pass& pass, const Ends& items,
                    const Tiling& tiling);

// The cheapest fold of one line of `length` points into several rows, if any.
std::optional<Fold> ChooseFold(const Kernels& kernels, int64_t length);

}  // namespace ndfft::cpu

#endif  // NDFFT_FFT_CPU_MODEL_TILING_COST_H_
