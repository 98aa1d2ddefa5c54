#include "ndfft/tensor/copy.h"

#include "ndfft/runtime/queue.h"
#include "ndfft/runtime/status_macros.h"
#include "ndfft/tensor/cpu/copy.h"
#include "ndfft/tensor/layout.h"

#ifdef NDFFT_HAS_CUDA
#include "ndfft/tensor/cuda/copy.h"
#endif

namespace ndfft::internal {
namespace {

// Whether the copy moves one range of bytes as it is.
bool IsPlain(const TensorSpec& from, const TensorSpec& to) {
  return ElementCount(to.shape) == 0 ||
         (from.dtype == to.dtype && IsRowMajor(from) && IsRowMajor(to));
}

}  // namespace

absl::Status CopyStrided(const Stream& stream, const TensorSpec& from,
                         const void* from_first, const TensorSpec& to,
                         void* to_first, DimSpan rotations) {
  if (ElementCount(to.shape) == 0) return absl::OkStatus();
  if (rotations.empty() && IsPlain(from, to)) {
    return CopyOnDevice(stream, from_first, to_first, Reach(to).end);
  }
#ifdef NDFFT_HAS_CUDA
  if (stream.device().is_cuda()) {
    return gpu::CopyStrided(stream, from, from_first, to, to_first, rotations);
  }
  NDFFT_RETURN_IF_ERROR(gpu::RehearseCopy(from.dtype, to.dtype));
#endif
  cpu::CopyStrided(stream.cpu_threads(), from, from_first, to, to_first,
                   rotations);
  return absl::OkStatus();
}

absl::Status ZeroStrided(const Stream& stream, const TensorSpec& spec,
                         void* first) {
  if (ElementCount(spec.shape) == 0) return absl::OkStatus();
#ifdef NDFFT_HAS_CUDA
  if (stream.device().is_cuda()) return gpu::ZeroStrided(stream, spec, first);
  if (!IsRowMajor(spec)) {
    NDFFT_RETURN_IF_ERROR(gpu::RehearseCopy(spec.dtype, spec.dtype));
  }
#endif
  constexpr double kZero[2] = {};
  const TensorSpec zeros = {spec.dtype, spec.shape, Dims(spec.shape.size(), 0)};
  cpu::CopyStrided(stream.cpu_threads(), zeros, kZero, spec, first, {});
  return absl::OkStatus();
}

absl::Status PrepareCopy([[maybe_unused]] Device device, const TensorSpec& from,
                         const TensorSpec& to) {
  if (IsPlain(from, to)) return absl::OkStatus();
#ifdef NDFFT_HAS_CUDA
  if (device.is_cuda()) return gpu::PrepareCopy(device, from.dtype, to.dtype);
  return gpu::RehearseCopy(from.dtype, to.dtype);
#else
  return absl::OkStatus();
#endif
}

}  // namespace ndfft::internal
