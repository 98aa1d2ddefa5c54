#include "ndfft/runtime/cuda/limits_text.h"

#include <cstdint>
#include <map>
#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_split.h"

namespace ndfft::gpu {
namespace {

// Calls visit(name, limit, least, most). Users keep these names in their build
// scripts, so none may change, and a new one needs a default.
void ForEachLimit(auto& limits, const auto& visit) {
  auto& [sm, multiprocessors, block_shared, shared, threads, registers, l2,
         fp64_ratio, bytes_per_cycle] = limits;
  visit("sm", sm, 75, 999);
  visit("multiprocessors", multiprocessors, 1, 1 << 12);
  visit("block_shared_bytes", block_shared, 48 << 10, 1 << 22);
  visit("shared_bytes", shared, 48 << 10, 1 << 22);
  visit("threads", threads, 1 << 10, 1 << 14);
  visit("registers", registers, 1 << 16, 1 << 20);
  visit("l2_bytes", l2, 1 << 18, int64_t{1} << 34);
  visit("fp64_ratio", fp64_ratio, 1, 1 << 10);
  visit("bytes_per_cycle", bytes_per_cycle, 1, 1 << 20);
}

}  // namespace

std::string FormatLimits(const GpuLimits& limits) {
  std::string text;
  ForEachLimit(limits, [&](const char* name, int64_t limit, int64_t, int64_t) {
    absl::StrAppend(&text, text.empty() ? "" : ",", name, "=", limit);
  });
  return text;
}

absl::StatusOr<GpuLimits> ParseLimits(std::string_view text) {
  std::map<std::string_view, std::string_view> given;
  for (const std::string_view entry : absl::StrSplit(text, ',')) {
    given.insert(absl::StrSplit(entry, absl::MaxSplits('=', 1)));
  }
  GpuLimits limits;
  absl::Status status;
  ForEachLimit(
      limits, [&](const char* name, auto& limit, int64_t least, int64_t most) {
        if (absl::SimpleAtoi(given[name], &limit) && limit >= least &&
            limit <= most) {
          return;
        }
        status.Update(absl::InvalidArgumentError(absl::StrFormat(
            "the GPU \"%s\" has no known name, so it must give %s=%d to %d",
            text, name, least, most)));
      });
  if (!status.ok()) return status;
  return limits;
}

}  // namespace ndfft::gpu
