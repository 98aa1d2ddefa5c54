// A plan for whichever operator an ndfft_options names. The C interface and the
// Python package both reach the C++ plans through it.

#ifndef NDFFT_C_ANY_PLAN_H_
#define NDFFT_C_ANY_PLAN_H_

#include <optional>
#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "ndfft/c/ndfft.h"
#include "ndfft/fft/nd_fft_plan.h"
#include "ndfft/fft/operator_plan.h"

namespace ndfft::c {

// Each plane of a planar FFT is an operand or an output of its own.
class AnyPlan {
 public:
  // The type and shape of each output.
  static absl::StatusOr<TensorSpec> Infer(
      const ndfft_options& options, absl::Span<const TensorSpec> operands);

  static absl::StatusOr<AnyPlan> Create(Device device,
                                        const ndfft_options& options,
                                        absl::Span<const TensorSpec> operands,
                                        DimSpan output_strides);

  absl::StatusOr<AnyPlan> Gradient(int which) const;

  absl::Status Execute(absl::Span<const Tensor> operands,
                       absl::Span<const Tensor> outputs,
                       const ExecuteOptions& options) const;

  const OperatorPlan& plan() const { return plan_; }
  TensorSpec output() const;
  int output_count() const { return planar_ ? planar_->outputs : 1; }

 private:
  struct Planar {
    NdFftPlan plan;
    int operands;
    int outputs;
  };

  explicit AnyPlan(OperatorPlan plan) : plan_(std::move(plan)) {}
  explicit AnyPlan(const Planar& planar)
      : plan_(planar.plan), planar_(planar) {}

  OperatorPlan plan_;
  std::optional<Planar> planar_;
};

}  // namespace ndfft::c

#endif  // NDFFT_C_ANY_PLAN_H_
