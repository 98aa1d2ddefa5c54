#include "ndfft/fft/cpu/model/pass_tiling.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <optional>
#include <vector>

#include "absl/types/span.h"
#include "ndfft/fft/cpu/kernel/fold.h"
#include "ndfft/fft/cpu/kernel/kernels.h"
#include "ndfft/fft/cpu/model/tiling.h"
#include "ndfft/fft/cpu/model/tiling_cost.h"
#include "ndfft/fft/ir/pass.h"

namespace ndfft::cpu {
namespace {

using internal::Domain;
using internal::Pass;
using internal::Port;
using internal::Sweep;

// A bundle has two buffers, and gains nothing if they are much larger than the
// first cache.
constexpr int64_t kLargestBytes = 64 << 10;

constexpr double kStartCycles = 70;  // For each sweep of each item.

// Whether an item's points at one end of a sweep lie together with no gap.
bool IsDense(const Pass& pass, const Sweep& sweep, const End& end) {
  const int64_t stride = end.port.memory.stride;
  int64_t span = 1 + (end.points - 1) * stride;
  bool forwards = stride >= 0;
  for (const auto& [extent, strides] : sweep.inner) {
    span += (extent - 1) * end.Offset(strides);
    forwards &= end.Offset(strides) >= 0;
  }
  return forwards && span == end.points * Count(sweep.inner) &&
         std::abs(end.Offset(pass.outer[0].strides)) >= span;
}

bool CanBundle(const Pass& pass, const Kernels& kernels) {
  if (pass.sweeps.size() == 1 || pass.outer.empty() ||
      pass.cell_size * kernels.pack_bytes() > kLargestBytes) {
    return false;
  }
  return std::ranges::all_of(pass.sweeps, [&](const Sweep& sweep) {
    const Ends ends = EndsOf(sweep, kernels, Lanes::kAcross);
    return IsPlain(sweep, ends) &&
           (&sweep != &pass.sweeps.front() ||
            IsDense(pass, sweep, ends.source)) &&
           (&sweep != &pass.sweeps.back() || IsDense(pass, sweep, ends.target));
  });
}

// All the lines of an item, as one.
End Flat(End end, const Sweep& sweep) {
  end.points *= Count(sweep.inner);
  end.port.memory.stride = 1;
  end.port.placement = internal::Whole(end.points);
  end.order = {};
  return end;
}

bool FitsRows(const Kernels& kernels, const Sweep& sweep) {
  const internal::Memory& source = sweep.source.memory;
  const internal::Memory& target = sweep.target.memory;
  const std::optional<Format> format =
      kernels.InterleavedFormat(source.element.precision);
  return sweep.domain == Domain::kComplex && format &&
         WholeDfts(kernels, Lanes::kRows, sweep.length)[*format] != nullptr &&
         IsPlain(sweep, EndsOf(sweep, kernels, Lanes::kRows)) &&
         target.element == source.element && source.stride == 1 &&
         target.stride == 1;
}

// The kernels with no buffer convert both ends or neither.
bool HasWholeDft(const Kernels& kernels, const Sweep& sweep, const Ends& ends,
                 Fold fold) {
  const auto format = [&](const Port& port) {
    return kernels.InterleavedFormat(port.memory.element.precision)
        .value_or(Format::kInterleaved);
  };
  const Format source = format(sweep.source);
  const bool direct =
      IsPlain(sweep, ends) && !ends.source.real && !ends.target.real;
  return source == format(sweep.target) &&
         (source == Format::kInterleaved || direct) &&
         WholeDfts(kernels, Lanes::kAlong, DftLength(sweep), fold)[source] !=
             nullptr;
}

// Whether several lines can share the lanes. Their values must reach the DFT
// interleaved.
bool CanShare(const Kernels& kernels, const Sweep& sweep, Fold fold) {
  const auto interleaved = [](const End& end) {
    return end.real ||
           (end.port.memory.element.parts == internal::Parts::kInterleaved &&
            IsContiguous(end.port));
  };
  const int64_t length = DftLength(sweep);
  const bool real = sweep.domain != Domain::kComplex;
  if (fold.width < 2 || length % fold.width != 0 ||
      length < fold.width * fold.width || (real && length <= kernels.lanes)) {
    return false;
  }
  const Ends ends = EndsOf(sweep, kernels, Lanes::kAlong, fold);
  return (kernels.cross(fold.lines).stage[Format::kInterleaved] != nullptr ||
          HasWholeDft(kernels, sweep, ends, fold)) &&
         !sweep.filter &&
         (sweep.domain == Domain::kComplexToReal || interleaved(ends.source)) &&
         (sweep.real_source() || interleaved(ends.target));
}

std::vector<Fold> ListFolds(const Kernels& kernels, const Sweep& sweep) {
  std::vector<Fold> folds;
  if (sweep.twiddle_length != 0) return folds;
  const int64_t length = DftLength(sweep);
  if (const std::optional<Fold> fold = ChooseFold(kernels, length)) {
    folds.push_back(*fold);
  }
  if (FitsMatrix(kernels, length)) folds.push_back({length});
  for (const int lines : {2, 4}) {
    const Fold fold = {kernels.lanes / lines, lines};
    if (CanShare(kernels, sweep, fold)) folds.push_back(fold);
  }
  return folds;
}

}  // namespace

Ends ItemEnds(const Pass& pass, const Kernels& kernels) {
  const Sweep& first = pass.sweeps.front();
  const Sweep& last = pass.sweeps.back();
  return {Flat(EndsOf(first, kernels, Lanes::kAcross).source, first),
          Flat(EndsOf(last, kernels, Lanes::kAcross).target, last)};
}

std::vector<Tiling> ListTilings(absl::Span<const Kernels> kernels,
                                const Sweep& sweep,
                                const internal::Loops& loops) {
  std::vector<Tiling> tilings;
  const int64_t length = DftLength(sweep);
  const auto add = [&](const Kernels& set, Lanes lanes, size_t loop,
                       Fold fold = {}) {
    const Ends ends = EndsOf(sweep, set, lanes, fold);
    Tiling& tiling = tilings.emplace_back(
        TileLoop(set, lanes, ends, length, loops, loop, fold));
    tiling.cycles = SweepCycles(sweep, ends, tiling);
  };
  for (const Kernels& set : kernels) {
    if (FitsRows(set, sweep)) add(set, Lanes::kRows, 0);
    for (const Fold fold : ListFolds(set, sweep)) {
      add(set, Lanes::kAlong, 0, fold);
    }
  }
  if (length > kLongestAcross && !tilings.empty()) return tilings;
  for (const Kernels& set : kernels) {
    for (size_t i = 0; i < std::max<size_t>(1, loops.size()); ++i) {
      add(set, Lanes::kAcross, i);
    }
  }
  return tilings;
}

std::vector<Tiling> ListBundles(absl::Span<const Kernels> kernels,
                                const Pass& pass) {
  std::vector<Tiling> tilings;
  for (const Kernels& set : kernels) {
    if (!CanBundle(pass, set)) continue;
    const Ends items = ItemEnds(pass, set);
    Tiling& tiling = tilings.emplace_back(
        TileLoop(set, Lanes::kAcross, items, pass.cell_size, pass.outer, 0));
    tiling.cycles = BundleCycles(pass, items, tiling);
  }
  return tilings;
}

PassTiling TilePass(absl::Span<const Kernels> kernels, const Pass& pass) {
  PassTiling best;
  // A lone sweep has all its lines as one item.
  const bool lone = pass.sweeps.size() == 1;
  const double count = lone ? 1 : static_cast<double>(Count(pass.outer));
  for (const Sweep& sweep : pass.sweeps) {
    best.sweeps.push_back(std::ranges::min(
        ListTilings(kernels, sweep, lone ? pass.outer : sweep.inner), {},
        &Tiling::cycles));
    best.cycles += count * (kStartCycles + best.sweeps.back().cycles);
  }
  for (const Tiling& tiling : ListBundles(kernels, pass)) {
    if (tiling.cycles >= best.cycles) continue;
    best.cycles = tiling.cycles;
    best.bundles = tiling;
  }
  return best;
}

}  // namespace ndfft::cpu
