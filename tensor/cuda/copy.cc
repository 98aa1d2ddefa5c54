#include "ndfft/tensor/cuda/copy.h"

#include <optional>

#include "absl/strings/str_format.h"
#include "ndfft/runtime/cuda/cubins.h"
#include "ndfft/runtime/cuda/gpu.h"
#include "ndfft/runtime/cuda/kernel.h"
#include "ndfft/runtime/cuda/rehearsal.h"
#include "ndfft/runtime/queue.h"
#include "ndfft/runtime/status_macros.h"
#include "ndfft/tensor/cuda/copy_launch.h"
#include "ndfft/tensor/layout.h"

namespace ndfft::gpu {
namespace {

absl::StatusOr<const Kernel*> GetKernel(const Stream& stream, DType from,
                                        DType to) {
  const KernelSource source = copy::SourceFor(from, to);
  if (const Kernel* kernel = FindKernel(stream.device(), source)) return kernel;
  if (internal::IsCapturing(stream)) {
    return absl::FailedPreconditionError(absl::StrFormat(
        "the first strided copy from %v to %v compiles a kernel, so it cannot "
        "be captured into a CUDA graph: run it once before",
        from, to));
  }
  NDFFT_ASSIGN_OR_RETURN(const auto kernels,
                         GetKernels(stream.device(), {source}));
  return kernels[0];
}

}  // namespace

absl::Status CopyStrided(const Stream& stream, const TensorSpec& from,
                         const void* from_first, const TensorSpec& to,
                         void* to_first, DimSpan rotations) {
  NDFFT_ASSIGN_OR_RETURN(const Kernel* kernel,
                         GetKernel(stream, from.dtype, to.dtype));
  copy::Launch launch = copy::PlanLaunch(from, to, rotations);
  launch.arguments.from = from_first;
  launch.arguments.to = to_first;
  void* arguments[] = {&launch.arguments};
  return kernel->Launch(
      stream, {.blocks = launch.blocks, .threads = copy::kThreads}, arguments);
}

absl::Status ZeroStrided(const Stream& stream, const TensorSpec& spec,
                         void* first) {
  if (internal::IsRowMajor(spec)) {
    return ZeroAsync(stream, first, internal::Reach(spec).end);
  }
  return gpu::CopyStrided(stream, spec, nullptr, spec, first, {});
}

absl::Status PrepareCopy(Device device, DType from, DType to) {
  return GetKernels(device, {copy::SourceFor(from, to)}).status();
}

absl::Status RehearseCopy(DType from, DType to) {
  const std::optional<GpuLimits> gpu = RehearsedGpu();
  if (!gpu) return absl::OkStatus();
  return Precompile({copy::SourceFor(from, to)}, gpu->sm);
}

}  // namespace ndfft::gpu
