// Shares tables among the plans that use them.

#ifndef NDFFT_FFT_MATH_TABLE_STORE_H_
#define NDFFT_FFT_MATH_TABLE_STORE_H_

#include <algorithm>
#include <cstddef>
#include <memory>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "ndfft/runtime/cpu/float_mode.h"
#include "ndfft/runtime/cpu/process_lock.h"
#include "ndfft/runtime/status_macros.h"

namespace ndfft::internal {

// Finds the value of a key for as long as someone else holds that value. Key is
// hashable by Abseil, as tuples and vectors of numbers and enums are. Value is
// movable. Thread-safe.
template <typename Key, typename Value>
class TableStore {
 public:
  // Returns the live value of `key`, or else the result of `make`, which runs
  // with no lock held and may use the store. Threads that race may each call
  // it, but all get the same value. Errors are not remembered.
  absl::StatusOr<std::shared_ptr<const Value>> Get(
      const Key& key, absl::FunctionRef<absl::StatusOr<Value>()> make) {
    if (auto found = Find(key)) return found;
    // A table is shared, so it must not depend on how its first user rounds.
    const cpu::FloatModeScope ieee(FE_DFL_MODE);
    NDFFT_ASSIGN_OR_RETURN(Value value, make());
    return Insert(key, std::make_shared<const Value>(std::move(value)));
  }

  // The number of keys, some of whose values may be gone.
  size_t size() const {
    const cpu::ProcessLock lock;
    return values_.size();
  }

 private:
  static constexpr size_t kFirstSweep = 16;

  std::shared_ptr<const Value> Find(const Key& key) const {
    const cpu::ProcessLock lock;
    const auto found = values_.find(key);
    return found == values_.end() ? nullptr : found->second.lock();
  }

  std::shared_ptr<const Value> Insert(
      const Key& key, const std::shared_ptr<const Value>& value) {
    const cpu::ProcessLock lock;
    if (values_.size() >= next_sweep_) {
      absl::erase_if(values_,
                     [](const auto& entry) { return entry.second.expired(); });
      next_sweep_ = std::max(kFirstSweep, 2 * values_.size());
    }
    std::weak_ptr<const Value>& entry = values_[key];
    if (auto rival = entry.lock()) return rival;
    entry = value;
    return value;
  }

  // cpu::ProcessLock guards these.
  absl::flat_hash_map<Key, std::weak_ptr<const Value>> values_;
  size_t next_sweep_ = kFirstSweep;
};

}  // namespace ndfft::internal

#endif  // NDFFT_FFT_MATH_TABLE_STORE_H_
