// What the slab kernel is specialised for.
//
// The kernel sees a tile as an array with one dimension for each radix of each
// axis: its digits. A stage runs the butterflies along one digit, in place, and
// so turns it from a digit of the sample's position into one of the bin's.
//
// The first stages may be cut off as the head. They leave independent slabs,
// small enough for one block each, on which the body runs the other stages. A
// head needs only as many points on chip as there are slabs, so both halves
// reach memory in long rows.
//
// Two real points of the halved axis make one complex point. A last step pairs
// each bin with its mirror image, so a block takes a slab and its mirror image.
//
// The matrix of a DFT is symmetric, so everything can also run backwards: the
// source takes the place of the bins, and the body comes first. A real output
// needs that, and a complex tile has the choice.

#ifndef NDFFT_FFT_CUDA_KERNEL_SLAB_CONFIG_H_
#define NDFFT_FFT_CUDA_KERNEL_SLAB_CONFIG_H_

#include "ndfft/fft/cuda/kernel/arguments.h"
#include "ndfft/fft/cuda/kernel/config.h"

namespace ndfft::gpu {

inline constexpr int kMostDigits = 10;

// How the slabs get from the head to the body, or back.
enum class Route {
  kNone,     // There is no head.
  kCluster,  // Straight into the shared memory of the body's blocks.
  kRing,     // In a chain, through a ring in L2.
  kTarget,   // In a chain, through the entries that will be overwritten.
};

struct Digit {
  int axis = 0;
  int radix = 1;
  int live = 1;    // As a sample's digit, it is padding from this value on.
  int sample = 1;  // Its weight in a sample's position.
  int bin = 1;     // And in a bin's.
  // Its weight in the slab's number if it belongs to the head, and in the
  // number of a point within a slab if not.
  int flat = 1;
  int shared = 0;    // Its stride in shared memory.
  int twiddles = 0;  // Where its part of the table starts.
  // The places of its stage's walk that swap with the first and the second, so
  // that neighbouring threads reach different banks.
  int leads[2] = {0, 1};

  bool operator==(const Digit&) const = default;
};

// The head or the body. Its lanes are the values of the other half's digits:
// the points of a slab for the head, and the slabs for the body.
struct Half {
  int lanes = 1;
  int block_lanes = 1;
  int shared = 0;  // The stride of a lane in shared memory.

  bool operator==(const Half&) const = default;

  constexpr int parts() const {
    return (lanes + block_lanes - 1) / block_lanes;
  }
};

// The source or the target.
struct EndConfig {
  Element element = {};
  Space space = Space::kGlobal;
  bool paired = false;  // Two real points make one aligned access.
  bool conjugate = false;
  int bounded = 0;  // A bit for each axis that has points without an entry.
  // On each axis, position p is entry p + shift, around the end.
  int shifts[kMostAxes] = {};

  bool operator==(const EndConfig&) const = default;
};

// Threads count the lanes like one more digit.
inline constexpr int kLane = kMostDigits;

// The order in which the threads of a block take their work, fastest first.
struct Walk {
  int size = 0;
  int count = 1;
  int digits[kMostDigits + 1] = {};
  int extents[kMostDigits + 1] = {};

  constexpr void Add(int digit, int extent) {
    if (extent == 1) return;
    digits[size] = digit;
    extents[size++] = extent;
    count *= extent;
  }

  constexpr Walk LedBy(const int (&leads)[2]) const {
    Walk walk = *this;
    for (int i = 0; i < 2; ++i) {
      const Walk before = walk;
      walk.digits[i] = before.digits[leads[i]];
      walk.extents[i] = before.extents[leads[i]];
      walk.digits[leads[i]] = before.digits[i];
      walk.extents[leads[i]] = before.extents[i];
    }
    return walk;
  }
};

struct SlabConfig {
  Precision precision = Precision::kF32;
  Domain domain = Domain::kComplex;
  bool backwards = false;  // Whether the source has the bins.
  Route route = Route::kNone;
  bool wide = false;  // Whether an index may need more than 32 bits.
  bool scaled = false;
  int threads = 1;
  int resident_blocks = 1;  // Per multiprocessor: limits the registers.
  int held = 1;             // The points that a thread has in flight.
  int outer_loops = 1;
  EndConfig source = {};
  EndConfig target = {};
  Half head = {};
  Half body = {};
  // Axes are numbered from the fastest of the bins in memory. One runs over a
  // tile's items.
  int axes = 1;
  int order[kMostAxes] = {};  // The axes from the fastest of the samples.
  int item_axis = 0;
  int halved = -1;
  int real_twiddles = 0;   // Where the halved axis's roots start in the table.
  int column_threads = 1;  // That share a row while bins are paired.
  int head_stages = 0;
  int stages = 1;
  Digit digits[kMostDigits] = {};  // One for each stage, then the items.

