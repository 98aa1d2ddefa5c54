#include "ndfft/ops/cuda/overlap_add.h"

#include <algorithm>
#include <vector>

#include "absl/status/status.h"
#include "ndfft/runtime/cuda/kernel.h"
#include "ndfft/runtime/status_macros.h"

namespace ndfft::gpu {
namespace {

constexpr int kThreads = 256;
constexpr internal::Count kMaxBlocks = 1 << 20;

constexpr SourceFile kFiles[] = {
#include "ndfft/ops/cuda/overlap_add_sources.inc"
};

// In the order of DType.
constexpr const char* kInstances[] = {
    "ndfft::gpu::OverlapAddKernel<float, ndfft::internal::Float16>",
    "ndfft::gpu::OverlapAddKernel<float, ndfft::internal::BFloat16>",
    "ndfft::gpu::OverlapAddKernel<float, float>",
    "ndfft::gpu::OverlapAddKernel<double, double>",
};

}  // namespace

KernelSource OverlapAddSource(DType dtype) {
  return {.files = kFiles,
          .header = "ndfft/ops/cuda/overlap_add_kernel.h",
          .instance = kInstances[static_cast<int>(dtype)]};
}

absl::Status RunOverlapAdd(const Stream& stream, DType dtype,
                           internal::OverlapAdd job) {
  NDFFT_ASSIGN_OR_RETURN(
      const std::vector<const Kernel*> kernels,
      GetKernels(stream.device(), {OverlapAddSource(dtype)}));
  const internal::Count blocks = std::min(
      (job.signals * job.length + kThreads - 1) / kThreads, kMaxBlocks);
  void* arguments[] = {&job};
  return kernels.front()->Launch(
      stream, {.blocks = blocks, .threads = kThreads}, arguments);
}

}  // namespace ndfft::gpu
