#ifndef NDFFT_TESTING_EMULATOR_HOST_COMPILER_H_
#define NDFFT_TESTING_EMULATOR_HOST_COMPILER_H_

#include "absl/status/statusor.h"
#include "ndfft/runtime/cuda/kernel_source.h"
#include "ndfft/testing/emulator/hooks.h"

namespace ndfft::testing {

// Compiles a kernel with the `g++` on the path, once per process, and loads it.
// Thread-safe.
absl::StatusOr<Entry> CompileForHost(const gpu::KernelSource& source);

}  // namespace ndfft::testing

#endif  // NDFFT_TESTING_EMULATOR_HOST_COMPILER_H_
