#include "ndfft/fft/call/executable_cache.h"

#include <cstddef>
#include <iterator>
#include <memory>
#include <mutex>
#include <utility>

#include "absl/hash/hash.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "ndfft/runtime/queue.h"
#include "ndfft/runtime/status_macros.h"

namespace ndfft::internal {

// Covers only what usually tells transforms apart. Equality covers the rest.
size_t ExecutableCache::KeyHash::operator()(const Key& key) const {
  const Transform& transform = *key.transform;
  return absl::HashOf(transform.input.shape, transform.input.strides,
                      transform.output.shape, transform.input.element.bytes(),
                      transform.inverse, transform.axes.back().length);
}

absl::StatusOr<std::shared_ptr<const Executable>> ExecutableCache::Get(
    const Stream& stream, Engine engine, const Transform& transform) {
  const Device device = stream.device();
  if (auto found = Find({device, engine, &transform})) return found;
  if (IsCapturing(stream)) {
    return absl::FailedPreconditionError(
        "the stream is being captured into a CUDA graph, but this call has to "
        "plan first: make it once, with the same layouts, before the capture");
  }
  NDFFT_ASSIGN_OR_RETURN(std::shared_ptr<const Executable> executable,
                         engine(device, transform));
  Insert({device, engine, transform, executable, executable->retained_bytes()});
  return executable;
}

void ExecutableCache::SetBounds(Size bounds) {
  Entries evicted;
  const std::lock_guard lock(mutex_);
  bounds_ = bounds;
  evicted = ShrinkTo(bounds);
}

void ExecutableCache::Clear() {
  Entries evicted;
  const std::lock_guard lock(mutex_);
  evicted = ShrinkTo({});
}

ExecutableCache::Stats ExecutableCache::stats() const {
  const std::lock_guard lock(mutex_);
  return stats_;
}

std::shared_ptr<const Executable> ExecutableCache::Find(const Key& key) {
  const std::lock_guard lock(mutex_);
  const auto found = index_.find(key);
  if (found == index_.end()) {
    ++stats_.misses;
    return nullptr;
  }
  ++stats_.hits;
  entries_.splice(entries_.begin(), entries_, found->second);
  return found->second->executable;
}

void ExecutableCache::Insert(Entry entry) {
  Entries evicted;
  const std::lock_guard lock(mutex_);
  // An entry that can never fit must not push the others out. Another thread
  // may have compiled the same meanwhile.
  if (entry.bytes > bounds_.bytes || index_.contains(entry.key())) return;
  ++stats_.size.entries;
  stats_.size.bytes += entry.bytes;
  entries_.push_front(std::move(entry));
  index_.emplace(entries_.front().key(), entries_.begin());
  evicted = ShrinkTo(bounds_);
}

ExecutableCache::Entries ExecutableCache::ShrinkTo(Size bounds) {
  Entries evicted;
  while (stats_.size.entries > bounds.entries ||
         stats_.size.bytes > bounds.bytes) {
    index_.erase(entries_.back().key());
    --stats_.size.entries;
    stats_.size.bytes -= entries_.back().bytes;
    evicted.splice(evicted.end(), entries_, std::prev(entries_.end()));
  }
  return evicted;
}

}  // namespace ndfft::internal
