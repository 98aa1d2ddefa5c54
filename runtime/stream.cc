#include "ndfft/runtime/stream.h"

#include <algorithm>
#include <memory>
#include <utility>

#include "ndfft/runtime/backends.h"
#include "ndfft/runtime/cpu/parallel_for.h"
#include "ndfft/runtime/status_macros.h"

namespace ndfft {
namespace {

using internal::BackendOf;

absl::Status CheckOptions(const StreamOptions& options) {
  if (options.cpu_threads >= 0) return absl::OkStatus();
  return absl::InvalidArgumentError(absl::StrFormat(
      "cpu_threads is %d, but must not be negative", options.cpu_threads));
}

}  // namespace

Stream::State::State(StreamId id, StreamOptions options, bool owned)
    : id(id),
      custom_allocator(std::move(options.allocator)),
      allocator(custom_allocator ? custom_allocator.get()
                                 : &BackendOf(id.device).default_allocator()),
      cpu_threads(options.cpu_threads == 0
                      ? cpu::MaxThreads()
                      : std::min(options.cpu_threads, cpu::MaxThreads())),
      owned(owned) {}

Stream::State::~State() {
  // If this is the allocator's last owner, it may still use the stream as it
  // goes.
  custom_allocator.reset();
  if (owned) BackendOf(id.device).DestroyStream(id.native);
}

absl::StatusOr<Stream> Stream::Create(Device device, StreamOptions options) {
  NDFFT_RETURN_IF_ERROR(CheckOptions(options));
  NDFFT_ASSIGN_OR_RETURN(void* native, BackendOf(device).CreateStream());
  return Stream(std::make_shared<State>(StreamId{device, native},
                                        std::move(options), /*owned=*/true));
}

absl::StatusOr<Stream> Stream::Borrow(Device device, void* cuda_stream,
                                      StreamOptions options) {
  NDFFT_RETURN_IF_ERROR(CheckOptions(options));
  NDFFT_ASSIGN_OR_RETURN(void* native,
                         BackendOf(device).BorrowStream(cuda_stream));
  return Stream(std::make_shared<State>(StreamId{device, native},
                                        std::move(options), /*owned=*/false));
}

absl::Status Stream::WaitFor(const Stream& other) const {
  if (*this == other) return absl::OkStatus();
  if (!device().is_cuda()) return other.Synchronize();
  return BackendOf(other.device()).Signal(other.native_handle(), id());
}

absl::Status Stream::Synchronize() const {
  return BackendOf(device()).Synchronize(native_handle());
}

}  // namespace ndfft
