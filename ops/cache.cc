#include "ndfft/ops/cache.h"

#include "ndfft/fft/call/executable_cache.h"
#include "ndfft/ops/plan_cache.h"
#include "ndfft/runtime/cpu/process_lock.h"
#include "ndfft/runtime/cuda/kernel_cache.h"

namespace ndfft {
namespace {

internal::ExecutableCache::Size BoundsOf(const CacheOptions& options) {
  return {.entries = options.max_plans, .bytes = options.max_table_bytes};
}

}  // namespace

internal::ExecutableCache& internal::PlanCache() {
  return cpu::ProcessWide(
      [] { return ExecutableCache(BoundsOf({}), /*excuses_one=*/true); });
}

void SetCacheOptions(const CacheOptions& options) {
  internal::PlanCache().SetBounds(BoundsOf(options),
                                  /*excuses_one=*/options.max_table_bytes ==
                                      CacheOptions().max_table_bytes);
  gpu::SetKernelDirectory(options.kernel_directory);
}

CacheStats GetCacheStats() {
  const internal::ExecutableCache::Stats stats = internal::PlanCache().stats();
  return {.plans = stats.size.entries,
          .table_bytes = stats.size.bytes,
          .hits = stats.hits,
          .misses = stats.misses,
          .kernels_compiled = gpu::GetKernelCounts().compiled};
}

void ClearPlanCache() { internal::PlanCache().Clear(); }

}  // namespace ndfft
