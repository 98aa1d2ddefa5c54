#include "ndfft/python/native/plans.h"

#include <pthread.h>

#include <iterator>
#include <list>
#include <memory>
#include <mutex>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/hash/hash.h"
#include "ndfft/runtime/status_macros.h"

namespace ndfft::python {
namespace {

using SharedPlan = std::shared_ptr<const c::AnyPlan>;

// Plans are made and dropped outside the lock: both may take a second.
class PlanCache {
 public:
  PlanCache();

  SharedPlan Find(const Request& request) {
    const std::lock_guard lock(mutex_);
    const auto found = index_.find(&request);
    if (found == index_.end()) {
      ++stats_.misses;
      return nullptr;
    }
    ++stats_.hits;
    entries_.splice(entries_.begin(), entries_, found->second);
    return found->second->plan;
  }

  // The newest plan stays even if it alone is over the bound.
  void Insert(Request request, SharedPlan plan) {
    const size_t bytes = plan->plan().retained_bytes();
    Entries dropped;
    const std::lock_guard lock(mutex_);
    if (index_.contains(&request)) return;
    entries_.push_front({std::move(request), std::move(plan), bytes});
    index_.emplace(&entries_.front().request, entries_.begin());
    stats_.table_bytes += bytes;
    const CacheOptions bounds;
    while (
        entries_.size() > bounds.max_plans ||
        (entries_.size() > 1 && stats_.table_bytes > bounds.max_table_bytes)) {
      DropOldest(dropped);
    }
  }

  void Clear() {
    Entries dropped;
    const std::lock_guard lock(mutex_);
    while (!entries_.empty()) DropOldest(dropped);
  }

  CacheStats stats() {
    const std::lock_guard lock(mutex_);
    stats_.plans = entries_.size();
    return stats_;
  }

 private:
  struct Entry {
    Request request;
    SharedPlan plan;
    size_t bytes;
  };
  using Entries = std::list<Entry>;

  struct ByValue {
    size_t operator()(const Request* r) const { return absl::HashOf(*r); }
    bool operator()(const Request* a, const Request* b) const {
      return *a == *b;
    }
  };

  void DropOldest(Entries& dropped) {
    index_.erase(&entries_.back().request);
    stats_.table_bytes -= entries_.back().bytes;
    dropped.splice(dropped.end(), entries_, std::prev(entries_.end()));
  }

  std::mutex mutex_;  // Guards the rest.
  Entries entries_;   // The one used last comes first.
  absl::flat_hash_map<const Request*, Entries::iterator, ByValue, ByValue>
      index_;
  CacheStats stats_;
};

// Made on import, when no call can race with a fork. Never destroyed, as CUDA
// may be gone by then.
// NOLINTNEXTLINE(bugprone-throwing-static-initialization): only bad_alloc.
PlanCache& cache = *new PlanCache;

PlanCache::PlanCache() {
  const auto unlock = [] { cache.mutex_.unlock(); };
  pthread_atfork([] { cache.mutex_.lock(); }, unlock, unlock);
}

}  // namespace

absl::Status Run(Operation operation, absl::Span<const Tensor> inputs,
                 absl::Span<const Tensor> outputs, bool overwrite_input) {
  Request request = {
      std::move(operation), outputs[0].device(), {}, outputs[0].spec()};
  for (const Tensor& input : inputs) request.inputs.push_back(input.spec());
  SharedPlan plan = cache.Find(request);
  if (plan == nullptr) {
    NDFFT_ASSIGN_OR_RETURN(c::AnyPlan made, MakePlan(request));
    plan = std::make_shared<const c::AnyPlan>(std::move(made));
    cache.Insert(std::move(request), plan);
  }
  return plan->Execute(inputs, outputs, {.overwrite_input = overwrite_input});
}

CacheStats GetPlanStats() {
  CacheStats stats = cache.stats();
  stats.kernels_compiled = GetCacheStats().kernels_compiled;
  return stats;
}

void ClearPlans() {
  cache.Clear();
  ClearPlanCache();
}

}  // namespace ndfft::python
