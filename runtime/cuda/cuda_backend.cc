#include "ndfft/runtime/cuda/cuda_backend.h"

#include <memory>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/base/no_destructor.h"
#include "absl/strings/str_cat.h"
#include "cuda_runtime_api.h"
#include "ndfft/runtime/cuda/api.h"
#include "ndfft/runtime/cuda/deferred_release.h"
#include "ndfft/runtime/cuda/pool_allocator.h"
#include "ndfft/runtime/cuda/probe.h"
#include "ndfft/runtime/cuda/staging.h"
#include "ndfft/runtime/status_macros.h"

namespace ndfft::gpu {
namespace {

using internal::Transfer;

cudaStream_t Native(void* stream) { return static_cast<cudaStream_t>(stream); }

// Asks first, because the attempt itself would spoil the capture.
absl::Status CheckNotCapturing(void* stream, std::string_view action) {
  if (!IsCapturing(Native(stream))) return absl::OkStatus();
  return absl::FailedPreconditionError(absl::StrCat(
      "cannot ", action, " while the stream is captured into a CUDA graph"));
}

class CudaBackend final : public internal::Backend {
 public:
  explicit CudaBackend(int ordinal)
      : ordinal_(ordinal), allocator_(ordinal), staging_(ordinal) {}

  Allocator& default_allocator() override { return allocator_; }

  absl::StatusOr<void*> CreateStream() override {
    const DeviceScope scope(ordinal_);
    NDFFT_RETURN_IF_ERROR(scope.status());
    cudaStream_t stream = nullptr;
    NDFFT_RETURN_IF_CUDA_ERROR(
        cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    return stream;
  }

  // CUDA lets the queued work finish.
  void DestroyStream(void* stream) override {
    const DeviceScope scope(ordinal_);
    FenceEarlierWork(ordinal_, Native(stream));
    Succeeded(cudaStreamDestroy(Native(stream)));
  }

  absl::StatusOr<void*> BorrowStream(void* stream) override {
    if (Native(stream) == cudaStreamPerThread) {
      return absl::InvalidArgumentError(
          "cuda_stream is cudaStreamPerThread, but must be the same stream on "
          "every thread");
    }
    return Native(stream) == cudaStreamLegacy ? nullptr : stream;
  }

  bool IsCapturing(void* stream) override {
    const DeviceScope scope(ordinal_);
    return gpu::IsCapturing(Native(stream));
  }

  absl::Status Synchronize(void* stream) override {
    const DeviceScope scope(ordinal_);
    const RelaxedCaptureScope relaxed;
    NDFFT_RETURN_IF_ERROR(CheckNotCapturing(stream, "synchronize"));
    NDFFT_RETURN_IF_CUDA_ERROR(cudaStreamSynchronize(Native(stream)));
    FenceEarlierWork(ordinal_, Native(stream));
    ReleaseFinished();
    return absl::OkStatus();
  }

  absl::Status Signal(void* stream, StreamId waiter) override {
    const DeviceScope scope(ordinal_);
    const bool captured = gpu::IsCapturing(Native(stream));
    NDFFT_ASSIGN_OR_RETURN(const Event event, RecordEvent(Native(stream)));
    const DeviceScope waiter_scope(waiter.device.ordinal());
    if (!captured) {
      NDFFT_RETURN_IF_ERROR(CheckNotCapturing(
          waiter.native, "wait for a stream outside the capture"));
    }
    NDFFT_RETURN_IF_CUDA_ERROR(
        cudaStreamWaitEvent(Native(waiter.native), event.get()));
    return absl::OkStatus();
  }

  void ReleaseAfterQueuedWork(void* stream, std::shared_ptr<void> owner,
                              bool used_before) override {
    const DeviceScope scope(ordinal_);
    DeferRelease(ordinal_, Native(stream), std::move(owner), used_before);
  }

  absl::Status CopyFromHost(void* stream, const Transfer& copy) override {
    const DeviceScope scope(ordinal_);
    NDFFT_RETURN_IF_ERROR(CheckNotCapturing(stream, "copy from the host"));
    return staging_.Upload(Native(stream), copy);
  }

  absl::Status CopyToHost(void* stream, const Transfer& copy) override {
    const DeviceScope scope(ordinal_);
    const RelaxedCaptureScope relaxed;
    NDFFT_RETURN_IF_ERROR(CheckNotCapturing(stream, "copy to the host"));
    NDFFT_RETURN_IF_ERROR(staging_.Download(Native(stream), copy));
    FenceEarlierWork(ordinal_, Native(stream));
    ReleaseFinished();
    return absl::OkStatus();
  }

  absl::Status CopyOnDevice(void* stream, const Transfer& copy) override {
    const DeviceScope scope(ordinal_);
    NDFFT_RETURN_IF_CUDA_ERROR(cudaMemcpyAsync(
        copy.to, copy.from, copy.bytes, cudaMemcpyDefault, Native(stream)));
    return absl::OkStatus();
  }

 private:
  const int ordinal_;
  PoolAllocator allocator_;
  Staging staging_;
};

using Backends = std::vector<std::unique_ptr<CudaBackend>>;

// Touches no GPU, so one that is never used gets no context.
Backends MakeBackends() {
  Backends backends(CountGpus());
  for (int i = 0; i < std::ssize(backends); ++i) {
    backends[i] = std::make_unique<CudaBackend>(i);
  }
  return backends;
}

}  // namespace

internal::Backend& GetBackend(int ordinal) {
  static const absl::NoDestructor<Backends> backends(MakeBackends());
  return *(*backends)[ordinal];
}

}  // namespace ndfft::gpu
