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
NDFFT_INLINE void Assume(bool fact) { __builtin_assume(fact); }
NDFFT_INLINE unsigned BlockIndex() { return blockIdx.x; }
NDFFT_INLINE void Barrier() { __syncthreads(); }

NDFFT_INLINE void* SharedMemory() {
  extern __shared__ uint4 shared_memory[];
  return shared_memory;
}

// kMailboxBytes more of it, which only the blocks' protocols use.
NDFFT_INLINE void* Mailbox() {
  __shared__ uint4 mailbox;
  return &mailbox;
}

// Clusters, which sm_90 and later have.

NDFFT_INLINE void* SharedMemoryOf(unsigned block) {
  void* remote;
  asm("mapa.u64 %0, %1, %2;" : "=l"(remote) : "l"(SharedMemory()), "r"(block));
  return remote;
}

// The two halves of a barrier across the cluster. It orders no stores...
NDFFT_INLINE void ClusterArrive() {
  asm volatile("barrier.cluster.arrive.relaxed.aligned;" ::: "memory");
}

NDFFT_INLINE void ClusterWait() {
  asm volatile("barrier.cluster.wait.aligned;" ::: "memory");
}

// ...but those to the block's own shared memory, if this comes first. A fence
// for all of memory would take a round trip to L2.
NDFFT_INLINE void PublishSharedMemory() {
  asm volatile("fence.release.sync_restrict::shared::cta.cluster;" ::
                   : "memory");
}

NDFFT_INLINE unsigned SharedAddress(const void* pointer) {
  return static_cast<unsigned>(__cvta_generic_to_shared(pointer));
}

// Has the mailbox count the `bytes` that the cluster will post to this block.
// One thread calls it, and a barrier of the cluster follows.
NDFFT_INLINE void ExpectMail(unsigned bytes) {
  asm volatile(
      "mbarrier.init.shared::cta.b64 [%0], 1;"
      "mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;"
      "fence.mbarrier_init.release.cluster;" ::"r"(SharedAddress(Mailbox())),
      "r"(bytes)
      : "memory");
}

NDFFT_INLINE unsigned AddressIn(unsigned block, const void* shared) {
  unsigned address;
  asm("mapa.shared::cluster.u32 %0, %1, %2;"
      : "=r"(address)
      : "r"(SharedAddress(shared)), "r"(block));
  return address;
}

// Stores two numbers as pair `index` of a block's shared memory, and does not
// wait for them to arrive.
template <typename Real>
NDFFT_INLINE void Post(unsigned block, int index, Real first, Real second) {
  const unsigned to =
      AddressIn(block, SharedMemory()) + index * 2 * sizeof(Real);
  const unsigned mailbox = AddressIn(block, Mailbox());
  if constexpr (sizeof(Real) == sizeof(float)) {
    asm volatile(
        "st.async.weak.shared::cluster.mbarrier::complete_tx::bytes.v2.f32 "
        "[%0], {%1, %2}, [%3];" ::"r"(to),
        "f"(first), "f"(second), "r"(mailbox));
  } else {
    asm volatile(
        "st.async.weak.shared::cluster.mbarrier::complete_tx::bytes.v2.f64 "
        "[%0], {%1, %2}, [%3];" ::"r"(to),
        "d"(first), "d"(second), "r"(mailbox));
  }
}

NDFFT_INLINE void AwaitMail() {
  asm volatile(
      "{ .reg .pred done;"
      "again: mbarrier.try_wait.parity.relaxed.cluster.shared::cta.b64 done, "
      "[%0], 0;"
      "@!done bra again; }"
      "fence.acquire.sync_restrict::shared::cluster.cluster;" ::"r"(
          SharedAddress(Mailbox()))
      : "memory");
}

// Lets the next kernel of the stream move in, once every block has said so.
NDFFT_INLINE void AdmitNextKernel() {
#if __CUDA_ARCH__ >= 900
  asm volatile("griddepcontrol.launch_dependents;" ::: "memory");
#endif
}

// Waits for the results of the stream's earlier kernels. Every kernel does,
// since the next one waits only for it.
NDFFT_INLINE void AwaitEarlierKernels() {
#if __CUDA_ARCH__ >= 900
  asm volatile("griddepcontrol.wait;" ::: "memory");
#endif
}

// For a kernel that knows them to be done: L1 may still have older data.
NDFFT_INLINE void SeeEarlierKernels() {
  asm volatile("fence.acq_rel.gpu;" ::: "memory");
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
NDFFT_INLINE unsigned Increment(int* counter) { return atomicAdd(counter, 1); }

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
