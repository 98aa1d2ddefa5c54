// A Port of fft/ir/port.h, as a kernel gets it: its class at compile time, and
// its numbers as arguments.
//
// NVRTC compiles this folder, so it includes no standard header.

#ifndef NDFFT_FFT_CUDA_KERNEL_PORT_CONFIG_H_
#define NDFFT_FFT_CUDA_KERNEL_PORT_CONFIG_H_

#include "ndfft/fft/ir/element.h"

namespace ndfft::gpu {

using internal::Element;
using internal::Part;
using internal::Parts;
using internal::Precision;

using Int64 = decltype(0LL);

// Where data lies, and so which instruction reaches it.
enum class Space {
  kGlobal,
  kStreamed,  // Global, and touched once: the first to leave the caches.
  kRing,      // Global, and passed between blocks of one launch.
  kTable,     // Global, and never written.
  kShared,
  kCluster,  // The shared memory of any block of the cluster.
};

// Which pointer a load follows.
enum class Supply { kSource, kFilter, kWindow, kTable };

struct RunConfig {
  static constexpr int kArgument = -1;

  int low = 0;  // Or kArgument.
  int slope = 1;
  Part part = Part::kBoth;
  bool based = false;  // Whether its base is not 0.
  bool ends = false;   // Whether points that are not held follow it.
  bool negated = false;
};

// Reals of a line that lie base + slope * i on, if a complex point is two.
struct Strand {
  int base = 0;
  int slope = 0;
  bool negated = false;
};

// A store whose points make a dense line of reals in another order. Stored
// point by point, each sector would be written several times, so the threads
// fetch pairs of entries from the points in shared memory.
struct Gather {
  int pairs = 0;  // Of entries. None if the port does not gather.
  // Entry e is real e of the first strand, and from here on of the second. If
  // this is 0, the strands take turns, and it is real e / 2 of one.
  int split = 0;
  Strand strands[2] = {};
};

// A flag that is off removes the code of that feature.
struct PortConfig {
  Element element = {};
  Space space = Space::kGlobal;
  Supply supply = Supply::kSource;
  int stride = 0;  // 0 if it is an argument.
  int reach = 0;   // No point from here on is held.
  // Neighbouring threads take neighbouring lines, not neighbouring points.
  bool across = false;
  bool paired = false;  // Two real points make one aligned access.
  Gather gather = {};
  bool split = false;
  bool mirrored = false;
  bool framed = false;
  bool overhangs = false;  // A frame has points below `reach` past its length.
  bool edged = false;
  bool real_edges = false;
  bool conjugate = false;
  bool chirp = false;
  int run_count = 0;
  RunConfig runs[internal::kMostRuns] = {};

  // The runs for the imaginary part alone start here.
  constexpr int first_imag_run() const {
    int run = 0;
    while (run < run_count && runs[run].part != Part::kImag) ++run;
    return run;
  }
};

// A number in both precisions, so that no thread has to convert it.
struct Scalar {
  double f64 = 1;
  float f32 = 1;
};

struct RunArguments {
  Int64 low = 0;
  Int64 high = 0;
  Int64 base = 0;
};

struct PortArguments {
  Int64 stride = 0;
  Int64 imag_stride = 0;
  Int64 length = 0;
  Int64 step = 1;
  Int64 mirror = 0;
  const void* table = nullptr;  // Its chirp, or its own entries.
  Scalar edge_weight = {};
  RunArguments runs[internal::kMostRuns] = {};
};

}  // namespace ndfft::gpu

#endif  // NDFFT_FFT_CUDA_KERNEL_PORT_CONFIG_H_
