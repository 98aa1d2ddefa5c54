#include "ndfft/fft/cuda/relay.h"

#include <algorithm>
#include <cstddef>
#include <variant>
#include <vector>

#include "ndfft/fft/ir/explain.h"

namespace ndfft::gpu {
namespace {

using internal::Pass;
using internal::Slot;

Slot SourceSlot(const Pass& pass) {
  return pass.sweeps.front().source.memory.slot;
}

// Whether the first of `passes` stores final results.
bool Finishes(absl::Span<const Pass> passes) {
  return passes[0].sweeps.back().target.memory.slot == Slot::kOutput &&
         std::ranges::count(passes.subspan(1), Slot::kOutput, SourceSlot) == 0;
}

// Whether the pass stores to scratch that fits in L2.
bool ScratchStaysInL2(const Pass& pass, const GpuLimits& limits) {
  const internal::Sweep& last = pass.sweeps.back();
  return last.target.memory.slot == Slot::kScratch &&
         TargetBytes(last) * static_cast<double>(Count(pass.outer)) <=
             static_cast<double>(limits.l2_bytes);
}

Space& SourceSpace(Launch& launch) {
  auto* slabs = std::get_if<SlabKernel>(&launch.kernel);
  if (slabs != nullptr) return slabs->config.source.space;
  return std::get<SweepKernel>(launch.kernel).config.sweeps[0].source.space;
}

Space& TargetSpace(Launch& launch) {
  auto* slabs = std::get_if<SlabKernel>(&launch.kernel);
  if (slabs != nullptr) return slabs->config.target.space;
  PassConfig& config = std::get<SweepKernel>(launch.kernel).config;
  return config.sweeps[config.sweep_count - 1].target.space;
}

// Null unless the launch is the sweep kernel's, with no counters to clear.
PassConfig* UnchainedSweeps(Launch& launch) {
  auto* kernel = std::get_if<SweepKernel>(&launch.kernel);
  return kernel == nullptr || kernel->config.chained ? nullptr
                                                     : &kernel->config;
}

void RunSideBySide(Launch& first, Launch& second) {
  PassConfig* leader = UnchainedSweeps(first);
  PassConfig* follower = UnchainedSweeps(second);
  if (leader == nullptr || follower == nullptr) return;
  if (leader->concurrency == Concurrency::kNone) {
    leader->concurrency = Concurrency::kLeads;
  }
  follower->concurrency = Concurrency::kFollows;
}

}  // namespace

std::vector<Launch> PlanRelay(absl::Span<const Pass> passes,
                              absl::Span<const PassShape> shapes,
                              const GpuLimits& limits) {
  std::vector<Launch> launches;
  for (size_t i = 0; i < passes.size(); ++i) {
    const Pass& pass = passes[i];
    Launch& launch = launches.emplace_back(PlanLaunch(pass, shapes[i], limits));
    const bool first = SourceSlot(pass) == Slot::kInput;
    const bool last = Finishes(passes.subspan(i));
    // L2 still has what the pass before stored last.
    launch.tiles.reversed = i > 0 && !first && !launches[i - 1].tiles.reversed;
    // The two ends must not push an intermediate out. Unless that takes room of
    // its own and can stay, streamed loads only lose hits.
    if (first && ScratchStaysInL2(pass, limits)) {
      SourceSpace(launch) = Space::kStreamed;
    }
    if (last && !first) TargetSpace(launch) = Space::kStreamed;
    if (pass.beside_previous) RunSideBySide(launches[i - 1], launch);
  }
  return launches;
}

}  // namespace ndfft::gpu
