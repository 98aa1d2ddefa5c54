#include "ndfft/fft/cuda/model/shape_search.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <optional>
#include <vector>

#include "ndfft/fft/cuda/model/box.h"
#include "ndfft/fft/cuda/model/cost_model.h"
#include "ndfft/fft/cuda/model/slab_search.h"
#include "ndfft/fft/cuda/model/sweep_search.h"
#include "ndfft/fft/ir/explain.h"

namespace ndfft::gpu {
namespace {

using internal::Pass;

// Every shape is another kernel to compile, so a pass takes only those that are
// best at a few typical sizes, and prefers that for a larger one.
struct TypicalSize {
  double caches;        // The bytes that the pass moves, over those of L2.
  double least_saving;  // The share of the time that makes it worth a kernel.
};
// The smallest passes take little longer than the host does to launch them.
constexpr TypicalSize kTypicalSizes[] = {{64, 0}, {0.6, 0.04}, {0.02, 0.15}};

std::vector<Candidate> CandidatesFor(const Pass& pass,
                                     const GpuLimits& limits) {
  std::vector<Candidate> candidates = SweepCandidates(pass, limits);
  for (const bool backwards : {false, true}) {
    if (const std::optional<Box> box = AsBox(pass, backwards)) {
      AddSlabCandidates(*box, limits, candidates);
    }
  }
  return candidates;
}

// Null if none can run.
const Candidate* Fastest(const std::vector<Candidate>& candidates,
                         int64_t items, const GpuLimits& limits) {
  const Candidate* fastest = nullptr;
  double least = HUGE_VAL;
  for (const Candidate& candidate : candidates) {
    const double cycles = Cycles(candidate, items, limits).value_or(HUGE_VAL);
    if (cycles < least) {
      least = cycles;
      fastest = &candidate;
    }
  }
  return fastest;
}

}  // namespace

std::optional<PassShape> ChooseShape(const Pass& pass,
                                     const GpuLimits& limits) {
  const std::vector<Candidate> candidates = CandidatesFor(pass, limits);
  const int64_t items = Count(pass.outer);
  const double item_bytes = std::max(
      1.0, SourceBytes(pass.sweeps.front()) + TargetBytes(pass.sweeps.back()));
  const Candidate* chosen = nullptr;
  double to_beat = HUGE_VAL;
  for (const auto [size, least_saving] : kTypicalSizes) {
    const double typical =
        std::ceil(size * static_cast<double>(limits.l2_bytes) / item_bytes);
    const Candidate* best =
        Fastest(candidates, static_cast<int64_t>(typical), limits);
    if (best == nullptr) continue;
    const double cycles = Cycles(*best, items, limits).value_or(HUGE_VAL);
    if (cycles < to_beat * (1 - least_saving)) {
      to_beat = cycles;
      chosen = best;
    }
  }
  if (chosen == nullptr) return std::nullopt;
  return Complete(*chosen, items, limits);
}

std::vector<PassShape> RankShapes(const Pass& pass, const GpuLimits& limits) {
  const int64_t items = Count(pass.outer);
  std::vector<PassShape> shapes;
  for (const Candidate& candidate : CandidatesFor(pass, limits)) {
    if (Cycles(candidate, items, limits)) {
      shapes.push_back(Complete(candidate, items, limits));
    }
  }
  std::ranges::sort(shapes, {}, &PassShape::cycles);
  return shapes;
}

}  // namespace ndfft::gpu
