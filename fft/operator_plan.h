// What the plans of all operators have in common.

#ifndef NDFFT_FFT_OPERATOR_PLAN_H_
#define NDFFT_FFT_OPERATOR_PLAN_H_

#include <cstddef>
#include <memory>
#include <string>
#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "ndfft/fft/options.h"
#include "ndfft/tensor/dtype.h"
#include "ndfft/tensor/tensor.h"
#include "ndfft/tensor/tensor_spec.h"

namespace ndfft {

namespace internal {
class Plan;
}  // namespace internal

// An operator that is planned once and run many times. The classes derived from
// this one create it and add no state, so any of them may be kept as an
// OperatorPlan. The operands are the tensors that the one-shot operator takes,
// in the same order.
//
// A plan fixes the device, and each operand's shape and type. It is built for
// the layouts given to Create. Other strides or a less aligned address give the
// same result, but the first such call may compile.
//
// Immutable, and cheap to copy. Any number of threads and streams of its device
// may use it at once, and it may be destroyed with its work still queued.
//
// Calls return InvalidArgument for operands that do not fit the plan or lie on
// different streams, ResourceExhausted if memory runs out, and
// FailedPrecondition if they would have to compile while their stream is being
// captured into a CUDA graph. The stream and the capture stay usable.
class OperatorPlan {
 public:
  // Returns a new row-major tensor on the operands' stream.
  absl::StatusOr<Tensor> Execute(const Tensor& input) const;
  absl::StatusOr<Tensor> Execute(const Tensor& first,
                                 const Tensor& second) const;
  absl::StatusOr<Tensor> Execute(absl::Span<const Tensor> operands) const;

  // Writes the result to `output`, whose strides, sorted by size, must each
  // exceed the span of the smaller ones.
  //
  // An operand that overlaps the output is copied first, unless the plan can
  // run in place. Otherwise, with the planned layouts and a workspace, the call
  // takes nothing from the stream's allocator and only enqueues, so a CUDA
  // graph can capture it. The graph then keeps the plan's tables alive.
  absl::Status ExecuteInto(const Tensor& input, const Tensor& output,
                           const ExecuteOptions& options = {}) const;
  absl::Status ExecuteInto(const Tensor& first, const Tensor& second,
                           const Tensor& output,
                           const ExecuteOptions& options = {}) const;
  absl::Status ExecuteInto(absl::Span<const Tensor> operands,
                           const Tensor& output,
                           const ExecuteOptions& options = {}) const;

  // Returns the gradient of operand `which`, as torch.autograd defines it, with
  // that operand's shape and type. It is summed over the dimensions in which
  // the operand has extent 1 and the output has not. The other arguments are
  // all of the plan's operands.
  //
  // Returns InvalidArgument for a window and for an operand of integers.
  absl::StatusOr<Tensor> Gradient(int which, const Tensor& output_gradient,
                                  const Tensor& input) const;
  absl::StatusOr<Tensor> Gradient(int which, const Tensor& output_gradient,
                                  const Tensor& first,
                                  const Tensor& second) const;

  // Returns the plan behind Gradient, built for row-major tensors. Its operands
  // are the output's gradient and then this plan's, less operand `which` if the
  // output is linear in it. That holds for all but a power spectrogram.
  absl::StatusOr<OperatorPlan> GradientPlan(int which) const;

  int operand_count() const;
  DType output_dtype() const;
  DimSpan output_shape() const;

  // The transformed axes, which are not negative, and their lengths.
  DimSpan axes() const;
  DimSpan lengths() const;

  // The tables that the plan keeps alive. Plans may share them.
  size_t retained_bytes() const;

  // The scratch that one call needs with the planned layouts.
  size_t workspace_bytes() const;

  // The same with ExecuteOptions::overwrite_input; never more. The first call
  // may compile.
  size_t overwriting_workspace_bytes() const;

  // The engine, the passes, and the bytes that each moves. For people to read.
  std::string Explain() const;

 protected:
  using Shared = std::shared_ptr<const internal::Plan>;

  explicit OperatorPlan(Shared plan);

  template <typename Derived>
  static absl::StatusOr<Derived> As(absl::StatusOr<Shared> plan) {
    if (!plan.ok()) return std::move(plan).status();
    return Derived(*std::move(plan));
  }

  const internal::Plan& plan() const { return *plan_; }

  // GradientPlan(0), or InvalidArgument unless the output is linear in it.
  absl::StatusOr<Shared> SharedAdjoint() const;

 private:
  Shared plan_;
};

}  // namespace ndfft

#endif  // NDFFT_FFT_OPERATOR_PLAN_H_
