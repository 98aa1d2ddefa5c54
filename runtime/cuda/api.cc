#include "ndfft/runtime/cuda/api.h"

#include "absl/strings/str_format.h"

namespace ndfft::gpu {
namespace {

absl::StatusCode CodeOf(cudaError_t error) {
  switch (error) {
    case cudaErrorMemoryAllocation:
      return absl::StatusCode::kResourceExhausted;
    case cudaErrorStreamCaptureUnsupported:
    case cudaErrorStreamCaptureInvalidated:
    case cudaErrorStreamCaptureIsolation:
    case cudaErrorStreamCaptureImplicit:
    case cudaErrorStreamCaptureMerge:
      return absl::StatusCode::kFailedPrecondition;
    default:
      return absl::StatusCode::kInternal;
  }
}

}  // namespace

absl::Status CudaError(cudaError_t error, std::string_view call) {
  cudaGetLastError();
  const std::string_view function = call.substr(0, call.find('('));
  return {CodeOf(error),
          absl::StrFormat("%s failed: %s (%s)", function,
                          cudaGetErrorString(error), cudaGetErrorName(error))};
}

bool Succeeded(cudaError_t error) {
  if (error != cudaSuccess) cudaGetLastError();
  return error == cudaSuccess;
}

bool IsCapturing(cudaStream_t stream) {
  cudaStreamCaptureStatus status = cudaStreamCaptureStatusNone;
  const cudaError_t error = cudaStreamIsCapturing(stream, &status);
  if (Succeeded(error)) return status != cudaStreamCaptureStatusNone;
  // The legacy stream joins every blocking stream, and one is capturing.
  return error == cudaErrorStreamCaptureImplicit;
}

absl::StatusOr<Event> RecordEvent(cudaStream_t stream) {
  cudaEvent_t handle = nullptr;
  NDFFT_RETURN_IF_CUDA_ERROR(
      cudaEventCreateWithFlags(&handle, cudaEventDisableTiming));
  Event event(handle);
  NDFFT_RETURN_IF_CUDA_ERROR(cudaEventRecord(handle, stream));
  return event;
}

bool HasHappened(const Event& event) {
  const cudaError_t state = cudaEventQuery(event.get());
  return Succeeded(state) || state != cudaErrorNotReady;
}

}  // namespace ndfft::gpu
