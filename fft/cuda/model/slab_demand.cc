#include "ndfft/fft/cuda/model/slab_demand.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <numeric>

#include "absl/container/inlined_vector.h"
#include "absl/numeric/bits.h"
#include "ndfft/fft/cuda/model/cost_model.h"
#include "ndfft/fft/cuda/model/demand.h"
#include "ndfft/fft/cuda/model/tiling.h"

namespace ndfft::gpu {
namespace {

constexpr int kThreadInstructions = 60;
constexpr int kTurnInstructions = 6;
constexpr int kRowInstructions = 20;
constexpr int kColumnInstructions = 16;
constexpr int kPairInstructions = 22;
constexpr int kMostColumnTurns = 16;
constexpr int kIndexRegisters = 22;
constexpr int kLeastRegisters = 56;  // Even small radices spill with 48.

// What each turn spends on finding its digits: nothing while they divide the
// threads or the other way round. See Odometer.
int FindingInstructions(const Walk& walk, int threads) {
  int instructions = 0;
  for (int i = 0; i < walk.size; ++i) {
    const int extent = walk.extents[i];
    if (instructions == 0 && threads % extent == 0) {
      threads /= extent;
    } else if (instructions == 0 && extent % threads == 0) {
      threads = 1;
    } else {
      instructions +=
          absl::has_single_bit(static_cast<unsigned>(extent)) ? 3 : 5;
    }
  }
  return instructions;
}

// The work of one thread in the pairing of bins.
struct PairingWork {
  int column_turns;
  int row_turns;
  int instructions;
};

PairingWork PairingWorkOf(const SlabConfig& config, int across) {
  const Walk rows = config.Rows();
  const int inner = across > 1 ? config.InterleavedRows() : 1;
  const int row_threads = config.threads / (inner * across) * inner;
  const int column_turns = DivideUp(config.paired_columns(), across);
  const int row_turns = DivideUp(rows.count, row_threads);
  return {column_turns, row_turns,
          column_turns * kColumnInstructions +
              row_turns *
                  (kRowInstructions + FindingInstructions(rows, row_threads) +
                   column_turns * kPairInstructions)};
}

// Counts the work of one block in one half.
class Counter {
 public:
  Counter(const Box& box, const SlabConfig& config, bool in_head,
          int fp64_ratio)
      : box_(box),
        config_(config),
        in_head_(in_head),
        point_bytes_(ComplexBytes(box.precision)),
        operation_(box.precision == Precision::kF64 ? fp64_ratio : 1) {}

  Demand Count() && {
    const int first = in_head_ ? 0 : config_.head_stages;
    const int end = in_head_ ? config_.head_stages : config_.stages;
    for (int stage = first; stage < end; ++stage) {
      AddStage(stage, stage == first,
               stage + 1 == end && (in_head_ || !config_.real()));
    }
    if (!in_head_ && config_.real()) AddPairs();
    if (!in_head_) AddConflicts();
    demand_.barriers -= 1;
    demand_.threads = config_.threads;
    demand_.instructions += 1.0 * kThreadInstructions * config_.threads / kWarp;
    demand_.registers =
        std::max(demand_.registers + kIndexRegisters, kLeastRegisters);
    const int points = SharedPoints(config_, in_head_);
    demand_.shared_bytes = (points + points / 14) * point_bytes_;
    return demand_;
  }

 private:
  void AddTurns(int count, int points, double instructions, bool from_afar) {
    const int turns = DivideUp(count, config_.threads);
    const int batch =
        from_afar ? std::clamp(config_.held / points, 1, turns) : 1;
    demand_.instructions += DivideUp(count, kWarp) * instructions;
    demand_.thread_instructions += turns * instructions;
    demand_.barriers += 1;
    if (from_afar) demand_.round_trips += DivideUp(turns, batch);
    demand_.registers =
        std::max(demand_.registers,
                 (batch * points + SparePoints(points)) * point_bytes_ / 4);
  }

  void AddStage(int stage, bool at_samples, bool at_bins) {
    const Digit& digit = config_.digits[stage];
    const Walk walk = config_.Butterflies(stage);
    const int count = walk.count;
    const int radix = digit.radix;
    const double roots = digit.sample > 1 ? LoadedRoots(radix) : 0;
    const double twiddling = digit.sample > 1 ? 8 * (radix - 1) - 4 * roots : 0;
    const bool local = !in_head_ && config_.route == Route::kCluster;
    AddTurns(count, radix,
             (radix * ButterflyOperations(radix) + twiddling) * operation_ +
                 roots + radix + digit.live + kTurnInstructions +
                 FindingInstructions(walk, config_.threads) +
                 (in_head_ ? 5 * config_.stages : 0),
             !local && (config_.backwards ? at_bins : at_samples));
    demand_.wavefronts += roots * count / kWarp;

    const bool forwards = !config_.backwards;
    const int samples = count * digit.live;
    const int lanes = config_.head.block_lanes;
    const bool fastest = digit.axis == config_.order[0];
    if (at_samples && stage == 0) {
      AddTensor(box_.samples(), samples, !forwards,
                in_head_  ? lanes
                : fastest ? digit.sample
                          : kWarp);
    } else if (at_samples && !local) {
      AddCut(samples, !forwards, fastest ? digit.sample : kWarp);
    } else {
      AddShared(samples);
    }
    if (at_bins && in_head_) {
      AddCut(count * radix, forwards, lanes);
    } else if (at_bins) {
      AddTensor(box_.bins(), count * radix, forwards,
                digit.axis == 0 ? digit.bin : kWarp);
    } else {
      AddShared(count * radix);
    }
  }

