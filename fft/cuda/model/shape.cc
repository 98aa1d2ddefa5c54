#include "ndfft/fft/cuda/model/shape.h"

#include <string>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"

namespace ndfft::gpu {
namespace {

void AppendSweep(std::string* text, const SweepShape& shape) {
  absl::StrAppendFormat(text, "%d lines x %d threads in radices %s",
                        shape.lines, shape.threads,
                        absl::StrJoin(shape.radices, " "));
}

// Axes are lettered from the fastest.
std::string ExplainDigits(const SlabConfig& config, int first, int end) {
  return absl::StrJoin(config.digits + first, config.digits + end, " ",
                       [&](std::string* text, const Digit& digit) {
                         const int axis = digit.axis - (config.item_axis == 0);
                         absl::StrAppendFormat(text, "%c%d", "xyzw"[axis],
                                               digit.radix);
                       });
}

std::string ExplainSlabs(const SlabConfig& config) {
  std::string text =
      absl::StrFormat("%d items x %d threads that hold %d: ", config.items(),
                      config.threads, config.held);
  if (config.head_stages > 0) {
    absl::StrAppendFormat(
        &text, "%d lanes in radices %s, %d slabs in ", config.head.block_lanes,
        ExplainDigits(config, 0, config.head_stages), config.body.block_lanes);
  }
  return absl::StrCat(text, "radices ",
                      ExplainDigits(config, config.head_stages, config.stages));
}

}  // namespace

std::string Explain(const PassShape& shape) {
  std::string text = shape.tile.chained ? ", chained through L2" : "";
  if (!shape.slabs) {
    return absl::StrCat(text, "; ",
                        absl::StrJoin(shape.sweeps, ", then ", AppendSweep));
  }
  if (shape.slabs->route == Route::kTarget) text += " in place";
  if (shape.slabs->route == Route::kCluster) {
    text = absl::StrCat(", in clusters of ", shape.slabs->body.parts());
  }
  if (shape.slabs->backwards && !shape.slabs->real()) text += ", backwards";
  return absl::StrCat(text, "; ", ExplainSlabs(*shape.slabs));
}

}  // namespace ndfft::gpu
