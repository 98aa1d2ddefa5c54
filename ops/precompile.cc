// The part of cache.h that fills the kernel cache ahead of time.

#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "ndfft/ops/cache.h"

#ifdef NDFFT_HAS_CUDA
#include <memory>
#include <optional>
#include <utility>

#include "absl/cleanup/cleanup.h"
#include "ndfft/fft/cpu/engine.h"
#include "ndfft/fft/cuda/model/known_gpus.h"
#include "ndfft/fft/cuda/precompile.h"
#include "ndfft/fft/engines.h"
#include "ndfft/runtime/cuda/compiler.h"
#include "ndfft/runtime/cuda/gpu.h"
#include "ndfft/runtime/cuda/limits_text.h"
#include "ndfft/runtime/cuda/rehearsal.h"
#include "ndfft/runtime/status_macros.h"
#endif

namespace ndfft {

#ifdef NDFFT_HAS_CUDA
namespace {

absl::StatusOr<gpu::GpuLimits> LimitsOf(std::string_view model) {
  constexpr std::pair<std::string_view, gpu::GpuLimits> kKnown[] = {
      {"T4", gpu::kT4},
      {"A10", gpu::kA10},
      {"A100-SXM4-40GB", gpu::kA100},
      {"H100-SXM5-80GB", gpu::kH100}};
  for (const auto& [name, limits] : kKnown) {
    if (name == model) return limits;
  }
  return gpu::ParseLimits(model);
}

// The CPU's engine during a rehearsal. A plan keeps it afterwards.
absl::StatusOr<std::unique_ptr<internal::Executable>> CompileForBoth(
    Device device, const internal::Transform& transform) {
  if (const std::optional<gpu::GpuLimits> limits = gpu::RehearsedGpu()) {
    NDFFT_RETURN_IF_ERROR(gpu::PrecompileFor(*limits, transform));
  }
  return cpu::CompileFused(device, transform);
}

}  // namespace

absl::StatusOr<std::string> DescribeGpu(Device device) {
  NDFFT_ASSIGN_OR_RETURN(const gpu::GpuLimits limits, gpu::GetLimits(device));
  return gpu::FormatLimits(limits);
}

absl::Status PrecompileKernels(std::string_view model,
                               absl::FunctionRef<absl::Status()> rehearse) {
  NDFFT_ASSIGN_OR_RETURN(const gpu::GpuLimits limits, LimitsOf(model));
  NDFFT_RETURN_IF_ERROR(gpu::CheckCompilesFor(limits.sm));
  if (!gpu::BeginRehearsal(limits)) {
    return absl::FailedPreconditionError(
        "another call of PrecompileKernels is under way");
  }
  const absl::Cleanup end = gpu::EndRehearsal;
  const internal::ScopedCpuEngine engine(&CompileForBoth);
  ClearPlanCache();  // A plan from an earlier rehearsal would compile nothing.
  return rehearse();
}
#else
absl::StatusOr<std::string> DescribeGpu(Device) {
  return absl::InvalidArgumentError("device is cpu, but must be a GPU");
}

absl::Status PrecompileKernels(std::string_view,
                               absl::FunctionRef<absl::Status()>) {
  return absl::UnavailableError("ndfft was built without the CUDA Toolkit");
}
#endif

}  // namespace ndfft