  void AddPairs() {
    const int across = config_.column_threads;
    const auto [columns, rows, instructions] = PairingWorkOf(config_, across);
    const int points = 2 * config_.Rows().count * config_.paired_columns();
    const int busy = std::min(config_.threads, config_.Rows().count * across);
    AddTurns(rows * busy, 2 * columns,
             1.0 * instructions / rows + (operation_ - 1) * 12 * columns,
             config_.backwards);
    AddShared(points);
    AddTensor(box_.bins(), points, !config_.backwards,
              box_.halved == 0 ? across : kWarp);
  }

  void AddShared(int points) {
    demand_.wavefronts += 1.0 * points * point_bytes_ / kLineBytes;
  }

  // The body meets shared memory in the order of the samples at one end, and of
  // the bins at the other. No padding suits both, unless their fastest digits
  // fill the banks evenly.
  void AddConflicts() {
    if (box_.interleaved()) return;
    const int half_banks = kLineBytes / point_bytes_ / 2;
    absl::InlinedVector<int, kMostDigits> radices;
    for (int d = config_.head_stages; d < config_.stages; ++d) {
      const Digit& digit = config_.digits[d];
      if (digit.axis == 0) radices.push_back(digit.radix);
    }
    for (const int radix : {radices.front(), radices.back()}) {
      if (radix % half_banks != 0) AddShared(SharedPoints(config_, false) / 2);
    }
  }

  // The rows of a tensor as a warp meets them.
  struct Rows {
    int64_t points = 1;
    int64_t gap = 1;  // In bytes, from one point to the next.
    int64_t alignment = kLineBytes;
    int accesses = 1;  // For each point.
  };

  // `parked` says that the points are those of slabs in the target.
  Rows RowsOf(const BoxEnd& end, bool parked) const {
    const int bytes = end.element.bytes();
    const bool packed = end.element.parts == Parts::kReal;
    const auto axis = [&](int rank) {
      return &end == &box_.samples() ? box_.order[rank] : rank;
    };
    const bool halved = packed && box_.halved == axis(0);
    const bool paired =
        (box_.backwards ? config_.target : config_.source).paired;
    // Where the head cuts the fastest axis, its lanes are the rest of that.
    const int cut = config_.Points(axis(0), config_.head_stages);
    Rows rows = {
        .points = box_.interleaved()
                      ? std::min<int64_t>(config_.items(), box_.outer[0].extent)
                      : DivideUp(end.axes.entries[axis(0)], halved ? 2 : cut),
        .gap = std::abs(end.axes.strides[axis(0)]) * bytes * (halved ? 2 : 1),
        .accesses =
            end.element.parts == Parts::kInterleaved || (packed && paired) ? 1
                                                                           : 2};
    for (int rank = 1; rank < box_.axes(); ++rank) {
      const int a = axis(rank);
      const int64_t stride = std::abs(end.axes.strides[a]) * bytes;
      const bool whole = in_head_ || config_.head_stages == 0;
      if (a != box_.item_axis && whole && !(packed && a == box_.halved) &&
          (!config_.real() || packed) && stride == rows.points * rows.gap) {
        // The lanes of a head end where its own digits start.
        const int slabs = config_.Points(a, config_.head_stages);
        const bool interleaves = parked && config_.ParkedPoint(a) > 1;
        rows.points *= interleaves ? 1 : DivideUp(end.axes.entries[a], slabs);
        if (slabs > 1) {
          rows.alignment = std::gcd(rows.alignment, rows.points * rows.gap);
        }
      } else {
        rows.alignment = std::gcd(rows.alignment, stride);
      }
    }
    return rows;
  }

  // `run` neighbouring threads take neighbouring points of a row.
  void AddRows(const Rows& rows, int points, int width, bool stores, int run) {
    const int64_t row =
        std::min<int64_t>(rows.points, run == kWarp ? rows.points : run);
    AddAccesses({.count = 1.0 * points * rows.accesses,
                 .width = width / rows.accesses,
                 .row = row,
                 .gap = std::min(rows.gap, int64_t{kLineBytes} * width),
                 .alignment = rows.alignment,
                 .stores = stores},
                demand_);
  }

