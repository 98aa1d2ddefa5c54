#include "ndfft/runtime/cpu/process_lock.h"

#include <pthread.h>

#include <mutex>

namespace ndfft::cpu {
namespace {

// A recursive mutex knows its owner by a thread id, which fork changes.
constinit std::mutex mutex;
constinit thread_local int depth = 0;

void Lock() {
  if (depth++ == 0) mutex.lock();
}

void Unlock() {
  if (--depth == 0) mutex.unlock();
}

[[maybe_unused]] const int fork_locks = pthread_atfork(Lock, Unlock, Unlock);

}  // namespace

ProcessLock::ProcessLock() { Lock(); }
ProcessLock::~ProcessLock() { Unlock(); }

}  // namespace ndfft::cpu
