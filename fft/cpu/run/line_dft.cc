#include "ndfft/fft/cpu/run/line_dft.h"

#include <bit>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>
#include <variant>

#include "absl/status/statusor.h"
#include "ndfft/fft/cpu/kernel/kernels.h"
#include "ndfft/fft/cpu/model/tiling.h"
#include "ndfft/fft/cpu/run/shared_tables.h"
#include "ndfft/runtime/status_macros.h"

namespace ndfft::cpu {
namespace {

using internal::Domain;
using internal::Sweep;
using internal::Wave;
using Kind = Order::Kind;

// The weights that a step takes over at `end`.
std::optional<Wave> WeightsAt(const Sweep& sweep, const End& end) {
  const auto& port = end.stores ? sweep.target_weights : sweep.source_weights;
  if (!port || !end.order.is_weighted()) return std::nullopt;
  Wave wave = std::get<Wave>(port->memory.table);
  if (end.order.kind == Kind::kReflected) {
    wave.start -= wave.step;
    // Times i, the parts of a sine trade places.
    if (end.stores && end.order.sine) wave.start -= wave.period / 4;
  }
  return wave;
}

const Pairings& PairingsFor(const Kernels& kernels, Lanes lanes, Order order) {
  switch (order.kind) {
    case Kind::kOnePart:
      return (order.sine ? kernels.odd_pairings : kernels.even_pairings)[lanes];
    case Kind::kCosines:
      return kernels.cosine_pairings[lanes];
    case Kind::kReflected:
      return kernels.reflections[lanes];
    default:
      return kernels.pairings[lanes];
  }
}

// Several lines in the lanes, and a DFT in registers, take no split values.
View PairsView(const Kernels& kernels, Lanes lanes, int64_t length, Fold fold) {
  const View split =
      SplitView(kernels, lanes, PackCount(kernels, lanes, length));
  if (lanes != Lanes::kAlong ||
      (fold.lines == 1 && !IsWhole(kernels, lanes, length, fold))) {
    return split;
  }
  return {.imag = kernels.vector_bytes(),
          .next = kernels.pack_bytes(),
          .column = split.column,
          .format = Format::kInterleaved};
}

}  // namespace

absl::StatusOr<LineDft> LineDft::Create(const Kernels& kernels, Lanes lanes,
                                        const Sweep& sweep, const Ends& ends,
                                        Fold fold) {
  LineDft line;
  const int64_t length = DftLength(sweep);
  const Order source = line.source_order_ = ends.source.order;
  const Order target = line.target_order_ = ends.target.order;
  NDFFT_ASSIGN_OR_RETURN(
      line.dft_, SharedDft(kernels, lanes, length, fold,
                           source.needs_halves() || target.needs_halves()));
  NDFFT_ASSIGN_OR_RETURN(line.before_,
                         StepAt(kernels, lanes, sweep, ends.source));
  NDFFT_ASSIGN_OR_RETURN(line.after_,
                         StepAt(kernels, lanes, sweep, ends.target));
  const bool has_steps = line.before_.table || line.after_.table;
  if (has_steps) line.pairs_ = PairsView(kernels, lanes, length, fold);
  if (lanes == Lanes::kAlong) {
    line.pack_shift_ = std::countr_zero<unsigned>(kernels.lanes);
  }
  line.is_natural_ =
      source.kind == Kind::kNatural && target.kind == Kind::kNatural;
  line.is_bare_ = line.is_natural_ && !has_steps;
  return line;
}

absl::StatusOr<LineDft::Step> LineDft::StepAt(const Kernels& kernels,
                                              Lanes lanes, const Sweep& sweep,
                                              const End& end) {
  const bool reflects = end.order.kind == Kind::kReflected;
  const bool has_bins = sweep.domain == (end.stores ? Domain::kRealToComplex
                                                    : Domain::kComplexToReal);
  if (!reflects && !has_bins) return Step{};
  const std::optional<Wave> weights = WeightsAt(sweep, end);
  NDFFT_ASSIGN_OR_RETURN(
      Table table,
      SharedPairTable(kernels, lanes,
                      reflects ? 2 * sweep.length + 2 : sweep.length, weights));
  return Step{PairingsFor(kernels, lanes, end.order), std::move(table),
              /*scale=*/reflects ? 1 : 0.5};
}

LineDft LineDft::WayBack() const {
  LineDft line = *this;
  std::swap(line.before_, line.after_);
  return line;
}

View LineDft::Arranged(const View& values, Order order, bool stores) const {
  const int64_t point = values.next >> pack_shift_;
  const int64_t line = dft_->length() * point;
  const int64_t real = pack_shift_ > 0 ? point / 2 : values.imag;
  View view = values;
  switch (order.kind) {
    case Kind::kNatural:
      break;
    case Kind::kSwapped:
      view.data += line / 2;
      view.second.shift = -line;
      break;
    case Kind::kWoven:
      view.imag *= 2;
      view.next *= 2;
      view.second = {2 * line - real, /*backwards=*/true, order.sine};
      break;
    case Kind::kOnePart:
      view.next = real;
      break;
    case Kind::kCosines:
      view.data += order.sine ? line - real : 0;
      view.next = order.sine ? -real : real;
      break;
    case Kind::kReflected:
      view.conjugate = order.sine != stores;
  }
  return view;
}

void LineDft::RunSteps(const View& in, int64_t columns, std::byte* buffer,
                       const View& out, Prefetch& prefetch) const {
  const auto table = [](const Step& step) {
    return static_cast<const std::byte*>(step.table->data());
  };
  const Extent extent = {dft_->length(), columns};
  View pairs = pairs_.At(buffer);
  pairs.scale = out.scale * after_.scale;
  if (before_.table) {
    before_.pairings.pack(in, table(before_), extent, pairs, prefetch);
  }
  dft_->Run(before_.table ? pairs : in, columns, buffer + PairsBytes(columns),
            after_.table ? pairs : out, prefetch);
  if (after_.table) {
    after_.pairings.unpack(pairs, table(after_), extent, out, prefetch);
  }
}

void LineDft::ListTables(TableSizes& sizes) const {
  ListTable(dft_, sizes);
  ListTable(before_.table, sizes);
  ListTable(after_.table, sizes);
}

}  // namespace ndfft::cpu
