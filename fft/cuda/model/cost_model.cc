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

  // The cycles that a block of a chain cannot overlap: for its job, and for
  // each row that it loads as a head. L2 joins the short rows that a head
  // stores.
  double job_cycles;
  double head_row_cycles;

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

constexpr Prices kSweepPrices = {.l2_bytes = 30.3,
                                 .requests = 0.599,
                                 .instructions = 10.6,
                                 .wavefronts = 1.07,
                                 .block_latency = 3050,
                                 .barrier_latency = 266,
                                 .load_latency = 144,
                                 .latency_per_work = 1.13,
                                 .latency_per_instruction = 0.323,
                                 .cluster_latency = 0,
                                 .chain_latency = 279,
                                 .partial_store_requests = 1.37,
                                 .row_bytes = 7.57,
                                 .lone_row_bytes = 14,
                                 .job_cycles = 221,
                                 .head_row_cycles = 0,
                                 .chain_surcharge = 0.245,
                                 .ring_surcharge = 0.207,
                                 .spill_surcharge = 0.25,
                                 .code_surcharge = 9.03e-05,
                                 .idle_waves = 0.221,
                                 .headroom_gain = 0.133};

constexpr Prices kSlabPrices = {.l2_bytes = 27.1,
                                .requests = 0.381,
                                .instructions = 3.96,
                                .wavefronts = 1.35,
                                .block_latency = 839,
                                .barrier_latency = 182,
                                .load_latency = 619,
                                .latency_per_work = 0.99,
                                .latency_per_instruction = 0.805,
                                .cluster_latency = 1830,
                                .chain_latency = 1370,
                                .partial_store_requests = 1.4,
                                .row_bytes = 14.9,
                                .lone_row_bytes = 17.4,
                                .job_cycles = 66.7,
                                .head_row_cycles = 0.34,
                                .chain_surcharge = 0.172,
                                .ring_surcharge = 0.115,
                                .spill_surcharge = 0.215,
                                .code_surcharge = 8.36e-05,
                                .idle_waves = 0.52,
                                .headroom_gain = 0.0777};

constexpr double kLaunchLatency = 5700;
constexpr double kBlockInterval = 316;  // From one start to the next.
// With cold caches, and no other warp to fill the gaps.
constexpr double kLoneInstruction = 4;
constexpr double kRemoteBytes = 60;  // Per cycle, within a cluster.

constexpr double kLargestRing = 0.5;  // As a share of L2.
// A ring takes the caller's memory, so the largest must save this share of the
// time, and a smaller one in proportion.
constexpr double kScratchPremium = 0.06;

// L2 no longer helps a pass that moves this many times its size.
constexpr double kLongPassCaches = 3;
constexpr double kLeastGain = 0.005;  // That an estimate can be trusted with.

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
  int planned = 1;          // As many as the compiler leaves room for.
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
      RegisterBudget(limits, demand.threads, company.planned);
  const double headroom = std::max(0.0, 1 - demand.registers / allowed);
  return cycles * std::exp(-prices.headroom_gain * headroom) *
         (1 + prices.spill_surcharge * spilled +
          prices.code_surcharge * demand.thread_instructions);
}

// The same with what it costs to be a link of a chain, if the block is one.
double LinkCycles(const Demand& demand, const Company& company,
                  const Prices& prices, const GpuLimits& limits) {
  const double cycles = BlockCycles(demand, company, prices, limits);
  if (demand.cut_bytes == 0) return cycles;
  // A short ring leaves L2 all the room that the tensors need.
  const double crowding = std::pow(company.ring / kLargestRing, 4);
  return cycles *
             (1 + prices.chain_surcharge + prices.ring_surcharge * crowding) +
         prices.job_cycles + prices.head_row_cycles * demand.head_rows;
}

// The cycles per block in a long launch, with `blocks` on each multiprocessor.
double SteadyCycles(const Demand& block, int blocks, int cluster,
                    const Prices& prices, const GpuLimits& limits) {
  return LinkCycles(block,
                    {.resident = 1.0 * blocks,
                     .planned = blocks,
                     .multiprocessors = UsedMultiprocessors(limits, cluster),
                     .cluster = cluster},
                    prices, limits);
}

