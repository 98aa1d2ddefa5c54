#include "ndfft/benchmarks/kernels/workload_program.h"

#include "ndfft/fft/arguments.h"
#include "ndfft/fft/call/operands.h"
#include "ndfft/fft/cuda/model/gpu_chip.h"
#include "ndfft/fft/planner/planner.h"
#include "ndfft/runtime/status_macros.h"

namespace ndfft::benchmarks {

absl::StatusOr<internal::Program> ProgramOf(const Workload& workload,
                                            const gpu::GpuLimits& limits) {
  const TensorSpec& input = workload.input;
  NDFFT_ASSIGN_OR_RETURN(internal::Transform transform,
                         internal::ResolveFft({internal::ElementOf(input.dtype),
                                               input.shape, input.strides},
                                              workload.kind, workload.options));
  for (internal::Operand* operand : {&transform.input, &transform.output}) {
    if (!workload.planar || operand->element.parts == internal::Parts::kReal) {
      continue;
    }
    operand->element.parts = internal::Parts::kPlanar;
    operand->imag_strides = operand->strides;
  }
  return PlanProgram(transform, gpu::GpuChip(limits));
}

}  // namespace ndfft::benchmarks
