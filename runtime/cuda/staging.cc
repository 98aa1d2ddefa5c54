#include "ndfft/runtime/cuda/staging.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>
#include <utility>

#include "ndfft/runtime/cpu/parallel_for.h"
#include "ndfft/runtime/status_macros.h"

namespace ndfft::gpu {
namespace {

using internal::Transfer;

// Large enough to hide the cost of a CUDA call, and small enough to stay in a
// core's cache.
constexpr size_t kChunkBytes = size_t{512} << 10;
// With this many chunks waiting for the GPU, the next copy waits for one.
constexpr size_t kMaxIdleChunks = 64;
// Enough to fill the bus.
constexpr int kMaxThreads = 8;

}  // namespace

absl::Status Staging::Upload(cudaStream_t stream, const Transfer& copy) {
  return ForEachPart(stream, copy, UploadPart);
}

absl::Status Staging::Download(cudaStream_t stream, const Transfer& copy) {
  const bool parallel = copy.threads > 1 && copy.bytes > kChunkBytes;
  if (!parallel) {
    NDFFT_RETURN_IF_CUDA_ERROR(cudaMemcpyAsync(copy.to, copy.from, copy.bytes,
                                               cudaMemcpyDefault, stream));
  }
  // One thread waits for the earlier work, not all of them.
  NDFFT_RETURN_IF_CUDA_ERROR(cudaStreamSynchronize(stream));
  return parallel ? ForEachPart(stream, copy, DownloadPart) : absl::OkStatus();
}

absl::Status Staging::UploadPart(cudaStream_t stream, const Chunk& chunk,
                                 const Transfer& part) {
  std::memcpy(chunk.pinned, part.from, part.bytes);
  NDFFT_RETURN_IF_CUDA_ERROR(cudaMemcpyAsync(part.to, chunk.pinned, part.bytes,
                                             cudaMemcpyDefault, stream));
  NDFFT_RETURN_IF_CUDA_ERROR(cudaEventRecord(chunk.free.get(), stream));
  return absl::OkStatus();
}

absl::Status Staging::DownloadPart(cudaStream_t stream, const Chunk& chunk,
                                   const Transfer& part) {
  NDFFT_RETURN_IF_CUDA_ERROR(cudaMemcpyAsync(
      chunk.pinned, part.from, part.bytes, cudaMemcpyDefault, stream));
  NDFFT_RETURN_IF_CUDA_ERROR(cudaEventRecord(chunk.free.get(), stream));
  NDFFT_RETURN_IF_CUDA_ERROR(cudaEventSynchronize(chunk.free.get()));
  std::memcpy(part.to, chunk.pinned, part.bytes);
  return absl::OkStatus();
}

absl::Status Staging::ForEachPart(cudaStream_t stream, const Transfer& copy,
                                  Step step) {
  const auto run_part = [&](size_t offset) -> absl::Status {
    const DeviceScope scope(ordinal_);
    const RelaxedCaptureScope relaxed;
    NDFFT_ASSIGN_OR_RETURN(Chunk chunk, Acquire());
    absl::Status status =
        step(stream, chunk,
             {.from = static_cast<const std::byte*>(copy.from) + offset,
              .to = static_cast<std::byte*>(copy.to) + offset,
              .bytes = std::min(kChunkBytes, copy.bytes - offset)});
    Release(std::move(chunk));
    return status;
  };
  std::array<absl::Status, kMaxThreads> results;
  cpu::ParallelFor(
      std::min(copy.threads, kMaxThreads),
      static_cast<int64_t>((copy.bytes + kChunkBytes - 1) / kChunkBytes),
      [&](int64_t part, int worker) {
        if (results[worker].ok()) {
          results[worker] = run_part(part * kChunkBytes);
        }
      });
  for (const absl::Status& result : results) NDFFT_RETURN_IF_ERROR(result);
  return absl::OkStatus();
}

absl::StatusOr<Staging::Chunk> Staging::Acquire() {
  Chunk chunk;
  bool may_grow = true;
  {
    const std::lock_guard lock(mutex_);
    may_grow = idle_.size() < kMaxIdleChunks;
    if (!idle_.empty()) {
      chunk = std::move(idle_.front());
      idle_.pop_front();
    }
  }
  if (chunk.pinned != nullptr) {
    if (HasHappened(chunk.free)) return chunk;
    if (!may_grow) {
      Succeeded(cudaEventSynchronize(chunk.free.get()));
      return chunk;
    }
    Release(std::move(chunk));
  }
  cudaEvent_t event = nullptr;
  NDFFT_RETURN_IF_CUDA_ERROR(
      cudaEventCreateWithFlags(&event, cudaEventDisableTiming));
  Chunk fresh = {.free = Event(event)};
  NDFFT_RETURN_IF_CUDA_ERROR(cudaMallocHost(&fresh.pinned, kChunkBytes));
  return fresh;
}

void Staging::Release(Chunk chunk) {
  const std::lock_guard lock(mutex_);
  idle_.push_back(std::move(chunk));
}

}  // namespace ndfft::gpu
