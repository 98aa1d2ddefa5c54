// The way of every call, once its arguments are a Transform: find the
// executable, find memory, and enqueue.

#ifndef NDFFT_FFT_CALL_RUN_H_
#define NDFFT_FFT_CALL_RUN_H_

#include <cstddef>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "ndfft/fft/call/executable_cache.h"
#include "ndfft/fft/call/operands.h"
#include "ndfft/fft/ir/executable.h"
#include "ndfft/fft/ir/transform.h"
#include "ndfft/runtime/stream.h"

namespace ndfft::internal {

// Scratch comes from the stream's allocator unless `workspace` is enough.
absl::Status Enqueue(const Executable& executable, const Stream& stream,
                     Addresses&& addresses,
                     absl::Span<std::byte> workspace = {});

// Runs `transform` into a new Tensor or PlanarTensor. The operands are on one
// stream, and have its layouts.
template <typename Result>
absl::StatusOr<Result> RunIntoNew(ExecutableCache& cache, Engine engine,
                                  const Transform& transform,
                                  Operands operands);

}  // namespace ndfft::internal

#endif  // NDFFT_FFT_CALL_RUN_H_
