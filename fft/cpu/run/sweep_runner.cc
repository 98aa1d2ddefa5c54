#include "ndfft/fft/cpu/run/sweep_runner.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "ndfft/fft/cpu/io/transfer.h"
#include "ndfft/fft/cpu/kernel/kernels.h"
#include "ndfft/fft/cpu/model/tiling.h"
#include "ndfft/fft/cpu/run/shared_tables.h"
#include "ndfft/fft/ir/pass.h"
#include "ndfft/runtime/status_macros.h"

namespace ndfft::cpu {
namespace {

using internal::Port;
using internal::Sweep;

bool ConjugatesResult(const Sweep& sweep) {
  const internal::Gains& gains = sweep.target.gains;
  return gains.chirp || (gains.conjugate && !sweep.real_target());
}

std::byte* Data(const Table& table) {
  return static_cast<std::byte*>(const_cast<void*>(table->data()));
}

}  // namespace

SweepRunner::SweepRunner(const Sweep& sweep, const Ends& ends,
                         const Tiling& tiling, LineDft dft, bool uncached)
    : sweep_(sweep),
      tiling_(tiling),
      source_(tiling, ends.source, uncached),
      target_(tiling, ends.target, uncached),
      dft_(std::move(dft)),
      back_(dft_.WayBack()),
      split_(tiling.Split()),
      pitch_(tiling.buffer_bytes()),
      buffer_bytes_(2 * pitch_ + dft_.BufferBytes(tiling.most_columns())) {}

absl::StatusOr<SweepRunner> SweepRunner::Create(const Sweep& sweep,
                                                const Tiling& tiling,
                                                Lookahead::Far far) {
  const Ends ends = EndsOf(sweep, tiling);
  NDFFT_ASSIGN_OR_RETURN(
      LineDft dft,
      LineDft::Create(*tiling.kernels, tiling.lanes, sweep, ends, tiling.fold));
  SweepRunner runner(sweep, ends, tiling, std::move(dft), far.uncached);
  NDFFT_RETURN_IF_ERROR(runner.AddFactors());
  NDFFT_RETURN_IF_ERROR(runner.AddTwiddles());
  runner.lookahead_ = Lookahead(ends, tiling, far, runner.Visits());
  return runner;
}

// How often a pack is likely to pass through a kernel that prefetches.
double SweepRunner::Visits() const {
  const auto products = [](const std::optional<Factor>& chirp,
                           const std::optional<Factor>& weights) {
    return (chirp ? 1 : 0) + (weights ? 1 : 0);
  };
  return source_.visits() + target_.visits() +
         source_.held() * products(source_chirp_, source_weights_) +
         target_.held() * products(target_chirp_, target_weights_) +
         (filter_ ? 2 * dft_.visits() + 1 : dft_.visits()) +
         (sweep_.twiddle_length != 0 ? 1 : 0);
}

absl::Status SweepRunner::AddFactors() {
  const int64_t loaded = source_.end().weighed_points();
  const int64_t stored = target_.end().weighed_points();
  if (sweep_.source.gains.chirp) {
    NDFFT_ASSIGN_OR_RETURN(source_chirp_, ChirpFactor(sweep_.source, loaded));
  }
  if (sweep_.source_weights && source_.end().weighed) {
    NDFFT_ASSIGN_OR_RETURN(
        source_weights_,
        FactorOf(*sweep_.source_weights, loaded, sweep_.real_source()));
  }
  if (sweep_.filter) {
    NDFFT_ASSIGN_OR_RETURN(filter_, FactorOf(*sweep_.filter, sweep_.bins()));
  }
  if (sweep_.target_weights && target_.end().weighed) {
    NDFFT_ASSIGN_OR_RETURN(target_weights_,
                           FactorOf(*sweep_.target_weights, stored));
    // They meet the points after the conjugation on the way out.
    target_weights_->conjugate ^= ConjugatesResult(sweep_);
  }
  if (sweep_.target.gains.chirp) {
    NDFFT_ASSIGN_OR_RETURN(target_chirp_, ChirpFactor(sweep_.target, stored));
  }
  return absl::OkStatus();
}

absl::StatusOr<SweepRunner::Factor> SweepRunner::FactorOf(const Port& factor,
                                                          int64_t points,
                                                          bool real) const {
  NDFFT_ASSIGN_OR_RETURN(Table table, SharedEntries(factor.memory));
  return Factor{Transfer(tiling_, {.port = factor,
                                   .points = points,
                                   .real = real,
                                   .factor = true,
                                   .roles = {FactorRole(factor)}}),
                std::move(table), factor.gains.conjugate, real};
}

absl::StatusOr<SweepRunner::Factor> SweepRunner::ChirpFactor(
    const Port& port, int64_t points) const {
  const internal::Precision precision = tiling_.kernels->precision;
  NDFFT_ASSIGN_OR_RETURN(Table table,
                         SharedChirp(port.placement.length, precision));
  Port chirp = {{.element = {precision}, .stride = 1},
                internal::Whole(port.placement.length)};
  chirp.placement.step = port.placement.step;
  return Factor{
      Transfer(tiling_, {.port = chirp, .points = points, .factor = true}),
      std::move(table)};
}

absl::Status SweepRunner::AddTwiddles() {
  const int64_t length = sweep_.twiddle_length;
  if (length == 0) return absl::OkStatus();
  NDFFT_ASSIGN_OR_RETURN(twiddle_roots_, SharedTwiddleRoots(length));
  NDFFT_ASSIGN_OR_RETURN(
      lane_twiddles_,
      SharedLaneTwiddles(tiling_, sweep_.target_points(), length));
  return absl::OkStatus();
}

void SweepRunner::ListTables(TableSizes& sizes) const {
  dft_.ListTables(sizes);
  sizes[&lookahead_] = lookahead_.bytes();
  ListTable(twiddle_roots_, sizes);
  ListTable(lane_twiddles_, sizes);
  for (const auto* factor : {&source_chirp_, &source_weights_, &filter_,
                             &target_weights_, &target_chirp_}) {
    if (*factor) ListTable((*factor)->table, sizes);
  }
}

void SweepRunner::Run(const SweepMemory& memory, int64_t begin, int64_t end,
                      std::byte* buffers) const {
  lookahead_.ForEachTile(
      tiling_, memory, begin, end, [&](const Tile& tile, Prefetch& prefetch) {
        RunTile(memory, tile,
                {buffers, buffers + pitch_, buffers + 2 * pitch_, &prefetch});
      });
}

std::optional<DftCall> SweepRunner::AsOneCall() const {
  const Tile tile = TileWalk(tiling_, {}, 0).tile();
  std::optional<View> in = source_.DirectView(tile);
  std::optional<View> out = target_.DirectView(tile);
  if (tiling_.tiles != 1 || !in || !out ||
      !IsPlain(sweep_, {source_.end(), target_.end()})) {
    return std::nullopt;
  }
  in->conjugate = sweep_.source.gains.conjugate;
  out->conjugate = sweep_.target.gains.conjugate;
  out->scale = sweep_.scale;
  return DftCall{dft_, *in, *out, tile.columns};
}

// Whichever step comes last before the factors scales.
void SweepRunner::RunTile(const SweepMemory& memory, const Tile& tile,
                          const Workspace& space) const {
  const View x = Load(memory, tile, space);
  const bool weighed = target_.end().weighed;
  View out = weighed ? target_.Buffered(space.main)
                     : target_.Locate(tile, memory.target, space.main);
  out.scale = sweep_.scale;
  out.conjugate = ConjugatesResult(sweep_);
  if (filter_) {
    Transform(back_, Filter(x, *filter_, memory, tile, space), tile, space,
              out);
  } else {
    Transform(dft_, x, tile, space, out);
  }
  if (weighed) WeighTarget(memory, tile, space);
  target_.Copy(tile, memory.target, space.main, *space.prefetch);
}

// Views are built in place: a copy would wait for the stores that made it.
View SweepRunner::Load(const SweepMemory& memory, const Tile& tile,
                       const Workspace& space) const {
  View x = source_.Load(tile, memory.source, space.main, *space.prefetch);
  x.conjugate = sweep_.source.gains.conjugate && !sweep_.real_source();
  const auto weigh = [&](const Factor& factor, std::byte* entries) {
    Multiply(x, factor, tile, entries, space, source_.Buffered(space.main));
    x = source_.Buffered(space.main);
  };
  if (source_chirp_) weigh(*source_chirp_, nullptr);
  if (source_weights_) weigh(*source_weights_, memory.weights);
  return x;
}

void SweepRunner::Transform(const LineDft& dft, const View& x, const Tile& tile,
                            const Workspace& space, const View& out) const {
  if (sweep_.twiddle_length == 0) {
    return dft.Run(x, tile.columns, space.work, out, *space.prefetch);
  }
  const View main = split_.At(space.main);
  dft.Run(x, tile.columns, space.work, main, *space.prefetch);
  Twiddle(main, tile, out, *space.prefetch);
}

void SweepRunner::WeighTarget(const SweepMemory& memory, const Tile& tile,
                              const Workspace& space) const {
  const View z = target_.Buffered(space.main);
  View out = target_.Locate(tile, memory.target, space.main);
  if (target_weights_) {
    Multiply(z, *target_weights_, tile, nullptr, space,
             target_chirp_ ? z : out);
  }
  if (target_chirp_) {
    out.conjugate = sweep_.target.gains.conjugate;
    Multiply(z, *target_chirp_, tile, nullptr, space, out);
  }
}

// Returns the conjugate of the filtered spectrum, ready for the second DFT.
View SweepRunner::Filter(const View& x, const Factor& filter,
                         const SweepMemory& memory, const Tile& tile,
                         const Workspace& space) const {
  const View bins = split_.At(space.main);
  dft_.Run(x, tile.columns, space.work, bins, *space.prefetch);
  Multiply(bins, filter, tile, memory.filter, space, Conjugated(bins));
  return bins;
}

void SweepRunner::Twiddle(const View& x, const Tile& tile, const View& out,
                          Prefetch& prefetch) const {
  const int shift = TwiddleShift(sweep_.twiddle_length);
  const auto* const roots =
      static_cast<const internal::Complex<double>*>(twiddle_roots_->data());
  const Twiddles twiddles = {.fine = roots,
                             .coarse = roots + (int64_t{1} << shift),
                             .shift = shift,
                             .phase = tile.first.phase,
                             .column_phase = tile.step->phase,
                             .lanes = Data(lane_twiddles_)};
  tiling_.kernels->twiddle(x, twiddles, {target_.packs(), tile.columns}, out,
                           prefetch);
}

// `memory` holds the factor unless that has a table.
void SweepRunner::Multiply(const View& x, const Factor& factor,
                           const Tile& tile, std::byte* memory,
                           const Workspace& space, const View& out) const {
  View values =
      factor.transfer.Load(tile, {factor.table ? Data(factor.table) : memory},
                           space.factor, *space.prefetch);
  values.conjugate = factor.conjugate;
  const Kernels& kernels = *tiling_.kernels;
  (factor.real ? kernels.taper : kernels.multiply)(
      x, values, factor.transfer.Product(tile), out, *space.prefetch);
}

}  // namespace ndfft::cpu
