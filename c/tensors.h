// DLTensors as ndfft.h defines them: borrowed, and with two-lane complex types.

#ifndef NDFFT_C_TENSORS_H_
#define NDFFT_C_TENSORS_H_

#include "absl/status/statusor.h"
#include "dlpack/dlpack.h"
#include "ndfft/runtime/device.h"
#include "ndfft/runtime/stream.h"
#include "ndfft/tensor/tensor.h"

namespace ndfft::c {

absl::StatusOr<DType> ImportType(DLDataType type);
DLDataType ExportType(DType dtype);

// Managed memory is planned for its GPU, and pinned memory for the CPU.
absl::StatusOr<Device> ImportDevice(DLDevice device);

absl::StatusOr<TensorSpec> ImportSpec(const DLTensor& tensor);

// Returns InvalidArgument unless the memory is that of the stream's device.
absl::StatusOr<Tensor> Borrow(const Stream& stream, const DLTensor& tensor);

}  // namespace ndfft::c

#endif  // NDFFT_C_TENSORS_H_
