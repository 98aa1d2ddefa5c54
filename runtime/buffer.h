#ifndef NDFFT_RUNTIME_BUFFER_H_
#define NDFFT_RUNTIME_BUFFER_H_

#include <cstddef>
#include <utility>

#include "absl/status/statusor.h"
#include "ndfft/runtime/stream.h"

namespace ndfft::internal {

// A block from a stream's allocator. It goes back in stream order, so it may be
// dropped while work on that stream still uses it. A move leaves it empty.
class Buffer {
 public:
  // 0 bytes gives an empty buffer without a call to the allocator.
  static absl::StatusOr<Buffer> Allocate(const Stream& stream, size_t bytes);

  // An empty buffer.
  explicit Buffer(Stream stream) : stream_(std::move(stream)) {}

  Buffer(Buffer&& other) noexcept
      : stream_(std::move(other.stream_)),
        data_(std::exchange(other.data_, nullptr)),
        size_(std::exchange(other.size_, 0)) {}
  Buffer& operator=(Buffer&& other) noexcept;
  ~Buffer() { Release(); }

  const Stream& stream() const { return stream_; }
  void* data() const { return data_; }  // Null if empty.
  size_t size() const { return size_; }

 private:
  void Release();

  Stream stream_;
  void* data_ = nullptr;
  size_t size_ = 0;
};

}  // namespace ndfft::internal

#endif  // NDFFT_RUNTIME_BUFFER_H_
