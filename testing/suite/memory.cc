#include "ndfft/testing/suite/memory.h"

#include <cmath>
#include <cstddef>
#include <cstdint>

#include "absl/algorithm/container.h"
#include "gtest/gtest.h"
#include "ndfft/runtime/buffer.h"
#include "ndfft/runtime/status_macros.h"
#include "ndfft/testing/host_array.h"
#include "ndfft/testing/status_matchers.h"

namespace ndfft::testing {

absl::StatusOr<Tensor> UnwrittenTensor(const Trial& trial, DType dtype,
                                       const Layout& layout) {
  // The guarding allocator fills it.
  NDFFT_ASSIGN_OR_RETURN(
      const Tensor whole,
      Tensor::Empty(trial.stream, dtype, {layout.allocation}));
  return whole.AsStrided(layout.shape, layout.strides, layout.offset);
}

void ExpectGapsUnwritten(const Tensor& view, const Layout& layout) {
  NDFFT_ASSERT_OK_AND_ASSIGN(const Tensor whole,
                             view.AsStrided({layout.allocation}, {1}));
  NDFFT_ASSERT_OK_AND_ASSIGN(const HostArray array, ReadBack(whole));
  const auto is_number = [](Value value) { return !std::isnan(value.real()); };
  EXPECT_EQ(absl::c_count_if(array.values, is_number), view.element_count())
      << "written elements, in an output of " << ToString(layout);
}

absl::Status WithWorkspace(
    const OperatorPlan& plan, Route route, const Trial& trial,
    absl::FunctionRef<absl::Status(const ExecuteOptions&)> execute) {
  const bool overwrite = route == Route::kOverwriting;
  const size_t bytes =
      overwrite ? plan.overwriting_workspace_bytes() : plan.workspace_bytes();
  EXPECT_LE(bytes, plan.workspace_bytes());
  NDFFT_ASSIGN_OR_RETURN(const internal::Buffer scratch,
                         internal::Buffer::Allocate(trial.stream, bytes));
  const int64_t before = trial.allocator.allocations();
  NDFFT_RETURN_IF_ERROR(
      execute({.workspace = {static_cast<std::byte*>(scratch.data()), bytes},
               .overwrite_input = overwrite}));
  if (route != Route::kInPlace) {
    EXPECT_EQ(trial.allocator.allocations(), before);
  }
  return absl::OkStatus();
}

}  // namespace ndfft::testing
