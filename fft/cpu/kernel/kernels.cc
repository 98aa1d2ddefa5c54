#include "ndfft/fft/cpu/kernel/kernels.h"

#include <algorithm>
#include <cstdint>
#include <vector>

#include "absl/types/span.h"
#include "hwy/highway.h"
#include "hwy/targets.h"
#include "ndfft/fft/ir/element.h"
#include "ndfft/runtime/cpu/process_lock.h"

namespace ndfft::cpu {

// Each fills in its part of a table whose precision is set.
#define NDFFT_DECLARE_TARGET(target, name) \
  namespace name {                         \
  void AddStages(Kernels& kernels);        \
  void AddWholeDfts(Kernels& kernels);     \
  void AddMatrixLines(Kernels& kernels);   \
  void AddPairings(Kernels& kernels);      \
  void AddPointwise(Kernels& kernels);     \
  void AddMovers(Kernels& kernels);        \
  }
HWY_VISIT_TARGETS(NDFFT_DECLARE_TARGET)
#undef NDFFT_DECLARE_TARGET

namespace {

using internal::Precision;

struct Target {
  int64_t bit;
  void (*parts[6])(Kernels&);
};

std::vector<Kernels> FindKernels(Precision precision) {
#define NDFFT_LIST_TARGET(target, name)                        \
  {target,                                                     \
   {name::AddStages, name::AddWholeDfts, name::AddMatrixLines, \
    name::AddPairings, name::AddPointwise, name::AddMovers}},
  std::vector<Target> targets = {HWY_VISIT_TARGETS(NDFFT_LIST_TARGET)};
#undef NDFFT_LIST_TARGET
  std::ranges::sort(targets, {}, &Target::bit);  // Better ones have lower bits.

  int64_t supported = HWY_SUPPORTED_TARGETS;
  std::vector<Kernels> found;
  for (const auto& [bit, parts] : targets) {
    if ((supported & bit) == 0) continue;
    supported &= ~bit;  // The baseline is listed twice.
    found.push_back({.name = hwy::TargetName(bit), .precision = precision});
    for (const auto add : parts) add(found.back());
  }
  return found;
}

}  // namespace

absl::Span<const Kernels> SupportedKernels(Precision precision) {
  return precision == Precision::kF64
             ? ProcessWide([] { return FindKernels(Precision::kF64); })
             : ProcessWide([] { return FindKernels(Precision::kF32); });
}

}  // namespace ndfft::cpu
