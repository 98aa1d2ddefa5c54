#ifndef NDFFT_RUNTIME_CPU_PARALLEL_FOR_H_
#define NDFFT_RUNTIME_CPU_PARALLEL_FOR_H_

#include <cstdint>

#include "absl/functional/function_ref.h"

namespace ndfft::cpu {

// The processors that this process may use, and so the largest
// Stream::cpu_threads(). It never changes.
int MaxThreads();

// Calls `body` once for each task in [0, tasks), on up to `threads` threads,
// and returns when all calls have. Pass a stream's cpu_threads().
//
// `worker` is below min(threads, MaxThreads(), tasks), and no two calls with
// the same worker overlap, so it may index scratch. The caller is worker 0.
// Each worker takes the next task when it is free, and rounds as the caller
// does. If no thread can start, the caller does all the work.
//
// With one thread or one task this is a plain loop: no lock, allocation or
// thread hop. Any number of threads may call it at once, and `body` may too.
void ParallelFor(int threads, int64_t tasks,
                 absl::FunctionRef<void(int64_t task, int worker)> body);

}  // namespace ndfft::cpu

#endif  // NDFFT_RUNTIME_CPU_PARALLEL_FOR_H_
