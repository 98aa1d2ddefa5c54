#ifndef NDFFT_RUNTIME_CPU_THREAD_H_
#define NDFFT_RUNTIME_CPU_THREAD_H_

#include <pthread.h>

#include <cstddef>
#include <functional>
#include <memory>
#include <utility>

namespace ndfft::cpu {

// A thread that is joined when it is dropped. Unlike std::thread, its stack
// does not follow the host program's limits, and it may fail to start.
class Thread {
 public:
  // Returns null if the system has no room for it.
  static std::unique_ptr<Thread> Start(size_t stack_bytes,
                                       std::function<void()> run);

  Thread(const Thread&) = delete;
  Thread& operator=(const Thread&) = delete;
  ~Thread();

 private:
  explicit Thread(std::function<void()> run) : run_(std::move(run)) {}

  std::function<void()> run_;
  pthread_t handle_ = {};
  bool started_ = false;
};

}  // namespace ndfft::cpu

#endif  // NDFFT_RUNTIME_CPU_THREAD_H_
