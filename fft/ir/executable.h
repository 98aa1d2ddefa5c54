// A transform bound to an engine's kernels.

#ifndef NDFFT_FFT_IR_EXECUTABLE_H_
#define NDFFT_FFT_IR_EXECUTABLE_H_

#include <cstddef>
#include <memory>
#include <string>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "ndfft/fft/ir/memory.h"
#include "ndfft/fft/ir/transform.h"
#include "ndfft/runtime/device.h"
#include "ndfft/runtime/stream.h"

namespace ndfft::internal {

// Immutable: any number of threads and streams of its device may run it at
// once. It may be destroyed while its work is still queued or in a CUDA graph.
class Executable {
 public:
  virtual ~Executable() = default;

  // Enqueues the work. Takes no memory from the stream's allocator. The output
  // overlaps no operand, unless the transform can run in place.
  virtual absl::Status Run(const Stream& stream,
                           const Addresses& addresses) const = 0;

  virtual size_t workspace_bytes() const = 0;
  virtual size_t retained_bytes() const = 0;

  // The engine, then one line per pass.
  virtual std::string Explain() const = 0;
};

using Engine = absl::StatusOr<std::unique_ptr<Executable>> (*)(
    Device device, const Transform& transform);

}  // namespace ndfft::internal

#endif  // NDFFT_FFT_IR_EXECUTABLE_H_
