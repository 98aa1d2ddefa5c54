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

using internal::Domain;
using internal::Parts;
using internal::Placement;
using internal::Port;
using internal::Strides;
using internal::Sweep;

bool HasRealSource(const Sweep& sweep) {
  return sweep.domain == Domain::kRealToComplex;
}

bool HasRealTarget(const Sweep& sweep) {
  return sweep.domain == Domain::kComplexToReal ||
         (sweep.domain == Domain::kRealToComplex && sweep.filter);
}

// A dense table with an entry for each position of `port`.
Port TablePort(const Port& port, internal::Element element) {
  const Placement& at = port.placement;
  return {
      .element = element,
      .stride = 1,
      .placement = {.length = at.length, .step = at.step, .head = at.length}};
}

std::byte* Data(const Table& table) {
  return static_cast<std::byte*>(const_cast<void*>(table->data()));
}

}  // namespace

SweepRunner::SweepRunner(const Sweep& sweep, const Tiling& tiling, LineDft dft)
    : sweep_(sweep),
      tiling_(tiling),
      source_(tiling, {.port = sweep.source,
                       .points = sweep.source_points(),
                       .real = HasRealSource(sweep),
                       .overread = tiling.idle_lanes != 0 &&
                                   sweep.domain != Domain::kComplexToReal,
                       .roles = {&Strides::source, &Strides::source_imag}}),
      target_(tiling, {.port = sweep.target,
                       .points = sweep.target_points(),
                       .stores = true,
                       .real = HasRealTarget(sweep),
                       .roles = {&Strides::target, &Strides::target_imag}}),
      dft_(std::move(dft)),
      split_(tiling.Split()),
      pitch_(tiling.buffer_bytes()),
      buffer_bytes_(2 * pitch_ + tiling.most_columns() * dft_.column_bytes()) {}

absl::StatusOr<SweepRunner> SweepRunner::Create(const Sweep& sweep,
                                                const Tiling& tiling,
                                                Lookahead::Ends far) {
  NDFFT_ASSIGN_OR_RETURN(LineDft dft,
                         LineDft::Create(*tiling.kernels, tiling.lanes, sweep));
  SweepRunner runner(sweep, tiling, std::move(dft));
  NDFFT_RETURN_IF_ERROR(runner.AddFactors());
  NDFFT_RETURN_IF_ERROR(runner.AddTwiddles());
  const int visits = runner.dft_.visits() * (sweep.filter ? 2 : 1);
  runner.lookahead_ = Lookahead(sweep, tiling, far, visits);
  return runner;
}

absl::Status SweepRunner::AddFactors() {
  const internal::Precision precision = tiling_.kernels->precision;
  if (sweep_.filter) {
    const int64_t points =
        DftLength(sweep_) + (sweep_.domain == Domain::kComplex ? 0 : 1);
    Table table;
    if (sweep_.filter->table) {
      NDFFT_ASSIGN_OR_RETURN(
          table, SharedChirpSpectrum(*sweep_.filter->table, precision));
    }
    const Port port = {.element = {precision},
                       .stride = sweep_.filter->stride,
                       .placement = {.length = points, .head = points}};
    filter_ = {Transfer(tiling_, {.port = port,
                                  .points = points,
                                  .whole_packs = true,
                                  .roles = {&Strides::filter}}),
               std::move(table)};
  }
  if (sweep_.source.chirp) {
    NDFFT_ASSIGN_OR_RETURN(source_chirp_,
                           ChirpFactor(sweep_.source, sweep_.source_points()));
  }
  if (sweep_.target.chirp) {
    NDFFT_ASSIGN_OR_RETURN(target_chirp_,
                           ChirpFactor(sweep_.target, sweep_.target_points()));
  }
  if (sweep_.source.placement.framed) {
    window_.emplace(tiling_, End{.port = TablePort(sweep_.source,
                                                   {precision, Parts::kReal}),
                                 .points = sweep_.source_points(),
                                 .real = HasRealSource(sweep_),
                                 .whole_packs = true});
  }
  return absl::OkStatus();
}

