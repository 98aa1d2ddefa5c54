#include "ndfft/fft/planner/placements.h"

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <utility>

#include "ndfft/fft/planner/sort_by.h"

namespace ndfft::internal {
namespace {

Placement Tidied(int64_t length, Runs runs) {
  const auto empty = [](const Run& run) { return run.low >= run.high; };
  runs.erase(std::ranges::remove_if(runs, empty).begin(), runs.end());
  SortBy(runs, [](const Run& run) {
    return std::pair(run.part == Part::kImag, run.low);
  });
  return {.length = length, .runs = std::move(runs)};
}

// How many of 0, step, 2 step and so on lie below `limit`.
int64_t CountBelow(int64_t limit, int64_t step) {
  return limit <= 0 ? 0 : (limit + step - 1) / step;
}

}  // namespace

Placement Band(int64_t length, int64_t entries, int64_t first) {
  return Tidied(length, {{first, first + entries, -first}});
}

Placement Wrapped(int64_t length, int64_t entries, int64_t tail) {
  if (entries == length) return Whole(length);
  return Tidied(
      length, {{0, entries - tail}, {length - tail, length, entries - length}});
}

Placement Centered(int64_t length, int64_t entries) {
  const int64_t tail = entries / 2;
  return Tidied(length, {{0, entries - tail, tail},
                         {length - tail, length, tail - length}});
}

Placement Hermitian(const Placement& half) {
  const int64_t n = half.length;
  Runs runs;
  for (Run run : half.runs) {
    runs.push_back({.low = n + 1 - std::min(run.high, (n + 1) / 2),
                    .high = n + 1 - std::max<int64_t>(run.low, 1),
                    .base = run.EntryOf(n),
                    .slope = -run.slope,
                    .part = run.part,
                    .negated = run.negated != (run.part != Part::kReal)});
    run.high = std::min(run.high, n / 2 + 1);
    runs.push_back(run);
  }
  return Tidied(n, runs);
}

Placement Framed(int64_t length, const Frames& frames) {
  const auto& [samples, hop, margin, reflects] = frames;
  const int64_t end = margin + samples;
  Runs runs = {{std::max<int64_t>(margin, 0), end, -margin}};
  if (reflects) {
    runs.push_back({0, margin, margin, -1});
    runs.push_back({end, Run::kEndless, end + samples - 2, -1});
  }
  Placement placement = Tidied(length, runs);
  placement.framed = true;
  return placement;
}

Placement Within(int64_t length, const Runs& runs, int64_t entries) {
  Runs held;
  for (Run run : runs) {
    // Backwards, the entries count down from the last one.
    const int64_t base = run.slope > 0 ? run.base : entries - 1 - run.base;
    const int64_t slope = std::abs(run.slope);
    run.low = std::max(run.low, CountBelow(-base, slope));
    run.high = std::min(run.high, CountBelow(entries - base, slope));
    held.push_back(run);
  }
  return Tidied(length, held);
}

}  // namespace ndfft::internal
