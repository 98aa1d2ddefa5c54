#ifndef NDFFT_FFT_CALL_PLAN_H_
#define NDFFT_FFT_CALL_PLAN_H_

#include <atomic>
#include <cstddef>
#include <memory>
#include <mutex>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "ndfft/fft/call/executable_cache.h"
#include "ndfft/fft/call/operands.h"
#include "ndfft/fft/call/usual_call.h"
#include "ndfft/fft/ir/executable.h"
#include "ndfft/fft/ir/transform.h"
#include "ndfft/runtime/device.h"
#include "ndfft/tensor/tensor.h"
#include "ndfft/tensor/tensor_spec.h"

namespace ndfft::internal {

// The memory that a call may use for scratch, as in ExecuteOptions. It refers
// to the caller's span: a copy would wait for the stores that have just made
// it.
struct Room {
  const absl::Span<std::byte>& workspace;
  bool overwrites_input = false;
};

// What the copies of an OperatorPlan share: a transform compiled for its
// planned layouts, and for the last few others that it has met. Thread-safe.
class Plan {
 public:
  static absl::StatusOr<std::shared_ptr<const Plan>> Compile(
      Device device, Engine engine, Transform transform);

  // For Compile. `planned` is null if the output is empty.
  Plan(Device device, Engine engine, Transform transform,
       std::shared_ptr<const Executable> planned);

  // These are the methods of OperatorPlan.
  absl::Status ExecuteInto(Operands operands, Planes output, Room room) const;
  template <typename Result>
  absl::StatusOr<Result> Execute(Operands operands) const;
  absl::StatusOr<Tensor> Gradient(int which, const Tensor& output_gradient,
                                  Operands operands) const;
  absl::StatusOr<std::shared_ptr<const Plan>> GradientPlan(int which) const;

  const Transform& transform() const { return transform_; }
  const Executable* planned() const { return planned_.get(); }
  DimSpan axes() const { return axes_; }
  DimSpan lengths() const { return lengths_; }

  // The executable that needs the least scratch if it may overwrite the input.
  // The first call compiles it.
  const Executable* Overwriting() const;

 private:
  absl::Status CheckOperands(Operands operands) const;
  absl::Status RunUnusual(Operands operands, Planes output, Room room) const;
  absl::Status RunOnCopy(Operands operands, size_t which, Planes output,
                         Room room) const;
  absl::Status RunApart(Operands operands, Planes output, Room room) const;

  Device device_;
  Engine engine_;
  Transform transform_;
  UsualCall usual_call_;
  Dims axes_;
  Dims lengths_;
  std::shared_ptr<const Executable> planned_;
  mutable ExecutableCache variants_;  // Gradients too.
  mutable std::once_flag overwriting_once_;
  mutable std::unique_ptr<const Executable> overwriting_owner_;
  mutable std::atomic<const Executable*> overwriting_ = nullptr;
};

}  // namespace ndfft::internal

#endif  // NDFFT_FFT_CALL_PLAN_H_
