#ifndef NDFFT_OPS_PLAN_CACHE_H_
#define NDFFT_OPS_PLAN_CACHE_H_

#include "ndfft/fft/call/executable_cache.h"

namespace ndfft::internal {

// The cache that cache.h controls. Defined in cache.cc.
ExecutableCache& PlanCache();

}  // namespace ndfft::internal

#endif  // NDFFT_OPS_PLAN_CACHE_H_