// Covers only the points that have entries: about half of Bluestein's.
absl::StatusOr<SweepRunner::Factor> SweepRunner::ChirpFactor(
    const Port& port, int64_t points) const {
  const internal::Precision precision = tiling_.kernels->precision;
  const Placement& at = port.placement;
  const bool at_end = at.framed || at.tail != 0 || at.mirror != 0;
  const int64_t positions = at_end ? at.length : at.first + at.head;
  NDFFT_ASSIGN_OR_RETURN(Table table, SharedChirp(at.length, precision));
  return Factor{
      Transfer(tiling_,
               {.port = TablePort(port, {precision}),
                .points = std::min(points, (positions + at.step - 1) / at.step),
                .whole_packs = true}),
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
  for (const auto* factor : {&source_chirp_, &filter_, &target_chirp_}) {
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
  const Tile tile = tiling_.TileAt({}, 0);
  std::optional<View> in = source_.DirectView(tile);
  std::optional<View> out = target_.DirectView(tile);
  if (tiling_.tiles != 1 || !IsPlain(sweep_) || !in || !out) {
    return std::nullopt;
  }
  in->conjugate = sweep_.source.conjugate;
  out->conjugate = sweep_.target.conjugate;
  out->scale = sweep_.scale;
  return DftCall{dft_, sweep_.domain, *in, *out, tile.columns};
}

// Whichever step comes last writes the target's view, with its scale.
void SweepRunner::RunTile(const SweepMemory& memory, const Tile& tile,
                          const Workspace& space) const {
  View x = Load(memory, tile, space);
  Domain domain = sweep_.domain;
  if (filter_) {
    x = Filter(x, *filter_, memory, tile, space);
    if (domain != Domain::kComplex) domain = Domain::kComplexToReal;
  }
  View out = target_.Locate(tile, memory.target, space.main);
  out.scale = sweep_.scale;
  out.conjugate =
      target_chirp_ || (sweep_.target.conjugate && !HasRealTarget(sweep_));
  if (sweep_.twiddle_length == 0) {
    dft_.Run(domain, x, tile.columns, space.work, out, *space.prefetch);
  } else {
    const View main = split_.At(space.main);
    dft_.Run(domain, x, tile.columns, space.work, main, *space.prefetch);
    Twiddle(main, tile, out);
  }
  if (target_chirp_) {
    const View target = target_.Locate(tile, memory.target, space.main);
    Multiply(target, *target_chirp_, tile, nullptr, space,
             sweep_.target.conjugate ? Conjugated(target) : target);
  }
  target_.Copy(tile, memory.target, space.main);
}

View SweepRunner::Load(const SweepMemory& memory, const Tile& tile,
                       const Workspace& space) const {
  View x = source_.Load(tile, memory.source, space.main);
  if (window_) {
    tiling_.kernels->taper(x,
                           window_->Load(tile, {memory.window}, space.factor),
                           {source_.packs(), tile.columns});
  }
  const bool conjugate = sweep_.source.conjugate && !HasRealSource(sweep_);
  if (source_chirp_) {
    Multiply(conjugate ? Conjugated(x) : x, *source_chirp_, tile, nullptr,
             space, x);
  } else {
    x.conjugate = conjugate;
  }
  return x;
}

// Returns the conjugate of the filtered spectrum, ready for the second DFT.
View SweepRunner::Filter(const View& x, const Factor& filter,
                         const SweepMemory& memory, const Tile& tile,
                         const Workspace& space) const {
  const View bins = split_.At(space.main);
  dft_.Run(sweep_.domain, x, tile.columns, space.work, bins, *space.prefetch);
  Multiply(bins, filter, tile, memory.filter, space, Conjugated(bins));
  return bins;
}

void SweepRunner::Twiddle(const View& x, const Tile& tile,
                          const View& out) const {
  const int shift = TwiddleShift(sweep_.twiddle_length);
  const auto* const roots =
      static_cast<const internal::Complex<double>*>(twiddle_roots_->data());
  const Twiddles twiddles = {
      .fine = roots,
      .coarse = roots + (int64_t{1} << shift),
      .shift = shift,
      .phase = tile.first.phase,
      .column_phase = tile.spacing * tiling_.lines.strides.phase,
      .lanes = Data(lane_twiddles_)};
  tiling_.kernels->twiddle(x, twiddles, {target_.packs(), tile.columns}, out);
}

// `memory` holds the factor unless that has a table.
void SweepRunner::Multiply(const View& x, const Factor& factor,
                           const Tile& tile, std::byte* memory,
                           const Workspace& space, const View& out) const {
  const PortMemory planes = {factor.table ? Data(factor.table) : memory};
  tiling_.kernels->multiply(x, factor.transfer.Load(tile, planes, space.factor),
                            {factor.transfer.packs(), tile.columns}, out);
}

}  // namespace ndfft::cpu
