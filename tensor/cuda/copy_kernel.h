// The GPU's strided copy. Each thread's part is a plain function, which tests
// also run on the host.
//
// NVRTC compiles this header, so it includes no standard one.

#ifndef NDFFT_TENSOR_CUDA_COPY_KERNEL_H_
#define NDFFT_TENSOR_CUDA_COPY_KERNEL_H_

#include "ndfft/tensor/convert.h"

namespace ndfft::gpu::copy {

// NOLINTBEGIN(google-runtime-int): there is no <cstdint>.
using Signed = long long;
using Unsigned = unsigned long long;
// NOLINTEND(google-runtime-int)

inline constexpr int kThreads = 256;
inline constexpr int kPerThread = 4;
inline constexpr int kLogPerBlock = 10;
inline constexpr int kPerBlock = 1 << kLogPerBlock;
static_assert(kPerBlock == kThreads * kPerThread);

// A tile has at least two rows, and each column is padded by one element so
// that a row spreads over the banks of shared memory.
inline constexpr int kTileCapacity = kPerBlock + kPerBlock / 2;

struct Loop {
  Unsigned extent;
  Unsigned reciprocal;  // (2^64 - 1) / extent.
  Signed from_stride;
  Signed to_stride;
  Signed rotation;  // Step i reads step (i + rotation) % extent.
};

struct Arguments {
  const void* from;  // Null stands for zeros, and is never tiled.
  void* to;
  Unsigned count;  // Of elements.
  // If positive, a block transposes one tile of this many rows, as a logarithm.
  // loops[0] and loops[1] then count tiles, across and down `columns` x `rows`.
  int log_tile_rows;
  int rank;
  Loop columns;
  Loop rows;
  Loop loops[32];  // Fastest first.
};

// Returns index % loop.extent and leaves the quotient in `index`.
inline Signed Split(Unsigned& index, const Loop& loop) {
#ifdef __CUDA_ARCH__
  Unsigned quotient = __umul64hi(index, loop.reciprocal);
#else
  Unsigned quotient = static_cast<__uint128_t>(index) * loop.reciprocal >> 64;
#endif
  Unsigned remainder = index - quotient * loop.extent;
  if (remainder >= loop.extent) {  // The estimate is at most 1 too low.
    remainder -= loop.extent;
    ++quotient;
  }
  index = quotient;
  return static_cast<Signed>(remainder);
}

struct Offsets {
  Signed from = 0;
  Signed to = 0;

  void Advance(Signed steps, const Loop& loop) {
    const auto extent = static_cast<Signed>(loop.extent);
    const Signed read = steps + loop.rotation;
    from += (read < extent ? read : read - extent) * loop.from_stride;
    to += steps * loop.to_stride;
  }
};

inline Offsets Locate(const Arguments& a, Unsigned index) {
  Offsets offsets;
  for (int i = 0; i + 1 < a.rank; ++i) {
    offsets.Advance(Split(index, a.loops[i]), a.loops[i]);
  }
  offsets.Advance(static_cast<Signed>(index), a.loops[a.rank - 1]);
  return offsets;
}

// Neighbouring threads take neighbouring elements of the destination. All loads
// come before the first store, so that they are in flight together.
template <typename From, typename To>
inline void CopyElements(const Arguments& a, Unsigned block, int thread) {
  const Unsigned first = block * kPerBlock + thread;
  From values[kPerThread] = {};
  Signed targets[kPerThread] = {};
  for (Unsigned i = 0; i < kPerThread; ++i) {
    if (first + i * kThreads >= a.count) continue;
    const Offsets offsets = Locate(a, first + i * kThreads);
    targets[i] = offsets.to;
    if (a.from != nullptr) {
      values[i] = static_cast<const From*>(a.from)[offsets.from];
    }
  }
  for (Unsigned i = 0; i < kPerThread; ++i) {
    if (first + i * kThreads >= a.count) continue;
    To converted;
    Convert(values[i], converted);
    static_cast<To*>(a.to)[targets[i]] = converted;
  }
}

// One block's tile, on its way through shared memory.
template <typename From, typename To>
class Tile {
 public:
  Tile(const Arguments& a, Unsigned block, From* shared)
      : a_(a),
        origin_(Locate(a, block)),
        shared_(shared),
        log_rows_(a.log_tile_rows),
        log_columns_(kLogPerBlock - a.log_tile_rows) {
    first_column_ = Split(block, a.loops[0]) << log_columns_;
    first_row_ = Split(block, a.loops[1]) << log_rows_;
  }

  // Neighbouring threads run down a column, as the source does.
  void Load(int thread) const {
    From values[kPerThread] = {};
    const int mask = (1 << log_rows_) - 1;
    for (int i = 0, k = thread; i < kPerThread; ++i, k += kThreads) {
      if (!Holds(k & mask, k >> log_rows_)) continue;
      values[i] =
          static_cast<const From*>(a_.from)[At(k & mask, k >> log_rows_).from];
    }
    for (int i = 0, k = thread; i < kPerThread; ++i, k += kThreads) {
      Slot(k & mask, k >> log_rows_) = values[i];
    }
  }

  // Neighbouring threads run along a row, as the destination does.
  void Store(int thread) const {
    const int mask = (1 << log_columns_) - 1;
    for (int i = 0, k = thread; i < kPerThread; ++i, k += kThreads) {
      const int row = k >> log_columns_;
      if (!Holds(row, k & mask)) continue;
      To converted;
      Convert(Slot(row, k & mask), converted);
      static_cast<To*>(a_.to)[At(row, k & mask).to] = converted;
    }
  }

 private:
  bool Holds(Unsigned row, Unsigned column) const {
    return first_row_ + row < a_.rows.extent &&
           first_column_ + column < a_.columns.extent;
  }

  Offsets At(int row, int column) const {
    Offsets offsets = origin_;
    offsets.Advance(first_row_ + row, a_.rows);
    offsets.Advance(first_column_ + column, a_.columns);
    return offsets;
  }

  From& Slot(int row, int column) const {
    return shared_[(column << log_rows_) + column + row];
  }

  const Arguments& a_;
  Offsets origin_;
  From* shared_;
  int log_rows_;
  int log_columns_;
  Signed first_row_;
  Signed first_column_;
};

#ifdef __CUDACC__
template <typename From, typename To>
__global__ void __launch_bounds__(kThreads)
    Copy(const __grid_constant__ Arguments a) {
  if (a.log_tile_rows == 0) {
    CopyElements<From, To>(a, blockIdx.x, threadIdx.x);
    return;
  }
  __shared__ From shared[kTileCapacity];
  const Tile<From, To> tile(a, blockIdx.x, shared);
  tile.Load(threadIdx.x);
  __syncthreads();
  tile.Store(threadIdx.x);
}
#endif

}  // namespace ndfft::gpu::copy

#endif  // NDFFT_TENSOR_CUDA_COPY_KERNEL_H_
