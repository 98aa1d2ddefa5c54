// A multiprocessor finishes a block as often as its scarcest resource allows:
// memory, L2, L1, the issue of instructions, or the room to overlap the waits
// of several blocks. The constants are fitted to timings of many shapes on
// Hopper.

#include "ndfft/fft/cuda/model/cost_model.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <initializer_list>
#include <optional>

#include "ndfft/fft/cuda/kernel/config.h"
#include "ndfft/fft/cuda/model/tiling.h"

namespace ndfft::gpu {
namespace {

// Each kernel has its own, since their work is not counted alike.
struct Prices {
  // What a multiprocessor gets through in a cycle, as the demands count it.
  double l2_bytes;
  double requests;
  double instructions;
  double wavefronts;

  // Delays, in cycles.
  double block_latency;
  double barrier_latency;
  double load_latency;
  double latency_per_work;
  double latency_per_instruction;  // Of one thread.
  double cluster_latency;          // For each doubling of its size.
  double chain_latency;

  // Each sector that a store fills only in part weighs this many more requests.
  double partial_store_requests;
  // Memory works best on long rows. The start of one that crosses lines costs
  // as much as this many bytes, and more if no neighbouring block reads on.
  double row_bytes;
  double lone_row_bytes;

  // Surcharges on a block's time.
  double chain_surcharge;
  double ring_surcharge;   // For the largest ring.
  double spill_surcharge;  // For as many registers again as fit.
  double code_surcharge;   // Per instruction of a thread.
  double idle_waves;       // While the chip fills and drains.

