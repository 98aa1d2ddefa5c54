// Chooses the cheapest way to run a pass: sweep by sweep, or in bundles.
//
// A bundle is as many small items of a pass as there are lanes, with one in
// each. It is transposed once on the way in and once on the way out, and every
// sweep between finds whole vectors, whatever its axis.

#ifndef NDFFT_FFT_CPU_MODEL_PASS_TILING_H_
#define NDFFT_FFT_CPU_MODEL_PASS_TILING_H_

#include <optional>
#include <vector>

#include "absl/container/inlined_vector.h"
#include "absl/types/span.h"
#include "ndfft/fft/cpu/kernel/kernels.h"
#include "ndfft/fft/cpu/model/tiling.h"
#include "ndfft/fft/ir/pass.h"

namespace ndfft::cpu {

// The loads and the stores of a pass in bundles, whose lines are whole items.
Ends ItemEnds(const internal::Pass& pass, const Kernels& kernels);

// The ways to run `sweep` over `loops`, each with its estimate.
std::vector<Tiling> ListTilings(absl::Span<const Kernels> kernels,
                                const internal::Sweep& sweep,
                                const internal::Loops& loops);

// The ways to run `pass` in bundles, likewise. There may be none.
std::vector<Tiling> ListBundles(absl::Span<const Kernels> kernels,
                                const internal::Pass& pass);

struct PassTiling {
  absl::InlinedVector<Tiling, internal::kMostSweeps> sweeps = {};
  // If set, the cheaper way.
  std::optional<Tiling> bundles = {};
  double cycles = 0;  // An estimate for the whole pass, in cache.
};

PassTiling TilePass(absl::Span<const Kernels> kernels,
                    const internal::Pass& pass);

}  // namespace ndfft::cpu

#endif  // NDFFT_FFT_CPU_MODEL_PASS_TILING_H_
