#include "ndfft/runtime/buffer.h"

#include <cstdint>
#include <utility>

#include "absl/status/status.h"
#include "absl/strings/str_format.h"
#include "ndfft/runtime/allocator.h"
#include "ndfft/runtime/status_macros.h"

namespace ndfft::internal {

absl::StatusOr<Buffer> Buffer::Allocate(const Stream& stream, size_t bytes) {
  Buffer buffer(stream);
  if (bytes == 0) return buffer;
  NDFFT_ASSIGN_OR_RETURN(buffer.data_,
                         stream.allocator().Allocate(bytes, stream.id()));
  buffer.size_ = bytes;
  if (buffer.data_ == nullptr) {
    return absl::ResourceExhaustedError(absl::StrFormat(
        "the allocator of %v returned null for %d bytes", stream, bytes));
  }
  // Kernels rely on this, and on a GPU a misaligned access ends the context.
  if (reinterpret_cast<uintptr_t>(buffer.data_) % Allocator::kAlignment != 0) {
    return absl::InvalidArgumentError(absl::StrFormat(
        "the allocator of %v returned %p, but blocks must be aligned to %d "
        "bytes",
        stream, buffer.data_, Allocator::kAlignment));
  }
  return buffer;
}

Buffer& Buffer::operator=(Buffer&& other) noexcept {
  if (this == &other) return *this;
  Release();
  stream_ = std::move(other.stream_);
  data_ = std::exchange(other.data_, nullptr);
  size_ = std::exchange(other.size_, 0);
  return *this;
}

void Buffer::Release() {
  if (data_ == nullptr) return;
  stream_.allocator().Deallocate(data_, size_, stream_.id());
}

}  // namespace ndfft::internal
