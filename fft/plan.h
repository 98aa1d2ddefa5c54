#ifndef NDFFT_FFT_PLAN_H_
#define NDFFT_FFT_PLAN_H_

#include <cstddef>
#include <memory>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "ndfft/fft/call/executable_cache.h"
#include "ndfft/fft/call/operands.h"
#include "ndfft/fft/call/usual_call.h"
#include "ndfft/fft/engines.h"
#include "ndfft/fft/ir/executable.h"
#include "ndfft/fft/ir/transform.h"
#include "ndfft/runtime/device.h"
#include "ndfft/tensor/tensor_spec.h"

namespace ndfft::internal {

// What the copies of an NdFftPlan share: a transform compiled for its planned
// layouts, and for the last few others that it has met. Thread-safe.
class Plan {
 public:
  static absl::StatusOr<std::shared_ptr<const Plan>> Compile(
      Device device, Engine engine, Transform transform);

  // For Compile. `planned` is null if the output is empty.
  Plan(Device device, Engine engine, Transform transform,
       std::shared_ptr<const Executable> planned);

  // Returns InvalidArgument unless `input` is one that the plan takes.
  absl::Status CheckInput(Planes input) const;

  // As NdFftPlan::ExecuteInto.
  absl::Status Run(Planes input, Planes output,
                   absl::Span<std::byte> workspace) const;

  absl::StatusOr<std::shared_ptr<const Plan>> Adjoint() const;

  const Transform& transform() const { return transform_; }
  const Executable* planned() const { return planned_.get(); }
  DimSpan axes() const { return axes_; }
  DimSpan lengths() const { return lengths_; }

 private:
  absl::Status RunUnusual(Planes input, Planes output,
                          absl::Span<std::byte> workspace) const;
  absl::Status CheckWorkspace(absl::Span<std::byte> workspace, Planes input,
                              Planes output) const;
  absl::Status RunOnCopy(Planes input, Planes output,
                         absl::Span<std::byte> workspace) const;
  absl::Status RunVariant(Planes input, Planes output,
                          absl::Span<std::byte> workspace) const;

  Device device_;
  Engine engine_;
  Transform transform_;
  UsualCall usual_call_;
  Dims axes_;
  Dims lengths_;
  std::shared_ptr<const Executable> planned_;
  mutable ExecutableCache variants_;
};

}  // namespace ndfft::internal

#endif  // NDFFT_FFT_PLAN_H_
