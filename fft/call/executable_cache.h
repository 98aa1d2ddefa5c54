#ifndef NDFFT_FFT_CALL_EXECUTABLE_CACHE_H_
#define NDFFT_FFT_CALL_EXECUTABLE_CACHE_H_

#include <cstddef>
#include <cstdint>
#include <list>
#include <memory>

#include "absl/container/flat_hash_map.h"
#include "absl/status/statusor.h"
#include "ndfft/fft/ir/executable.h"
#include "ndfft/fft/ir/transform.h"
#include "ndfft/runtime/device.h"
#include "ndfft/runtime/stream.h"

namespace ndfft::internal {

// Keeps the executables that were used last, within bounds. Thread-safe. It
// compiles and destroys them outside its lock, and a hit allocates nothing.
class ExecutableCache {
 public:
  struct Size {
    size_t entries = 0;
    size_t bytes = 0;  // The sum of retained_bytes().
  };

  struct Stats {
    Size size = {};
    int64_t hits = 0;
    int64_t misses = 0;
  };

  // With `excuses_one` it also keeps the latest entry that alone exceeds
  // `bounds.bytes`, and does not count that one's bytes against them.
  explicit ExecutableCache(Size bounds, bool excuses_one = false)
      : bounds_(bounds), excuses_one_(excuses_one) {}

  // Returns what `engine` makes of `transform` on the stream's device, or
  // FailedPrecondition for a miss while the stream is being captured.
  absl::StatusOr<std::shared_ptr<const Executable>> Get(
      const Stream& stream, Engine engine, const Transform& transform);

  void SetBounds(Size bounds, bool excuses_one);
  void Clear();
  Stats stats() const;

 private:
  struct Key {
    Device device;
    Engine engine;
    const Transform* transform;

    bool operator==(const Key& other) const {
      return device == other.device && engine == other.engine &&
             *transform == *other.transform;
    }
  };

  struct KeyHash {
    size_t operator()(const Key& key) const;
  };

  struct Entry {
    Device device;
    Engine engine;
    Transform transform;
    std::shared_ptr<const Executable> executable;
    size_t bytes;

    Key key() const { return {device, engine, &transform}; }
  };
  using Entries = std::list<Entry>;

  std::shared_ptr<const Executable> Find(const Key& key);
  void Insert(Entry entry);

  // These move entries to `evicted`, which the caller drops once it has
  // unlocked, since that may wait for a GPU.
  void Evict(Entries::iterator entry, Entries& evicted);
  void EvictExcused(Entries& evicted);
  // Takes the oldest until the rest are within `bounds`.
  void ShrinkTo(Size bounds, Entries& evicted);

  // cpu::ProcessLock guards these.
  Size bounds_;
  bool excuses_one_;
  Stats stats_;
  Entries entries_;  // The last used comes first.
  Entries::iterator excused_ = entries_.end();
  absl::flat_hash_map<Key, Entries::iterator, KeyHash> index_;
};

}  // namespace ndfft::internal

#endif  // NDFFT_FFT_CALL_EXECUTABLE_CACHE_H_
