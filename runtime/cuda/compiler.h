#ifndef NDFFT_RUNTIME_CUDA_COMPILER_H_
#define NDFFT_RUNTIME_CUDA_COMPILER_H_

#include <optional>
#include <string>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "ndfft/runtime/cuda/kernel_source.h"

namespace ndfft::gpu {

struct Cubin {
  std::string image = {};
  std::string entry = {};  // The kernel's lowered name.
  std::string log = {};    // With ptxas's report of registers and spills.

  bool operator==(const Cubin&) const = default;
};

// Compiles one kernel for sm_`sm` as C++20, with unmarked functions running on
// the device. Needs NVRTC, but no GPU, and uses no cache. Thread-safe.
//
// Returns Unavailable without an NVRTC that can serve `sm`, and Internal, with
// the compiler's log, if the source does not compile.
absl::StatusOr<Cubin> CompileKernel(const KernelSource& source, int sm);

// What to compile for, of the `known` architectures: `sm` itself, or else the
// first of its major version, whose cubins it runs too.
std::optional<int> ChooseArchitecture(int sm, absl::Span<const int> known);

// Returns Unavailable unless CompileKernel can serve `sm`. Loads NVRTC only if
// its name leaves doubt.
absl::Status CheckCompilesFor(int sm);

// Spells out all that CompileKernel's result depends on: the source, the
// options, the architecture and NVRTC's build. Does not load NVRTC.
absl::StatusOr<std::string> CompilationKey(const KernelSource& source, int sm);

// The same with NVRTC's major version for its build, which is all that decides
// whether a cubin from another machine will load.
absl::StatusOr<std::string> PortableKey(const KernelSource& source, int sm);

}  // namespace ndfft::gpu

#endif  // NDFFT_RUNTIME_CUDA_COMPILER_H_
