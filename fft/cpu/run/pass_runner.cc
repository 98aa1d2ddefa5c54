#include "ndfft/fft/cpu/run/pass_runner.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>

#include "absl/container/inlined_vector.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "ndfft/fft/cpu/model/pass_tiling.h"
#include "ndfft/fft/cpu/model/tiling.h"
#include "ndfft/fft/cpu/run/sweep_runner.h"
#include "ndfft/fft/cpu/run/workers.h"
#include "ndfft/fft/ir/explain.h"
#include "ndfft/runtime/status_macros.h"

namespace ndfft::cpu {
namespace {

using internal::Addresses;
using internal::Port;
using internal::Slot;
using internal::Strides;

// A pass that moves no more is likely to find its data in a near cache.
constexpr int64_t kNearPassBytes = 2 * kCacheBytes;
// And one that moves more than this in none.
constexpr int64_t kCachedPassBytes = 32 << 20;

PortMemory MemoryOf(const Port& port, const Addresses& at, std::byte* cell) {
  if (port.memory.slot == Slot::kCell) return {cell};
  return {at.Real(port.memory), at.Imag(port.memory)};
}

SweepMemory MemoryOf(const internal::Sweep& sweep, const Addresses& addresses,
                     std::byte* full_cell, std::byte* empty_cell) {
  const auto factor = [&](const std::optional<Port>& port) {
    return port ? addresses.Real(port->memory) : nullptr;
  };
  return {.source = MemoryOf(sweep.source, addresses, full_cell),
          .target = MemoryOf(sweep.target, addresses, empty_cell),
          .weights = factor(sweep.source_weights),
          .filter = factor(sweep.filter)};
}

// Every item uses the same cells.
Strides Within(const internal::Sweep& sweep, Strides item) {
  if (sweep.source.memory.slot == Slot::kCell) item.source = 0;
  if (sweep.target.memory.slot == Slot::kCell) item.target = 0;
  return item;
}

// Runs all the tiles of a SweepRunner or a BundleRunner.
template <typename Runner>
absl::Status RunTiles(const Runner& runner, const SweepMemory& memory,
                      int threads) {
  return Share(threads, runner.tiling().tiles, runner.tiling().cycles,
               [&](int64_t begin, int64_t end) -> absl::Status {
                 NDFFT_ASSIGN_OR_RETURN(
                     const ThreadMemory buffers,
                     OwnMemory(Use::kBuffers, runner.buffer_bytes()));
                 runner.Run(memory, begin, end, buffers.data());
                 return absl::OkStatus();
               });
}

std::string Describe(const Tiling& tiling) {
  constexpr const char* kLanes[] = {" across ", " along ", " rows "};
  const std::string fold =
      tiling.lanes == Lanes::kAlong
          ? absl::StrCat(" ", tiling.fold.lines, "x", tiling.fold.width)
          : "";
  return absl::StrCat(tiling.kernels->name, fold,
                      kLanes[static_cast<int>(tiling.lanes)],
                      tiling.columns * tiling.column_lines());
}

}  // namespace

absl::StatusOr<PassRunner> PassRunner::Create(const internal::Pass& pass,
                                              const PassTiling& tiling) {
  PassRunner runner;
  runner.pass_ = pass;
  runner.items_ = Count(pass.outer);
  runner.cell_bytes_ = WholeCacheLines(CellBytes(pass));
  const auto far = [&](const Port& port) {
    return port.memory.slot == Slot::kCell
               ? 2 * runner.cell_bytes_ > kCacheBytes
               : BytesMoved(pass) > kNearPassBytes;
  };
  if (tiling.bundles) {
    const bool any = far(pass.sweeps[0].source);
    NDFFT_ASSIGN_OR_RETURN(
        runner.bundles_,
        BundleRunner::Create(pass, *tiling.bundles, {any, any}));
    return runner;
  }
  // Beside a cell, transpositions gain nothing by prefetching.
  const bool uncached =
      pass.sweeps.size() == 1 && BytesMoved(pass) > kCachedPassBytes;
  runner.sweeps_.reserve(pass.sweeps.size());
  for (size_t i = 0; i < pass.sweeps.size(); ++i) {
    const internal::Sweep& sweep = pass.sweeps[i];
    // In place, the loads have fetched what the stores need.
    const bool apart = sweep.target.memory.slot == Slot::kCell ||
                       sweep.target.memory != sweep.source.memory;
    NDFFT_ASSIGN_OR_RETURN(
        SweepRunner one,
        SweepRunner::Create(
            sweep, tiling.sweeps[i],
            {far(sweep.source), apart && far(sweep.target), uncached}));
    runner.buffer_bytes_ = std::max(runner.buffer_bytes_, one.buffer_bytes());
    runner.sweeps_.push_back(std::move(one));
    runner.item_cycles_ += tiling.sweeps[i].cycles;
  }
  return runner;
}

absl::Status PassRunner::Run(const Addresses& addresses, const Strides& turn,
                             int threads) const {
  if (sweeps_.size() == 1) {
    SweepMemory memory = MemoryOf(pass_.sweeps[0], addresses, nullptr, nullptr);
    memory.item = turn;
    return RunTiles(sweeps_[0], memory, threads);
  }
  if (bundles_) {
    return RunTiles(
        *bundles_,
        {.source = MemoryOf(pass_.sweeps.front().source, addresses, nullptr),
         .target = MemoryOf(pass_.sweeps.back().target, addresses, nullptr),
         .item = turn},
        threads);
  }
  // Threads take whole items. Those left over after the last full round are
  // shared one by one, if that is sooner done than another round.
  const int64_t rest = items_ % threads;
  const double shared_cycles =
      std::max(item_cycles_ / threads, 2 * kTaskCycles);
  const bool shares = static_cast<double>(rest) * shared_cycles < item_cycles_;
  const int64_t whole = shares ? items_ - rest : items_;
  NDFFT_RETURN_IF_ERROR(
      Share(threads, whole, item_cycles_ * static_cast<double>(whole),
            [&](int64_t begin, int64_t end) {
              return RunItems(addresses, turn, begin, end, /*threads=*/1);
            }));
  return RunItems(addresses, turn, whole, items_, threads);
}

absl::Status PassRunner::RunItems(const Addresses& addresses,
                                  const Strides& turn, int64_t begin,
                                  int64_t end, int threads) const {
  if (begin == end) return absl::OkStatus();
  // A thread that shares no tiles takes its buffers just once, after the cells.
  const int64_t all_cells = cell_bytes_ * (std::ssize(sweeps_) - 1);
  NDFFT_ASSIGN_OR_RETURN(
      const ThreadMemory cells,
      OwnMemory(Use::kCells, all_cells + (threads == 1 ? buffer_bytes_ : 0)));
  absl::InlinedVector<SweepMemory, 3> memories;
  std::byte* full = nullptr;
  for (const internal::Sweep& sweep : pass_.sweeps) {
    std::byte* const empty = cells.data() + memories.size() * cell_bytes_;
    memories.push_back(MemoryOf(sweep, addresses, full, empty));
    full = empty;
  }
  // Each iteration finds one item and runs the one before.
  for (int64_t index = begin; index <= end; ++index) {
    Strides next = turn;
    Advance(next, pass_.outer, index);
    for (size_t i = 0; i < sweeps_.size(); ++i) {
      SweepMemory& memory = memories[i];
      memory.item =
          std::exchange(memory.next_item, Within(pass_.sweeps[i], next));
      if (index == begin) continue;
      const SweepRunner& sweep = sweeps_[i];
      if (threads == 1) {
        sweep.Run(memory, 0, sweep.tiling().tiles, cells.data() + all_cells);
      } else {
        NDFFT_RETURN_IF_ERROR(RunTiles(sweep, memory, threads));
      }
    }
  }
  return absl::OkStatus();
}

void PassRunner::ListTables(TableSizes& sizes) const {
  for (const SweepRunner& sweep : sweeps_) sweep.ListTables(sizes);
  if (bundles_) bundles_->ListTables(sizes);
}

std::string PassRunner::Explain() const {
  std::string text = internal::Explain(pass_);
  if (bundles_) {
    absl::StrAppend(&text, "; bundles, ", Describe(bundles_->tiling()));
  }
  const char* separator = "; ";
  for (const SweepRunner& sweep : sweeps_) {
    absl::StrAppend(&text, std::exchange(separator, ", "),
                    Describe(sweep.tiling()));
  }
  return text;
}

}  // namespace ndfft::cpu
