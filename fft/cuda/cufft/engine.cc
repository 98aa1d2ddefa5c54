#include "ndfft/fft/cuda/cufft/engine.h"

#include <algorithm>
#include <cstddef>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "absl/cleanup/cleanup.h"
#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "ndfft/fft/cuda/cufft/handle.h"
#include "ndfft/fft/cuda/cufft/remap_source.h"
#include "ndfft/fft/cuda/cufft/schedule.h"
#include "ndfft/runtime/cuda/kernel.h"
#include "ndfft/runtime/queue.h"
#include "ndfft/runtime/status_macros.h"

namespace ndfft::gpu {
namespace cufft {
namespace {

constexpr int kRemapThreads = 256;

std::string Describe(const Step& step) {
  if (const auto* batch = std::get_if<Batch>(&step.work)) {
    return absl::StrCat("cuFFT of ", absl::StrJoin(batch->lengths, " x "),
                        ", batch ", batch->count);
  }
  return step.to == Place::kOutput ? "finish" : "gather";
}

class CufftExecutable final : public internal::Executable {
 public:
  explicit CufftExecutable(Schedule schedule)
      : schedule_(std::move(schedule)) {}

  absl::Status Prepare(Device device, internal::Precision precision) {
    for (const Step& step : schedule_.steps) {
      std::unique_ptr<Handle>& handle = handles_->emplace_back();
      if (const auto* batch = std::get_if<Batch>(&step.work)) {
        NDFFT_ASSIGN_OR_RETURN(handle, Handle::Create(device, *batch));
        work_bytes_ = std::max(work_bytes_, handle->work_bytes());
      } else if (remap_kernel_ == nullptr) {
        NDFFT_ASSIGN_OR_RETURN(const auto kernels,
                               GetKernels(device, {RemapSource(precision)}));
        remap_kernel_ = kernels.front();
      }
    }
    return absl::OkStatus();
  }

  absl::Status Run(const Stream& stream,
                   const internal::Addresses& addresses) const override {
    // cuFFT does not promise that a plan may go before its queued work.
    const absl::Cleanup keep_handles = [&] {
      internal::KeepForThisWork(stream, handles_);
    };
    void* const work_area =
        static_cast<std::byte*>(addresses.scratch) + schedule_.buffer_bytes();
    for (size_t i = 0; i < schedule_.steps.size(); ++i) {
      const Step& step = schedule_.steps[i];
      const Handle* handle = (*handles_)[i].get();
      const RemapAddresses at = schedule_.Bind(step, addresses);
      NDFFT_RETURN_IF_ERROR(
          handle != nullptr
              ? handle->Run(stream, at.source, at.target, work_area)
              : Launch(stream, std::get<Remap>(step.work), at));
    }
    return absl::OkStatus();
  }

  size_t workspace_bytes() const override {
    return schedule_.buffer_bytes() + work_bytes_;
  }

  // cuFFT does not tell the size of its tables.
  size_t retained_bytes() const override { return 0; }

  std::string Explain() const override {
    std::string text = "cuFFT engine";
    for (const Step& step : schedule_.steps) {
      absl::StrAppend(&text, "\n", Describe(step), ": moves at least ",
                      step.bytes_moved, " bytes");
    }
    return text;
  }

 private:
  using Handles = std::vector<std::unique_ptr<Handle>>;

  absl::Status Launch(const Stream& stream, Remap remap,
                      RemapAddresses addresses) const {
    void* arguments[] = {&remap, &addresses};
    return remap_kernel_->Launch(
        stream,
        {.blocks = (remap.count + kRemapThreads - 1) / kRemapThreads,
         .threads = kRemapThreads},
        arguments);
  }

  const Schedule schedule_;
  // One per step, and null for a remap.
  const std::shared_ptr<Handles> handles_ = std::make_shared<Handles>();
  const Kernel* remap_kernel_ = nullptr;
  size_t work_bytes_ = 0;
};

// The bindings name every field, so a new one stops the build until it is
// handled.
bool Covers(const internal::Axis& axis) {
  const auto& [dim, length, input_tail, output_tail, input_centered,
               output_centered, output_first] = axis;
  return !input_centered && !output_centered && output_first == 0;
}

bool Covers(const internal::Transform& transform) {
  const auto& [domain, inverse, scale, edge_weight, axes, input, output,
               overwrites_input, cosine, filter, framing] = transform;
  return !cosine && !filter && !framing &&
         input.element.precision == output.element.precision &&
         output.element.parts != internal::Parts::kPower &&
         std::ranges::all_of(axes, [](auto& axis) { return Covers(axis); });
}

}  // namespace
}  // namespace cufft

absl::StatusOr<std::unique_ptr<internal::Executable>> CompileCufft(
    Device device, const internal::Transform& transform) {
  if (!cufft::Covers(transform)) {
    return absl::InvalidArgumentError(
        "engine is kCufft, which runs only plain transforms: no centering, no "
        "integers and no change of precision");
  }
  auto executable =
      std::make_unique<cufft::CufftExecutable>(cufft::MakeSchedule(transform));
  NDFFT_RETURN_IF_ERROR(
      executable->Prepare(device, transform.input.element.precision));
  return executable;
}

}  // namespace ndfft::gpu