const Prices& PricesOf(const PassShape& shape) {
  return shape.slabs ? kSlabPrices : kSweepPrices;
}

// The bytes that a pass moves, over those of L2.
double Caches(const Candidate& candidate, int64_t items,
              const GpuLimits& limits) {
  const int64_t tiles = DivideUp<int64_t>(items, candidate.shape.tile.items);
  return static_cast<double>(tiles) * static_cast<double>(candidate.parts) *
         candidate.block.memory_bytes / static_cast<double>(limits.l2_bytes);
}

// A long pass that waits for memory has more blocks than it needs, and may gain
// by the registers of up to a quarter of them.
int PlannedBlocks(const Candidate& candidate, int64_t items,
                  const GpuLimits& limits) {
  const int most = ResidentBlocks(candidate.block, limits);
  if (candidate.shape.tile.chained ||
      Caches(candidate, items, limits) < kLongPassCaches) {
    return most;
  }
  const auto cycles = [&](int blocks) {
    return SteadyCycles(candidate.block, blocks, candidate.cluster,
                        PricesOf(candidate.shape), limits);
  };
  int best = most;
  for (int blocks = most - 1; 4 * blocks >= 3 * most; --blocks) {
    if (cycles(blocks) < cycles(best)) best = blocks;
  }
  return cycles(best) < (1 - kLeastGain) * cycles(most) ? best : most;
}

struct Ring {
  int lag = 0;
  int slots = 0;
};

// A block has nearly always ended when the GPU has started a few more than it
// can hold. Readers follow writers at that distance, and so do the next writers
// of the same slot. More only pushes other data out of L2.
Ring RingFor(const Candidate& chain, int64_t tiles, const GpuLimits& limits) {
  const int resident =
      ResidentBlocks(chain.block, limits) * limits.multiprocessors;
  const auto tiles_for = [&](double waves) {
    return static_cast<int>(
        std::ceil(waves * resident / static_cast<double>(chain.parts)));
  };
  // A head ends sooner than a body that has bins to pair.
  const std::optional<SlabConfig>& slabs = chain.shape.slabs;
  const bool light = slabs && slabs->domain == Domain::kRealToComplex;
  const int lag = tiles_for(light ? 0.85 : 1.2);
  if (chain.rings == 0) {
    return {static_cast<int>(std::min<int64_t>(lag, tiles)),
            static_cast<int>(tiles)};
  }
  // The last link frees its slot as soon as it has loaded, others at their end.
  return {lag, lag + tiles_for(chain.rings == 1 ? 0.7 : 1.2)};
}

}  // namespace

std::optional<double> Cycles(const Candidate& candidate, int64_t items,
                             const GpuLimits& limits) {
  const auto& [shape, block, parts, cluster, tile_bytes, rings] = candidate;
  if (block.shared_bytes > SharedBudget(limits, 1)) return std::nullopt;
  const int64_t tiles = DivideUp<int64_t>(items, shape.tile.items);
  const double blocks = static_cast<double>(tiles) * static_cast<double>(parts);
  const double caches = Caches(candidate, items, limits);
  Company company = {.planned = ResidentBlocks(block, limits),
                     .multiprocessors = UsedMultiprocessors(limits, cluster),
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
  company.resident = std::min<double>(company.planned, turns);
  const Prices& prices = PricesOf(shape);
  const double crowded = (turns + prices.idle_waves * (company.resident - 1)) *
                         LinkCycles(block, company, prices, limits) *
                         (1 + kScratchPremium * company.ring / kLargestRing);
  return kLaunchLatency +
         SoftMax({crowded, kLoneInstruction * block.thread_instructions});
}

PassShape Complete(const Candidate& candidate, int64_t items,
                   const GpuLimits& limits) {
  PassShape shape = candidate.shape;
  shape.threads = candidate.block.threads;
  shape.resident_blocks = PlannedBlocks(candidate, items, limits);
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
  return SteadyCycles(block, ResidentBlocks(block, limits), /*cluster=*/1,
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
