#include "ndfft/fft/cuda/precompile.h"

#include <cstddef>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "ndfft/fft/cuda/driver.h"
#include "ndfft/fft/cuda/fused.h"
#include "ndfft/runtime/cuda/cubins.h"
#include "ndfft/runtime/status_macros.h"

namespace ndfft::gpu {
namespace {

// Plans as a GPU's driver does, so the kernels are the same. Nothing can run.
class AbsentGpu final : public Driver {
 public:
  explicit AbsentGpu(const GpuLimits& limits) : limits_(limits) {}

  const GpuLimits& limits() const override { return limits_; }

  absl::StatusOr<std::vector<Launcher>> Load(
      absl::Span<const KernelSource> sources) const override {
    NDFFT_RETURN_IF_ERROR(Precompile(sources, limits_.sm));
    return std::vector<Launcher>(sources.size());
  }

  absl::StatusOr<Memory> Upload(const void*, size_t) const override {
    return Memory();
  }

 private:
  GpuLimits limits_;
};

}  // namespace

absl::Status PrecompileFor(const GpuLimits& limits,
                           const internal::Transform& transform) {
  return CompileFor(AbsentGpu(limits), transform).status();
}

}  // namespace ndfft::gpu
