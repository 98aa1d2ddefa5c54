#ifndef NDFFT_FFT_PLANNER_BUILDER_H_
#define NDFFT_FFT_PLANNER_BUILDER_H_

#include <cstddef>
#include <cstdint>
#include <optional>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "ndfft/fft/ir/program.h"
#include "ndfft/fft/ir/sum.h"
#include "ndfft/fft/planner/axis_steps.h"
#include "ndfft/fft/planner/bind.h"
#include "ndfft/fft/planner/chip.h"
#include "ndfft/fft/planner/schedule.h"
#include "ndfft/fft/planner/view.h"

namespace ndfft::internal {

// Appends tasks to a program. A copy is a scope: the scratch that it reserves
// is free again when it is gone.
//
// An intermediate that could not be addressed gives ResourceExhausted.
class Builder {
 public:
  Builder(const Chip& chip, Precision precision, Program& program)
      : binder_{.chip = &chip, .precision = precision}, program_(&program) {}

  const Chip& chip() const { return *binder_.chip; }
  Precision precision() const { return binder_.precision; }
  const DimOrder& order() const { return binder_.order; }
  bool repeats() const { return round_.has_value(); }

  // A copy whose arrays in scratch have their dimensions in `order`.
  Builder InOrder(DimOrder order) const;

  // A copy that computes in `precision`.
  Builder In(Precision precision) const;

  // A copy whose tasks form a round with loops of these extents. Rounds do not
  // nest.
  Builder Repeating(const Shape& turns) const;

  // A copy whose passes may each run beside the one before. See Pass.
  Builder BesidePrevious() const;

  // An array in compute precision.
  absl::StatusOr<View> Reserve(const Shape& shape, Parts parts);

  absl::Status AddSteps(absl::Span<const Step> steps, const Ends& ends) const;

  Sum Bind(const Summands& summands, bool along_last = false) const {
    return binder_.Bind(summands, along_last);
  }
  void Add(Sum sum) const;

  void AddZeros(const View& target) const;

 private:
  absl::Status AddInChunks(absl::Span<const Step> steps, size_t begin,
                           size_t end, const Ends& ends) const;
  void AddPasses(absl::Span<const Step> steps, const Ends& ends) const;
  void Add(Task task) const;

  Binder binder_;
  Program* program_;
  int64_t scratch_end_ = 0;
  std::optional<size_t> round_;
  bool beside_previous_ = false;
};

}  // namespace ndfft::internal

#endif  // NDFFT_FFT_PLANNER_BUILDER_H_
