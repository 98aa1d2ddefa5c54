#include "ndfft/runtime/cpu/thread.h"

#include <pthread.h>

#include <cstddef>
#include <functional>
#include <memory>
#include <utility>

namespace ndfft::cpu {

std::unique_ptr<Thread> Thread::Start(size_t stack_bytes,
                                      std::function<void()> run) {
  std::unique_ptr<Thread> thread(new Thread(std::move(run)));
  const auto enter = [](void* self) -> void* {
    static_cast<Thread*>(self)->run_();
    return nullptr;
  };
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, stack_bytes);
  thread->started_ =
      pthread_create(&thread->handle_, &attributes, enter, thread.get()) == 0;
  pthread_attr_destroy(&attributes);
  return thread->started_ ? std::move(thread) : nullptr;
}

Thread::~Thread() {
  if (started_) pthread_join(handle_, nullptr);
}

}  // namespace ndfft::cpu
