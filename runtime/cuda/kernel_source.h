// Plain descriptions of a kernel and of a launch.

#ifndef NDFFT_RUNTIME_CUDA_KERNEL_SOURCE_H_
#define NDFFT_RUNTIME_CUDA_KERNEL_SOURCE_H_

#include <cstdint>
#include <string>

#include "absl/types/span.h"

namespace ndfft::gpu {

// One entry of what ndfft_embed writes.
struct SourceFile {
  const char* name;
  const char* text;
};

struct KernelSource {
  // `header` and all that it includes. Within a process, the same header must
  // always come with the same texts.
  absl::Span<const SourceFile> files = {};
  std::string header = {};  // The "ndfft/..." path to include.
  // The C++ name of an instance of a __global__ template in `header`.
  std::string instance = {};
  // A constant expression, whose value `instance` may refer to as kConstant.
  // Passed by value, a large one would be spelled out in hundreds of symbols.
  std::string constant = "0";

  // Within a process, this tells it from every other kernel.
  std::string Identity() const {
    return header + " " + instance + " " + constant;
  }
};

struct LaunchShape {
  int64_t blocks = 1;
  int threads = 1;
  int shared_bytes = 0;  // Dynamic shared memory.
  // Lets the kernel start before the stream's previous one ends. It must then
  // run griddepcontrol.wait before it touches memory that earlier work uses.
  // Ignored before sm_90.
  bool overlaps_previous = false;
  int cluster = 1;  // Blocks that run together. More than one needs sm_90.

  bool operator==(const LaunchShape&) const = default;
};

}  // namespace ndfft::gpu

#endif  // NDFFT_RUNTIME_CUDA_KERNEL_SOURCE_H_
