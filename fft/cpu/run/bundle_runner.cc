// In a buffer, each real of an item has become a vector. So the sweeps keep
// their strides, in units that are as many times larger as there are lanes.

#include "ndfft/fft/cpu/run/bundle_runner.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "ndfft/fft/cpu/model/pass_tiling.h"
#include "ndfft/runtime/status_macros.h"

namespace ndfft::cpu {
namespace {

using internal::Loop;
using internal::Loops;
using internal::Port;
using internal::Strides;
using internal::Sweep;

// The most that a DFT's own buffer takes of the first cache.
constexpr int64_t kWorkBytes = 4 << 10;

bool IsReal(const Port& port) {
  return port.memory.element.parts == internal::Parts::kReal;
}

int64_t UnitBytes(const Port& port, const Kernels& kernels) {
  return IsReal(port) ? kernels.vector_bytes() : kernels.pack_bytes();
}

// `distance` lies between lines.
View ViewOf(const Port& port, int64_t distance, const Kernels& kernels) {
  const int64_t unit = UnitBytes(port, kernels);
  return {
      .imag = IsReal(port) ? port.memory.stride * unit : kernels.vector_bytes(),
      .next = port.memory.stride * kernels.pack_bytes(),
      .column = distance * unit,
      .conjugate = port.gains.conjugate};
}

}  // namespace

BundleRunner::BundleRunner(const Ends& items, const Tiling& tiling)
    : tiling_(tiling),
      source_(tiling, items.source),
      target_(tiling, items.target),
      pitch_(tiling.buffer_bytes()) {}

absl::StatusOr<BundleRunner> BundleRunner::Create(const internal::Pass& pass,
                                                  const Tiling& tiling,
                                                  Lookahead::Far far) {
  const Ends items = ItemEnds(pass, *tiling.kernels);
  BundleRunner runner(items, tiling);
  for (const Sweep& sweep : pass.sweeps) {
    const int64_t source =
        std::exchange(runner.result_, runner.pitch_ - runner.result_);
    NDFFT_RETURN_IF_ERROR(runner.AddSweep(sweep, source, runner.result_));
  }
  runner.lookahead_ = Lookahead(items, tiling, far, runner.visits_);
  return runner;
}

// The columns of a DFT follow the sweep's longest loop.
absl::Status BundleRunner::AddSweep(const Sweep& sweep, int64_t source,
                                    int64_t target) {
  const Kernels& kernels = *tiling_.kernels;
  NDFFT_ASSIGN_OR_RETURN(
      const LineDft dft,
      LineDft::Create(kernels, Lanes::kAcross, sweep, EndsOf(sweep, tiling_)));
  Loops loops = sweep.inner.empty() ? Loops(1) : sweep.inner;
  std::swap(loops.back(), *std::ranges::max_element(loops, {}, &Loop::extent));
  const Loop longest = loops.back();
  loops.pop_back();
  const int64_t columns = std::max<int64_t>(1, kWorkBytes / dft.BufferBytes(1));
  work_bytes_ = std::max(work_bytes_, dft.BufferBytes(columns));
  visits_ += dft.visits();

  const View in = ViewOf(sweep.source, longest.strides.source, kernels);
  View out = ViewOf(sweep.target, longest.strides.target, kernels);
  out.scale = sweep.scale;
  for (int64_t turn = 0; turn < Count(loops); ++turn) {
    for (int64_t first = 0; first < longest.extent; first += columns) {
      Strides line;
      Advance(line, loops, turn);
      Advance(line, longest.strides, first);
      groups_.push_back(
          {{dft, in, out, std::min(columns, longest.extent - first)},
           source + line.source * UnitBytes(sweep.source, kernels),
           target + line.target * UnitBytes(sweep.target, kernels)});
    }
  }
  return absl::OkStatus();
}

void BundleRunner::Run(const SweepMemory& memory, int64_t begin, int64_t end,
                       std::byte* buffers) const {
  lookahead_.ForEachTile(
      tiling_, memory, begin, end, [&](const Tile& tile, Prefetch& prefetch) {
        const View loaded =
            source_.Load(tile, memory.source, buffers, prefetch);
        for (int64_t c = 0; c < tile.columns; ++c) {
          std::byte* const bundle = buffers + c * loaded.column;
          for (const auto& [call, source, target] : groups_) {
            call.Run(bundle + source, bundle + target, buffers + 2 * pitch_,
                     prefetch);
          }
        }
        target_.Copy(tile, memory.target, buffers + result_, prefetch);
      });
}

void BundleRunner::ListTables(TableSizes& sizes) const {
  sizes[&lookahead_] = lookahead_.bytes();
  for (const Group& group : groups_) group.call.dft.ListTables(sizes);
}

}  // namespace ndfft::cpu
