// The process-wide caches behind the operators. All functions are thread-safe.
//
// The plan cache drops the plans that were used longest ago to stay within its
// bounds. A plan that was used while a CUDA graph was being captured is pinned:
// the graph keeps it alive, even once the cache has dropped it.

#ifndef NDFFT_OPS_CACHE_H_
#define NDFFT_OPS_CACHE_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>

namespace ndfft {

struct CacheOptions {
  size_t max_plans = 256;
  size_t max_table_bytes = size_t{256} << 20;

  // Where compiled GPU kernels are kept between runs. If absent, in the user's
  // cache folder. If empty, nowhere.
  std::optional<std::string> kernel_directory = {};

  bool operator==(const CacheOptions&) const = default;
};

struct CacheStats {
  size_t plans = 0;
  size_t table_bytes = 0;  // A table that plans share counts for each.

  // Since the process started.
  int64_t hits = 0;
  int64_t misses = 0;
  int64_t kernels_compiled = 0;  // Not counting those found on disk.

  bool operator==(const CacheStats&) const = default;
};

// Takes effect at once.
void SetCacheOptions(const CacheOptions& options);

CacheStats GetCacheStats();

// Drops every plan. Queued work and CUDA graphs are not disturbed.
void ClearPlanCache();

}  // namespace ndfft

#endif  // NDFFT_OPS_CACHE_H_
