#include "ndfft/runtime/cpu/cpu_backend.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>

#include "ndfft/runtime/cpu/host_allocator.h"
#include "ndfft/runtime/cpu/parallel_for.h"
#include "ndfft/runtime/cpu/process_lock.h"

namespace ndfft::cpu {
namespace {

using internal::Transfer;

absl::Status Copy(const Transfer& copy) {
  constexpr size_t kChunk = size_t{1} << 20;
  const auto chunks = static_cast<int64_t>((copy.bytes + kChunk - 1) / kChunk);
  ParallelFor(copy.threads, chunks, [&](int64_t chunk, int /*worker*/) {
    const size_t offset = chunk * kChunk;
    std::memcpy(static_cast<std::byte*>(copy.to) + offset,
                static_cast<const std::byte*>(copy.from) + offset,
                std::min(kChunk, copy.bytes - offset));
  });
  return absl::OkStatus();
}

class CpuBackend final : public internal::Backend {
 public:
  Allocator& default_allocator() override { return DefaultHostAllocator(); }

  // A stream needs only a name that no other has: an address.
  absl::StatusOr<void*> CreateStream() override { return new char; }
  void DestroyStream(void* stream) override {
    delete static_cast<char*>(stream);
  }
  absl::StatusOr<void*> BorrowStream(void* stream) override { return stream; }

  bool IsCapturing(void*) override { return false; }
  absl::Status Synchronize(void*) override { return absl::OkStatus(); }
  absl::Status Signal(void*, StreamId) override { return absl::OkStatus(); }
  void ReleaseAfterQueuedWork(void*, std::shared_ptr<void>, bool) override {}

  absl::Status CopyFromHost(void*, const Transfer& copy) override {
    return Copy(copy);
  }
  absl::Status CopyToHost(void*, const Transfer& copy) override {
    return Copy(copy);
  }
  absl::Status CopyOnDevice(void*, const Transfer& copy) override {
    return Copy(copy);
  }
};

}  // namespace

internal::Backend& GetBackend() {
  return ProcessWide([] { return CpuBackend(); });
}

}  // namespace ndfft::cpu
