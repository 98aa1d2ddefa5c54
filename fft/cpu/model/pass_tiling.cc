#include "ndfft/fft/cpu/model/pass_tiling.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <optional>
#include <utility>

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
using internal::Strides;
using internal::Sweep;

// A bundle has two buffers, and gains nothing if they are much larger than the
// first cache.
constexpr int64_t kLargestBytes = 64 << 10;

constexpr double kStartCycles = 150;  // For each sweep of each item.

// Whether an item's `points` at one end of a sweep lie together with no gap.
bool IsDense(const Pass& pass, const Sweep& sweep, int64_t stride,
             int64_t points, int64_t Strides::* role) {
  int64_t span = 1 + (points - 1) * stride;
  bool forwards = stride >= 0;
  for (const auto& [extent, strides] : sweep.inner) {
    span += (extent - 1) * strides.*role;
    forwards &= strides.*role >= 0;
  }
  return forwards && span == points * Count(sweep.inner) &&
         std::abs(pass.outer[0].strides.*role) >= span;
}

bool CanBundle(const Pass& pass) {
  if (pass.sweeps.size() == 1 || pass.outer.empty() ||
      !std::ranges::all_of(pass.sweeps, internal::IsPlain)) {
    return false;
  }
  const Sweep& first = pass.sweeps.front();
  const Sweep& last = pass.sweeps.back();
  return IsDense(pass, first, first.source.memory.stride, first.source_points(),
                 &Strides::source) &&
         IsDense(pass, last, last.target.memory.stride, last.target_points(),
                 &Strides::target);
}

Port Flat(Port port, int64_t points) {
  port.memory.stride = 1;
  port.placement = internal::Whole(points);
  return port;
}

bool FitsRows(const Kernels& kernels, const Sweep& sweep) {
  const internal::Memory& source = sweep.source.memory;
  const internal::Memory& target = sweep.target.memory;
  const std::optional<Format> format =
      kernels.InterleavedFormat(source.element.precision);
  return sweep.domain == Domain::kComplex && format &&
         WholeDfts(kernels, Lanes::kRows, sweep.length)[*format] != nullptr &&
         IsPlain(sweep) && target.element == source.element &&
         source.stride == 1 && target.stride == 1;
}

// The kernels with no buffer convert both ends or neither.
bool HasWholeDft(const Kernels& kernels, const Sweep& sweep, Fold fold) {
  const auto format = [&](const Port& port) {
    return kernels.InterleavedFormat(port.memory.element.precision)
        .value_or(Format::kInterleaved);
  };
  const Format source = format(sweep.source);
  return source == format(sweep.target) &&
         (source == Format::kInterleaved ||
          (sweep.domain == Domain::kComplex && IsPlain(sweep))) &&
         WholeDfts(kernels, Lanes::kAlong, DftLength(sweep), fold)[source] !=
             nullptr;
}

// Whether several lines can share the lanes. Their values must reach the DFT
// interleaved.
bool CanShare(const Kernels& kernels, const Sweep& sweep, Fold fold) {
  const auto interleaved = [](const Port& port, bool real) {
    return real ||
           (port.memory.element.parts == internal::Parts::kInterleaved &&
            IsContiguous(port));
  };
  const int64_t length = DftLength(sweep);
  const bool real = sweep.domain != Domain::kComplex;
  if (fold.width < 2 || length % fold.width != 0 ||
      length < fold.width * fold.width || (real && length <= kernels.lanes)) {
    return false;
  }
  return (kernels.cross(fold.lines).stage[Format::kInterleaved] != nullptr ||
          HasWholeDft(kernels, sweep, fold)) &&
         !sweep.filter &&
         (sweep.domain == Domain::kComplexToReal ||
          interleaved(sweep.source, sweep.real_source())) &&
         (sweep.real_source() ||
          interleaved(sweep.target, sweep.real_target()));
}

Tiling ChooseTiling(absl::Span<const Kernels> kernels, const Sweep& sweep,
                    const internal::Loops& loops) {
  Tiling best = {.cycles = HUGE_VAL};
  const auto consider = [&](const Kernels& candidate, Lanes lanes, size_t loop,
                            Fold fold = {}) {
    Tiling tiling = TileLoop(candidate, lanes, sweep, loops, loop, fold);
    tiling.cycles = SweepCycles(sweep, tiling);
    if (tiling.cycles < best.cycles) best = std::move(tiling);
  };
  const int64_t length = DftLength(sweep);
  for (const Kernels& candidate : kernels) {
    if (FitsRows(candidate, sweep)) consider(candidate, Lanes::kRows, 0);
    if (sweep.twiddle_length != 0) continue;
    if (const std::optional<Fold> fold = ChooseFold(candidate, length)) {
      consider(candidate, Lanes::kAlong, 0, *fold);
    }
    for (const int lines : {2, 4}) {
      const Fold fold = {candidate.lanes / lines, lines};
      if (CanShare(candidate, sweep, fold)) {
        consider(candidate, Lanes::kAlong, 0, fold);
      }
    }
  }
  if (length > kLongestAcross && best.kernels != nullptr) return best;
  for (const Kernels& candidate : kernels) {
    for (size_t i = 0; i < std::max<size_t>(1, loops.size()); ++i) {
      consider(candidate, Lanes::kAcross, i);
    }
  }
  return best;
}

}  // namespace

Sweep ItemSweep(const Pass& pass) {
  const Sweep& first = pass.sweeps.front();
  const Sweep& last = pass.sweeps.back();
  const Domain domain =
      first.domain == Domain::kComplex ? last.domain : first.domain;
  return {
      .domain = domain,
      .length = pass.cell_size * (domain == Domain::kComplex ? 1 : 2),
      .source = Flat(first.source, first.source_points() * Count(first.inner)),
      .target = Flat(last.target, last.target_points() * Count(last.inner))};
}

PassTiling TilePass(absl::Span<const Kernels> kernels, const Pass& pass) {
  PassTiling best;
  // A lone sweep has all its lines as one item.
  const bool lone = pass.sweeps.size() == 1;
  const double count = lone ? 1 : static_cast<double>(Count(pass.outer));
  for (const Sweep& sweep : pass.sweeps) {
    best.sweeps.push_back(
        ChooseTiling(kernels, sweep, lone ? pass.outer : sweep.inner));
    best.cycles += count * (kStartCycles + best.sweeps.back().cycles);
  }
  if (!CanBundle(pass)) return best;
  const Sweep items = ItemSweep(pass);
  for (const Kernels& candidate : kernels) {
    if (pass.cell_size * candidate.pack_bytes() > kLargestBytes) continue;
    Tiling tiling = TileLoop(candidate, Lanes::kAcross, items, pass.outer, 0);
    tiling.cycles = BundleCycles(pass, items, tiling);
    if (tiling.cycles >= best.cycles) continue;
    best.cycles = tiling.cycles;
    best.bundles = tiling;
  }
  return best;
}

}  // namespace ndfft::cpu
