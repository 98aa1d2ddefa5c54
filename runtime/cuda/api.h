// What every caller of the CUDA runtime needs. Only for code under cuda/.

#ifndef NDFFT_RUNTIME_CUDA_API_H_
#define NDFFT_RUNTIME_CUDA_API_H_

#include <string_view>

#include "absl/status/status.h"
#include "cuda_runtime_api.h"

namespace ndfft::gpu {

// Describes a failed CUDA `call`: ResourceExhausted for memory,
// FailedPrecondition for a conflict with stream capture, else Internal. Also
// clears the thread's last error, which the host program would take for its
// own.
absl::Status CudaError(cudaError_t error, std::string_view call);

inline absl::Status ToStatus(cudaError_t error, std::string_view call) {
  return error == cudaSuccess ? absl::OkStatus() : CudaError(error, call);
}

// Makes a GPU the thread's current one for a scope. If that fails, so does the
// next CUDA call.
class DeviceScope {
 public:
  explicit DeviceScope(int ordinal) {
    switched_ = cudaGetDevice(&previous_) == cudaSuccess &&
                previous_ != ordinal && cudaSetDevice(ordinal) == cudaSuccess;
  }
  DeviceScope(const DeviceScope&) = delete;
  DeviceScope& operator=(const DeviceScope&) = delete;
  ~DeviceScope() {
    if (switched_) cudaSetDevice(previous_);
  }

 private:
  int previous_ = 0;
  bool switched_;
};

// For a scope, lets this thread allocate, free and wait while a capture runs on
// any thread. CUDA would otherwise refuse the call and spoil the capture.
class RelaxedCaptureScope {
 public:
  RelaxedCaptureScope() { cudaThreadExchangeStreamCaptureMode(&mode_); }
  RelaxedCaptureScope(const RelaxedCaptureScope&) = delete;
  RelaxedCaptureScope& operator=(const RelaxedCaptureScope&) = delete;
  ~RelaxedCaptureScope() { cudaThreadExchangeStreamCaptureMode(&mode_); }

 private:
  cudaStreamCaptureMode mode_ = cudaStreamCaptureModeRelaxed;
};

}  // namespace ndfft::gpu

#endif  // NDFFT_RUNTIME_CUDA_API_H_
