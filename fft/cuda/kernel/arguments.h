// The parameters of a kernel. The host lays out arrays of any size alike, so it
// passes only as many elements as the kernel's configuration declares.

#ifndef NDFFT_FFT_CUDA_KERNEL_ARGUMENTS_H_
#define NDFFT_FFT_CUDA_KERNEL_ARGUMENTS_H_

namespace ndfft::gpu {

using Int64 = decltype(0LL);

template <typename T, int kSize>
struct Array {
  T at[kSize];
};

// A line's offsets (see Strides in fft/ir/pass.h), and the item of its
// tile that it belongs to.
template <typename Index>
struct Offsets {
  Index source = 0;
  Index source_imag = 0;
  Index target = 0;
  Index target_imag = 0;
  Index filter = 0;
  Index phase = 0;
  Index origin = 0;
  Index item = 0;
};

struct LoopArguments {
  Int64 extent = 1;
  // n / extent is n * multiplier >> shift, for n below 2^31.
  unsigned multiplier = 0;
  unsigned shift = 0;
  Offsets<Int64> strides = {};
};

struct PortArguments {
  Int64 stride = 0;
  Int64 imag_stride = 0;
  Int64 length = 0;
  Int64 step = 1;
  Int64 first = 0;
  Int64 head = 0;
  Int64 tail = 0;
  Int64 mirror = 0;
  const void* chirp = nullptr;
  float edge_weight = 1;
};

// A number in both precisions, so that no thread has to convert it.
struct Scalar {
  double f64 = 1;
  float f32 = 1;
};

struct SweepArguments {
  PortArguments source = {};
  PortArguments target = {};
  Int64 lines = 1;  // Of one tile.
  const void* twiddles = nullptr;
  Int64 filter_stride = 1;
  const void* filter_table = nullptr;  // If null, the filter is in scratch.
  Int64 twiddle_length = 1;
  float twiddle_quarters = 4;  // 4 / twiddle_length.
  Scalar twiddle_angle = {};   // pi / 2 / twiddle_length.
  Scalar scale = {};
  int parts = 1;  // Blocks per tile.
};

// A tile is the items that go through the chip together.
struct TileArguments {
  Int64 items = 1;
  int items_per_tile = 1;
  int count = 1;
  // For a chained pass.
  int blocks_per_round = 1;
  int lag = 1;    // By how many tiles each sweep trails the one before.
  int slots = 2;  // Tiles in each ring.
  Int64 slot_bytes = 0;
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
