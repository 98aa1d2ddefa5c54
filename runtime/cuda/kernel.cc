#include "ndfft/runtime/cuda/kernel.h"

#include <atomic>
#include <cstdint>
#include <limits>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "absl/base/no_destructor.h"
#include "absl/cleanup/cleanup.h"
#include "absl/container/flat_hash_map.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "cuda.h"
#include "cuda_runtime_api.h"
#include "ndfft/runtime/cpu/parallel_for.h"
#include "ndfft/runtime/cuda/api.h"
#include "ndfft/runtime/cuda/cubins.h"
#include "ndfft/runtime/cuda/driver_api.h"
#include "ndfft/runtime/cuda/gpu.h"
#include "ndfft/runtime/status_macros.h"

namespace ndfft::gpu {
namespace {

absl::Status Checked(CUresult result, std::string_view call) {
  return ToStatus(AsRuntimeError(result), call);
}

// The place of one kernel on one GPU. It never moves or goes.
struct Slot {
  std::mutex loading;  // Held by the one thread that fills `kernel`.
  std::optional<Kernel> kernel;
  std::atomic<const Kernel*> ready = nullptr;
};

Slot& SlotOf(Device device, const KernelSource& source) {
  struct Slots {
    std::mutex mutex;  // Guards `by_name`.
    absl::flat_hash_map<std::string, std::unique_ptr<Slot>> by_name;
  };
  static absl::NoDestructor<Slots> slots;
  const std::string name =
      absl::StrCat(device.ordinal(), " ", source.Identity());
  const std::lock_guard lock(slots->mutex);
  std::unique_ptr<Slot>& slot = slots->by_name[name];
  if (slot == nullptr) slot = std::make_unique<Slot>();
  return *slot;
}

absl::StatusOr<Kernel> Load(Device device, const KernelSource& source) {
  NDFFT_ASSIGN_OR_RETURN(const GpuLimits limits, GetLimits(device));
  NDFFT_ASSIGN_OR_RETURN(const Cubin cubin, GetCubin(source, limits.sm));

  const DeviceScope scope(device.ordinal());
  NDFFT_RETURN_IF_ERROR(scope.status());
  const RelaxedCaptureScope relaxed;
  cudaLibrary_t library = nullptr;
  NDFFT_RETURN_IF_CUDA_ERROR(cudaLibraryLoadData(
      &library, cubin.image.data(), nullptr, nullptr, 0, nullptr, nullptr, 0));
  absl::Cleanup unload = [&] { Succeeded(cudaLibraryUnload(library)); };
  cudaKernel_t kernel = nullptr;
  NDFFT_RETURN_IF_CUDA_ERROR(
      cudaLibraryGetKernel(&kernel, library, cubin.entry.c_str()));
  // This also ends lazy loading, so that the first launch only enqueues.
  cudaFuncAttributes attributes = {};
  NDFFT_RETURN_IF_CUDA_ERROR(cudaFuncGetAttributes(&attributes, kernel));
  NDFFT_RETURN_IF_CUDA_ERROR(cudaKernelSetAttributeForDevice(
      kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
      limits.shared_bytes_per_block -
          static_cast<int>(attributes.sharedSizeBytes),
      device.ordinal()));
  if (limits.sm >= 90) {
    NDFFT_RETURN_IF_CUDA_ERROR(cudaKernelSetAttributeForDevice(
        kernel, cudaFuncAttributeNonPortableClusterSizeAllowed, 1,
        device.ordinal()));
  }
  CUfunction function = nullptr;
  NDFFT_RETURN_IF_ERROR(Checked(
      DriverApi::Get().get_function(&function, kernel), "cuKernelGetFunction"));
  std::move(unload).Cancel();
  return Kernel(function, /*can_overlap=*/limits.sm >= 90);
}

// A failure leaves the slot empty, so that a later call tries again.
absl::Status Fill(Slot& slot, Device device, const KernelSource& source) {
  const std::lock_guard lock(slot.loading);
  if (slot.ready != nullptr) return absl::OkStatus();
  NDFFT_ASSIGN_OR_RETURN(const Kernel kernel, Load(device, source));
  slot.ready = &slot.kernel.emplace(kernel);
  return absl::OkStatus();
}

}  // namespace

absl::Status Kernel::Launch(const Stream& stream, const LaunchShape& shape,
                            void** arguments) const {
  if (shape.blocks == 0) return absl::OkStatus();
  if (shape.blocks > std::numeric_limits<int32_t>::max()) {
    return absl::InvalidArgumentError(absl::StrFormat(
        "a launch has %d blocks, but must have fewer than 2^31", shape.blocks));
  }
  CUlaunchAttribute attributes[2] = {};
  unsigned count = 0;
  if (shape.overlaps_previous && can_overlap_) {
    attributes[count].id =
        CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION;
    attributes[count++].value.programmaticStreamSerializationAllowed = 1;
  }
  if (shape.cluster > 1) {
    attributes[count].id = CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION;
    attributes[count++].value.clusterDim = {
        static_cast<unsigned>(shape.cluster), 1, 1};
  }
  const CUlaunchConfig config = {
      .gridDimX = static_cast<unsigned>(shape.blocks),
      .gridDimY = 1,
      .gridDimZ = 1,
      .blockDimX = static_cast<unsigned>(shape.threads),
      .blockDimY = 1,
      .blockDimZ = 1,
      .sharedMemBytes = static_cast<unsigned>(shape.shared_bytes),
      .hStream = static_cast<CUstream>(stream.native_handle()),
      .attrs = attributes,
      .numAttrs = count};
  const DeviceScope device(stream.device().ordinal());
  // The runtime launches only handles that belong to no context, and looks up
  // the function each time. For our kernels that doubles the cost of a launch.
  return Checked(
      DriverApi::Get().launch(&config, static_cast<CUfunction>(handle_),
                              arguments, nullptr),
      "cuLaunchKernelEx");
}

absl::StatusOr<std::vector<const Kernel*>> GetKernels(
    Device device, absl::Span<const KernelSource> sources) {
  std::vector<Slot*> slots;
  std::vector<size_t> missing;
  for (const KernelSource& source : sources) {
    slots.push_back(&SlotOf(device, source));
    if (slots.back()->ready == nullptr) missing.push_back(slots.size() - 1);
  }
  std::vector<absl::Status> results(sources.size());
  cpu::ParallelFor(cpu::MaxThreads(), std::ssize(missing),
                   [&](int64_t task, int /*worker*/) {
                     const size_t i = missing[task];
                     results[i] = Fill(*slots[i], device, sources[i]);
                   });
  std::vector<const Kernel*> kernels;
  for (size_t i = 0; i < sources.size(); ++i) {
    NDFFT_RETURN_IF_ERROR(results[i]);
    kernels.push_back(slots[i]->ready);
  }
  return kernels;
}

const Kernel* FindKernel(Device device, const KernelSource& source) {
  return SlotOf(device, source).ready;
}

}  // namespace ndfft::gpu
