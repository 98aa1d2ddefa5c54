#include "ndfft/ops/cached_transform.h"

#include <memory>
#include <type_traits>

#include "absl/status/statusor.h"
#include "ndfft/fft/arguments.h"
#include "ndfft/fft/call/enqueue.h"
#include "ndfft/fft/engines.h"
#include "ndfft/ops/cache.h"
#include "ndfft/ops/plan_cache.h"
#include "ndfft/runtime/status_macros.h"
#include "ndfft/tensor/layout.h"
#include "ndfft/tensor/tensor.h"

namespace ndfft::internal {

template <typename Result>
absl::StatusOr<Result> RunCached(const Transform& transform, FftEngine engine,
                                 Planes input, const void* second) {
  const Stream& stream = input.first.stream();
  NDFFT_ASSIGN_OR_RETURN(const Engine compile,
                         ChooseEngine(stream.device(), engine));
  // First, so that a request far beyond memory builds no tables.
  absl::StatusOr<Result> output = NewOutput<Result>(stream, transform.output);
  if (!output.ok() || ElementCount(transform.output.shape) == 0) return output;
  NDFFT_ASSIGN_OR_RETURN(const std::shared_ptr<const Executable> executable,
                         PlanCache().Get(stream, compile, transform));
  Addresses addresses = AddressesOf(input, *output);
  addresses.second = second;
  NDFFT_RETURN_IF_ERROR(Enqueue(executable, stream, addresses));
  return output;
}

template <typename Result>
absl::StatusOr<Result> RunFft(Planes input, FftKind kind,
                              const FftOptions& options, int default_axes) {
  NDFFT_RETURN_IF_ERROR(CheckPlanes(input, "input"));
  absl::StatusOr<Transform> transform =
      ResolveFft(OperandOf(input), kind, options, default_axes);
  if (!transform.ok()) return transform.status();
  if constexpr (std::is_same_v<Result, PlanarTensor>) {
    transform->output.element.parts = Parts::kPlanar;
    transform->output.imag_strides = transform->output.strides;
  }
  return RunCached<Result>(*transform, options.engine, input);
}

template absl::StatusOr<Tensor> RunCached(const Transform&, FftEngine, Planes,
                                          const void*);
template absl::StatusOr<Tensor> RunFft(Planes, FftKind, const FftOptions&, int);
template absl::StatusOr<PlanarTensor> RunFft(Planes, FftKind, const FftOptions&,
                                             int);

}  // namespace ndfft::internal
