#ifndef NDFFT_TENSOR_STORAGE_H_
#define NDFFT_TENSOR_STORAGE_H_

#include <cstddef>
#include <cstdint>
#include <memory>

#include "ndfft/runtime/buffer.h"
#include "ndfft/runtime/stream.h"

namespace ndfft::internal {

// The allocation that a tensor's views share, as one stream sees it. Its memory
// goes only after the work queued on that stream.
class Storage {
 public:
  // Memory from the stream's allocator.
  explicit Storage(Buffer buffer);

  // The caller's memory. `owner` may be null.
  Storage(Stream stream, std::byte* begin, int64_t bytes,
          std::shared_ptr<void> owner);

  // The memory of `other`, on another stream of its device.
  Storage(Stream stream, const std::shared_ptr<Storage>& other);

  Storage(const Storage&) = delete;
  Storage& operator=(const Storage&) = delete;
  ~Storage();

  const Stream& stream() const { return buffer_.stream(); }
  std::byte* begin() const { return begin_; }
  int64_t bytes() const { return bytes_; }

 private:
  // At most one of these three holds the memory.
  Buffer buffer_;
  std::shared_ptr<void> owner_;
  std::shared_ptr<Storage> original_;  // Never has an original of its own.

  std::byte* begin_;
  int64_t bytes_;
};

}  // namespace ndfft::internal

#endif  // NDFFT_TENSOR_STORAGE_H_
