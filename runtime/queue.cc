#include "ndfft/runtime/queue.h"

#include <utility>

#include "ndfft/runtime/backends.h"

namespace ndfft::internal {

bool IsCapturing(const Stream& stream) {
  return BackendOf(stream.device()).IsCapturing(stream.native_handle());
}

void ReleaseAfterQueuedWork(const Stream& stream, std::shared_ptr<void> owner) {
  BackendOf(stream.device())
      .ReleaseAfterQueuedWork(stream.native_handle(), std::move(owner),
                              /*used_before=*/true);
}

void KeepForThisWork(const Stream& stream, std::shared_ptr<const void> owner) {
  BackendOf(stream.device())
      .ReleaseAfterQueuedWork(stream.native_handle(),
                              std::const_pointer_cast<void>(std::move(owner)),
                              /*used_before=*/false);
}

absl::Status CopyFromHost(const Stream& stream, const void* host, void* device,
                          size_t bytes) {
  if (bytes == 0) return absl::OkStatus();
  return BackendOf(stream.device())
      .CopyFromHost(stream.native_handle(),
                    {host, device, bytes, stream.cpu_threads()});
}

absl::Status CopyToHost(const Stream& stream, const void* device, void* host,
                        size_t bytes) {
  if (bytes == 0) return stream.Synchronize();
  return BackendOf(stream.device())
      .CopyToHost(stream.native_handle(),
                  {device, host, bytes, stream.cpu_threads()});
}

absl::Status CopyOnDevice(const Stream& stream, const void* from, void* to,
                          size_t bytes) {
  if (bytes == 0) return absl::OkStatus();
  return BackendOf(stream.device())
      .CopyOnDevice(stream.native_handle(),
                    {from, to, bytes, stream.cpu_threads()});
}

}  // namespace ndfft::internal
