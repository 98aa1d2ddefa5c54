#include "ndfft/examples/flow/cuda/launch.h"

#include "absl/strings/str_cat.h"
#include "ndfft/runtime/cuda/kernel.h"
#include "ndfft/runtime/status_macros.h"

namespace ndfft::examples {
namespace {

// A real solver builds its kernels with nvcc. This build has no rule for that,
// so the example borrows ndfft's private run-time compiler.
constexpr gpu::SourceFile kFiles[] = {
#include "ndfft/examples/flow/cuda/loops_files.inc"
};
constexpr int kThreads = 256;

}  // namespace

absl::Status LaunchLoop(const Stream& stream, std::string_view name, int count,
                        void* loop) {
  const gpu::KernelSource source = {
      kFiles, "ndfft/examples/flow/loops.h",
      absl::StrCat("ndfft::examples::LoopKernel<ndfft::examples::", name, ">")};
  NDFFT_ASSIGN_OR_RETURN(const auto kernels,
                         gpu::GetKernels(stream.device(), {source}));
  const int blocks = (count + kThreads - 1) / kThreads;
  return kernels.front()->Launch(
      stream, {.blocks = blocks, .threads = kThreads}, &loop);
}

}  // namespace ndfft::examples
