// A multiprocessor finishes a block as often as its scarcest resource allows:
// memory, L2, L1, the issue of instructions, or the room to overlap the waits
// of several blocks. The constants are fitted to timings of many shapes on
// Hopper.

#include "ndfft/fft/cuda/model/cost_model.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <initializer_list>

#include "ndfft/fft/cuda/kernel/config.h"
#include "ndfft/fft/ir/explain.h"

namespace ndfft::gpu {
namespace {

using internal::Count;

// What a multiprocessor gets through in a cycle.
constexpr double kL2Bytes = 32;
constexpr double kRequests = 0.53;
constexpr double kInstructions = 4.1;
constexpr double kWavefronts = 1.2;

// Delays, in cycles.
constexpr double kLaunchLatency = 5700;
constexpr double kBlockInterval = 166;  // From one start to the next.
constexpr double kBlockLatency = 2070;
constexpr double kBarrierLatency = 263;
constexpr double kLatencyPerWork = 0.76;

// Each sector that a store fills only in part weighs this many more requests.
constexpr double kPartialStoreRequests = 1.25;
// Memory works best on long rows. The start of one that crosses lines costs as
// much as this many bytes, and more if no neighbouring block reads on.
constexpr double kRowBytes = 15;
constexpr double kLoneRowBytes = 21;

// Surcharges on a block's time.
constexpr double kChainSurcharge = 0.28;
constexpr double kSpillSurcharge = 0.4;    // For as many again as fit.
constexpr double kCodeSurcharge = 1.1e-4;  // Per instruction of a thread.

constexpr int kMostRegisters = 255;
constexpr int kMostBlocks = 16;
constexpr int kReservedSharedBytes = 1024;

// The largest of `times`, and a little more where others come close to it.
double SoftMax(std::initializer_list<double> times) {
  double sum = 0;
  for (const double time : times) sum += time * time * time * time;
  return std::sqrt(std::sqrt(sum));
}

// From the start of a block to its end, if it has the multiprocessor to itself.
double Latency(const Demand& demand) {
  const double work =
      demand.instructions / kInstructions + demand.wavefronts / kWavefronts;
  return kBlockLatency + demand.barriers * kBarrierLatency +
         work * kLatencyPerWork;
}

// Registers come in eights, to each quarter of a multiprocessor's warps.
int RegisterBudget(const GpuLimits& limits, int threads, int blocks) {
  const int warps = DivideUp(DivideUp(threads, kWarp) * blocks, 4) * 4;
  return std::min(kMostRegisters, limits.registers_per_multiprocessor /
                                      (warps * kWarp) / 8 * 8);
}

}  // namespace

int BlockCapacity(const GpuLimits& limits, Precision precision) {
  const int register_bytes = limits.registers_per_multiprocessor * 4 / 8 * 5;
  return std::min(register_bytes, limits.shared_bytes_per_block / 8 * 7) /
         ComplexBytes(precision);
}

int SharedBudget(const GpuLimits& limits, int blocks) {
  return std::min(
      limits.shared_bytes_per_block,
      limits.shared_bytes_per_multiprocessor / blocks - kReservedSharedBytes);
}

CostModel::CostModel(const internal::Pass& pass, const Tiling& tiling,
                     const GpuLimits& limits)
    : pass_(pass),
      tiling_(tiling),
      limits_(limits),
      cached_(BytesMoved(pass) < limits.l2_bytes * 2 / 3) {}

Demand CostModel::DemandOf(int sweep, const SweepShape& shape) const {
  return gpu::DemandOf(pass_.sweeps[sweep], tiling_.sweeps[sweep], shape,
                       pass_.precision, limits_.fp64_ratio);
}

int CostModel::ResidentBlocks(const Demand& demand) const {
  const int threads = DivideUp(demand.threads, kWarp) * kWarp;
  int blocks =
      std::min(kMostBlocks, limits_.threads_per_multiprocessor / threads);
  while (blocks > 1 &&
         (RegisterBudget(limits_, threads, blocks) < demand.registers ||
          SharedBudget(limits_, blocks) < demand.shared_bytes)) {
    --blocks;
  }
  return blocks;
}

double CostModel::BlockCycles(const Demand& demand, double resident) const {
  const double bandwidth = std::max(
      1.0, 1.0 * limits_.memory_bytes_per_cycle / limits_.multiprocessors);
  const double memory_bytes = demand.memory_bytes + demand.rows * kRowBytes +
                              demand.lone_rows * kLoneRowBytes;
  const double requests =
      demand.requests + demand.partial_stores * kPartialStoreRequests;
  const double cycles = SoftMax(
      {cached_ ? 0 : memory_bytes / bandwidth, demand.l2_bytes / kL2Bytes,
       requests / kRequests, demand.instructions / kInstructions,
       demand.wavefronts / kWavefronts, Latency(demand) / resident,
       kBlockInterval});
  const double budget = RegisterBudget(limits_, demand.threads, 1);
  const double spilled = std::max(0.0, demand.registers / budget - 1);
  return cycles *
         (1 + kSpillSurcharge * spilled +
          kCodeSurcharge * demand.thread_instructions) *
         (tiling_.shape.chained ? 1 + kChainSurcharge : 1);
}

int64_t CostModel::BlocksPerTile(int sweep, const SweepShape& shape) const {
  return DivideUp<int64_t>(Count(tiling_.sweeps[sweep].loops), shape.lines);
}

int64_t CostModel::Tiles() const {
  return DivideUp<int64_t>(Count(pass_.outer), tiling_.shape.items);
}

double CostModel::CyclesPerLine(int sweep, const SweepShape& shape,
                                int threads) const {
  Demand demand = DemandOf(sweep, shape);
  demand.threads = threads;
  return BlockCycles(demand, ResidentBlocks(demand)) *
         static_cast<double>(BlocksPerTile(sweep, shape)) /
         static_cast<double>(Count(tiling_.sweeps[sweep].loops));
}

// A block has nearly always ended when the GPU has started as many more as it
// can hold. Readers follow writers at that distance, and so do the next writers
// of the same slot, a little closer since they wait only just before they
// store.
bool CostModel::SizeRing(PassShape& shape) const {
  int64_t round = 0;
  for (int s = 0; s < std::ssize(shape.sweeps); ++s) {
    round += BlocksPerTile(s, shape.sweeps[s]);
  }
  const int64_t resident =
      int64_t{shape.resident_blocks} * limits_.multiprocessors;
  shape.lag = static_cast<int>(DivideUp(resident * 5 / 4, round));
  shape.slots =
      shape.lag + 1 + static_cast<int>(DivideUp(resident * 3 / 4, round));
  const int64_t ring_bytes = (std::ssize(shape.sweeps) - 1) * shape.slots *
                             shape.tile.items * pass_.cell_size *
                             ComplexBytes(pass_.precision);
  return ring_bytes <= limits_.l2_bytes * 3 / 5 &&
         Tiles() >= int64_t{2} * shape.slots;
}

bool CostModel::Complete(PassShape& shape) const {
  // A block of a chain is the average over its sweeps; any other is their sum.
  const int sweeps = static_cast<int>(shape.sweeps.size());
  const auto parts_of = [&](int s) {
    return static_cast<double>(BlocksPerTile(s, shape.sweeps[s]));
  };
  double parts = shape.tile.chained ? 0 : 1;
  for (int s = 0; s < sweeps && shape.tile.chained; ++s) parts += parts_of(s);
  Demand block;
  for (int s = 0; s < sweeps; ++s) {
    block.Add(DemandOf(s, shape.sweeps[s]), parts_of(s) / parts);
  }
  if (!shape.tile.chained) {
    const auto cells = static_cast<int>(shape.tile.items * pass_.cell_size);
    block.shared_bytes =
        std::max(block.shared_bytes, cells * ComplexBytes(pass_.precision));
  }
  if (block.shared_bytes > limits_.shared_bytes_per_block) return false;
  shape.threads = block.threads;
  shape.resident_blocks = ResidentBlocks(block);
  if (shape.tile.chained && !SizeRing(shape)) return false;

  const double turns =
      std::ceil(static_cast<double>(Tiles()) * parts / limits_.multiprocessors);

  const double resident = std::min<double>(shape.resident_blocks, turns);
  shape.cycles = kLaunchLatency + turns * BlockCycles(block, resident);
  return true;
}

}  // namespace ndfft::gpu
