// Outputs and workspaces that show a stray access.

#ifndef NDFFT_TESTING_SUITE_MEMORY_H_
#define NDFFT_TESTING_SUITE_MEMORY_H_

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "ndfft/fft/operator_plan.h"
#include "ndfft/fft/options.h"
#include "ndfft/tensor/dtype.h"
#include "ndfft/tensor/tensor.h"
#include "ndfft/testing/layouts.h"
#include "ndfft/testing/suite/fft_case.h"
#include "ndfft/testing/suite/fixture.h"

namespace ndfft::testing {

// Returns a view of a new allocation that is full of NaNs.
absl::StatusOr<Tensor> UnwrittenTensor(const Trial& trial, DType dtype,
                                       const Layout& layout);

// Expects that the view's elements, and no others, have been written since.
void ExpectGapsUnwritten(const Tensor& view, const Layout& layout);

// Calls `execute` with a fenced workspace of just the size that `plan` asks for
// on `route`. Expects that it allocates nothing, unless the route is kInPlace.
absl::Status WithWorkspace(
    const OperatorPlan& plan, Route route, const Trial& trial,
    absl::FunctionRef<absl::Status(const ExecuteOptions&)> execute);

}  // namespace ndfft::testing

#endif  // NDFFT_TESTING_SUITE_MEMORY_H_
