// Creating and copying tensors. The views are in tensor_views.cc.

#include "ndfft/tensor/tensor.h"

#include <cstdint>
#include <memory>
#include <new>
#include <string_view>
#include <utility>

#include "ndfft/runtime/buffer.h"
#include "ndfft/runtime/cpu/host_allocator.h"
#include "ndfft/runtime/queue.h"
#include "ndfft/runtime/status_macros.h"
#include "ndfft/tensor/copy.h"
#include "ndfft/tensor/layout.h"
#include "ndfft/tensor/storage.h"

namespace ndfft {
namespace {

using internal::Storage;

size_t DenseBytes(const TensorSpec& spec) {
  return internal::ElementCount(spec.shape) * SizeOf(spec.dtype);
}

absl::Status CheckHostMemory(const TensorSpec& spec, const void* data,
                             size_t bytes) {
  if (bytes != DenseBytes(spec)) {
    return absl::InvalidArgumentError(absl::StrFormat(
        "the host data has %d bytes, but %v%s takes %d", bytes, spec.dtype,
        internal::FormatDims(spec.shape), DenseBytes(spec)));
  }
  if (data == nullptr && bytes != 0) {
    return absl::InvalidArgumentError(
        absl::StrFormat("data is null, but must point to %d bytes", bytes));
  }
  return absl::OkStatus();
}

absl::Status CheckConversion(DType from, DType to) {
  if (IsInteger(to) && to != from) {
    return absl::InvalidArgumentError(absl::StrFormat(
        "converting %v to %v is not supported: a type converts only to itself "
        "or to a floating one",
        from, to));
  }
  if (!IsValid(to) || IsComplex(to) || !IsComplex(from)) {
    return absl::OkStatus();
  }
  return absl::InvalidArgumentError(absl::StrFormat(
      "converting %v to %v would lose the imaginary parts: take Real() first",
      from, to));
}

absl::Status CopyElements(const Tensor& from, const Tensor& to) {
  return internal::CopyStrided(to.stream(), from.spec(), from.data(), to.spec(),
                               to.data());
}

absl::StatusOr<Tensor> CopyToOtherDevice(const Tensor& tensor,
                                         const Stream& stream) {
  if (!tensor.device().is_cuda()) {
    NDFFT_ASSIGN_OR_RETURN(const Tensor dense, tensor.Contiguous());
    return Tensor::FromHost(stream, dense.dtype(), dense.shape(), dense.data(),
                            DenseBytes(dense.spec()));
  }
  if (stream.device().is_cuda()) {
    // The way through the host needs no peer access.
    NDFFT_ASSIGN_OR_RETURN(const Stream host, Stream::Create(Device::Cpu()));
    NDFFT_ASSIGN_OR_RETURN(const Tensor on_host, tensor.To(host));
    return on_host.To(stream);
  }
  NDFFT_ASSIGN_OR_RETURN(Tensor copy,
                         Tensor::Empty(stream, tensor.dtype(), tensor.shape()));
  NDFFT_RETURN_IF_ERROR(tensor.ToHost(copy.data(), DenseBytes(copy.spec())));
  return copy;
}

}  // namespace

absl::StatusOr<Tensor> Tensor::Empty(const Stream& stream, DType dtype,
                                     DimSpan shape) {
  TensorSpec spec = {dtype, Dims(shape.begin(), shape.end())};
  NDFFT_RETURN_IF_ERROR(internal::CheckSpec(spec, "the tensor"));
  spec.strides = internal::RowMajorStrides(shape);
  NDFFT_ASSIGN_OR_RETURN(internal::Buffer buffer,
                         internal::Buffer::Allocate(stream, DenseBytes(spec)));
  void* data = buffer.data();
  return Tensor(std::make_shared<Storage>(std::move(buffer)), std::move(spec),
                data);
}

absl::StatusOr<Tensor> Tensor::Zeros(const Stream& stream, DType dtype,
                                     DimSpan shape) {
  NDFFT_ASSIGN_OR_RETURN(Tensor tensor, Empty(stream, dtype, shape));
  NDFFT_RETURN_IF_ERROR(
      internal::ZeroStrided(stream, tensor.spec_, tensor.data_));
  return tensor;
}

absl::StatusOr<Tensor> Tensor::FromHost(const Stream& stream, DType dtype,
                                        DimSpan shape, const void* data,
                                        size_t bytes) {
  const TensorSpec spec = {dtype, Dims(shape.begin(), shape.end())};
  NDFFT_RETURN_IF_ERROR(internal::CheckSpec(spec, "the tensor"));
  NDFFT_RETURN_IF_ERROR(CheckHostMemory(spec, data, bytes));
  NDFFT_ASSIGN_OR_RETURN(Tensor tensor, Empty(stream, dtype, shape));
  NDFFT_RETURN_IF_ERROR(
      internal::CopyFromHost(stream, data, tensor.data_, bytes));
  return tensor;
}

absl::StatusOr<Tensor> Tensor::FromHostRows(
    const Stream& stream, DType dtype,
    absl::Span<const absl::Span<const std::byte>> rows) {
  const size_t row_bytes = rows.empty() ? 0 : rows[0].size();
  const auto length = static_cast<int64_t>(row_bytes / SizeOf(dtype));
  for (size_t i = 0; i < rows.size(); ++i) {
    if (rows[i].size() == row_bytes) continue;
    return absl::InvalidArgumentError(absl::StrFormat(
        "rows[%d] has %d values, but every row must have %d, as rows[0] does",
        i, rows[i].size() / SizeOf(dtype), length));
  }
  // Gathered on the host, so that a GPU gets one transfer and not one a row.
  NDFFT_ASSIGN_OR_RETURN(const Stream host, stream.device().is_cuda()
                                                ? Stream::Create(Device::Cpu())
                                                : stream);
  NDFFT_ASSIGN_OR_RETURN(const Tensor batch,
                         Empty(host, dtype, {std::ssize(rows), length}));
  auto* next = static_cast<std::byte*>(batch.data_);
  for (const absl::Span<const std::byte> row : rows) {
    NDFFT_RETURN_IF_ERROR(
        internal::CopyFromHost(host, row.data(), next, row_bytes));
    next += row_bytes;
  }
  return batch.To(stream);
}

absl::StatusOr<Tensor> Tensor::Wrap(const Stream& stream,
                                    const TensorSpec& spec, void* first_element,
                                    std::shared_ptr<void> owner) {
  NDFFT_ASSIGN_OR_RETURN(TensorSpec resolved,
                         internal::ResolveSpec(spec, "spec"));
  const internal::ByteRange reach = internal::Reach(resolved);
  const auto address = reinterpret_cast<intptr_t>(first_element);
  intptr_t end = 0;
  if (reach.end != 0 && (address <= -reach.begin ||
                         __builtin_add_overflow(address, reach.end, &end))) {
    return absl::InvalidArgumentError(absl::StrFormat(
        "first_element is %p, where %v cannot lie", first_element, resolved));
  }
  auto storage = std::make_shared<Storage>(
      stream, static_cast<std::byte*>(first_element) + reach.begin,
      reach.end - reach.begin, std::move(owner));
  Tensor tensor(std::move(storage), std::move(resolved), first_element);
  NDFFT_RETURN_IF_ERROR(tensor.CheckAlignment());
  return tensor;
}

absl::Status Tensor::ToHostVector(
    DType dtype, absl::FunctionRef<void*(size_t)> resize) const {
  if (dtype != spec_.dtype) {
    return absl::InvalidArgumentError(absl::StrFormat(
        "the host type is %v, but must be the tensor's, %v: Cast first", dtype,
        spec_.dtype));
  }
  const size_t bytes = DenseBytes(spec_);
  const auto exhausted = [&] {
    return absl::ResourceExhaustedError(absl::StrFormat(
        "%v takes %d bytes, which the host cannot spare", spec_, bytes));
  };
  // A broadcast view can be of any size, and a system that overcommits would
  // grant it and then kill us.
  if (bytes > cpu::SystemMemoryBytes()) return exhausted();
  try {
    return ToHost(resize(element_count()), bytes);
  } catch (const std::bad_alloc&) {
    return exhausted();
  }
}

absl::Status Tensor::ToHost(void* data, size_t bytes) const {
  NDFFT_RETURN_IF_ERROR(CheckHostMemory(spec_, data, bytes));
  if (!device().is_cuda()) {
    const TensorSpec dense = {dtype(), spec_.shape,
                              internal::RowMajorStrides(shape())};
    const bool aligned =
        reinterpret_cast<uintptr_t>(data) % SizeOf(RealDType(dtype())) == 0;
    if (aligned && !internal::MayOverlap(spec_, data_, dense, data)) {
      return internal::CopyStrided(stream(), spec_, data_, dense, data);
    }
  }
  // A gather must not enter a capture that the copy then refuses.
  if (internal::IsCapturing(stream())) return stream().Synchronize();
  NDFFT_ASSIGN_OR_RETURN(const Tensor dense,
                         device().is_cuda() ? Contiguous() : Cast(dtype()));
  return internal::CopyToHost(stream(), dense.data_, data, bytes);
}

absl::StatusOr<Tensor> Tensor::Contiguous() const {
  if (internal::IsRowMajor(spec_)) return *this;
  return Cast(dtype());
}

absl::StatusOr<Tensor> Tensor::Cast(DType dtype) const {
  NDFFT_RETURN_IF_ERROR(CheckConversion(spec_.dtype, dtype));
  NDFFT_ASSIGN_OR_RETURN(Tensor copy, Empty(stream(), dtype, shape()));
  NDFFT_RETURN_IF_ERROR(CopyElements(*this, copy));
  return copy;
}

absl::Status Tensor::CopyFrom(const Tensor& source) const {
  if (source.stream() != stream()) {
    return absl::InvalidArgumentError(absl::StrFormat(
        "source is on %v, but must be on the destination's, %v: use To()",
        source.stream(), stream()));
  }
  if (source.shape() != shape()) {
    return absl::InvalidArgumentError(absl::StrFormat(
        "source has shape %s, but must have the destination's, %s",
        internal::FormatDims(source.shape()), internal::FormatDims(shape())));
  }
  NDFFT_RETURN_IF_ERROR(CheckConversion(source.dtype(), dtype()));
  if (read_only_) {
    return absl::InvalidArgumentError(
        "the destination is read-only, but must be writable");
  }
  if (!internal::HasDistinctElements(spec_)) {
    return absl::InvalidArgumentError(absl::StrFormat(
        "the destination is %v, but each stride must exceed the span of the "
        "smaller ones",
        spec_));
  }
  if (source.data_ == data_ && source.spec_ == spec_) return absl::OkStatus();
  if (!internal::MayOverlap(source.spec_, source.data_, spec_, data_)) {
    return CopyElements(source, *this);
  }
  NDFFT_ASSIGN_OR_RETURN(const Tensor copy, source.Cast(dtype()));
  return CopyElements(copy, *this);
}

absl::StatusOr<Tensor> Tensor::To(const Stream& stream) const {
  if (stream.device() != device()) return CopyToOtherDevice(*this, stream);
  NDFFT_RETURN_IF_ERROR(stream.WaitFor(this->stream()));
  return Tensor(std::make_shared<Storage>(stream, storage_), spec_, data_,
                read_only_);
}

int64_t Tensor::element_count() const {
  return internal::ElementCount(shape());
}

const Stream& Tensor::stream() const { return storage_->stream(); }

}  // namespace ndfft
