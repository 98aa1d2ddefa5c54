#include "ndfft/tensor/storage.h"

#include <utility>

#include "ndfft/runtime/queue.h"

namespace ndfft::internal {

Storage::Storage(Buffer buffer)
    : buffer_(std::move(buffer)),
      begin_(static_cast<std::byte*>(buffer_.data())),
      bytes_(static_cast<int64_t>(buffer_.size())) {}

Storage::Storage(Stream stream, std::byte* begin, int64_t bytes,
                 std::shared_ptr<void> owner)
    : buffer_(std::move(stream)),
      owner_(std::move(owner)),
      begin_(begin),
      bytes_(bytes) {}

Storage::Storage(Stream stream, const std::shared_ptr<Storage>& other)
    : buffer_(std::move(stream)),
      original_(other->original_ ? other->original_ : other),
      begin_(other->begin_),
      bytes_(other->bytes_) {}

Storage::~Storage() {
  // An owner may be a null pointer with a deleter.
  if (owner_.use_count() > 0) {
    ReleaseAfterQueuedWork(stream(), std::move(owner_));
  }
  if (original_ == nullptr) return;
  // The original frees in its own stream's order, so that stream waits for this
  // one. No wait can cross the edge of a capture.
  const Stream& home = original_->stream();
  if (IsCapturing(home) != IsCapturing(stream()) ||
      !home.WaitFor(stream()).ok()) {
    ReleaseAfterQueuedWork(stream(), std::move(original_));
  }
}

}  // namespace ndfft::internal
