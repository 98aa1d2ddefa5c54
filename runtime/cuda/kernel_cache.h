// The process-wide store of compiled kernels on disk. It needs no toolkit.

#ifndef NDFFT_RUNTIME_CUDA_KERNEL_CACHE_H_
#define NDFFT_RUNTIME_CUDA_KERNEL_CACHE_H_

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"

namespace ndfft::gpu {

// Chooses where compiled kernels are kept from now on. An empty path keeps
// none. nullopt restores the default: kernels/ in the first that is set of
// $NDFFT_CACHE, $XDG_CACHE_HOME/ndfft and $HOME/.cache/ndfft.
void SetKernelDirectory(std::optional<std::string> directory);

// Totals since the process began.
struct KernelCounts {
  int64_t compiled = 0;
  int64_t loaded = 0;  // Read from disk instead.
};
KernelCounts GetKernelCounts();

using Compile = absl::FunctionRef<absl::StatusOr<std::string>()>;

// Returns the bytes stored under `key`, if any. Thread-safe.
std::optional<std::string> LoadCompiled(std::string_view key);

// Returns the bytes stored under `key`, or calls `compile` and stores its
// result. Trouble with the disk costs a compile and is no error. Thread-safe.
absl::StatusOr<std::string> LoadOrCompile(std::string_view key,
                                          Compile compile);

// The same for a caller that wants them stored: trouble with the disk, or no
// directory, is FailedPrecondition.
absl::Status CompileIfAbsent(std::string_view key, Compile compile);

}  // namespace ndfft::gpu

#endif  // NDFFT_RUNTIME_CUDA_KERNEL_CACHE_H_
