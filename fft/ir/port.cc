// A function that must know of every field names them all in a structured
// binding, so a new one stops the build until it is handled.

#include "ndfft/fft/ir/port.h"

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <optional>

namespace ndfft::internal {
namespace {

bool OnlyConjugates(const Gains& gains) {
  const auto& [edge_weight, real_edges, conjugate, chirp] = gains;
  return edge_weight == 1 && !real_edges && !chirp;
}

bool IsShift(const Run& run) {
  const auto& [low, high, base, slope, part, negated] = run;
  return slope == 1 && part == Part::kBoth && !negated;
}

bool IsTwoRunsOfDenseReals(const Port& port) {
  return port.memory.element.parts == Parts::kReal && port.memory.stride == 1 &&
         IsUniform(port.placement) && port.placement.runs.size() == 2;
}

int64_t LeastEntry(const Run& run) {
  return std::min(run.EntryOf(run.low), run.EntryOf(run.high - 1));
}

// In elements, from one position to the next.
int64_t PositionDistance(const Port& port) {
  const Runs& runs = port.placement.runs;
  return port.memory.stride * (runs.empty() ? 1 : std::abs(runs[0].slope));
}

}  // namespace

int64_t OrderedPositions(const Port& port) {
  const auto& [memory, placement, gains] = port;
  const auto& [length, step, runs, mirror, framed] = placement;
  const bool ordered = runs.size() == 1 && IsShift(runs[0]) &&
                       runs[0].low == 0 && runs[0].base == 0 && mirror == 0 &&
                       !framed && OnlyConjugates(gains);
  return ordered ? runs[0].high : 0;
}

bool IsOrdered(const Port& port, int64_t points) {
  return port.placement.step == 1 && OrderedPositions(port) >= points;
}

std::optional<Rotation> FindRotation(const Port& port, int64_t points) {
  const auto& [memory, placement, gains] = port;
  if (!IsUniform(placement) || !OnlyConjugates(gains)) return std::nullopt;
  if (const int64_t entries = OrderedPositions(port); entries > 0) {
    return Rotation{std::min(entries, points)};
  }
  if (placement.runs.size() != 2) return std::nullopt;
  const int64_t shift = placement.runs[0].base;
  const int64_t head = placement.runs[0].high;
  const Runs rotated = {{0, head, shift},
                        {points - shift, points, shift - points}};
  if (placement.runs != rotated) return std::nullopt;
  return Rotation{head + shift, shift};
}

bool KeepsPairs(const Port& port) {
  const auto& [memory, placement, gains] = port;
  const auto pairs = [](const Run& run) {
    return IsShift(run) && ((run.low | run.high | run.base) & 1) == 0;
  };
  return memory.element.parts == Parts::kReal && memory.stride == 1 &&
         IsUniform(placement) && OnlyConjugates(gains) &&
         std::ranges::all_of(placement.runs, pairs);
}

std::optional<Weave> FindWeave(const Port& port) {
  const Runs& runs = port.placement.runs;
  if (!IsTwoRunsOfDenseReals(port)) return std::nullopt;
  const int even = runs[0].slope > 0 ? 0 : 1;
  const Weave weave = {runs[even], runs[1 - even]};
  const Run& odd = weave.odd;
  if (weave.even.slope != 2 || weave.even.EntryOf(weave.even.low) != 0 ||
      odd.slope != -2 || odd.EntryOf(odd.high - 1) != 1 ||
      odd.high - odd.low != weave.pairs()) {
    return std::nullopt;
  }
  return weave;
}

std::optional<Shuffle> FindShuffle(const Port& port) {
  const auto& [memory, placement, gains] = port;
  const Runs& runs = placement.runs;
  if (!IsTwoRunsOfDenseReals(port) || gains != Gains{} ||
      std::ranges::count(runs, Part::kBoth, &Run::part) > 0) {
    return std::nullopt;
  }
  const auto [first, second] = std::ranges::minmax(runs, {}, LeastEntry);
  const int64_t count = first.high - first.low;
  const Shuffle shuffle = {first, second, count + second.high - second.low};
  const bool dense = LeastEntry(first) == 0 &&
                     std::abs(first.slope) == std::abs(second.slope) &&
                     LeastEntry(second) == (shuffle.woven() ? 1 : count) &&
                     EntryLimit(placement) == shuffle.entries;
  return dense ? std::optional(shuffle) : std::nullopt;
}

bool IsUniform(const Placement& placement) {
  const auto& [length, step, runs, mirror, framed] = placement;
  return step == 1 && mirror == 0 && !framed;
}

bool IsContiguous(const Port& port) {
  return PointDistance(port) == 1 || FindWeave(port);
}

bool HasEdges(const Port& port) {
  return port.gains.edge_weight != 1 || port.gains.real_edges;
}

bool HoldsPartsApart(const Placement& placement) {
  return !placement.runs.empty() && placement.runs.back().part == Part::kImag;
}

int64_t PositionLimit(const Placement& placement) {
  if (placement.framed) return placement.length;
  int64_t limit = 0;
  for (const Run& run : placement.runs) limit = std::max(limit, run.high);
  return limit;
}

int64_t EntryLimit(const Placement& placement) {
  int64_t limit = 0;
  for (const Run& run : placement.runs) {
    const int64_t last = run.high == Run::kEndless ? run.low : run.high - 1;
    limit = std::max({limit, run.EntryOf(run.low) + 1, run.EntryOf(last) + 1});
  }
  return limit;
}

double EntriesPerLine(const Placement& placement, int64_t points) {
  const auto& [length, step, runs, mirror, framed] = placement;
  int64_t entries = framed ? length : 0;
  for (const Run& run : runs) entries += framed ? 0 : run.high - run.low;
  return std::min(
      static_cast<double>(points * (HoldsPartsApart(placement) ? 2 : 1)),
      static_cast<double>(entries) / static_cast<double>(step));
}

int64_t PointDistance(const Port& port) {
  return PositionDistance(port) * port.placement.step;
}

int64_t SourceDistance(const Port& source, const Loop& loop) {
  const int64_t phase = source.placement.step > 1 ? loop.strides.phase : 0;
  const int64_t origin = source.placement.framed ? loop.strides.origin : 0;
  return loop.strides.source + (phase + origin) * PositionDistance(source);
}

int64_t TargetDistance(const Port& target, const Loop& loop) {
  const int64_t phase = target.placement.step > 1 ? loop.strides.phase : 0;
  return loop.strides.target + phase * PositionDistance(target);
}

}  // namespace ndfft::internal
