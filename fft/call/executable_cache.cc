#include "ndfft/fft/call/executable_cache.h"

#include <cstddef>
#include <iterator>
#include <memory>
#include <utility>

#include "absl/hash/hash.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "ndfft/runtime/cpu/process_lock.h"
#include "ndfft/runtime/queue.h"
#include "ndfft/runtime/status_macros.h"

namespace ndfft::internal {

// Covers only what usually tells transforms apart. Equality covers the rest.
size_t ExecutableCache::KeyHash::operator()(const Key& key) const {
  const Transform& transform = *key.transform;
  return absl::HashOf(
      transform.input.shape, transform.input.strides, transform.output.shape,
      transform.input.element.bytes(), transform.inverse,
      transform.axes.back().length,
      transform.filter ? transform.filter->operand.shape.back() : 0);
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

void ExecutableCache::SetBounds(Size bounds, bool excuses_one) {
  Entries evicted;
  const cpu::ProcessLock lock;
  bounds_ = bounds;
  excuses_one_ = excuses_one;
  if (!excuses_one) EvictExcused(evicted);
  ShrinkTo(bounds, evicted);
}

void ExecutableCache::Clear() {
  Entries evicted;
  const cpu::ProcessLock lock;
  ShrinkTo({}, evicted);
}

ExecutableCache::Stats ExecutableCache::stats() const {
  const cpu::ProcessLock lock;
  return stats_;
}

std::shared_ptr<const Executable> ExecutableCache::Find(const Key& key) {
  const cpu::ProcessLock lock;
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
  const cpu::ProcessLock lock;
  // An entry that can never fit must not push the others out. Another thread
  // may have compiled the same meanwhile.
  const bool oversized = entry.bytes > bounds_.bytes;
  if ((oversized && !excuses_one_) || index_.contains(entry.key())) return;
  ++stats_.size.entries;
  stats_.size.bytes += entry.bytes;
  entries_.push_front(std::move(entry));
  index_.emplace(entries_.front().key(), entries_.begin());
  if (oversized) {
    EvictExcused(evicted);
    excused_ = entries_.begin();
  }
  ShrinkTo(bounds_, evicted);
}

void ExecutableCache::Evict(Entries::iterator entry, Entries& evicted) {
  if (entry == excused_) excused_ = entries_.end();
  index_.erase(entry->key());
  --stats_.size.entries;
  stats_.size.bytes -= entry->bytes;
  evicted.splice(evicted.end(), entries_, entry);
}

void ExecutableCache::EvictExcused(Entries& evicted) {
  if (excused_ != entries_.end()) Evict(excused_, evicted);
}

void ExecutableCache::ShrinkTo(Size bounds, Entries& evicted) {
  const auto counted_bytes = [this] {
    return stats_.size.bytes -
           (excused_ == entries_.end() ? 0 : excused_->bytes);
  };
  while (stats_.size.entries > bounds.entries ||
         counted_bytes() > bounds.bytes) {
    Evict(std::prev(entries_.end()), evicted);
  }
}

}  // namespace ndfft::internal