  void AddTensor(const BoxEnd& end, int points, bool stores, int run) {
    const Rows rows = RowsOf(end, /*parked=*/false);
    const int width = ComplexBytes(end.element.precision);
    const bool samples = &end == &box_.samples();
    const int bounded = (stores ? config_.target : config_.source).bounded;
    double share = 1;
    for (int a = 0; a < box_.axes() && !samples; ++a) {
      share *= std::min(1.0, 1.0 * end.axes.entries[a] / box_.points[a]);
    }
    const auto moved = static_cast<int>(points * share);
    AddRows(rows, moved, width, stores, run);
    demand_.instructions +=
        1.0 * points / kWarp *
        (2 * rows.accesses - 1 + (bounded != 0 ? 2 : 0) +
         (width < point_bytes_ ? 2 : 0) + (stores && config_.scaled ? 2 : 0));
    demand_.memory_bytes += 1.0 * moved * width;
    const int64_t block_row =
        in_head_ ? std::min<int64_t>(config_.head.block_lanes, rows.points)
                 : rows.points;
    const double block_rows = 1.0 * moved / static_cast<double>(block_row);
    demand_.rows += block_rows;
    if (!config_.chained()) return;
    if (in_head_ && !stores) demand_.head_rows += block_rows;
    const double lone_rows = 1.0 * moved / static_cast<double>(rows.points);
    demand_.lone_rows += lone_rows;
    if (box_.interleaved() && config_.items() < box_.outer[0].extent) {
      const int64_t start = std::gcd(rows.alignment, rows.points * rows.gap);
      demand_.torn_rows +=
          lone_rows * (1 - static_cast<double>(start) / kLineBytes);
    }
  }

  void AddCut(int points, bool stores, int run) {
    if (config_.route == Route::kCluster) {
      AddShared(2 * points);
      demand_.remote_bytes += 1.0 * points * point_bytes_;
      return;
    }
    AddRows(config_.route == Route::kTarget
                ? RowsOf(box_.target, /*parked=*/true)
                : Rows{.points = config_.head.lanes, .gap = point_bytes_},
            points, point_bytes_, stores, run);
    demand_.cut_bytes += 1.0 * points * point_bytes_;
  }

  const Box& box_;
  const SlabConfig& config_;
  const bool in_head_;
  const int point_bytes_;
  const int operation_;  // In instructions.
  Demand demand_;
};

}  // namespace

int ColumnThreads(const SlabConfig& config) {
  const int columns = config.paired_columns();
  const int room = std::max(1, config.threads / config.InterleavedRows());
  int best = 0;
  double least = HUGE_VAL;
  for (int turns = 1; turns <= kMostColumnTurns; ++turns) {
    const int fewest = DivideUp(columns, turns);
    const int unit = config.InterleavedRows() > 1 || columns < kWarp ? 1 : 16;
    for (const int multiple : {unit, kWarp}) {
      const int across = DivideUp(fewest, multiple) * multiple;
      if (across > room) continue;
      // Short runs of memory touch more sectors.
      const int run = std::min(kWarp, across * config.InterleavedRows());
      const double cost =
          PairingWorkOf(config, across).instructions * (1 + 8.0 / run);
      if (cost < least) {
        least = cost;
        best = across;
      }
    }
  }
  return best;
}

int SharedPoints(const SlabConfig& config, bool in_head) {
  if (in_head) {
    return config.head_stages > 1 ? config.body.lanes * config.head.block_lanes
                                  : 0;
  }
  int points = config.body.block_lanes;
  for (int d = config.head_stages; d <= config.stages; ++d) {
    points *= config.digits[d].radix;
  }
  return points;
}

int64_t RingSlotBytes(const SlabConfig& config) {
  return int64_t{config.body.lanes} * config.ring_pitch() *
         ComplexBytes(config.precision);
}

Candidate CandidateFor(const Box& box, const SlabConfig& config,
                       int fp64_ratio) {
  const bool chained = config.chained();
  const int body_parts = config.body.parts();
  const int head_parts = config.head_stages > 0 ? config.head.parts() : 0;
  const int parts = body_parts + (chained ? head_parts : 0);
  Demand block;
  for (const bool in_head : {false, true}) {
    const int share = in_head ? head_parts : body_parts;
    if (share == 0) continue;
    block.Add(Counter(box, config, in_head, fp64_ratio).Count(),
              1.0 * share / parts);
  }
  return {.shape = {.tile = {config.items(), chained}, .slabs = config},
          .block = block,
          .parts = parts,
          .cluster = config.route == Route::kCluster ? parts : 1,
          .tile_bytes = RingSlotBytes(config),
          .rings = config.route == Route::kRing ? 1 : 0};
}

}  // namespace ndfft::gpu
