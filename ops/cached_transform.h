// How every operator runs its transform: through the process's plan cache, into
// a new tensor.

#ifndef NDFFT_OPS_CACHED_TRANSFORM_H_
#define NDFFT_OPS_CACHED_TRANSFORM_H_

#include "absl/status/statusor.h"
#include "ndfft/fft/call/operands.h"
#include "ndfft/fft/ir/transform.h"
#include "ndfft/fft/options.h"

namespace ndfft::internal {

// `Result` is Tensor or PlanarTensor, as the transform's row-major output asks.
// `second` is the filter or the window, if there is one.
template <typename Result>
absl::StatusOr<Result> RunCached(const Transform& transform, FftEngine engine,
                                 Planes input, const void* second = nullptr);

// An operator of the FFT family. `default_axes` is as for ResolveFft.
template <typename Result>
absl::StatusOr<Result> RunFft(Planes input, FftKind kind,
                              const FftOptions& options, int default_axes = 0);

}  // namespace ndfft::internal

#endif  // NDFFT_OPS_CACHED_TRANSFORM_H_
