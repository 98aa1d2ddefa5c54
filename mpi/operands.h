// What one rank checks and allocates before a call's first exchange.

#ifndef NDFFT_MPI_OPERANDS_H_
#define NDFFT_MPI_OPERANDS_H_

#include <cstddef>
#include <optional>

#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "ndfft/runtime/device.h"
#include "ndfft/tensor/tensor.h"

namespace ndfft::mpi {

// What a plan expects on one rank.
struct Signature {
  Device device;
  TensorSpec input;
  TensorSpec output;
  size_t workspace_bytes;
};

// They all lie apart.
struct Operands {
  Tensor input;
  Tensor output;
  std::byte* workspace = nullptr;
  std::optional<Tensor> workspace_owner = {};
};

// Allocates the output if it is null, and the workspace if it is empty.
absl::StatusOr<Operands> PrepareOperands(const Signature& signature,
                                         const Tensor& input,
                                         const Tensor* output,
                                         absl::Span<std::byte> workspace);

}  // namespace ndfft::mpi

#endif  // NDFFT_MPI_OPERANDS_H_
