// Counts what a block does, in the units in which a multiprocessor is limited.

#ifndef NDFFT_FFT_CUDA_MODEL_DEMAND_H_
#define NDFFT_FFT_CUDA_MODEL_DEMAND_H_

#include "ndfft/fft/cuda/model/shape.h"
#include "ndfft/fft/cuda/model/tiling.h"
#include "ndfft/fft/ir/pass.h"

namespace ndfft::gpu {

struct Demand {
  double instructions = 0;         // Of whole warps.
  double thread_instructions = 0;  // Of one thread, one after the other.
  double wavefronts = 0;           // Through L1 and shared memory.
  double requests = 0;             // To L2, each within one cache line.
  double l2_bytes = 0;             // In whole sectors.
  double memory_bytes = 0;
  double rows = 0;       // Of memory, that go across the lines.
  double lone_rows = 0;  // Likewise, across a whole tile of a chain.
  double torn_rows = 0;  // Of those, the ones that share a line with another.
  double head_rows = 0;  // Of `rows`, those that the head of a chain loads.
  double partial_stores = 0;  // Sectors that a store fills only in part.
  double remote_bytes = 0;    // To or from the other blocks of a cluster.
  double cut_bytes = 0;       // To or from the other links of a chain.
  double barriers = 0;
  double round_trips = 0;  // Waits for loads from outside the multiprocessor.
  int threads = 1;
  int registers = 0;  // Per thread.
  int shared_bytes = 0;

  // Adds `weight` times the work of `other`, and makes room for it.
  void Add(const Demand& other, double weight);
};

// Loads or stores of global memory, by one thread each.
struct Accesses {
  double count = 0;
  int width = 1;          // In bytes.
  int64_t row = 1;        // This many threads reach neighbouring entries...
  int64_t gap = 1;        // ...which are this many bytes apart.
  int64_t alignment = 1;  // In bytes, of the start of each row.
  bool stores = false;
};

// Adds what the caches have to do for them.
void AddAccesses(const Accesses& accesses, Demand& demand);

// The arithmetic of a butterfly, per point.
double ButterflyOperations(int radix);

// The twiddles that a butterfly loads. It multiplies the others out.
int LoadedRoots(int radix);

// The registers that a butterfly needs beyond its own points, in points.
int SparePoints(int radix);

// One operation in double precision counts as `fp64_ratio` instructions.
Demand DemandOf(const internal::Sweep& sweep, const TiledSweep& tiled,
                const SweepShape& shape, Precision precision, int fp64_ratio);

}  // namespace ndfft::gpu

#endif  // NDFFT_FFT_CUDA_MODEL_DEMAND_H_
