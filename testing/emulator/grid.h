#ifndef NDFFT_TESTING_EMULATOR_GRID_H_
#define NDFFT_TESTING_EMULATOR_GRID_H_

#include <cstddef>
#include <cstdint>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "ndfft/runtime/cuda/kernel_source.h"
#include "ndfft/testing/emulator/hooks.h"

namespace ndfft::testing {

// Whether a kernel may touch `bytes` at `address` outside shared memory.
using AccessRule = absl::FunctionRef<bool(uintptr_t address, size_t bytes,
                                          gpu::Space space, bool write)>;

// Runs the blocks of a launch one after the other, each thread as a coroutine
// that yields at barriers. Stops with Internal at the first access that is
// misaligned or out of bounds, at a race in shared memory or a ring, at a
// barrier that some threads miss, and at a wait that no earlier block has
// ended.
absl::Status RunGrid(Entry entry, const gpu::LaunchShape& shape,
                     void** arguments, AccessRule allowed);

}  // namespace ndfft::testing

#endif  // NDFFT_TESTING_EMULATOR_GRID_H_
