#include "ndfft/fft/cuda/device_tables.h"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <memory>
#include <optional>
#include <set>
#include <tuple>
#include <utility>
#include <variant>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "ndfft/fft/cpu/run/chirp_spectrum.h"
#include "ndfft/fft/math/table_store.h"
#include "ndfft/fft/math/tables.h"
#include "ndfft/runtime/cpu/process_lock.h"
#include "ndfft/runtime/status_macros.h"

namespace ndfft::gpu {
namespace {

using internal::HostTable;

enum class Kind { kTwiddles, kDigitTwiddles, kChirp, kChirpSpectrum, kWave };
using Numbers = std::vector<int64_t>;

// Row r - 1 of a stage holds the twiddles of its butterflies' point r. The
// roots of a real sweep follow the stages.
absl::StatusOr<HostTable> Twiddles(const SweepConfig& sweep,
                                   Precision precision) {
  const int real_roots =
      sweep.domain == Domain::kComplex ? 1 : sweep.points / 2 + 1;
  const int64_t turn = int64_t{2} * sweep.points;
  NDFFT_ASSIGN_OR_RETURN(const internal::Roots roots,
                         internal::Roots::Create(turn));
  NDFFT_ASSIGN_OR_RETURN(
      HostTable table,
      HostTable::Allocate(sweep.real_twiddles + real_roots, precision));
  for (const Stage& stage : absl::MakeSpan(sweep.stages, sweep.stage_count)) {
    const int64_t step = turn / stage.done / stage.radix;
    for (int r = 1; r < stage.radix; ++r) {
      for (int k = 0; k < stage.done; ++k) {
        table.Set(stage.twiddles + (r - 1) * stage.done + k,
                  roots(step * r * k));
      }
    }
  }
  for (int k = 0; k < real_roots; ++k) {
    table.Set(sweep.real_twiddles + k, roots(k));
  }
  return table;
}

// Small tables stay, as kernels do, while they take little in all. Their
// transforms are the ones that would notice an event in each call.
class PermanentTables {
 public:
  // Whether a table may stay. If so, its bytes are taken.
  bool Reserve(size_t bytes) {
    const cpu::ProcessLock lock;
    if (bytes > kLargest || bytes > room_) return false;
    room_ -= bytes;
    return true;
  }

  void Keep(const std::shared_ptr<const DeviceTable>& table) {
    const cpu::ProcessLock lock;
    tables_.insert(table);
  }

 private:
  static constexpr size_t kLargest = size_t{512} << 10;

  size_t room_ = size_t{32} << 20;
  std::set<std::shared_ptr<const DeviceTable>> tables_;
};

// Likewise for the slab kernel, whose stages twiddle on the side of the bins.
absl::StatusOr<HostTable> Twiddles(const SlabConfig& config) {
  const int points = config.real() ? config.Points(config.halved) : 1;
  NDFFT_ASSIGN_OR_RETURN(
      HostTable table,
      HostTable::Allocate(config.real_twiddles + points / 2 + 1,
                          config.precision));
  for (const Digit& digit : absl::MakeSpan(config.digits, config.stages)) {
    NDFFT_ASSIGN_OR_RETURN(
        const internal::Roots roots,
        internal::Roots::Create(int64_t{digit.radix} * digit.sample));
    for (int r = 1; r < digit.radix; ++r) {
      for (int64_t k = 0; k < digit.sample; ++k) {
        table.Set(digit.twiddles + (r - 1) * digit.sample + k, roots(r * k));
      }
    }
  }
  for (int k = 0; k <= points / 2; ++k) {
    table.Set(config.real_twiddles + k, internal::Root(k, int64_t{2} * points));
  }
  return table;
}

class Finder {
 public:
  Finder(const Driver& driver, Precision precision, DeviceTables& tables)
      : driver_(driver), precision_(precision), tables_(tables) {}

  absl::StatusOr<const void*> TwiddlesOf(const SweepConfig& sweep) {
    Numbers key = {sweep.points, sweep.domain == Domain::kComplex};
    for (int s = 0; s < sweep.stage_count; ++s) {
      key.push_back(sweep.stages[s].radix);
    }
    return Find(Kind::kTwiddles, key,
                [&] { return Twiddles(sweep, precision_); });
  }

