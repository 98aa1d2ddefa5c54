#ifndef NDFFT_FFT_CALL_ENQUEUE_H_
#define NDFFT_FFT_CALL_ENQUEUE_H_

#include <cstddef>
#include <memory>

#include "absl/status/status.h"
#include "absl/types/span.h"
#include "ndfft/fft/ir/executable.h"
#include "ndfft/runtime/stream.h"

namespace ndfft::internal {

// Runs `executable` with `workspace` as its scratch, or with memory from the
// stream's allocator if that is too small.
absl::Status Enqueue(const std::shared_ptr<const Executable>& executable,
                     const Stream& stream, Addresses addresses,
                     absl::Span<std::byte> workspace = {});

}  // namespace ndfft::internal

#endif  // NDFFT_FFT_CALL_ENQUEUE_H_
