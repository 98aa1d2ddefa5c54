#include "ndfft/c/tensors.h"

#include <cstdint>

#include "absl/strings/str_format.h"
#include "ndfft/runtime/status_macros.h"

namespace ndfft::c {
namespace {

constexpr struct {
  DType dtype;
  DLDataType type;
} kTypes[] = {
    {DType::kF32, {kDLFloat, 32, 1}},   {DType::kC64, {kDLComplex, 64, 1}},
    {DType::kF64, {kDLFloat, 64, 1}},   {DType::kC128, {kDLComplex, 128, 1}},
    {DType::kF16, {kDLFloat, 16, 1}},   {DType::kC32, {kDLComplex, 32, 1}},
    {DType::kBF16, {kDLBfloat, 16, 1}}, {DType::kBC32, {kDLBfloat, 16, 2}},
    {DType::kI8, {kDLInt, 8, 1}},       {DType::kCI8, {kDLInt, 8, 2}},
    {DType::kI16, {kDLInt, 16, 1}},     {DType::kCI16, {kDLInt, 16, 2}},
    {DType::kU8, {kDLUInt, 8, 1}},      {DType::kU16, {kDLUInt, 16, 1}}};

bool IsOnGpu(DLDevice device) {
  return device.device_type == kDLCUDA || device.device_type == kDLCUDAManaged;
}

bool IsOnHost(DLDevice device) {
  return device.device_type == kDLCPU || device.device_type == kDLCUDAHost;
}

absl::Status WrongDevice(DLDevice device, const char* rule) {
  return absl::InvalidArgumentError(absl::StrFormat(
      "a tensor's device has type %d and id %d, but must be %s",
      static_cast<int>(device.device_type), device.device_id, rule));
}

}  // namespace

absl::StatusOr<DType> ImportType(DLDataType type) {
  for (const auto [dtype, known] : kTypes) {
    if (type.code == known.code && type.bits == known.bits &&
        type.lanes == known.lanes) {
      return dtype;
    }
  }
  return absl::InvalidArgumentError(
      absl::StrFormat("ndfft has no type with code %d, %d bits and %d lanes",
                      type.code, type.bits, type.lanes));
}

DLDataType ExportType(DType dtype) {
  for (const auto [known, type] : kTypes) {
    if (known == dtype) return type;
  }
  return {};
}

absl::StatusOr<Device> ImportDevice(DLDevice device) {
  if (IsOnHost(device)) return Device::Cpu();
  if (IsOnGpu(device)) return Device::Cuda(device.device_id);
  return WrongDevice(device, "the CPU or a CUDA GPU");
}

absl::StatusOr<TensorSpec> ImportSpec(const DLTensor& tensor) {
  const int rank = tensor.ndim;
  if (rank < 1 || rank > kMaxRank || tensor.shape == nullptr) {
    return absl::InvalidArgumentError(absl::StrFormat(
        "a tensor's ndim is %d and its shape %p, but it needs 1 to %d extents",
        rank, tensor.shape, kMaxRank));
  }
  NDFFT_ASSIGN_OR_RETURN(const DType dtype, ImportType(tensor.dtype));
  const int stride_count = tensor.strides == nullptr ? 0 : rank;
  return TensorSpec{dtype, Dims(tensor.shape, tensor.shape + rank),
                    Dims(tensor.strides, tensor.strides + stride_count)};
}

absl::StatusOr<Tensor> Borrow(const Stream& stream, const DLTensor& tensor) {
  const Device device = stream.device();
  if (device.is_cuda() ? !IsOnGpu(tensor.device) ||
                             tensor.device.device_id != device.ordinal()
                       : !IsOnHost(tensor.device)) {
    return WrongDevice(tensor.device, "the plan's");
  }
  NDFFT_ASSIGN_OR_RETURN(const TensorSpec spec, ImportSpec(tensor));
  char* const data = static_cast<char*>(tensor.data);
  return Tensor::Wrap(stream, spec, data ? data + tensor.byte_offset : nullptr);
}

}  // namespace ndfft::c
