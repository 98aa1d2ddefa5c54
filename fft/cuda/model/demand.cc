#include "ndfft/fft/cuda/model/demand.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <numeric>

#include "ndfft/fft/cuda/kernel/config.h"
#include "ndfft/fft/cuda/kernel/seat.h"
#include "ndfft/fft/cuda/model/port_class.h"
#include "ndfft/fft/ir/explain.h"
#include "ndfft/fft/math/butterfly.h"

namespace ndfft::gpu {

namespace {

using internal::Sweep;

constexpr int kSectorBytes = 32;
// Starting a thread and finding its line, with the stalls on the way.
constexpr int kThreadInstructions = 230;
constexpr int kIndexRegisters = 22;

// How many neighbouring threads reach neighbouring entries. Along a line they
// count as at least `least`.
int64_t ThreadsInARow(const TiledPort& port, const SweepShape& shape,
                      int least) {
  if (port.config.gather.pairs > 0) {
    return GatheringThreads(shape.threads, shape.threads * shape.lines);
  }
  if (!port.config.across) return std::max(shape.threads, least);
  if (shape.lines == port.run && port.seamless) return kWarp;
  return std::min<int64_t>(shape.lines, port.run);
}

// How much longer `jobs` take on `threads` than if none of those were idle. A
// whole warp that is idle costs nothing.
double Unevenness(int jobs, int threads) {
  if (threads % kWarp == 0) return 1;
  return 1.0 * DivideUp(jobs, threads) * threads / jobs;
}

// A line's threads share `jobs` butterflies, or pairs of bins, at this port.
void AddPort(const TiledPort& port, double line_bytes, bool stores, int jobs,
             const SweepShape& shape, int point_bytes, Demand& demand) {
  const PortConfig& config = port.config;
  const int width = config.element.bytes() *
                    (config.paired || config.gather.pairs > 0 ? 2 : 1);
  const double accesses = line_bytes * shape.lines / width;
  demand.instructions += accesses * PortInstructions(config) *
                         Unevenness(jobs, shape.threads) / kWarp;
  if (config.chirp) demand.wavefronts += accesses * point_bytes / kLineBytes;
  if (config.space == Space::kShared) {
    demand.wavefronts += accesses * point_bytes / kLineBytes;
    return;
  }

  // A line within one sector comes from L2 once, however few threads load it.
  const bool cached =
      !stores && config.space == Space::kGlobal && line_bytes <= kSectorBytes;
  const int64_t row =
      ThreadsInARow(port, shape, cached ? kSectorBytes / width : 1);
  AddAccesses({.count = accesses,
               .width = width,
               .row = row,
               .gap = std::min<int64_t>(port.spacing, kLineBytes) *
                      config.element.bytes(),
               .alignment = port.alignment,
               .stores = stores},
              demand);
  if (config.space == Space::kRing) {
    demand.cut_bytes += accesses * width;
    return;
  }
  demand.memory_bytes += accesses * width * port.fresh;
  if (!config.across) return;
  demand.rows += accesses / static_cast<double>(row);
  if (config.space == Space::kStreamed) {
    demand.lone_rows += accesses / static_cast<double>(port.run);
  }
}

// Adds one DFT of each line, and returns its arithmetic per line.
double AddStages(int points, const SweepShape& shape, int point_bytes,
                 Demand& demand) {
  double operations = 0;
  int done = 1;
  for (const int radix : shape.radices) {
    const int held = DivideUp(points / radix, shape.threads) * radix;
    const double roots = done > 1 ? 1.0 * LoadedRoots(radix) / radix : 0;
    const double twiddling =
        done > 1 ? 8.0 * (radix - 1) / radix - 3 * roots : 0;
    operations +=
        held * shape.threads * (ButterflyOperations(radix) + twiddling);
    // After few points, both halves of a warp load the same roots.
    const double distinct = done <= kWarp / 2 ? roots / 2 : roots;
    demand.wavefronts +=
        shape.lines * points * distinct * point_bytes / kLineBytes;
    demand.registers = std::max(demand.registers,
                                (held + SparePoints(radix)) * point_bytes / 4);
    done *= radix;
  }
  return operations;
}

// Whether half of a real line's bins stay in registers while they are paired.
bool KeepsLowBins(const Sweep& sweep, const SweepShape& shape) {
  if (sweep.domain == Domain::kComplex) return false;
  const int radix =
      sweep.real_source() ? shape.radices.back() : shape.radices.front();
  return ComplexPoints(sweep) / radix % shape.threads == 0;
}

}  // namespace

double ButterflyOperations(int radix) {
  double operations = 0;
  for (int last = 0; radix > 1; radix /= last) {
    const int prime = internal::SmallestPrimeFactor(radix);
    const bool twiddled = prime == last;
    operations +=
        prime == 2 ? (twiddled ? 2.5 : 2) : prime + (twiddled ? 4 : 1.5);
    last = prime;
  }
  return operations;
}

int LoadedRoots(int radix) {
  const int group = TwiddleGroup(radix);
  return group - 1 + (radix - 1) / group;
}

int SparePoints(int radix) {
  const bool prime = radix > 4 && internal::SmallestPrimeFactor(radix) == radix;
  return prime ? radix / 2 : static_cast<int>(std::sqrt(radix));
}

void AddAccesses(const Accesses& accesses, Demand& demand) {
  // The ends of rows and of warps cut the accesses into pieces.
  const auto& [count, width, row, gap, alignment, stores] = accesses;
  const int64_t common = std::gcd<int64_t>(row, kWarp);
  const double piece = static_cast<double>(kWarp * row) /
                       static_cast<double>(kWarp + row - common);
  const double span = (piece - 1) * static_cast<double>(gap) + width;
  const auto touched = [&](int unit) {
    const int64_t start = std::gcd(std::gcd(common * gap, alignment), unit);
    return std::min(
        piece, std::max(1.0, 1 + (span - static_cast<double>(start)) / unit));
  };
  const double pieces = count / piece;
  demand.wavefronts += pieces * touched(kLineBytes);
  demand.requests += pieces * touched(kLineBytes);
  const double sector_bytes = pieces * touched(kSectorBytes) * kSectorBytes;
  demand.l2_bytes += sector_bytes;
  if (stores) {
    demand.partial_stores += (sector_bytes - count * width) / kSectorBytes;
  }
}

void Demand::Add(const Demand& other, double weight) {
  for (const auto work :
       {&Demand::instructions, &Demand::thread_instructions,
        &Demand::wavefronts, &Demand::requests, &Demand::l2_bytes,
        &Demand::memory_bytes, &Demand::rows, &Demand::lone_rows,
        &Demand::torn_rows, &Demand::head_rows, &Demand::partial_stores,
        &Demand::remote_bytes, &Demand::cut_bytes, &Demand::barriers,
        &Demand::round_trips}) {
    this->*work += weight * other.*work;
  }
  for (const auto room :
       {&Demand::threads, &Demand::registers, &Demand::shared_bytes}) {
    this->*room = std::max(this->*room, other.*room);
  }
}

Demand DemandOf(const Sweep& sweep, const TiledSweep& tiled,
                const SweepShape& shape, Precision precision, int fp64_ratio) {
  const int point_bytes = ComplexBytes(precision);
  const int points = ComplexPoints(sweep);
  const int dfts = sweep.filter ? 2 : 1;
  const bool real = sweep.domain != Domain::kComplex;
  Demand demand = {.threads = shape.lines * shape.threads};

  double operations = 0;
  for (int i = 0; i < dfts; ++i) {
    operations += AddStages(points, shape, point_bytes, demand);
  }
  operations += points * (1 + (real ? 8 * dfts : 0) + (sweep.filter ? 5 : 0) +
                          (sweep.twiddle_length != 0 ? 20 : 0));
  if (precision == Precision::kF64) operations *= fp64_ratio;
  const int exchanges =
      dfts * (static_cast<int>(shape.radices.size()) - (real ? 0 : 1)) +
      (tiled.target.config.gather.pairs > 0 ? 1 : 0);
  const double trips =
      exchanges - (KeepsLowBins(sweep, shape) ? dfts / 2.0 : 0);
  const double tables = (real ? 0.5 : 0) + (sweep.filter ? 1 : 0);
  demand.instructions +=
      shape.lines *
      (operations + 2 * trips * points + kThreadInstructions * shape.threads) /
      kWarp;
  demand.wavefronts +=
      (2 * trips + tables) * shape.lines * points * point_bytes / kLineBytes;
  demand.barriers = 2 * exchanges;
  demand.round_trips = tiled.source.config.space == Space::kShared ? 0 : 1;

  const auto lines = static_cast<double>(Count(sweep.inner));
  const int pairs = DivideUp(points, 2);
  const int first = shape.radices.front();
  const int last = sweep.filter ? first : shape.radices.back();
  AddPort(tiled.source, SourceBytes(sweep) / lines, /*stores=*/false,
          sweep.domain == Domain::kComplexToReal ? pairs : points / first,
          shape, point_bytes, demand);
  AddPort(tiled.target, TargetBytes(sweep) / lines, /*stores=*/true,
          sweep.real_source() && !sweep.filter ? pairs : points / last, shape,
          point_bytes, demand);
  demand.thread_instructions = demand.instructions * kWarp / demand.threads;
  demand.instructions =
      demand.thread_instructions * DivideUp(demand.threads, kWarp);
  demand.registers += kIndexRegisters;
  if (exchanges > 0) {
    demand.shared_bytes =
        shape.lines * (points + points / 16 + 1) * point_bytes;
  }
  return demand;
}

}  // namespace ndfft::gpu
