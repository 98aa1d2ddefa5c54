// All that the kernels use of a GPU. The emulator supplies the same functions
// on the host, so no other file of this folder knows where it runs.

#ifndef NDFFT_FFT_CUDA_KERNEL_MACHINE_H_
#define NDFFT_FFT_CUDA_KERNEL_MACHINE_H_

#include "ndfft/fft/cuda/kernel/config.h"
#include "ndfft/fft/math/unroll.h"

#ifdef __CUDA_ARCH__

#define NDFFT_KERNEL(threads, blocks) \
  __global__ __launch_bounds__(threads, blocks)
#define NDFFT_PARAMETER const __grid_constant__

namespace ndfft::gpu {

NDFFT_INLINE unsigned ThreadIndex() { return threadIdx.x; }
NDFFT_INLINE unsigned BlockIndex() { return blockIdx.x; }
NDFFT_INLINE void Barrier() { __syncthreads(); }

NDFFT_INLINE void* SharedMemory() {
  extern __shared__ uint4 shared_memory[];
  return shared_memory;
}

// Lets the next kernel of the stream move in early, and waits for the results
// of the one before. It comes before any access to a tensor.
NDFFT_INLINE void AwaitEarlierKernels() {
#if __CUDA_ARCH__ >= 900
  asm volatile("griddepcontrol.launch_dependents;");
  asm volatile("griddepcontrol.wait;" ::: "memory");
#endif
}

// A built-in type of the size of T, for the intrinsics that name a cache.
template <typename T>
NDFFT_INLINE auto WordFor() {
  if constexpr (sizeof(T) == 1) return static_cast<unsigned char>(0);
  if constexpr (sizeof(T) == 2) return static_cast<unsigned short>(0);
  if constexpr (sizeof(T) == 4) return 0U;
  if constexpr (sizeof(T) == 8) return float2{};
  if constexpr (sizeof(T) == 16) return double2{};
}

template <Space kSpace, typename T>
NDFFT_INLINE T Read(const T* address) {
  const auto* from = reinterpret_cast<const decltype(WordFor<T>())*>(address);
  if constexpr (kSpace == Space::kStreamed) {
    return __builtin_bit_cast(T, __ldcs(from));
  } else if constexpr (kSpace == Space::kRing) {
    return __builtin_bit_cast(T, __ldcg(from));
  } else if constexpr (kSpace == Space::kTable) {
    return __builtin_bit_cast(T, __ldg(from));
  } else {
    return __builtin_bit_cast(T, *from);
  }
}

template <Space kSpace, typename T>
NDFFT_INLINE void Write(T* address, const T& value) {
  using Word = decltype(WordFor<T>());
  Word* to = reinterpret_cast<Word*>(address);
  if constexpr (kSpace == Space::kStreamed) {
    __stcs(to, __builtin_bit_cast(Word, value));
  } else {
    *to = __builtin_bit_cast(Word, value);
  }
}

// Counters that order the blocks of one launch.
NDFFT_INLINE int Acquire(const int* counter) {
  int value;
  asm volatile("ld.acquire.gpu.global.s32 %0, [%1];"
               : "=r"(value)
               : "l"(counter)
               : "memory");
  return value;
}

NDFFT_INLINE void Release(int* counter) {
  asm volatile("red.release.gpu.global.add.s32 [%0], 1;" ::"l"(counter)
               : "memory");
}

}  // namespace ndfft::gpu

#endif  // __CUDA_ARCH__

#endif  // NDFFT_FFT_CUDA_KERNEL_MACHINE_H_
