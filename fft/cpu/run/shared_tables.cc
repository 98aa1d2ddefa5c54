#include "ndfft/fft/cpu/run/shared_tables.h"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <memory>
#include <optional>
#include <tuple>
#include <variant>

#include "absl/status/statusor.h"
#include "ndfft/fft/cpu/kernel/dft.h"
#include "ndfft/fft/cpu/kernel/kernels.h"
#include "ndfft/fft/cpu/model/tiling.h"
#include "ndfft/fft/cpu/run/chirp_spectrum.h"
#include "ndfft/fft/math/table_store.h"
#include "ndfft/fft/math/tables.h"
#include "ndfft/fft/planner/chip.h"
#include "ndfft/runtime/cpu/process_lock.h"
#include "ndfft/runtime/status_macros.h"

namespace ndfft::cpu {
namespace {

using internal::HostTable;
using internal::Precision;
using internal::Roots;

// Returns make(key...), from a store that belongs to `make`.
template <auto make, typename... Key>
auto Shared(const Key&... key) {
  using Value = typename decltype(make(key...))::value_type;
  using Store = internal::TableStore<std::tuple<Key...>, Value>;
  return ProcessWide([] { return Store(); }).Get({key...}, [&] {
    return make(key...);
  });
}

absl::StatusOr<Dft> MakeDft(const Kernels* kernels, Lanes lanes, int64_t length,
                            int64_t width, int lines, bool halves) {
  return Dft::Create(*kernels, lanes, length, {width, lines}, halves);
}

// The last arguments are a Wave's. A count of 0 stands for no weights.
absl::StatusOr<HostTable> MakePairTable(Precision precision, int lanes,
                                        int64_t length, int64_t count,
                                        int64_t start, int64_t step,
                                        int64_t period, double first_gain) {
  const int64_t entries =
      1 + std::max<int64_t>(1, CountGroups(length / 4, lanes));
  const int64_t factors = count == 0 ? 1 : 3;
  NDFFT_ASSIGN_OR_RETURN(const Roots roots, Roots::Create(length));
  NDFFT_ASSIGN_OR_RETURN(const Roots wave, Roots::Create(period));
  NDFFT_ASSIGN_OR_RETURN(
      HostTable table,
      HostTable::Allocate(entries * factors * lanes, precision));
  const auto weight = [&](int64_t k) {
    return Scaled(wave(start + k * step), k == 0 ? first_gain : 1);
  };
  for (int64_t i = 0; i < entries; ++i) {
    const int64_t first = i == 0 ? 0 : 1 + GroupStart(i - 1, length / 4, lanes);
    for (int lane = 0; lane < lanes; ++lane) {
      const int64_t k = first + lane;
      table.SetLane(i * factors, lane, lanes, roots(k));
      if (count == 0) continue;
      table.SetLane(i * factors + 1, lane, lanes, weight(k));
      table.SetLane(i * factors + 2, lane, lanes, weight(length / 2 - k));
    }
  }
  return table;
}

absl::StatusOr<HostTable> MakeTwiddleRoots(int64_t length) {
  const int64_t fine = int64_t{1} << TwiddleShift(length);
  const int64_t coarse = length / fine + 1;
  NDFFT_ASSIGN_OR_RETURN(HostTable table,
                         HostTable::Allocate(fine + coarse, Precision::kF64));
  for (int64_t j = 0; j < fine; ++j) table.Set(j, internal::Root(j, length));
  for (int64_t j = 0; j < coarse; ++j) {
    table.Set(fine + j, internal::Root(j * fine, length));
  }
  return table;
}

absl::StatusOr<HostTable> MakeLaneTwiddles(Precision precision, int lanes,
                                           int64_t lane_phase, int64_t points,
                                           int64_t length) {
  NDFFT_ASSIGN_OR_RETURN(const Roots roots, Roots::Create(length));
  NDFFT_ASSIGN_OR_RETURN(HostTable table,
                         HostTable::Allocate(points * lanes, precision));
  for (int64_t k = 0; k < points; ++k) {
    for (int lane = 0; lane < lanes; ++lane) {
      table.SetLane(k, lane, lanes, roots(k * lane * lane_phase));
    }
  }
  return table;
}

absl::StatusOr<HostTable> MakeChirpSpectrum(Precision precision, int64_t length,
                                            int64_t inputs, int64_t outputs,
                                            const internal::Factors& factors) {
  return internal::ChirpSpectrumTable({length, inputs, outputs, factors},
                                      precision);
}

absl::StatusOr<HostTable> MakeWave(Precision precision, int64_t count,
                                   int64_t start, int64_t step, int64_t period,
                                   double first_gain) {
  return internal::WaveTable({count, start, step, period, first_gain},
                             precision);
}

}  // namespace

absl::StatusOr<std::shared_ptr<const Dft>> SharedDft(const Kernels& kernels,
                                                     Lanes lanes,
                                                     int64_t length, Fold fold,
                                                     bool halves) {
  return Shared<MakeDft>(&kernels, lanes, length, fold.width, fold.lines,
                         halves);
}

absl::StatusOr<Table> SharedPairTable(
    const Kernels& kernels, Lanes lanes, int64_t length,
    const std::optional<internal::Wave>& weights) {
  const auto [count, start, step, period, first_gain] =
      weights.value_or(internal::Wave{.count = 0});
  return Shared<MakePairTable>(kernels.precision,
                               lanes == Lanes::kAlong ? kernels.lanes : 1,
                               length, count, start, step, period, first_gain);
}

int TwiddleShift(int64_t length) {
  return static_cast<int>(std::bit_width<uint64_t>(length) / 2);
}

absl::StatusOr<Table> SharedTwiddleRoots(int64_t length) {
  return Shared<MakeTwiddleRoots>(length);
}

absl::StatusOr<Table> SharedLaneTwiddles(const Tiling& tiling, int64_t points,
                                         int64_t length) {
  return Shared<MakeLaneTwiddles>(tiling.kernels->precision,
                                  tiling.kernels->lanes,
                                  tiling.lines.strides.phase, points, length);
}

absl::StatusOr<Table> SharedChirp(int64_t length, Precision precision) {
  return Shared<internal::ChirpTable>(length, precision);
}

absl::StatusOr<Table> SharedEntries(const internal::Memory& memory) {
  const Precision precision = memory.element.precision;
  if (const auto* table = std::get_if<internal::ChirpSpectrum>(&memory.table)) {
    return Shared<MakeChirpSpectrum>(precision, table->length, table->inputs,
                                     table->outputs, table->factors);
  }
  if (const auto* wave = std::get_if<internal::Wave>(&memory.table)) {
    return Shared<MakeWave>(precision, wave->count, wave->start, wave->step,
                            wave->period, wave->first_gain);
  }
  return nullptr;
}

}  // namespace ndfft::cpu
