// What an emulated kernel calls back into. Like the kernels, it includes no
// standard header: they would take longer to compile than the kernel does.

#ifndef NDFFT_TESTING_EMULATOR_HOOKS_H_
#define NDFFT_TESTING_EMULATOR_HOOKS_H_

#include "ndfft/fft/cuda/kernel/config.h"

namespace ndfft::testing {

class Hooks {
 public:
  virtual unsigned thread() const = 0;
  virtual unsigned block() const = 0;
  virtual unsigned rank() const = 0;  // Of the block in its cluster.
  virtual void* shared_memory_of(unsigned block) = 0;  // Of the cluster.
  virtual void Barrier() = 0;
  virtual void* mailbox() = 0;
  virtual void PublishSharedMemory() = 0;
  virtual void ClusterArrive() = 0;
  virtual void ClusterWait() = 0;
  // Adds to the bytes that a block has yet to receive.
  virtual void CountMail(unsigned block, int bytes) = 0;
  virtual void AwaitMail() = 0;
  // These do not return if the access is a fault.
  virtual void Access(const void* address, unsigned bytes, gpu::Space space,
                      bool write) = 0;
  virtual unsigned Increment(int* counter) = 0;
  virtual int Poll(const int* counter) = 0;
  virtual void Release(int* counter) = 0;

 protected:
  ~Hooks() = default;
};

// Runs one thread of a kernel.
using Entry = void (*)(Hooks* hooks, void** arguments);

}  // namespace ndfft::testing

#endif  // NDFFT_TESTING_EMULATOR_HOOKS_H_