  bool operator==(const SlabConfig&) const = default;

  constexpr bool real() const { return domain != Domain::kComplex; }
  constexpr bool chained() const { return route >= Route::kRing; }
  constexpr int items() const { return digits[stages].radix; }
  // A slab starts on a cache line of the ring.
  constexpr int ring_pitch() const { return (head.lanes + 15) / 16 * 16; }

  // The target, while it holds slabs.
  constexpr EndConfig parking() const {
    EndConfig end = target;
    end.space = Space::kRing;
    end.conjugate = false;
    return end;
  }

  // The product of the radices of `axis` in the stages before `end`.
  constexpr int Points(int axis, int end = kMostDigits) const {
    int points = 1;
    for (int d = 0; d < end && d <= stages; ++d) {
      if (digits[d].axis == axis) points *= digits[d].radix;
    }
    return points;
  }

  // While slabs wait in the target, the weights on `axis` of a slab's number
  // and of a point within it. Either half then finds them where it will store.
  constexpr int ParkedSlab(int axis) const {
    return backwards ? Points(axis) / Points(axis, head_stages) : 1;
  }

  constexpr int ParkedPoint(int axis) const {
    return backwards ? 1 : Points(axis, head_stages);
  }

  // The butterflies of a stage, in the order of any tensor next to it.
  constexpr Walk Butterflies(int stage) const {
    const bool in_head = stage < head_stages;
    const bool by_bin = stage + 1 == stages && !real();
    Walk walk;
    if (in_head) walk.Add(kLane, head.block_lanes);
    for (int rank = 0; rank < axes; ++rank) {
      const int axis = by_bin ? rank : order[rank];
      for (int i = 0; i <= stages; ++i) {
        const int d = by_bin ? i : stages - i;
        if (digits[d].axis == axis && d != stage &&
            (d < head_stages) == in_head) {
          walk.Add(d, d < stage ? digits[d].radix : digits[d].live);
        }
      }
    }
    if (!in_head) walk.Add(kLane, body.block_lanes);
    return walk.LedBy(digits[stage].leads);
  }

  // The body's rows of bins along the halved axis.
  constexpr Walk Rows() const {
    Walk walk;
    for (int axis = 0; axis < axes; ++axis) {
      for (int d = head_stages; d <= stages && axis != halved; ++d) {
        if (digits[d].axis == axis) walk.Add(d, digits[d].radix);
      }
    }
    walk.Add(kLane, body.block_lanes);
    return walk;
  }

  // How many of those lie between two columns in memory.
  constexpr int InterleavedRows() const {
    int rows = 1;
    for (int axis = 0; axis < halved; ++axis) rows *= Points(axis);
    return rows;
  }

  // The columns that pair with another one, and one of the two that do not.
  constexpr int paired_columns() const {
    return (Points(halved) + (backwards ? 0 : 1)) / 2;
  }
};

// The slabs of a real tile take the lanes so that mirror images are neighbours.
// On one axis the order is 1, n - 1, 2, n - 2 and so on, and then 0 and n / 2,
// which are their own images. A head may also reach into a second axis.
struct SlabOrder {
  unsigned first = 1;   // The slabs along the head's first axis...
  unsigned second = 1;  // ...and along the next: 1, or an even number.

  // How many of n slabs on one axis have another for their image.
  static constexpr unsigned Paired(unsigned n) { return (n - 1) / 2 * 2; }

  static constexpr unsigned SlabAlong(unsigned lane, unsigned n) {
    const unsigned k = lane / 2 + 1;
    if (lane % 2 != 0) return n - k;
    return k == (n + 1) / 2 ? 0 : k;
  }

  static constexpr unsigned LaneAlong(unsigned slab, unsigned n) {
    if (2 * slab % n == 0) return Paired(n) + (slab == 0 ? 0 : 1);
    return 2 * slab < n ? 2 * slab - 2 : 2 * (n - slab) - 1;
  }

  constexpr unsigned SlabOf(unsigned lane) const {
    if (second == 1) return SlabAlong(lane, first);
    if (lane >= Paired(first) * second) {
      return SlabAlong(lane / second, first) +
             first * SlabAlong(lane % second, second);
    }
    const unsigned along = lane / 2 % second;
    return SlabAlong(lane / 2 / second * 2 + lane % 2, first) +
           first * (lane % 2 == 0 ? along : (second - along) % second);
  }

  constexpr bool HasNeighbouringImage(unsigned lane) const {
    return lane < Paired(first) * second || lane % second < Paired(second);
  }
};

constexpr SlabOrder OrderOfSlabs(const SlabConfig& config) {
  const unsigned first =
      config.Points(config.digits[0].axis, config.head_stages);
  return {first, config.body.lanes / first};
}

}  // namespace ndfft::gpu

#endif  // NDFFT_FFT_CUDA_KERNEL_SLAB_CONFIG_H_
