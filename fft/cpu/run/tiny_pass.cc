#include "ndfft/fft/cpu/run/tiny_pass.h"

#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>

#include "absl/types/span.h"
#include "ndfft/fft/cpu/kernel/kernels.h"
#include "ndfft/fft/cpu/model/tiling.h"

namespace ndfft::cpu {
namespace {

constexpr int64_t kStackCellBytes = 4 << 10;
constexpr int64_t kWorkBytes = 10 << 10;

}  // namespace

std::optional<TinyPass> TinyPass::Find(const internal::Pass& pass,
                                       absl::Span<const SweepRunner> sweeps) {
  const bool one_item = pass.sweeps.size() == 1 || pass.outer.empty();
  const auto starts = [](const internal::Port& port, internal::Slot slot) {
    return port.memory.slot == slot && port.memory.offset == 0;
  };
  if (sweeps.empty() || !one_item || !pass.turns.empty() ||
      CellBytes(pass) > kStackCellBytes ||
      !starts(pass.sweeps.front().source, internal::Slot::kInput) ||
      !starts(pass.sweeps.back().target, internal::Slot::kOutput)) {
    return std::nullopt;
  }
  TinyPass tiny_pass;
  for (const SweepRunner& sweep : sweeps) {
    std::optional<DftCall> call = sweep.AsOneCall();
    if (!call || call->dft.BufferBytes(call->columns) > kWorkBytes) {
      return std::nullopt;
    }
    tiny_pass.calls_.push_back(*std::move(call));
  }
  return tiny_pass;
}

void TinyPass::Run(const void* input, void* output) const {
  alignas(kCacheLineBytes)
      std::byte cells[internal::kMostSweeps - 1][kStackCellBytes];
  alignas(kCacheLineBytes) std::byte work[kWorkBytes];
  Prefetch nothing;
  auto* from = static_cast<std::byte*>(const_cast<void*>(input));
  for (size_t i = 0; i < calls_.size(); ++i) {
    std::byte* const to =
        i + 1 == calls_.size() ? static_cast<std::byte*>(output) : cells[i];
    calls_[i].Run(from, to, work, nothing);
    from = to;
  }
}

}  // namespace ndfft::cpu
