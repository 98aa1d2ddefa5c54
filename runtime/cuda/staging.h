#ifndef NDFFT_RUNTIME_CUDA_STAGING_H_
#define NDFFT_RUNTIME_CUDA_STAGING_H_

#include <cstddef>
#include <deque>
#include <memory>
#include <mutex>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "cuda_runtime_api.h"
#include "ndfft/runtime/backend.h"
#include "ndfft/runtime/cuda/api.h"

namespace ndfft::gpu {

// Copies between pageable memory and one GPU through pinned chunks.
//
// The driver does the same for cudaMemcpy, but on one thread, whose memcpy is
// several times slower than the bus. Here several threads fill or drain chunks
// while others cross. Thread-safe, and never destroyed.
class Staging {
 public:
  explicit Staging(int ordinal) : ordinal_(ordinal) {}

  // Returns once the host memory is read. The last chunks may still be queued.
  absl::Status Upload(cudaStream_t stream, const internal::Transfer& copy);

  // Returns once the host memory is written.
  absl::Status Download(cudaStream_t stream, const internal::Transfer& copy);

 private:
  struct Chunk {
    void* pinned = nullptr;
    Event free;  // Happens when the GPU has done with `pinned`.
  };
  using Step = absl::Status (*)(cudaStream_t stream, const Chunk& chunk,
                                const internal::Transfer& part);

  static absl::Status UploadPart(cudaStream_t stream, const Chunk& chunk,
                                 const internal::Transfer& part);
  static absl::Status DownloadPart(cudaStream_t stream, const Chunk& chunk,
                                   const internal::Transfer& part);

  // Calls `step` on each chunk-sized part of `copy`, in parallel.
  absl::Status ForEachPart(cudaStream_t stream, const internal::Transfer& copy,
                           Step step);
  absl::StatusOr<Chunk> Acquire();
  void Release(Chunk chunk);

  const int ordinal_;
  std::mutex mutex_;        // Guards `idle_`.
  std::deque<Chunk> idle_;  // In no thread's hands. Oldest first.
};

}  // namespace ndfft::gpu

#endif  // NDFFT_RUNTIME_CUDA_STAGING_H_
