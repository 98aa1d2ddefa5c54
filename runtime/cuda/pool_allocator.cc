#include "ndfft/runtime/cuda/pool_allocator.h"

#include <memory>

#include "absl/status/status.h"
#include "absl/strings/str_format.h"
#include "ndfft/runtime/cuda/api.h"
#include "ndfft/runtime/cuda/deferred_release.h"
#include "ndfft/runtime/status_macros.h"

namespace ndfft::gpu {
namespace {

// A number that no other capture has, or 0 if the stream is not capturing.
uint64_t CaptureOf(cudaStream_t stream) {
  if (!IsCapturing(stream)) return 0;
  cudaStreamCaptureStatus status = cudaStreamCaptureStatusNone;
  unsigned long long id = 0;  // NOLINT(google-runtime-int): CUDA's type.
  Succeeded(cudaStreamGetCaptureInfo(stream, &status, &id));
  return id + 1;
}

}  // namespace

absl::StatusOr<cudaMemPool_t> PoolAllocator::GetPool() {
  if (cudaMemPool_t pool = pool_) return pool;
  const std::lock_guard lock(mutex_);
  if (cudaMemPool_t pool = pool_) return pool;

  size_t free_bytes = 0;
  NDFFT_RETURN_IF_CUDA_ERROR(cudaMemGetInfo(&free_bytes, &gpu_bytes_));
  cudaMemPoolProps properties = {};
  properties.allocType = cudaMemAllocationTypePinned;
  properties.location.type = cudaMemLocationTypeDevice;
  properties.location.id = ordinal_;
  cudaMemPool_t pool = nullptr;
  NDFFT_RETURN_IF_CUDA_ERROR(cudaMemPoolCreate(&pool, &properties));
  // By default a pool unmaps all its free memory at each synchronization.
  uint64_t threshold = gpu_bytes_ / 4;
  Succeeded(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold,
                                    &threshold));
  pool_ = pool;
  return pool;
}

absl::StatusOr<void*> PoolAllocator::Allocate(size_t bytes, StreamId stream) {
  const DeviceScope scope(ordinal_);
  NDFFT_RETURN_IF_ERROR(scope.status());
  const RelaxedCaptureScope relaxed;
  NDFFT_ASSIGN_OR_RETURN(cudaMemPool_t pool, GetPool());
  auto* const native = static_cast<cudaStream_t>(stream.native);
  const uint64_t capture = CaptureOf(native);

  void* data = nullptr;
  cudaError_t error = cudaErrorMemoryAllocation;
  if (bytes <= gpu_bytes_) {
    error = cudaMallocFromPoolAsync(&data, bytes, pool, native);
    if (error == cudaErrorMemoryAllocation && capture == 0) {
      // Queued work may be all that keeps the memory from us.
      Succeeded(cudaStreamSynchronize(native));
      Trim();
      error = cudaMallocFromPoolAsync(&data, bytes, pool, native);
    }
  }
  if (Succeeded(error)) {
    if (capture != 0) NoteGraphBlock(data, capture);
    return data;
  }
  if (error != cudaErrorMemoryAllocation) {
    return CudaError(error, "cudaMallocFromPoolAsync");
  }
  return absl::ResourceExhaustedError(
      absl::StrFormat("cannot allocate %d bytes on %v, which has %d in all",
                      bytes, stream.device, gpu_bytes_));
}

void PoolAllocator::Deallocate(void* data, size_t /*bytes*/, StreamId stream) {
  const DeviceScope scope(ordinal_);
  const RelaxedCaptureScope relaxed;
  auto* const native = static_cast<cudaStream_t>(stream.native);
  const uint64_t allocated_in = TakeGraphBlock(data);
  const uint64_t capture = CaptureOf(native);
  if (capture == 0 || capture == allocated_in) {
    Succeeded(cudaFreeAsync(data, native));
    FenceEarlierWork(ordinal_, native);
    return;
  }
  // A graph can free only what it allocates.
  const auto free_block = [ordinal = ordinal_](void* block) {
    const DeviceScope scope(ordinal);
    Succeeded(cudaFree(block));
  };
  DeferRelease(ordinal_, native, std::shared_ptr<void>(data, free_block),
               /*used_before=*/true);
}

void PoolAllocator::Trim() {
  const DeviceScope scope(ordinal_);
  ReleaseFinished();
  if (cudaMemPool_t pool = pool_) {
    const RelaxedCaptureScope relaxed;
    Succeeded(cudaMemPoolTrimTo(pool, 0));
  }
}

void PoolAllocator::NoteGraphBlock(void* data, uint64_t capture) {
  const std::lock_guard lock(mutex_);
  graph_blocks_[data] = capture;
  has_graph_blocks_ = true;
}

uint64_t PoolAllocator::TakeGraphBlock(void* data) {
  if (!has_graph_blocks_) return 0;
  const std::lock_guard lock(mutex_);
  const auto block = graph_blocks_.extract(data);
  has_graph_blocks_ = !graph_blocks_.empty();
  return block.empty() ? 0 : block.mapped();
}

}  // namespace ndfft::gpu
