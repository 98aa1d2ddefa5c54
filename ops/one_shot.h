// Runs an operator through the process's plan cache.

#ifndef NDFFT_OPS_ONE_SHOT_H_
#define NDFFT_OPS_ONE_SHOT_H_

#include "absl/status/statusor.h"
#include "ndfft/fft/call/operands.h"
#include "ndfft/fft/ir/transform.h"
#include "ndfft/fft/options.h"
#include "ndfft/tensor/tensor.h"

namespace ndfft::internal {

// Returns a new Tensor or PlanarTensor. The operands are on one stream, and are
// those that the transform was resolved for.
template <typename Result = Tensor>
absl::StatusOr<Result> RunOnce(const absl::StatusOr<Transform>& resolved,
                               Operands operands,
                               FftEngine engine = FftEngine::kAuto);

// `default_axes` is as for ResolveFft.
template <typename Result>
absl::StatusOr<Result> RunFft(Planes input, FftKind kind,
                              const FftOptions& options, int default_axes = 0);

}  // namespace ndfft::internal

#endif  // NDFFT_OPS_ONE_SHOT_H_
