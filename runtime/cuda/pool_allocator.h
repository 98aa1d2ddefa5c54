#ifndef NDFFT_RUNTIME_CUDA_POOL_ALLOCATOR_H_
#define NDFFT_RUNTIME_CUDA_POOL_ALLOCATOR_H_

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <mutex>

#include "absl/container/flat_hash_map.h"
#include "absl/status/statusor.h"
#include "cuda_runtime_api.h"
#include "ndfft/runtime/allocator.h"

namespace ndfft::gpu {

// A GPU's default allocator: a stream-ordered CUDA pool of our own, so that the
// host program's pool keeps its settings. It holds on to free memory up to a
// quarter of the GPU's. Never destroyed.
//
// A block allocated during capture belongs to the graph. Any other that is
// freed during capture lasts as long as the graph, which may use it.
class PoolAllocator final : public Allocator {
 public:
  explicit PoolAllocator(int ordinal) : ordinal_(ordinal) {}

  absl::StatusOr<void*> Allocate(size_t bytes, StreamId stream) override;
  void Deallocate(void* data, size_t bytes, StreamId stream) override;
  void Trim() override;

 private:
  absl::StatusOr<cudaMemPool_t> GetPool();

  void NoteGraphBlock(void* data, uint64_t capture);
  // Returns the capture that allocated `data`, or 0, and forgets it.
  uint64_t TakeGraphBlock(void* data);

  const int ordinal_;
  std::mutex mutex_;  // Guards `graph_blocks_` and the pool's creation.
  std::atomic<cudaMemPool_t> pool_ = nullptr;
  size_t gpu_bytes_ = 0;  // Set before `pool_`.
  absl::flat_hash_map<void*, uint64_t> graph_blocks_;
  std::atomic<bool> has_graph_blocks_ = false;
};

}  // namespace ndfft::gpu

#endif  // NDFFT_RUNTIME_CUDA_POOL_ALLOCATOR_H_
