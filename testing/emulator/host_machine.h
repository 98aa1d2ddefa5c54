// The functions of fft/cuda/kernel/machine.h, for the host's compiler.

#ifndef NDFFT_TESTING_EMULATOR_HOST_MACHINE_H_
#define NDFFT_TESTING_EMULATOR_HOST_MACHINE_H_

#include "ndfft/fft/cuda/kernel/config.h"
#include "ndfft/testing/emulator/hooks.h"

#define NDFFT_KERNEL(threads, blocks)
#define NDFFT_PARAMETER const

namespace ndfft::gpu {

inline thread_local testing::Hooks* hooks = nullptr;

inline unsigned ThreadIndex() { return hooks->thread(); }
inline unsigned BlockIndex() { return hooks->block(); }
inline void Barrier() { hooks->Barrier(); }
inline void* SharedMemory() { return hooks->shared_memory_of(hooks->rank()); }
inline void Assume(bool fact) {
  if (!fact) __builtin_trap();
}
inline void AdmitNextKernel() {}
inline void AwaitEarlierKernels() {}
inline void SeeEarlierKernels() {}

inline void* SharedMemoryOf(unsigned block) {
  return hooks->shared_memory_of(block);
}
inline void* Mailbox() { return hooks->mailbox(); }
inline void PublishSharedMemory() { hooks->PublishSharedMemory(); }
inline void ClusterArrive() { hooks->ClusterArrive(); }
inline void ClusterWait() { hooks->ClusterWait(); }

template <Space kSpace, typename T>
T Read(const T* address) {
  hooks->Access(address, sizeof(T), kSpace, /*write=*/false);
  return *address;
}

template <Space kSpace, typename T>
void Write(T* address, const T& value) {
  hooks->Access(address, sizeof(T), kSpace, /*write=*/true);
  *address = value;
}

inline void ExpectMail(unsigned bytes) {
  hooks->CountMail(hooks->rank(), static_cast<int>(bytes));
}

template <typename Real>
void Post(unsigned block, int index, Real first, Real second) {
  Real* to = static_cast<Real*>(SharedMemoryOf(block)) + 2L * index;
  hooks->Access(to, 2 * sizeof(Real), Space::kCluster, /*write=*/true);
  hooks->CountMail(block, -2 * static_cast<int>(sizeof(Real)));
  to[0] = first;
  to[1] = second;
}

inline void AwaitMail() { hooks->AwaitMail(); }

inline unsigned Increment(int* counter) { return hooks->Increment(counter); }
inline int Acquire(const int* counter) { return hooks->Poll(counter); }
inline void Release(int* counter) { hooks->Release(counter); }

template <typename A, typename B>
void Enter(void (*kernel)(A, B), testing::Hooks* caller, void** arguments) {
  hooks = caller;
  kernel(*static_cast<A*>(arguments[0]), *static_cast<B*>(arguments[1]));
}

template <typename A, typename B, typename C, typename D>
void Enter(void (*kernel)(A, B, C, D), testing::Hooks* caller,
           void** arguments) {
  hooks = caller;
  kernel(*static_cast<A*>(arguments[0]), *static_cast<B*>(arguments[1]),
         *static_cast<C*>(arguments[2]), *static_cast<D*>(arguments[3]));
}

}  // namespace ndfft::gpu

// The command line gives the fields of a KernelSource.
#ifdef NDFFT_INSTANCE
#include NDFFT_HEADER

constexpr auto kConstant = NDFFT_CONSTANT;

extern "C" __attribute__((visibility("default"))) void NdfftEntry(
    ndfft::testing::Hooks* hooks, void** arguments) {
  ndfft::gpu::Enter(NDFFT_INSTANCE, hooks, arguments);
}
#endif

#endif  // NDFFT_TESTING_EMULATOR_HOST_MACHINE_H_
