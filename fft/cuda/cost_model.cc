#include "ndfft/fft/cuda/cost_model.h"

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "ndfft/fft/cuda/kernel/config.h"
#include "ndfft/fft/math/butterfly.h"
#include "ndfft/fft/planner/explain.h"

namespace ndfft::gpu {
namespace {

using internal::Count;
using internal::Sweep;

// Rates of one multiprocessor, per cycle.
constexpr double kMemoryBytes = 13;
constexpr double kL2Bytes = 22;
constexpr double kRequests = 0.3;
constexpr double kInstructions = 3.4;
constexpr double kWavefronts = 0.85;
// Delays, in cycles.
constexpr double kBlockLatency = 1500;
constexpr double kChainLatency = 1500;
constexpr double kBarrierLatency = 60;
constexpr double kInstructionLatency = 2;
constexpr double kLaunchLatency = 3000;
constexpr double kBurstBytes = 45;  // Per cycle, while others compute.

constexpr int kLineBytes = 128;
constexpr int kSectorBytes = 32;
constexpr int kMostRegisters = 255;
constexpr int kMostBlocks = 16;
constexpr int kReservedSharedBytes = 1024;

double ButterflyOperations(int radix) {
  double per_point = 0;
  for (int last = 0; radix > 1; radix /= last) {
    const int prime = internal::SmallestPrimeFactor(radix);
    per_point +=
        prime == 2 ? (last == 2 ? 2.5 : 2) : prime + (prime == last ? 4 : 1.5);
    last = prime;
  }
  return per_point;
}

// Adds the loads or stores of `lines` lines, each of `bytes` in all.
void AddPort(const TiledPort& port, double bytes, const SweepShape& shape,
             int word, Demand& demand) {
  const PortConfig& config = port.config;
  const int width = config.element.bytes() * (config.paired ? 2 : 1);
  const double accesses = bytes * shape.lines / width;
  const int extras = 1 + (config.stride == 0 ? 2 : 0) +
                     (config.bounded ? 2 : 0) + (config.split ? 2 : 0) +
                     (config.mirrored ? 4 : 0) + (config.framed ? 7 : 0) +
                     (config.edged ? 4 : 0) + (config.chirp ? 6 : 0) +
                     (width < word ? 1 : 0);
  demand.instructions += accesses * extras / kWarp;
  if (config.chirp) demand.wavefronts += accesses * word / kLineBytes;
  if (config.space == Space::kShared) {
    demand.wavefronts += accesses * word / kLineBytes;
    return;
  }
  double run =
      config.across ? std::min<double>(shape.lines, port.run) : shape.threads;
  if (config.across && port.seamless && shape.lines >= port.run) {
    run *= std::max(1, kWarp / shape.lines);
  }
  run = std::min<double>(run, kWarp);
  const double gap = std::min<double>(
      kLineBytes, static_cast<double>(port.spacing) * config.element.bytes());
  const double span = (run - 1) * gap + width;
  const bool aligned = port.aligned && std::fmod(run * gap, kSectorBytes) == 0;
  const double touched = aligned
                             ? std::ceil(span / kLineBytes)
                             : std::min(run, 1 + (span - width) / kLineBytes);
  const double sectors = aligned ? std::ceil(span / kSectorBytes)
                                 : 1 + (span - width) / kSectorBytes;
  const double runs = accesses / run;
  demand.wavefronts += runs * touched;
  demand.requests += runs * touched;
  demand.l2_bytes += runs * std::min(run, sectors) * kSectorBytes;
  if (config.space != Space::kRing) demand.memory_bytes += accesses * width;
}

// Adds one DFT of each line, and returns its arithmetic per line.
double AddStages(int points, const SweepShape& shape, int word,
                 Demand& demand) {
  double operations = 0;
  int done = 1;
  for (const int radix : shape.radices) {
    const int held = DivideUp(points / radix, shape.threads) * radix;
    const double slots = held * shape.threads;
    const double roots =
        done > 1 && radix > 1 ? 2 * (std::sqrt(radix) - 1) / radix : 0;
    operations += slots * ButterflyOperations(radix);
    if (roots > 0)
      operations += slots * (8.0 * (radix - 1) / radix - 3 * roots);
    demand.wavefronts += shape.lines * points * roots * word / kLineBytes;
    const int spare = internal::SmallestPrimeFactor(std::max(radix, 2)) == radix
                          ? radix / 2
                          : static_cast<int>(std::sqrt(radix));
    demand.registers = std::max(demand.registers, (held + spare) * word / 4);
    done *= radix;
  }
  return operations;
}

double SoftMax(std::initializer_list<double> times) {
  double sum = 0;
  for (const double time : times) sum += time * time * time * time;
  return std::sqrt(std::sqrt(sum));
}

double Latency(const Demand& demand, bool chained, bool prefetch) {
  return kBlockLatency + (chained ? kChainLatency : 0) +
         demand.l2_bytes / kBurstBytes * (prefetch ? 0.7 : 1) +
         demand.barriers * kBarrierLatency +
         std::max(demand.thread_instructions * kInstructionLatency,
                  demand.instructions / kInstructions +
                      demand.wavefronts / kWavefronts / 2);
}

void Accumulate(Demand& sum, const Demand& more, double weight) {
  sum.instructions += weight * more.instructions;
  sum.thread_instructions += weight * more.thread_instructions;
  sum.wavefronts += weight * more.wavefronts;
  sum.requests += weight * more.requests;
  sum.l2_bytes += weight * more.l2_bytes;
  sum.memory_bytes += weight * more.memory_bytes;
  sum.barriers += weight * more.barriers;
  sum.threads = std::max(sum.threads, more.threads);
  sum.registers = std::max(sum.registers, more.registers);
  sum.shared_bytes = std::max(sum.shared_bytes, more.shared_bytes);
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

Demand CostModel::DemandOf(int index, const SweepShape& shape) const {
  const Sweep& sweep = pass_.sweeps[index];
  const TiledSweep& tiled = tiling_.sweeps[index];
  const int word = ComplexBytes(pass_.precision);
  const int points = ComplexPoints(sweep);
  const int dfts = sweep.filter ? 2 : 1;
  const bool real = sweep.domain != Domain::kComplex;
  Demand demand = {.threads = shape.lines * shape.threads};

  double operations = 0;
  for (int i = 0; i < dfts; ++i)
    operations += AddStages(points, shape, word, demand);
  operations += points * ((real ? 8 * dfts : 0) + (sweep.filter ? 5 : 0) +
                          (sweep.twiddle_length != 0 ? 20 : 0) + 1);
  if (pass_.precision == Precision::kF64) operations *= limits_.fp64_ratio;
  const double exchanges = dfts * (std::ssize(shape.radices) - (real ? 0 : 1));
  const double tables = (real ? 0.5 : 0) + (sweep.filter ? 1 : 0);
  demand.instructions +=
      shape.lines * (operations + 2 * exchanges * points + 50 * shape.threads) /
      kWarp;
  demand.wavefronts +=
      (2 * exchanges + tables) * shape.lines * points * word / kLineBytes;
  demand.barriers = 2 * exchanges;

  const auto inner = static_cast<double>(Count(sweep.inner));
  AddPort(tiled.source, SourceBytes(sweep) / inner, shape, word, demand);
  AddPort(tiled.target, TargetBytes(sweep) / inner, shape, word, demand);
  demand.thread_instructions = demand.instructions * kWarp / demand.threads;
  demand.instructions =
      demand.thread_instructions * DivideUp(demand.threads, kWarp);
  demand.registers += 22;
  if (exchanges > 0)
    demand.shared_bytes = shape.lines * (points + points / 16 + 1) * word;
  return demand;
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

double CostModel::BlockCycles(const Demand& demand, double resident,
                              bool prefetch) const {
  const int budget = RegisterBudget(limits_, demand.threads, 1);
  const double spilled = std::max(0, demand.registers - budget);
  return SoftMax({demand.memory_bytes / kMemoryBytes,
                  demand.l2_bytes / kL2Bytes, demand.requests / kRequests,
                  demand.instructions / kInstructions,
                  demand.wavefronts / kWavefronts,
                  Latency(demand, tiling_.chained, prefetch) / resident}) *
         (1 + 2 * spilled / budget);
}

int64_t CostModel::Parts(int sweep, const SweepShape& shape) const {
  return DivideUp<int64_t>(Count(tiling_.sweeps[sweep].loops), shape.lines);
}

int64_t CostModel::Tiles() const {
  return DivideUp<int64_t>(Count(pass_.outer), tiling_.items);
}

double CostModel::CyclesPerLine(int sweep, const SweepShape& shape,
                                int threads) const {
  Demand demand = DemandOf(sweep, shape);
  demand.threads = threads;
  return BlockCycles(demand, ResidentBlocks(demand), false) *
         static_cast<double>(Parts(sweep, shape)) /
         static_cast<double>(Count(tiling_.sweeps[sweep].loops));
}

// A sweep should start on a tile only when the one before is done with it,
// which is about when every resident block has been replaced.
bool CostModel::SizeRing(PassShape& shape) const {
  int64_t round = 0;
  for (int s = 0; s < std::ssize(shape.sweeps); ++s)
    round += Parts(s, shape.sweeps[s]);
  const int64_t resident =
      int64_t{shape.resident_blocks} * limits_.multiprocessors;
  shape.lag = static_cast<int>(DivideUp(resident * 5 / 4, round));
  shape.slots = shape.lag + DivideUp(shape.lag, 2);
  const int64_t ring_bytes = (std::ssize(shape.sweeps) - 1) * shape.slots *
                             shape.items * pass_.cell_size *
                             ComplexBytes(pass_.precision);
  return ring_bytes <= limits_.l2_bytes / 2 &&
         Tiles() >= int64_t{2} * shape.slots;
}

bool CostModel::Complete(PassShape& shape) const {
  // A block of a chain is the average over its sweeps; any other is their sum.
  const int sweeps = static_cast<int>(shape.sweeps.size());
  double parts = 1;
  if (shape.chained) {
    parts = 0;
    for (int s = 0; s < sweeps; ++s)
      parts += static_cast<double>(Parts(s, shape.sweeps[s]));
  }
  Demand block;
  for (int s = 0; s < sweeps; ++s) {
    Accumulate(block, DemandOf(s, shape.sweeps[s]),
               static_cast<double>(Parts(s, shape.sweeps[s])) / parts);
  }
  if (!shape.chained) {
    block.shared_bytes = std::max(
        block.shared_bytes, static_cast<int>(shape.items * pass_.cell_size) *
                                ComplexBytes(pass_.precision));
  }
  if (block.shared_bytes > limits_.shared_bytes_per_block) return false;
  shape.threads = block.threads;
  shape.resident_blocks = ResidentBlocks(block);
  if (shape.chained && !SizeRing(shape)) return false;

  const double turns =
      std::ceil(static_cast<double>(Tiles()) * parts / limits_.multiprocessors);
  shape.prefetch = !shape.chained && shape.resident_blocks == 1 && turns > 1;
  if (BytesMoved(pass_) < limits_.l2_bytes * 2 / 3) block.memory_bytes = 0;
  const double resident = std::min<double>(shape.resident_blocks, turns);
  shape.cycles = kLaunchLatency +
                 turns * BlockCycles(block, resident, shape.prefetch) +
                 Latency(block, shape.chained, false) / 2;
  return true;
}

}  // namespace ndfft::gpu
