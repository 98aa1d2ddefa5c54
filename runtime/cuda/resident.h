#ifndef NDFFT_RUNTIME_CUDA_RESIDENT_H_
#define NDFFT_RUNTIME_CUDA_RESIDENT_H_

#include <cstddef>
#include <utility>

#include "absl/status/statusor.h"
#include "ndfft/runtime/device.h"

namespace ndfft::gpu {

// Read-only device memory that belongs to no stream, such as a table.
//
// It must outlive the work that reads it. The destructor may wait for the GPU,
// but CUDA does not promise that. Neither it nor Upload disturbs a stream
// capture on any thread. A move leaves it empty.
class ResidentMemory {
 public:
  // Copies `bytes` from the host. Every stream may read the result at once. It
  // is 256-byte aligned. Returns ResourceExhausted if the GPU has no room.
  static absl::StatusOr<ResidentMemory> Upload(Device device, const void* host,
                                               size_t bytes);

  ResidentMemory() = default;
  ResidentMemory(ResidentMemory&& other) noexcept { Swap(other); }
  ResidentMemory& operator=(ResidentMemory&& other) noexcept {
    ResidentMemory(std::move(other)).Swap(*this);
    return *this;
  }
  ~ResidentMemory();

  const void* data() const { return data_; }  // Null if empty.
  size_t size() const { return size_; }

 private:
  void Swap(ResidentMemory& other) {
    std::swap(ordinal_, other.ordinal_);
    std::swap(data_, other.data_);
    std::swap(size_, other.size_);
  }

  int ordinal_ = 0;
  void* data_ = nullptr;
  size_t size_ = 0;
};

}  // namespace ndfft::gpu

#endif  // NDFFT_RUNTIME_CUDA_RESIDENT_H_
