// A transform bound to an engine's kernels.

#ifndef NDFFT_FFT_IR_EXECUTABLE_H_
#define NDFFT_FFT_IR_EXECUTABLE_H_

#include <cstddef>
#include <memory>
#include <string>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "ndfft/fft/ir/transform.h"
#include "ndfft/runtime/device.h"
#include "ndfft/runtime/stream.h"

namespace ndfft::internal {

// The first elements of one call's operands, which have the layouts and the
// alignments of the Transform. The output either is the very same view as the
// input or overlaps no other operand.
struct Addresses {
  const void* input = nullptr;
  const void* input_imag = nullptr;
  void* output = nullptr;
  void* output_imag = nullptr;
  const void* second = nullptr;  // The filter or the window.
  void* scratch = nullptr;       // workspace_bytes(), 256-byte aligned.
};

// Immutable: any number of threads and streams of its device may run it at
// once. It may be destroyed while its work is still queued or in a CUDA graph.
class Executable {
 public:
  virtual ~Executable() = default;

  // Enqueues the work. Takes no memory from the stream's allocator.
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
