// What a kernel is specialised for. Everything else is an argument.
//
// NVRTC compiles this folder, so it includes no standard header.

#ifndef NDFFT_FFT_CUDA_KERNEL_CONFIG_H_
#define NDFFT_FFT_CUDA_KERNEL_CONFIG_H_

#include "ndfft/fft/cuda/kernel/port_config.h"
#include "ndfft/fft/ir/element.h"

namespace ndfft::gpu {

using internal::Domain;

inline constexpr int kWarp = 32;

inline constexpr int kMailboxBytes = 16;  // Of static shared memory.

inline constexpr int kMostStages = 12;  // Of both DFTs of a filtered sweep.

// How many of a butterfly's twiddles make its first group.
constexpr int TwiddleGroup(int radix) {
  int group = 1;
  while (group * group < radix) ++group;
  return radix <= 4 ? radix : group;
}

// Where the points of a block's lines lie in shared memory between two stages:
// point p of line l is at l * pitch + p + p / run * pad, where a run is the
// length of the DFTs done so far.
struct Exchange {
  int pitch = 0;
  int pad = 0;
};

// One round of butterflies in Stockham's algorithm.
struct Stage {
  int radix = 1;
  int done = 1;      // The product of the radices before it.
  int twiddles = 0;  // Where its part of the sweep's table starts.
  bool across = false;
  Exchange exchange = {};  // Of its results, unless they leave by the port.
};

struct SweepConfig {
  Domain domain = Domain::kComplex;
  int points = 1;   // Of the complex DFT: half the length of a real one.
  int threads = 1;  // Per line.
  int lines = 1;    // Per block.
  int first_loop = 0;
  int loops = 1;
  PortConfig source = {};
  PortConfig target = {};
  // Those that the sweep lacks have no runs.
  PortConfig source_weights = {};
  PortConfig filter = {};
  PortConfig target_weights = {};
  bool filtered = false;
  bool twiddled = false;
  bool scaled = false;
  int natural_pitch = 0;  // Of lines that wait in natural order.
  int real_twiddles = 0;  // Where the roots of a half spectrum start.
  int stage_count = 1;
  Stage stages[kMostStages] = {};

  // The last stage of the first DFT.
  constexpr int joint() const {
    return (filtered ? stage_count / 2 : stage_count) - 1;
  }
};

// How a kernel stands to its neighbours on the stream.
enum class Concurrency {
  kNone,
  kLeads,    // The next one runs beside it.
  kFollows,  // It runs beside the one before.
};

struct PassConfig {
  Precision precision = Precision::kF32;
  bool wide = false;  // Whether an index may need more than 32 bits.
  // Whether each sweep has blocks of its own and the cells lie in L2. If not, a
  // block runs all sweeps and the cells lie in its shared memory.
  bool chained = false;
  Concurrency concurrency = Concurrency::kNone;
  int threads = 1;
  int resident_blocks = 1;  // Per multiprocessor: limits the registers.
  int outer_loops = 1;
  int all_loops = 2;
  int sweep_count = 1;
  SweepConfig sweeps[internal::kMostSweeps] = {};
};

}  // namespace ndfft::gpu

#endif  // NDFFT_FFT_CUDA_KERNEL_CONFIG_H_
