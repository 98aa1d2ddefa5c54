#include "ndfft/tensor/dlpack.h"

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <utility>

#include "absl/status/status.h"
#include "absl/strings/str_format.h"
#include "ndfft/runtime/status_macros.h"
#include "ndfft/tensor/layout.h"

namespace ndfft {
namespace {

constexpr struct {
  DType dtype;
  DLDataTypeCode code;
} kTypes[] = {{DType::kF16, kDLFloat},    {DType::kBF16, kDLBfloat},
              {DType::kF32, kDLFloat},    {DType::kF64, kDLFloat},
              {DType::kC32, kDLComplex},  {DType::kC64, kDLComplex},
              {DType::kC128, kDLComplex}, {DType::kI8, kDLInt},
              {DType::kU8, kDLUInt},      {DType::kI16, kDLInt},
              {DType::kU16, kDLUInt}};

absl::StatusOr<DType> ImportType(DLDataType type) {
  for (const auto [dtype, code] : kTypes) {
    if (type.code == code && type.bits == 8 * SizeOf(dtype) &&
        type.lanes == 1) {
      return dtype;
    }
  }
  return absl::InvalidArgumentError(absl::StrFormat(
      "dtype has code %d, %d bits and %d lanes, but must be one lane of a "
      "floating-point or complex type of 16 to 64 bits a part, or of an "
      "integer type of 8 or 16 bits",
      type.code, type.bits, type.lanes));
}

absl::StatusOr<DLDataType> ExportType(DType type) {
  for (const auto [dtype, code] : kTypes) {
    if (dtype != type) continue;
    return DLDataType{.code = static_cast<uint8_t>(code),
                      .bits = static_cast<uint8_t>(8 * SizeOf(dtype)),
                      .lanes = 1};
  }
  return absl::InvalidArgumentError(absl::StrFormat(
      "the tensor is %v, which DLPack cannot name: export AsReal()", type));
}

absl::Status CheckDevice(DLDevice memory, Device device) {
  const DLDeviceType type = memory.device_type;
  const bool reachable =
      type == kDLCUDAManaged ||
      (device.is_cuda()
           ? type == kDLCUDA && memory.device_id == device.ordinal()
           : type == kDLCPU || type == kDLCUDAHost);
  if (reachable) return absl::OkStatus();
  return absl::InvalidArgumentError(absl::StrFormat(
      "device has DLPack type %d and id %d, but must be the stream's, %v",
      static_cast<int>(type), memory.device_id, device));
}

absl::StatusOr<Tensor> Import(const Stream& stream, const DLTensor& tensor,
                              std::shared_ptr<void> owner) {
  NDFFT_RETURN_IF_ERROR(CheckDevice(tensor.device, stream.device()));
  NDFFT_ASSIGN_OR_RETURN(const DType dtype, ImportType(tensor.dtype));
  if (tensor.ndim < 1 || tensor.ndim > kMaxRank || tensor.shape == nullptr) {
    return absl::InvalidArgumentError(absl::StrFormat(
        "ndim is %d and shape is %p, but there must be 1 to %d extents",
        tensor.ndim, tensor.shape, kMaxRank));
  }
  TensorSpec spec = {dtype, Dims(tensor.shape, tensor.shape + tensor.ndim)};
  if (tensor.strides != nullptr) {  // Before DLPack 1.2, null is row-major.
    spec.strides.assign(tensor.strides, tensor.strides + tensor.ndim);
  }
  if (tensor.byte_offset > internal::kMaxTensorBytes) {
    return absl::InvalidArgumentError(absl::StrFormat(
        "byte_offset is %d, but must be at most 2^60", tensor.byte_offset));
  }
  void* first = tensor.data == nullptr
                    ? nullptr
                    : static_cast<std::byte*>(tensor.data) + tensor.byte_offset;
  return Tensor::Wrap(stream, spec, first, std::move(owner));
}

template <typename Managed>
absl::StatusOr<std::shared_ptr<void>> TakeOver(Managed* managed) {
  if (managed == nullptr) {
    return absl::InvalidArgumentError("managed is null, but must be a tensor");
  }
  return std::shared_ptr<void>(managed, [](Managed* self) {
    if (self->deleter != nullptr) self->deleter(self);
  });
}

// What an exported tensor points into.
struct Context {
  Tensor tensor;
  TensorSpec spec;  // DLPack's pointers are not const.
};

void DeleteExport(DLManagedTensorVersioned* managed) {
  delete static_cast<Context*>(managed->manager_ctx);
  delete managed;
}

}  // namespace

std::optional<intptr_t> DLPackStreamNumber(const Stream& stream) {
  if (!stream.device().is_cuda()) return std::nullopt;
  constexpr intptr_t kLegacyStream = 1;
  void* const handle = stream.native_handle();
  return handle == nullptr ? kLegacyStream : reinterpret_cast<intptr_t>(handle);
}

absl::StatusOr<Tensor> FromDLPack(const Stream& stream,
                                  DLManagedTensorVersioned* managed) {
  NDFFT_ASSIGN_OR_RETURN(std::shared_ptr<void> owner, TakeOver(managed));
  if (managed->version.major != DLPACK_MAJOR_VERSION) {
    return absl::InvalidArgumentError(
        absl::StrFormat("version.major is %d, but must be %d",
                        managed->version.major, DLPACK_MAJOR_VERSION));
  }
  const bool read_only = (managed->flags & DLPACK_FLAG_BITMASK_READ_ONLY) != 0;
  NDFFT_ASSIGN_OR_RETURN(Tensor tensor,
                         Import(stream, managed->dl_tensor, std::move(owner)));
  return read_only ? tensor.AsReadOnly() : tensor;
}

absl::StatusOr<Tensor> FromDLPack(const Stream& stream,
                                  DLManagedTensor* managed) {
  NDFFT_ASSIGN_OR_RETURN(std::shared_ptr<void> owner, TakeOver(managed));
  return Import(stream, managed->dl_tensor, std::move(owner));
}

absl::StatusOr<DLManagedTensorVersioned*> ToDLPack(const Tensor& tensor,
                                                   const Stream& consumer) {
  const Device device = tensor.device();
  if (consumer.device() != device) {
    return absl::InvalidArgumentError(absl::StrFormat(
        "consumer is on %v, but must be on the tensor's device, %v",
        consumer.device(), device));
  }
  NDFFT_ASSIGN_OR_RETURN(const DLDataType dtype, ExportType(tensor.dtype()));
  NDFFT_ASSIGN_OR_RETURN(Tensor view, tensor.To(consumer));
  auto* context = new Context{std::move(view), tensor.spec()};
  return new DLManagedTensorVersioned{
      .version = {DLPACK_MAJOR_VERSION, DLPACK_MINOR_VERSION},
      .manager_ctx = context,
      .deleter = DeleteExport,
      .flags =
          !tensor.is_read_only() && internal::HasDistinctElements(tensor.spec())
              ? 0
              : DLPACK_FLAG_BITMASK_READ_ONLY,
      // Frameworks expect a byte_offset of 0, not an aligned pointer.
      .dl_tensor = {
          .data = tensor.element_count() == 0 ? nullptr : tensor.data(),
          .device = {device.is_cuda() ? kDLCUDA : kDLCPU, device.ordinal()},
          .ndim = tensor.rank(),
          .dtype = dtype,
          .shape = context->spec.shape.data(),
          .strides = context->spec.strides.data(),
          .byte_offset = 0}};
}

absl::StatusOr<DLManagedTensorVersioned*> ToDLPack(const Tensor& tensor) {
  return ToDLPack(tensor, tensor.stream());
}

}  // namespace ndfft
