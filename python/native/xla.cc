#include "ndfft/python/native/xla.h"

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "absl/container/inlined_vector.h"
#include "ndfft/python/native/plans.h"
#include "ndfft/runtime/status_macros.h"
#include "xla/ffi/api/ffi.h"

namespace ndfft::python {
namespace {

namespace ffi = xla::ffi;
using Ints = ffi::Span<const int64_t>;

constexpr std::pair<ffi::DataType, DType> kTypes[] = {
    {ffi::F16, DType::kF16}, {ffi::BF16, DType::kBF16},
    {ffi::F32, DType::kF32}, {ffi::F64, DType::kF64},
    {ffi::C64, DType::kC64}, {ffi::C128, DType::kC128},
    {ffi::S8, DType::kI8},   {ffi::U8, DType::kU8},
    {ffi::S16, DType::kI16}, {ffi::U16, DType::kU16}};

Dims ToDims(Ints values) { return Dims(values.begin(), values.end()); }

absl::StatusOr<Tensor> Borrow(const Stream& stream, ffi::AnyBuffer buffer) {
  for (const auto& [type, dtype] : kTypes) {
    if (type != buffer.element_type()) continue;
    return Tensor::Wrap(stream, {dtype, ToDims(buffer.dimensions())},
                        buffer.untyped_data());
  }
  return absl::InvalidArgumentError("ndfft has no such element type");
}

// XLA frees the blocks, in stream order, when the handler returns.
class XlaAllocator : public Allocator {
 public:
  explicit XlaAllocator(ffi::ScratchAllocator& scratch) : scratch_(scratch) {}

  absl::StatusOr<void*> Allocate(size_t bytes, StreamId) override {
    // XLA refuses to promise an alignment of more than 16 bytes.
    size_t room = bytes + kAlignment;
    std::optional<void*> block = scratch_.Allocate(room);
    if (block) return std::align(kAlignment, bytes, *block, room);
    return absl::ResourceExhaustedError(
        "XLA has no memory for ndfft's scratch");
  }
  void Deallocate(void*, size_t, StreamId) override {}

 private:
  ffi::ScratchAllocator& scratch_;
};

absl::Status RunOn(const absl::StatusOr<Stream>& stream, Operation operation,
                   ffi::RemainingArgs arguments, ffi::AnyBuffer result) {
  NDFFT_RETURN_IF_ERROR(stream.status());
  absl::InlinedVector<Tensor, 2> inputs;
  for (size_t i = 0; i < arguments.size(); ++i) {
    const auto buffer = arguments.get<ffi::AnyBuffer>(i);
    if (!buffer.has_value()) return absl::InvalidArgumentError("not an array");
    NDFFT_ASSIGN_OR_RETURN(Tensor input, Borrow(*stream, *buffer));
    inputs.push_back(std::move(input));
  }
  NDFFT_ASSIGN_OR_RETURN(const Tensor output, Borrow(*stream, result));
  return Run(std::move(operation), inputs, {&output, 1},
             /*overwrite_input=*/false);
}

ffi::Error Handle(const absl::StatusOr<Stream>& stream,
                  ffi::RemainingArgs arguments,
                  ffi::Result<ffi::AnyBuffer> result, std::string_view words,
                  Ints axes, Ints lengths, Ints modes, int32_t target) {
  const absl::Status status = RunOn(stream,
                                    {std::string(words), ToDims(axes),
                                     ToDims(lengths), ToDims(modes), target},
                                    arguments, *result);
  if (status.ok()) return ffi::Error::Success();
  // XLA's codes are Abseil's.
  return ffi::Error(static_cast<ffi::ErrorCode>(status.code()),
                    std::string(status.message()));
}

// Adds Handle's parameters, after the stream, to those of `context`.
template <typename Binding>
auto WithCall(Binding context) {
  return std::move(context)
      .RemainingArgs()
      .template Ret<ffi::AnyBuffer>()
      .template Attr<std::string_view>("words")
      .template Attr<Ints>("axes")
      .template Attr<Ints>("lengths")
      .template Attr<Ints>("modes")
      .template Attr<int32_t>("target");
}

constexpr auto kOnCpu = [](auto... call) {
  return Handle(Stream::Borrow(Device::Cpu(), nullptr), call...);
};

constexpr auto kOnCuda = [](int32_t ordinal, void* stream,
                            ffi::ScratchAllocator scratch, auto... call) {
  const absl::StatusOr<Device> device = Device::Cuda(ordinal);
  if (!device.ok()) return Handle(device.status(), call...);
  const StreamOptions options = {std::make_shared<XlaAllocator>(scratch)};
  return Handle(Stream::Borrow(*device, stream, options), call...);
};

XLA_FFI_DEFINE_HANDLER(kCpuHandler, kOnCpu, WithCall(ffi::Ffi::Bind()));
XLA_FFI_DEFINE_HANDLER(kCudaHandler, kOnCuda,
                       WithCall(ffi::Ffi::Bind()
                                    .Ctx<ffi::DeviceOrdinal>()
                                    .Ctx<ffi::PlatformStream<void*>>()
                                    .Ctx<ffi::ScratchAllocator>()));

}  // namespace

void* XlaCpuHandler() { return reinterpret_cast<void*>(kCpuHandler); }
void* XlaCudaHandler() { return reinterpret_cast<void*>(kCudaHandler); }

}  // namespace ndfft::python
