#include "ndfft/fft/cpu/run/workers.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <mutex>
#include <utility>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "ndfft/runtime/cpu/host_allocator.h"
#include "ndfft/runtime/cpu/parallel_for.h"
#include "ndfft/runtime/status_macros.h"

namespace ndfft::cpu {
namespace {

// Enough tasks that a slow thread does not keep the others waiting.
constexpr int64_t kTasksPerThread = 8;

}  // namespace

absl::Status Share(int threads, int64_t count, double cycles,
                   absl::FunctionRef<absl::Status(int64_t, int64_t)> body) {
  if (threads == 1 || cycles < 2 * kTaskCycles) return body(0, count);
  const int64_t tasks =
      std::min({count, threads * kTasksPerThread,
                static_cast<int64_t>(std::min(cycles / kTaskCycles, 1e9))});
  const auto start = [&](int64_t task) {
    return task * (count / tasks) + std::min(task, count % tasks);
  };
  std::mutex mutex;
  absl::Status status;
  ParallelFor(threads, tasks, [&](int64_t task, int /*worker*/) {
    if (absl::Status own = body(start(task), start(task + 1)); !own.ok()) {
      const std::lock_guard lock(mutex);
      status = std::move(own);
    }
  });
  return status;
}

absl::StatusOr<ThreadMemory> OwnMemory(Use use, size_t bytes) {
  ThreadMemory memory(static_cast<int>(use));
  if (memory.bytes() < bytes) {
    memory.Reset();
    NDFFT_ASSIGN_OR_RETURN(void* const data,
                           DefaultHostAllocator().AllocateUncached(bytes));
    memory.Reset(data, bytes);
  }
  return memory;
}

}  // namespace ndfft::cpu
