#include "ndfft/fft/cuda/model/port_class.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <optional>

#include "absl/types/span.h"

namespace ndfft::gpu {
namespace {

using internal::Placement;
using internal::Port;
using internal::Run;
using internal::Slot;

// A bound on the points that are held. It is coarse, so that extents stay
// arguments, yet lets the compiler drop the accesses of a half that is padding.
int Reach(const Placement& placement, int64_t points) {
  const int64_t half = points / 4 * 2;
  return static_cast<int>(
      PositionLimit(placement) <= half * placement.step ? half : points);
}

// A start that follows from the length makes no further kernels as a constant,
// and lets the compiler tell which run each of a thread's points is in.
int LowOf(const Run& run, const Placement& placement) {
  if (run.low <= 0) return 0;
  const bool reorders = run.part != Part::kBoth || placement.runs.size() > 1;
  const bool follows =
      run.low == 1 || std::abs(2 * run.low - placement.length - 1) <= 3;
  return reorders && follows && IsUniform(placement) ? static_cast<int>(run.low)
                                                     : RunConfig::kArgument;
}

// No point lies at `limit` or beyond.
RunConfig ClassifyRun(const Placement& placement, size_t index, int64_t limit) {
  const internal::Runs& runs = placement.runs;
  const auto& [low, high, base, slope, part, negated] = runs[index];
  const bool followed =
      index + 1 < runs.size() &&
      (runs[index + 1].part == Part::kImag) == (part == Part::kImag);
  return {.low = LowOf(runs[index], placement),
          .slope = slope,
          .part = part,
          .based = base != 0,
          .ends = high < (followed ? runs[index + 1].low : limit),
          .negated = negated};
}

// Up to this many entries, a line has too few threads to store whole sectors
// even of runs that are contiguous.
constexpr int64_t kShortLine = 32;

Gather GatherOf(const Port& port, const Approach& approach) {
  const std::optional<internal::Shuffle> shuffle = FindShuffle(port);
  if (!shuffle || !approach.stores || approach.across ||
      approach.space == Space::kShared || shuffle->entries % 2 != 0 ||
      (!shuffle->woven() && shuffle->entries > kShortLine)) {
    return {};
  }
  const int reals = approach.packed ? 1 : 2;  // Of a point.
  const auto strand = [&](const Run& run) -> Strand {
    const int sign = run.slope > 0 ? 1 : -1;
    // The position at which the run, continued, would have its first entry.
    const int64_t first = (shuffle->woven() ? run.base & 1 : 0) - run.base;
    return {static_cast<int>(first / run.slope * reals) +
                (run.part == Part::kImag ? 1 : 0),
            sign * reals, run.negated};
  };
  return {static_cast<int>(shuffle->entries / 2),
          static_cast<int>(
              shuffle->woven() ? 0 : shuffle->first.high - shuffle->first.low),
          {strand(shuffle->first), strand(shuffle->second)}};
}

Supply SupplyOf(Slot slot) {
  if (slot == Slot::kTable) return Supply::kTable;
  return slot == Slot::kWindow ? Supply::kWindow : Supply::kFilter;
}

}  // namespace

PortConfig Classify(const Port& port, const Approach& approach) {
  const auto& [memory, placement, gains] = port;
  const auto& [length, step, runs, mirror, framed] = placement;
  const auto& [edge_weight, real_edges, conjugate, chirp] = gains;
  const Element element = memory.element;
  const bool unit = memory.stride == 1 && (element.parts != Parts::kPlanar ||
                                           memory.imag_stride == 1);
  const int reach = Reach(placement, approach.points);
  const bool pairs =
      approach.on_pairs && memory.alignment >= 2 * element.bytes();
  PortConfig config = {.element = element,
                       .space = approach.space,
                       .stride = approach.space == Space::kShared
                                     ? static_cast<int>(memory.stride)
                                     : (unit ? 1 : 0),
                       .reach = reach,
                       .across = approach.across,
                       .paired = pairs && approach.packed && KeepsPairs(port),
                       .gather = pairs ? GatherOf(port, approach) : Gather{},
                       .split = step > 1,
                       .mirrored = mirror != 0,
                       .framed = framed,
                       .overhangs = framed && length < reach * step,
                       .edged = HasEdges(port),
                       .real_edges = real_edges,
                       .conjugate = conjugate,
                       .chirp = chirp,
                       .run_count = static_cast<int>(runs.size())};
  for (size_t i = 0; i < runs.size(); ++i) {
    config.runs[i] =
        ClassifyRun(placement, i, framed ? Run::kEndless : reach * step);
  }
  return config;
}

PortConfig ClassifyWeights(const Port& weights, int64_t points, bool packed) {
  const Slot slot = weights.memory.slot;
  PortConfig config = Classify(
      weights, {.points = points,
                .space = slot == Slot::kTable ? Space::kTable : Space::kGlobal,
                .packed = packed});
  config.supply = SupplyOf(slot);
  return config;
}

PortConfig ClassifyFilter(const Port& filter, int64_t bins) {
  PortConfig config = ClassifyWeights(filter, bins, /*packed=*/false);
  // It comes in while the registers are fullest. Read as a table, it can spill.
  config.space = Space::kGlobal;
  return config;
}

int PortInstructions(const PortConfig& port) {
  const auto runs = absl::MakeConstSpan(port.runs, port.run_count);
  const bool tests = port.overhangs ||
                     (!port.framed && std::ranges::any_of(runs, [&](auto run) {
                       return run.ends || (run.low != 0 && !port.mirrored);
                     }));
  const Precision stored = port.element.precision;
  return 1 + (port.stride == 0 ? 2 : 0) + (tests ? 2 : 0) +
         (port.split ? 2 : 0) + (port.mirrored ? 4 : 0) +
         (port.framed ? 7 : 0) + (port.edged ? 4 : 0) + (port.chirp ? 6 : 0) +
         (stored != ComputePrecision(stored) ? 1 : 0);
}

}  // namespace ndfft::gpu