  absl::StatusOr<const void*> TwiddlesOf(const SlabConfig& config) {
    Numbers key = {config.real() ? config.Points(config.halved) : 0};
    for (const Digit& digit : absl::MakeSpan(config.digits, config.stages)) {
      key.insert(key.end(), {digit.radix, digit.sample});
    }
    return Find(Kind::kDigitTwiddles, key, [&] { return Twiddles(config); });
  }

  // The chirp of `port`, or its own entries, or null if it has no table.
  absl::StatusOr<const void*> TableOf(const internal::Port& port) {
    const auto& entries = port.memory.table;
    if (const auto* table = std::get_if<internal::ChirpSpectrum>(&entries)) {
      Numbers key = {table->length, table->inputs, table->outputs};
      key.insert(key.end(), table->factors.begin(), table->factors.end());
      return Find(Kind::kChirpSpectrum, key,
                  [&] { return ChirpSpectrumTable(*table, precision_); });
    }
    if (const auto* wave = std::get_if<internal::Wave>(&entries)) {
      return Find(Kind::kWave,
                  {wave->count, wave->start, wave->step, wave->period,
                   std::bit_cast<int64_t>(wave->first_gain)},
                  [&] { return WaveTable(*wave, precision_); });
    }
    if (!port.gains.chirp) return nullptr;
    const int64_t length = port.placement.length;
    return Find(Kind::kChirp, {length},
                [&] { return ChirpTable(length, precision_); });
  }

  absl::Status Attach(const std::optional<internal::Port>& port,
                      PortArguments& arguments) {
    if (!port) return absl::OkStatus();
    NDFFT_ASSIGN_OR_RETURN(arguments.table, TableOf(*port));
    return absl::OkStatus();
  }

 private:
  using Key = std::tuple<const Driver*, Kind, Precision, Numbers>;

  absl::StatusOr<const void*> Find(
      Kind kind, const Numbers& numbers,
      absl::FunctionRef<absl::StatusOr<HostTable>()> make) {
    auto& store = cpu::ProcessWide(
        [] { return internal::TableStore<Key, DeviceTable>(); });
    auto& permanent = cpu::ProcessWide([] { return PermanentTables(); });
    const auto upload = [&]() -> absl::StatusOr<DeviceTable> {
      NDFFT_ASSIGN_OR_RETURN(const HostTable host, make());
      NDFFT_ASSIGN_OR_RETURN(Driver::Memory memory,
                             driver_.Upload(host.data(), host.bytes()));
      // A driver that only compiles gives no memory.
      const bool stays = memory != nullptr && permanent.Reserve(host.bytes());
      return DeviceTable{std::move(memory), host.bytes(), stays};
    };
    NDFFT_ASSIGN_OR_RETURN(
        const auto table,
        store.Get({&driver_, kind, precision_, numbers}, upload));
    if (table->permanent) permanent.Keep(table);
    if (std::ranges::find(tables_, table) == tables_.end()) {
      tables_.push_back(table);
    }
    return table->memory.get();
  }

  const Driver& driver_;
  Precision precision_;
  DeviceTables& tables_;
};

}  // namespace

absl::Status AttachTables(const Driver& driver, const internal::Pass& pass,
                          Launch& launch, DeviceTables& tables) {
  Finder finder(driver, pass.precision, tables);
  if (auto* slabs = std::get_if<SlabKernel>(&launch.kernel)) {
    NDFFT_ASSIGN_OR_RETURN(slabs->arguments.twiddles,
                           finder.TwiddlesOf(slabs->config));
    return absl::OkStatus();
  }
  auto& [config, sweeps] = std::get<SweepKernel>(launch.kernel);
  for (size_t s = 0; s < pass.sweeps.size(); ++s) {
    const internal::Sweep& sweep = pass.sweeps[s];
    SweepArguments& arguments = sweeps[s];
    NDFFT_RETURN_IF_ERROR(finder.Attach(sweep.filter, arguments.filter));
    NDFFT_RETURN_IF_ERROR(finder.Attach(sweep.source, arguments.source));
    NDFFT_RETURN_IF_ERROR(finder.Attach(sweep.target, arguments.target));
    NDFFT_RETURN_IF_ERROR(
        finder.Attach(sweep.source_weights, arguments.source_weights));
    NDFFT_RETURN_IF_ERROR(
        finder.Attach(sweep.target_weights, arguments.target_weights));
    NDFFT_ASSIGN_OR_RETURN(arguments.twiddles,
                           finder.TwiddlesOf(config.sweeps[s]));
  }
  return absl::OkStatus();
}

}  // namespace ndfft::gpu
