#include "ndfft/ops/one_shot.h"

#include <type_traits>
#include <utility>

#include "absl/status/statusor.h"
#include "ndfft/fft/arguments.h"
#include "ndfft/fft/call/run.h"
#include "ndfft/fft/engines.h"
#include "ndfft/ops/cache.h"  // Its library defines PlanCache.
#include "ndfft/ops/plan_cache.h"
#include "ndfft/runtime/status_macros.h"

namespace ndfft::internal {

template <typename Result>
absl::StatusOr<Result> RunOnce(const absl::StatusOr<Transform>& resolved,
                               Operands operands, FftEngine engine) {
  if (!resolved.ok()) return resolved.status();
  NDFFT_ASSIGN_OR_RETURN(const Engine compile,
                         ChooseEngine(operands[0].first.device(), engine));
  return RunIntoNew<Result>(PlanCache(), compile, *resolved, operands);
}

template <typename Result>
absl::StatusOr<Result> RunFft(Planes input, FftKind kind,
                              const FftOptions& options, int default_axes) {
  NDFFT_RETURN_IF_ERROR(CheckPlanes(input, "input"));
  absl::StatusOr<Transform> transform =
      ResolveFft(OperandOf(input), kind, options, default_axes);
  if constexpr (std::is_same_v<Result, PlanarTensor>) {
    transform = WithPlanarOutput(std::move(transform));
  }
  return RunOnce<Result>(transform, {input}, options.engine);
}

template absl::StatusOr<Tensor> RunOnce(const absl::StatusOr<Transform>&,
                                        Operands, FftEngine);
template absl::StatusOr<Tensor> RunFft(Planes, FftKind, const FftOptions&, int);
template absl::StatusOr<PlanarTensor> RunFft(Planes, FftKind, const FftOptions&,
                                             int);

}  // namespace ndfft::internal
