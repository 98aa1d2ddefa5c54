// The parameters of a kernel. The host lays out arrays of any size alike, so it
// passes only as many elements as the kernel's configuration declares.

#ifndef NDFFT_FFT_CUDA_KERNEL_ARGUMENTS_H_
#define NDFFT_FFT_CUDA_KERNEL_ARGUMENTS_H_

#include "ndfft/fft/cuda/kernel/port_config.h"
#include "ndfft/fft/ir/element.h"
#include "ndfft/fft/ir/offsets.h"

namespace ndfft::gpu {

using internal::Offsets;

template <typename T, int kSize>
struct Array {
  T at[kSize];
};

struct LoopArguments {
  Int64 extent = 1;
  // n / extent is n * multiplier >> shift, for n below 2^31.
  unsigned multiplier = 0;
  unsigned shift = 0;
  Offsets<Int64> strides = {};
};

struct SweepArguments {
  PortArguments source = {};
  PortArguments target = {};
  PortArguments source_weights = {};
  PortArguments filter = {};
  PortArguments target_weights = {};
  Int64 lines = 1;  // Of one tile.
  const void* twiddles = nullptr;
  Int64 twiddle_length = 1;
  float twiddle_quarters = 4;  // 4 / twiddle_length.
  Scalar twiddle_angle = {};   // pi / 2 / twiddle_length.
  Scalar scale = {};
};

// The axes of a pass, and one for the items of a tile.
inline constexpr int kMostAxes = 5;

// One end of the slab kernel.
struct EndArguments {
  Int64 strides[kMostAxes] = {};
  Int64 imag_strides[kMostAxes] = {};
  int entries[kMostAxes] = {};
};

struct SlabArguments {
  EndArguments source = {};
  EndArguments target = {};
  const void* twiddles = nullptr;
  Scalar scale = {};
};

// A tile is the items that go through the chip together.
struct TileArguments {
  Int64 items = 1;
  int items_per_tile = 1;
  int count = 1;
  bool reversed = false;  // Whether the last tile comes first.
  // For a chained pass.
  int parts[internal::kMostSweeps] = {};  // The blocks per tile of each link.
  int blocks_per_round = 1;
  int lag = 1;    // By how many tiles each link trails the one before.
  int slots = 2;  // Tiles in each ring.
  Int64 slot_bytes = 0;

  constexpr int InTurn(int turn) const {
    return reversed ? count - 1 - turn : turn;
  }
};

// What changes from call to call.
struct Pointers {
  const void* source = nullptr;
  const void* source_imag = nullptr;
  void* target = nullptr;
  void* target_imag = nullptr;
  const void* window = nullptr;
  const void* filter = nullptr;
  void* rings = nullptr;
  int* counters = nullptr;
};

}  // namespace ndfft::gpu

#endif  // NDFFT_FFT_CUDA_KERNEL_ARGUMENTS_H_
