#include "ndfft/runtime/cuda/probe.h"

#include "absl/strings/str_format.h"
#include "cuda_runtime_api.h"
#include "ndfft/runtime/cuda/api.h"
#include "ndfft/runtime/cuda/compiler.h"
#include "ndfft/runtime/status_macros.h"

namespace ndfft::gpu {
namespace {

// The oldest architecture that every supported NVRTC compiles for.
constexpr int kOldestSm = 75;

absl::Status CheckGpu(int ordinal) {
  int count = 0;
  NDFFT_RETURN_IF_CUDA_ERROR(cudaGetDeviceCount(&count));
  if (ordinal >= count) {
    return absl::UnavailableError(
        absl::StrFormat("CUDA shows only %d GPUs", count));
  }
  int major = 0;
  int minor = 0;
  int has_pools = 0;
  int mode = 0;
  NDFFT_RETURN_IF_CUDA_ERROR(cudaDeviceGetAttribute(
      &major, cudaDevAttrComputeCapabilityMajor, ordinal));
  NDFFT_RETURN_IF_CUDA_ERROR(cudaDeviceGetAttribute(
      &minor, cudaDevAttrComputeCapabilityMinor, ordinal));
  NDFFT_RETURN_IF_CUDA_ERROR(cudaDeviceGetAttribute(
      &has_pools, cudaDevAttrMemoryPoolsSupported, ordinal));
  NDFFT_RETURN_IF_CUDA_ERROR(
      cudaDeviceGetAttribute(&mode, cudaDevAttrComputeMode, ordinal));
  if (10 * major + minor < kOldestSm) {
    return absl::UnavailableError(absl::StrFormat(
        "it is sm_%d%d, but ndfft needs sm_%d", major, minor, kOldestSm));
  }
  if (has_pools == 0) {
    return absl::UnavailableError("it has no stream-ordered memory pools");
  }
  if (mode == cudaComputeModeProhibited) {
    return absl::UnavailableError("its compute mode prohibits use");
  }
  return CheckCompilesFor(10 * major + minor);
}

}  // namespace

int CountGpus() {
  int count = 0;
  return Succeeded(cudaGetDeviceCount(&count)) ? count : 0;
}

absl::Status CheckUsable(int ordinal) {
  const absl::Status status = CheckGpu(ordinal);
  if (status.ok()) return absl::OkStatus();
  return absl::UnavailableError(
      absl::StrFormat("cannot use GPU %d: %s", ordinal, status.message()));
}

}  // namespace ndfft::gpu
