#ifndef NDFFT_FFT_CALL_EXECUTABLE_CACHE_H_
#define NDFFT_FFT_CALL_EXECUTABLE_CACHE_H_

#include <cstddef>
#include <cstdint>
#include <list>
#include <memory>
#include <mutex>

#include "absl/base/thread_annotations.h"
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

  explicit ExecutableCache(Size bounds) : bounds_(bounds) {}

  // Returns what `engine` makes of `transform` on the stream's device, or
  // FailedPrecondition for a miss while the stream is being captured.
  absl::StatusOr<std::shared_ptr<const Executable>> Get(
      const Stream& stream, Engine engine, const Transform& transform);

  void SetBounds(Size bounds);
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

  // Removes the oldest entries until the rest are within `bounds`. The caller
  // drops them once it has unlocked, since that may wait for a GPU.
  Entries ShrinkTo(Size bounds) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);

  mutable std::mutex mutex_;
  Size bounds_ ABSL_GUARDED_BY(mutex_);
  Stats stats_ ABSL_GUARDED_BY(mutex_);
  Entries entries_ ABSL_GUARDED_BY(mutex_);  // The last used comes first.
  absl::flat_hash_map<Key, Entries::iterator, KeyHash> index_
      ABSL_GUARDED_BY(mutex_);
};

}  // namespace ndfft::internal

#endif  // NDFFT_FFT_CALL_EXECUTABLE_CACHE_H_
