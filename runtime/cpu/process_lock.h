// Process-wide state that a forked child can go on using.

#ifndef NDFFT_RUNTIME_CPU_PROCESS_LOCK_H_
#define NDFFT_RUNTIME_CPU_PROCESS_LOCK_H_

#include <atomic>

namespace ndfft::cpu {

// Holds, for a scope, the one lock around all that CPU calls share. fork takes
// it too, so a child finds no cache half changed, and no lock held by a thread
// that it lacks. Hold it briefly. Scopes may nest.
class ProcessLock {
 public:
  ProcessLock();
  ProcessLock(const ProcessLock&) = delete;
  ProcessLock& operator=(const ProcessLock&) = delete;
  ~ProcessLock();
};

// Returns what the lambda `make` gave on the first call from that place. It is
// never destroyed. This stands for a local static, whose guard stays locked in
// a child that is forked while another thread initializes it.
template <typename Make>
auto& ProcessWide(Make make) {
  using Value = decltype(make());
  static constinit std::atomic<Value*> value = nullptr;
  if (value.load(std::memory_order_acquire) == nullptr) {
    const ProcessLock lock;
    if (value == nullptr) value = new Value(make());
  }
  return *value.load(std::memory_order_relaxed);
}

}  // namespace ndfft::cpu

#endif  // NDFFT_RUNTIME_CPU_PROCESS_LOCK_H_
