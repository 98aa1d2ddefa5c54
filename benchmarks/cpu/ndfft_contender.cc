#include <cstddef>
#include <cstdint>
#include <optional>

#include "absl/status/statusor.h"
#include "ndfft/benchmarks/cpu/contender.h"
#include "ndfft/benchmarks/workload.h"
#include "ndfft/fft/nd_fft_plan.h"
#include "ndfft/runtime/status_macros.h"
#include "ndfft/tensor/tensor.h"

namespace ndfft::benchmarks {

absl::StatusOr<Contender> MakeReusing(const Workload& workload,
                                      const Tensor& input) {
  const Stream& stream = input.stream();
  NDFFT_ASSIGN_OR_RETURN(
      const NdFftPlan plan,
      NdFftPlan::Create(input, workload.kind, workload.options));
  NDFFT_ASSIGN_OR_RETURN(
      const Tensor output,
      Tensor::Empty(stream, workload.output.dtype, workload.output.shape));
  const size_t bytes = plan.workspace_bytes();
  NDFFT_ASSIGN_OR_RETURN(
      const Tensor scratch,
      Tensor::Empty(stream, DType::kF32, {static_cast<int64_t>(bytes / 4)}));
  return [=]() -> absl::StatusOr<const Tensor*> {
    NDFFT_RETURN_IF_ERROR(plan.ExecuteInto(
        input, output,
        {.workspace = {static_cast<std::byte*>(scratch.data()), bytes}}));
    return &output;
  };
}

absl::StatusOr<Contender> MakeAllocating(const Workload& workload,
                                         const Tensor& input) {
  NDFFT_ASSIGN_OR_RETURN(
      const NdFftPlan plan,
      NdFftPlan::Create(input, workload.kind, workload.options));
  return [=, output = std::optional<Tensor>()]() mutable
             -> absl::StatusOr<const Tensor*> {
    output.reset();
    NDFFT_ASSIGN_OR_RETURN(const Tensor& result, plan.Execute(input));
    return &output.emplace(result);
  };
}

}  // namespace ndfft::benchmarks
