#include "ndfft/fft/cpu/model/ends.h"

#include <cstdint>
#include <optional>
#include <variant>

#include "ndfft/fft/cpu/kernel/fold.h"
#include "ndfft/fft/cpu/kernel/kernels.h"
#include "ndfft/fft/ir/pass.h"

namespace ndfft::cpu {
namespace {

using internal::Parts;
using internal::Placement;
using internal::Port;
using internal::Strides;
using internal::Sweep;
using Kind = Order::Kind;

// The runs that `order` stands for, in a line of n points.
internal::Runs RunsOf(Order order, int64_t n, bool stores) {
  using enum internal::Part;
  const auto [kind, sine] = order;
  const int64_t half = n / 2;
  const int64_t last = 2 * n - 1;
  if (kind == Kind::kSwapped) return {{0, half, half}, {half, n, -half}};
  if (kind == Kind::kWoven) {
    return {{0, half, 0, 2, kReal}, {half, n, last, -2, kReal, sine}};
  }
  if (kind == Kind::kOnePart && sine) return {{1, half, -1, 1, kImag, true}};
  if (kind == Kind::kOnePart) return {{0, half + 1, 0, 1, kReal}};
  if (kind == Kind::kReflected && stores && sine) {
    return {{0, n, last, -2, kReal}, {0, n, 0, 2, kImag, true}};
  }
  if (kind == Kind::kReflected) {
    return {{0, n, 0, 2, kReal}, {0, n, last, -2, kImag, stores || sine}};
  }
  const int way = sine ? -1 : 1;
  const int64_t first = sine ? n - 1 : 0;
  return {{0, half + 1, first, way, kReal},
          {1, stores ? half : half + 1, first + way * n, -way, kImag, stores}};
}

// Leaves the placement to the DFT, if it is of that kind. Gains that go by
// position would no longer find theirs.
void TryOrder(Kind kind, int64_t n, End& end) {
  for (const bool sine : {false, true}) {
    const Order order = {kind, sine};
    const Placement at = {.length = n, .runs = RunsOf(order, n, end.stores)};
    if (end.port.placement != at) continue;
    const int64_t entries = EntryLimit(at);
    Port rest = end.port;
    rest.placement = internal::Whole(entries);
    if (!IsOrdered(rest, entries)) return;
    end.port = rest;
    end.points = entries;
    end.real |= order.has_reals();
    end.weighed = false;
    end.order = order;
    return;
  }
}

// Whether all lines are weighted by one wave, and no more is done to them. A
// reflection shifts the wave, by a point and by a quarter turn.
bool IsWave(const Port& weights, const End& end, bool reflects) {
  const auto* const wave = std::get_if<internal::Wave>(&weights.memory.table);
  return wave != nullptr && weights.memory.stride == 1 &&
         IsOrdered(weights, end.points) && !weights.gains.conjugate &&
         !end.port.gains.conjugate &&
         (!reflects || (wave->first_gain == 1 && wave->period % 4 == 0));
}

Ends NaturalEnds(const Sweep& sweep) {
  return {{.port = sweep.source,
           .points = sweep.source_points(),
           .real = sweep.real_source(),
           .weighed = sweep.source_weights || sweep.source.gains.chirp,
           .roles = {&Strides::source, &Strides::source_imag}},
          {.port = sweep.target,
           .points = sweep.target_points(),
           .stores = true,
           .real = sweep.real_target(),
           .weighed = sweep.target_weights || sweep.target.gains.chirp,
           .roles = {&Strides::target, &Strides::target_imag}}};
}

bool IsPlain(const End& end) {
  return !end.weighed && IsOrdered(end.port, end.points) &&
         !(end.real && end.port.gains.conjugate) &&
         end.port.memory.element.parts ==
             (end.real ? Parts::kReal : Parts::kInterleaved);
}

// Whether the sweep has nothing between its ends but one DFT.
bool IsOneDft(const Sweep& sweep) {
  const auto& [domain, length, source, source_weights, filter, twiddle_length,
               scale, target_weights, target, inner] = sweep;
  return !filter && twiddle_length == 0;
}

}  // namespace

std::optional<Format> FormatOf(const End& end, const Kernels& kernels,
                               Lanes lanes) {
  const auto [precision, parts] = end.port.memory.element;
  // Kernels that take reals one by one convert nothing.
  if (end.order.has_reals() && precision != kernels.precision) {
    return std::nullopt;
  }
  if (parts == Parts::kInterleaved || (end.real && lanes != Lanes::kAcross)) {
    return kernels.InterleavedFormat(precision);
  }
  if (precision == kernels.precision) return Format::kSplit;
  return std::nullopt;
}

Ends EndsOf(const Sweep& sweep, const Kernels& kernels, Lanes lanes,
            Fold fold) {
  Ends ends = NaturalEnds(sweep);
  if (!IsOneDft(sweep) || lanes == Lanes::kRows) return ends;
  if (sweep.real_source() && !ends.target.weighed &&
      !sweep.target.gains.conjugate) {
    TryOrder(Kind::kOnePart, sweep.length, ends.target);
  }
  const bool halves = TakesHalves(kernels, lanes, DftLength(sweep), fold);
  for (End* end : {&ends.source, &ends.target}) {
    const std::optional<Port>& weights =
        end->stores ? sweep.target_weights : sweep.source_weights;
    if (end->port.placement.runs.size() != 2) continue;
    const bool complex = sweep.domain == internal::Domain::kComplex;
    if (weights && !end->real && IsWave(*weights, *end, complex)) {
      TryOrder(complex ? Kind::kReflected : Kind::kCosines, sweep.length, *end);
    } else if (halves && !end->weighed && (complex || end->real)) {
      TryOrder(Kind::kSwapped, sweep.length, *end);
      if (end->real && lanes == Lanes::kAcross) {
        TryOrder(Kind::kWoven, sweep.length, *end);
      }
    }
  }
  return ends;
}

bool IsPlain(const Sweep& sweep, const Ends& ends) {
  return IsOneDft(sweep) && IsPlain(ends.source) && IsPlain(ends.target);
}

}  // namespace ndfft::cpu
