// Chooses the cheapest way to run a pass: sweep by sweep, or in bundles.
//
// A bundle is as many small items of a pass as there are lanes, with one in
// each. It is transposed once on the way in and once on the way out, and every
// sweep between finds whole vectors, whatever its axis.

#ifndef NDFFT_FFT_CPU_MODEL_PASS_TILING_H_
#define NDFFT_FFT_CPU_MODEL_PASS_TILING_H_

#include <optional>

#include "absl/container/inlined_vector.h"
#include "absl/types/span.h"
#include "ndfft/fft/cpu/kernel/kernels.h"
#include "ndfft/fft/cpu/model/tiling.h"
#include "ndfft/fft/ir/pass.h"

namespace ndfft::cpu {

// The loads and the stores of a pass, as a sweep whose lines are whole items.
// It is as long as the largest of an item's forms.
internal::Sweep ItemSweep(const internal::Pass& pass);

struct PassTiling {
  absl::InlinedVector<Tiling, internal::kMostSweeps> sweeps = {};
  // If set, the cheaper way: the tiling of ItemSweep.
  std::optional<Tiling> bundles = {};
  double cycles = 0;  // An estimate for the whole pass, in cache.
};

PassTiling TilePass(absl::Span<const Kernels> kernels,
                    const internal::Pass& pass);

}  // namespace ndfft::cpu

#endif  // NDFFT_FFT_CPU_MODEL_PASS_TILING_H_
