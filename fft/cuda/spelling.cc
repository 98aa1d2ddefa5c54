#include "ndfft/fft/cuda/spelling.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>

#include "absl/numeric/bits.h"

namespace ndfft::gpu {
namespace {

using internal::Port;
using internal::Strides;

// Leaves room for the products by which twiddles are reduced.
constexpr int64_t kNarrowPositions = 1 << 28;

}  // namespace

// Rounding the reciprocal up to 32 bits makes every quotient of 31 bits exact
// (Granlund and Montgomery).
LoopArguments Spell(const internal::Loop& loop) {
  const auto extent =
      static_cast<uint64_t>(std::clamp<int64_t>(loop.extent, 1, 1U << 31));
  const auto shift = static_cast<unsigned>(31 + absl::bit_width(extent - 1));
  LoopArguments arguments = {
      .extent = loop.extent,
      .multiplier =
          static_cast<unsigned>(((uint64_t{1} << shift) + extent - 1) / extent),
      .shift = shift};
  Advance(arguments.strides, loop.strides, 1);
  return arguments;
}

PortArguments Spell(const Port& port) {
  const auto& [length, step, runs, mirror, framed] = port.placement;
  PortArguments arguments = {.stride = port.memory.stride,
                             .imag_stride = port.memory.imag_stride,
                             .length = length,
                             .step = step,
                             .mirror = mirror,
                             .edge_weight = Both(port.gains.edge_weight)};
  for (size_t i = 0; i < runs.size(); ++i) {
    arguments.runs[i] = {runs[i].low, runs[i].high, runs[i].base};
  }
  return arguments;
}

double SpanOf(const internal::Loops& loops, int64_t Strides::* role) {
  double span = 0;
  for (const auto& [extent, strides] : loops) {
    span += std::abs(static_cast<double>(strides.*role)) *
            static_cast<double>(extent - 1);
  }
  return span;
}

bool NeedsWideIndices(const internal::Sweep& sweep,
                      const internal::Loops& outer) {
  const auto spans = [&](int64_t Strides::* role, int64_t stride,
                         int64_t entries) {
    return std::abs(static_cast<double>(stride)) *
                   static_cast<double>(entries) +
               SpanOf(outer, role) + SpanOf(sweep.inner, role) >=
           kNarrowIndices;
  };
  const auto wide = [&](const Port& port, int64_t Strides::* role) {
    const int64_t entries = EntryLimit(port.placement);
    return std::max(port.placement.length, entries) >= kNarrowPositions ||
           spans(role, port.memory.stride, entries);
  };
  const auto wide_imag = [&](const Port& port, int64_t Strides::* role) {
    return spans(role, port.memory.imag_stride, EntryLimit(port.placement));
  };
  const auto wide_factor = [&](const std::optional<Port>& factor) {
    return factor && wide(*factor, FactorRole(*factor));
  };
  return wide(sweep.source, &Strides::source) ||
         wide_imag(sweep.source, &Strides::source_imag) ||
         wide(sweep.target, &Strides::target) ||
         wide_imag(sweep.target, &Strides::target_imag) ||
         wide_factor(sweep.source_weights) || wide_factor(sweep.filter) ||
         wide_factor(sweep.target_weights) || spans(&Strides::origin, 0, 0) ||
         sweep.twiddle_length >= kNarrowPositions;
}

}  // namespace ndfft::gpu
