#include "ndfft/testing/emulator/emulator.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <utility>
#include <vector>

#include "absl/base/no_destructor.h"
#include "absl/base/thread_annotations.h"
#include "ndfft/fft/cuda/driver.h"
#include "ndfft/fft/cuda/fused.h"
#include "ndfft/runtime/status_macros.h"
#include "ndfft/testing/emulator/grid.h"
#include "ndfft/testing/emulator/host_compiler.h"

namespace ndfft::testing {
namespace {

using internal::Addresses;
using internal::Executable;
using internal::Operand;
using internal::Transform;

struct Region {
  uintptr_t begin = 0;
  uintptr_t end = 0;
  bool writable = false;

  bool Holds(uintptr_t address, size_t bytes) const {
    return address >= begin && address + bytes <= end;
  }
};

Region RegionAt(const void* data, size_t bytes, bool writable) {
  const auto begin = reinterpret_cast<uintptr_t>(data);
  return {begin, begin + bytes, writable};
}

// The memory of the call that this thread is running.
thread_local std::vector<Region> call_regions;

void AddOperand(const Operand& operand, const void* real, const void* imag,
                bool writable) {
  if (std::ranges::count(operand.shape, 0) > 0) return;
  for (const auto& [data, strides] : {std::pair(real, &operand.strides),
                                      std::pair(imag, &operand.imag_strides)}) {
    if (strides->empty()) continue;
    const int bytes = operand.element.bytes();
    Region region = RegionAt(data, bytes, writable);
    for (size_t dim = 0; dim < strides->size(); ++dim) {
      const int64_t span = (operand.shape[dim] - 1) * (*strides)[dim] * bytes;
      (span < 0 ? region.begin : region.end) += span;
    }
    call_regions.push_back(region);
  }
}

class EmulatedDriver final : public gpu::Driver {
 public:
  const gpu::GpuLimits& limits() const override { return kEmulatedGpu; }

  absl::StatusOr<std::vector<Launcher>> Load(
      absl::Span<const gpu::KernelSource> sources) const override {
    std::vector<Launcher> launchers;
    for (const gpu::KernelSource& source : sources) {
      NDFFT_ASSIGN_OR_RETURN(const Entry entry, CompileForHost(source));
      launchers.emplace_back([this, entry](const Stream&,
                                           const gpu::LaunchShape& shape,
                                           void** arguments) {
        return Launch(entry, shape, arguments);
      });
    }
    return launchers;
  }

  absl::StatusOr<Memory> Upload(const void* host, size_t bytes) const override {
    auto* copy = new std::byte[bytes];
    std::memcpy(copy, host, bytes);
    const Region region = RegionAt(copy, bytes, /*writable=*/false);
    const std::lock_guard lock(mutex_);
    tables_[region.end] = region;
    return Memory(copy, [this, end = region.end](const std::byte* data) {
      const std::lock_guard lock(mutex_);
      tables_.erase(end);
      delete[] data;
    });
  }

 private:
  absl::Status Launch(Entry entry, const gpu::LaunchShape& shape,
                      void** arguments) const {
    if (shape.threads > 1024 ||
        shape.shared_bytes > kEmulatedGpu.shared_bytes_per_block) {
      return absl::InternalError("the block is larger than the GPU allows");
    }
    return RunGrid(
        entry, shape, arguments,
        [&](uintptr_t address, size_t bytes, gpu::Space space, bool write) {
          const auto holds = [&](const Region& region) {
            return region.Holds(address, bytes) && (region.writable || !write);
          };
          if (space != gpu::Space::kTable &&
              std::ranges::any_of(call_regions, holds)) {
            return true;
          }
          const std::lock_guard lock(mutex_);
          const auto table = tables_.upper_bound(address);
          return table != tables_.end() && holds(table->second);
        });
  }

  mutable std::mutex mutex_;
  mutable std::map<uintptr_t, Region> tables_
      ABSL_GUARDED_BY(mutex_);  // By end.
};

// Tells the driver what memory a call may touch.
class Bounded final : public Executable {
 public:
  Bounded(Transform transform, std::unique_ptr<Executable> inner)
      : transform_(std::move(transform)), inner_(std::move(inner)) {}

  absl::Status Run(const Stream& stream, const Addresses& at) const override {
    call_regions = {RegionAt(at.scratch, workspace_bytes(), /*writable=*/true)};
    AddOperand(transform_.input, at.input, at.input_imag,
               transform_.overwrites_input);
    AddOperand(transform_.output, at.output, at.output_imag, /*writable=*/true);
    if (transform_.filter) {
      AddOperand(transform_.filter->operand, at.filter, nullptr,
                 /*writable=*/false);
    }
    if (transform_.framing) {
      AddOperand(transform_.framing->window, at.window, nullptr,
                 /*writable=*/false);
    }
    return inner_->Run(stream, at);
  }

  size_t workspace_bytes() const override { return inner_->workspace_bytes(); }
  size_t retained_bytes() const override { return inner_->retained_bytes(); }
  std::string Explain() const override { return inner_->Explain(); }

 private:
  Transform transform_;
  std::unique_ptr<Executable> inner_;
};

const gpu::Driver& TheDriver() {
  static const absl::NoDestructor<EmulatedDriver> driver;
  return *driver;
}

}  // namespace

absl::StatusOr<std::unique_ptr<Executable>> CompileEmulated(
    Device, const Transform& transform) {
  NDFFT_ASSIGN_OR_RETURN(auto executable, CompileFor(TheDriver(), transform));
  return std::make_unique<Bounded>(transform, std::move(executable));
}

absl::StatusOr<std::unique_ptr<Executable>> CompileEmulatedShapes(
    const Transform& transform, const internal::Program& program,
    absl::Span<const gpu::PassShape> shapes) {
  NDFFT_ASSIGN_OR_RETURN(auto executable,
                         CompileShapes(TheDriver(), program, shapes));
  return std::make_unique<Bounded>(transform, std::move(executable));
}

}  // namespace ndfft::testing
