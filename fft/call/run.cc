#include "ndfft/fft/call/run.h"

#include <cstddef>
#include <memory>

#include "absl/status/status.h"
#include "absl/types/span.h"
#include "ndfft/runtime/buffer.h"
#include "ndfft/runtime/status_macros.h"
#include "ndfft/tensor/layout.h"
#include "ndfft/tensor/tensor.h"

namespace ndfft::internal {

absl::Status Enqueue(const Executable& executable, const Stream& stream,
                     Addresses&& addresses, absl::Span<std::byte> workspace) {
  const size_t bytes = executable.workspace_bytes();
  if (bytes <= workspace.size()) {
    addresses.scratch = workspace.data();
    return executable.Run(stream, addresses);
  }
  NDFFT_ASSIGN_OR_RETURN(const Buffer scratch, Buffer::Allocate(stream, bytes));
  addresses.scratch = scratch.data();
  return executable.Run(stream, addresses);
}

template <typename Result>
absl::StatusOr<Result> RunIntoNew(ExecutableCache& cache, Engine engine,
                                  const Transform& transform,
                                  Operands operands) {
  const Stream& stream = operands[0].first.stream();
  // First, so that a request far beyond memory builds no tables.
  absl::StatusOr<Result> output = NewOutput<Result>(stream, transform.output);
  if (!output.ok() || ElementCount(transform.output.shape) == 0) return output;
  NDFFT_ASSIGN_OR_RETURN(const std::shared_ptr<const Executable> executable,
                         cache.Get(stream, engine, transform));
  NDFFT_RETURN_IF_ERROR(
      Enqueue(*executable, stream, AddressesOf(transform, operands, *output)));
  return output;
}

template absl::StatusOr<Tensor> RunIntoNew(ExecutableCache&, Engine,
                                           const Transform&, Operands);
template absl::StatusOr<PlanarTensor> RunIntoNew(ExecutableCache&, Engine,
                                                 const Transform&, Operands);

}  // namespace ndfft::internal