  // Registers to spare let the compiler start loads early. This is the gain for
  // a share of them.
  double headroom_gain;
};

constexpr Prices kSweepPrices = {.l2_bytes = 29.9,
                                 .requests = 0.467,
                                 .instructions = 7.39,
                                 .wavefronts = 1.13,
                                 .block_latency = 2790,
                                 .barrier_latency = 212,
                                 .load_latency = 150,
                                 .latency_per_work = 0.968,
                                 .latency_per_instruction = 0.344,
                                 .cluster_latency = 0,
                                 .chain_latency = 281,
                                 .partial_store_requests = 1.35,
                                 .row_bytes = 7.91,
                                 .lone_row_bytes = 14.6,
                                 .chain_surcharge = 0.272,
                                 .ring_surcharge = 0.2,
                                 .spill_surcharge = 0.34,
                                 .code_surcharge = 9.11e-05,
                                 .idle_waves = 0.172,
                                 .headroom_gain = 0.128};

constexpr Prices kSlabPrices = {.l2_bytes = 29.4,
                                .requests = 0.328,
                                .instructions = 3.97,
                                .wavefronts = 1.18,
                                .block_latency = 889,
                                .barrier_latency = 192,
                                .load_latency = 647,
                                .latency_per_work = 0.847,
                                .latency_per_instruction = 0.998,
                                .cluster_latency = 1720,
                                .chain_latency = 1500,
                                .partial_store_requests = 1.17,
                                .row_bytes = 17.7,
                                .lone_row_bytes = 18,
                                .chain_surcharge = 0.208,
                                .ring_surcharge = 0.118,
                                .spill_surcharge = 0.208,
                                .code_surcharge = 6.97e-05,
                                .idle_waves = 0.415,
                                .headroom_gain = 0.073};

constexpr double kLaunchLatency = 5700;
constexpr double kBlockInterval = 316;  // From one start to the next.
// With cold caches, and no other warp to fill the gaps.
constexpr double kLoneInstruction = 4;
constexpr double kRemoteBytes = 60;  // Per cycle, within a cluster.

constexpr double kLargestRing = 0.5;  // As a share of L2.

// A ring of slabs whose head reaches memory in shorter rows than this runs
// slower than its demands explain.
constexpr int kLongRowBytes = 256;
constexpr double kShortRowSurcharge = 0.08;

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
double Latency(const Demand& demand, int cluster, const Prices& prices) {
  const double work = demand.instructions / prices.instructions +
                      demand.wavefronts / prices.wavefronts;
  return prices.block_latency + demand.barriers * prices.barrier_latency +
         demand.round_trips * prices.load_latency +
         work * prices.latency_per_work +
         demand.thread_instructions * prices.latency_per_instruction +
         (cluster > 1 ? std::log2(cluster) * prices.cluster_latency : 0) +
         (demand.cut_bytes > 0 ? prices.chain_latency : 0);
}

// Registers come in eights, to each quarter of a multiprocessor's warps.
int RegisterBudget(const GpuLimits& limits, int threads, int blocks) {
  const int warps = DivideUp(DivideUp(threads, kWarp) * blocks, 4) * 4;
  return std::min(kMostRegisters, limits.registers_per_multiprocessor /
                                      (warps * kWarp) / 8 * 8);
}

int ResidentBlocks(const Demand& demand, const GpuLimits& limits) {
  const int threads = DivideUp(demand.threads, kWarp) * kWarp;
  int blocks =
      std::min(kMostBlocks, limits.threads_per_multiprocessor / threads);
  while (blocks > 1 &&
         (RegisterBudget(limits, threads, blocks) < demand.registers ||
          SharedBudget(limits, blocks) < demand.shared_bytes)) {
    --blocks;
  }
  return blocks;
}

// A cluster lies within one group of about 16 multiprocessors. Groups are not
// all alike, and large clusters leave more of them partly idle.
int UsedMultiprocessors(const GpuLimits& limits, int cluster) {
  const int sixteenths = cluster > 8 ? 14 : cluster > 2 ? 15 : 16;
  return DivideUp(limits.multiprocessors * sixteenths, 16);
}

// How a block shares the chip.
struct Company {
  double resident = 1;      // Blocks on its multiprocessor.
  int multiprocessors = 1;  // At work.
  int cluster = 1;
  double ring = 0;       // Its share of L2.
  bool cached = false;   // Whether the pass fits in L2.
  bool evicted = false;  // Whether a chain's tiles leave L2 on their way.
};

double BlockCycles(const Demand& demand, const Company& company,
                   const Prices& prices, const GpuLimits& limits) {
  const double bandwidth = std::max(
      1.0, 1.0 * limits.memory_bytes_per_cycle / company.multiprocessors);
  // Two tiles of a chain each fetch a cache line that they share.
  const double memory_bytes =
      demand.memory_bytes + demand.rows * prices.row_bytes +
      demand.lone_rows * prices.lone_row_bytes + demand.torn_rows * kLineBytes +
      (company.evicted ? demand.cut_bytes : 0);
  const double requests =
      demand.requests + demand.partial_stores * prices.partial_store_requests;
  const double cycles = SoftMax(
      {company.cached ? 0 : memory_bytes / bandwidth,
       demand.l2_bytes / prices.l2_bytes + demand.remote_bytes / kRemoteBytes,
       requests / prices.requests, demand.instructions / prices.instructions,
       demand.wavefronts / prices.wavefronts,
       Latency(demand, company.cluster, prices) / company.resident,
       kBlockInterval});
  const double budget = RegisterBudget(limits, demand.threads, 1);
  const double spilled = std::max(0.0, demand.registers / budget - 1);
  const double allowed =
      RegisterBudget(limits, demand.threads, ResidentBlocks(demand, limits));
  const double headroom = std::max(0.0, 1 - demand.registers / allowed);
  // A short ring leaves L2 all the room that the tensors need.
  const double crowding = std::pow(company.ring / kLargestRing, 4);
  return cycles * std::exp(-prices.headroom_gain * headroom) *
         (1 + prices.spill_surcharge * spilled +
          prices.code_surcharge * demand.thread_instructions) *
         (demand.cut_bytes > 0
              ? 1 + prices.chain_surcharge + prices.ring_surcharge * crowding
              : 1);
}

bool HasShortRows(const PassShape& shape) {
  return shape.slabs && shape.slabs->route == Route::kRing &&
         shape.slabs->head.block_lanes * ComplexBytes(shape.slabs->precision) <
             kLongRowBytes;
}

struct Ring {
  int lag = 0;
  int slots = 0;
};

// A block has nearly always ended when the GPU has started as many more as it
// can hold. Readers follow writers at that distance, and so do the next writers
// of the same slot, a little closer since they wait only just before they
// store. A longer ring only pushes other data out of L2.
Ring RingFor(const Candidate& chain, int64_t tiles, const GpuLimits& limits) {
  const int64_t resident =
      int64_t{ResidentBlocks(chain.block, limits)} * limits.multiprocessors;
  const int64_t lag = DivideUp(resident * 6 / 5, chain.parts);
  if (chain.rings == 0) {
    return {static_cast<int>(std::min(lag, tiles)), static_cast<int>(tiles)};
  }
  return {static_cast<int>(lag),
          static_cast<int>(lag + DivideUp(resident * 7 / 10, chain.parts))};
}

}  // namespace

std::optional<double> Cycles(const Candidate& candidate, int64_t items,
                             const GpuLimits& limits) {
  const auto& [shape, block, parts, cluster, tile_bytes, rings] = candidate;
  if (block.shared_bytes > SharedBudget(limits, 1)) return std::nullopt;
  const int64_t tiles = DivideUp<int64_t>(items, shape.tile.items);
  const double blocks = static_cast<double>(tiles) * static_cast<double>(parts);
  const double caches =
      blocks * block.memory_bytes / static_cast<double>(limits.l2_bytes);
  Company company = {.multiprocessors = UsedMultiprocessors(limits, cluster),
                     .cluster = cluster,
                     .cached = caches < 2.0 / 3};
  if (shape.tile.chained) {
    const auto [lag, slots] = RingFor(candidate, tiles, limits);
    company.ring = static_cast<double>(rings * tile_bytes * slots) /
                   static_cast<double>(limits.l2_bytes);
    if (caches < 1 || company.ring > kLargestRing ||
        (rings > 0 && tiles < int64_t{2} * slots)) {
      return std::nullopt;
    }
    company.evicted = (lag + 1) * tile_bytes > limits.l2_bytes * 3 / 5;
  }
  const double turns = std::ceil(blocks / company.multiprocessors);
  company.resident = std::min<double>(ResidentBlocks(block, limits), turns);
  const Prices& prices = shape.slabs ? kSlabPrices : kSweepPrices;
  const double crowded = (turns + prices.idle_waves * (company.resident - 1)) *
                         BlockCycles(block, company, prices, limits) *
                         (HasShortRows(shape) ? 1 + kShortRowSurcharge : 1);
  return kLaunchLatency +
         SoftMax({crowded, kLoneInstruction * block.thread_instructions});
}

PassShape Complete(const Candidate& candidate, int64_t items,
                   const GpuLimits& limits) {
  PassShape shape = candidate.shape;
  shape.threads = candidate.block.threads;
  shape.resident_blocks = ResidentBlocks(candidate.block, limits);
  shape.cycles = Cycles(candidate, items, limits).value_or(HUGE_VAL);
  if (shape.tile.chained) {
    const Ring ring =
        RingFor(candidate, DivideUp<int64_t>(items, shape.tile.items), limits);
    shape.lag = ring.lag;
    shape.slots = ring.slots;
  }
  return shape;
}

double SteadyCycles(const Demand& block, const GpuLimits& limits) {
  return BlockCycles(block,
                     {.resident = 1.0 * ResidentBlocks(block, limits),
                      .multiprocessors = limits.multiprocessors},
                     kSweepPrices, limits);
}

int BlockCapacity(const GpuLimits& limits, Precision precision) {
  const int register_bytes = limits.registers_per_multiprocessor * 4 / 8 * 5;
  return std::min(register_bytes, limits.shared_bytes_per_block / 8 * 7) /
         ComplexBytes(precision);
}

int SharedBudget(const GpuLimits& limits, int blocks) {
  return std::min(limits.shared_bytes_per_block,
                  limits.shared_bytes_per_multiprocessor / blocks -
                      kReservedSharedBytes) -
         kMailboxBytes;
}

// A whole Hopper has room for twice what every GPU with clusters promises.
int LargestCluster(const GpuLimits& limits) {
  if (limits.sm < 90) return 1;
  return limits.sm == 90 && limits.multiprocessors >= 128 ? 16 : 8;
}

}  // namespace ndfft::gpu
