// The threads that share a pass, and the memory that each works in.

#ifndef NDFFT_FFT_CPU_RUN_WORKERS_H_
#define NDFFT_FFT_CPU_RUN_WORKERS_H_

#include <cstddef>
#include <cstdint>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "ndfft/runtime/cpu/thread_memory.h"

namespace ndfft::cpu {

// Less work than this is not worth waking a thread for.
inline constexpr double kTaskCycles = 100'000;

// Calls body(begin, end) on parts of [0, count), which takes `cycles` in all.
// Returns the error of one that failed, if any did.
absl::Status Share(
    int threads, int64_t count, double cycles,
    absl::FunctionRef<absl::Status(int64_t begin, int64_t end)> body);

enum class Use { kBuffers, kCells };

// At least `bytes` of the calling thread's own, aligned to a cache line, or
// ResourceExhausted. The thread keeps them for its next call, until it ends or
// the allocator is trimmed.
absl::StatusOr<ThreadMemory> OwnMemory(Use use, size_t bytes);

}  // namespace ndfft::cpu

#endif  // NDFFT_FFT_CPU_RUN_WORKERS_H_
