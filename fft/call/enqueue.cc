#include "ndfft/fft/call/enqueue.h"

#include <cstddef>
#include <memory>

#include "absl/status/status.h"
#include "absl/types/span.h"
#include "ndfft/runtime/buffer.h"
#include "ndfft/runtime/status_macros.h"

namespace ndfft::internal {

absl::Status Enqueue(const std::shared_ptr<const Executable>& executable,
                     const Stream& stream, Addresses addresses,
                     absl::Span<std::byte> workspace) {
  const size_t bytes = executable->workspace_bytes();
  if (bytes <= workspace.size()) {
    addresses.scratch = workspace.data();
    return executable->Run(stream, addresses);
  }
  NDFFT_ASSIGN_OR_RETURN(const Buffer scratch, Buffer::Allocate(stream, bytes));
  addresses.scratch = scratch.data();
  return executable->Run(stream, addresses);
}

}  // namespace ndfft::internal
