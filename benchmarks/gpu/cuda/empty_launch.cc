#include "ndfft/benchmarks/gpu/cuda/empty_launch.h"

#include <functional>

#include "absl/status/status.h"
#include "ndfft/runtime/cuda/kernel.h"

namespace ndfft::benchmarks {
namespace {

constexpr gpu::SourceFile kFiles[] = {
    {"empty.h", "template <int> __global__ void Empty() {}"}};

absl::StatusOr<Measurement> Prepare(const Stream& stream) {
  if (!stream.device().is_cuda()) {
    return absl::UnimplementedError("the CPU launches nothing");
  }
  const gpu::KernelSource source = {kFiles, "empty.h", "Empty<0>"};
  NDFFT_ASSIGN_OR_RETURN(const auto kernels,
                         gpu::GetKernels(stream.device(), {source}));
  return [=] {
    return TimeEnqueueing(
        stream, [&] { return kernels.front()->Launch(stream, {}, nullptr); });
  };
}

}  // namespace

Case EmptyLaunchCase(const Stream& stream) {
  return {"enqueue", "empty_launch", std::bind_front(Prepare, stream)};
}

}  // namespace ndfft::benchmarks
