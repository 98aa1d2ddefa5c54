// The process-wide caches behind the operators. All functions are thread-safe.
//
// The plan cache drops the plans that were used longest ago to stay within its
// bounds. Queued work and CUDA graphs keep the tables that they need, even once
// the cache has dropped their plan.

#ifndef NDFFT_OPS_CACHE_H_
#define NDFFT_OPS_CACHE_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "ndfft/runtime/device.h"

namespace ndfft {

struct CacheOptions {
  size_t max_plans = 256;
  // At its default this leaves out one plan, the latest whose tables alone are
  // larger, which every call would otherwise make anew. Any other is strict.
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

// Returns a line of text with all that the choice of kernels depends on, for
// PrecompileKernels on another machine. InvalidArgument if `device` is no GPU.
absl::StatusOr<std::string> DescribeGpu(Device device);

// Fills the kernel directory for a GPU that need not be there. `model` is what
// DescribeGpu returned, "T4", "A10", "A100-SXM4-40GB" or "H100-SXM5-80GB".
//
// It clears the plan cache, calls `rehearse` and returns its status. Meanwhile
// each plan, operator and copy on the CPU, on any thread, also compiles the
// kernels that it would need on that GPU. A copy of the directory, read-only or
// not, then serves the same ndfft with any NVRTC of the same major version.
//
// Returns Unavailable without NVRTC, and FailedPrecondition inside another such
// call. The calls in `rehearse` return FailedPrecondition if they cannot write.
absl::Status PrecompileKernels(std::string_view model,
                               absl::FunctionRef<absl::Status()> rehearse);

}  // namespace ndfft

#endif  // NDFFT_OPS_CACHE_H_
