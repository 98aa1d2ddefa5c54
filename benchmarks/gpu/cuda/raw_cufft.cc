#include "ndfft/benchmarks/gpu/cuda/raw_cufft.h"

#include <algorithm>
#include <cstdint>
#include <functional>
#include <memory>

#include "absl/numeric/bits.h"
#include "absl/status/status.h"
#include "ndfft/benchmarks/random_input.h"
#include "ndfft/benchmarks/spot_check.h"
#include "ndfft/fft/call/operands.h"
#include "ndfft/fft/cuda/cufft/handle.h"
#include "ndfft/ops/fft.h"
#include "ndfft/tensor/layout.h"

namespace ndfft::benchmarks {
namespace {

using gpu::cufft::Batch;
using gpu::cufft::Handle;
using gpu::cufft::Layout;
using internal::Domain;

// The axes must nest in their order, and the other dimensions merge into one.
std::optional<Layout> LayoutOf(const TensorSpec& spec, const Dims& axes) {
  Layout layout = {.embed = {spec.shape[axes.front()]},
                   .stride = spec.strides[axes.back()],
                   .distance = SpannedElements(spec)};
  if (std::ranges::min(spec.strides) == 0) return std::nullopt;
  for (size_t i = 1; i < axes.size(); ++i) {
    const int64_t outer = spec.strides[axes[i - 1]];
    const int64_t inner = spec.strides[axes[i]];
    if (outer % inner != 0 || outer / inner < spec.shape[axes[i]]) {
      return std::nullopt;
    }
    layout.embed.push_back(outer / inner);
  }
  int64_t items = 1;
  for (int64_t dim = std::ssize(spec.shape); dim-- > 0;) {
    if (std::ranges::count(axes, dim) > 0 || spec.shape[dim] == 1) continue;
    if (items == 1) layout.distance = spec.strides[dim];
    if (spec.strides[dim] != items * layout.distance) return std::nullopt;
    items *= spec.shape[dim];
  }
  return layout;
}

// cuFFT does not pad, and has no Hermitian kinds, modes or planes.
bool IsCufftsKind(const Workload& workload) {
  const auto& [axes, lengths, modes, norm, engine, centering, precision] =
      workload.options;
  const bool is_half = SizeOf(RealDType(workload.input.dtype)) == 2;
  for (size_t i = 0; i < axes.size(); ++i) {
    const bool halved = i + 1 == axes.size() && HasRealOutput(workload.kind);
    const int64_t points = halved ? lengths[i] / 2 + 1 : lengths[i];
    if (workload.input.shape[axes[i]] < points) return false;
    if (is_half && !absl::has_single_bit(static_cast<uint64_t>(lengths[i]))) {
      return false;
    }
  }
  return axes.size() <= gpu::cufft::kMaxAxes && modes.empty() &&
         !workload.planar && workload.kind != FftKind::kHermitianForward &&
         workload.kind != FftKind::kHermitianInverse &&
         IsComplex(workload.input.dtype) != HasRealInput(workload.kind);
}

struct Job {
  Workload workload;
  std::shared_ptr<Handle> handle;
  RandomInput input{workload.input};
  SpotCheck check{workload, input};
};

// cuFFT's real output is undefined unless its input is Hermitian. Going there
// and back keeps just that part, so the right result stays the same.
absl::Status MakeHermitian(const Workload& workload, const Tensor& spectrum) {
  FftOptions options = workload.options;
  options.norm = FftNorm::kOrtho;
  options.engine = FftEngine::kCufft;
  NDFFT_ASSIGN_OR_RETURN(const Tensor signal, Irfftn(spectrum, options));
  NDFFT_ASSIGN_OR_RETURN(const Tensor hermitian, Rfftn(signal, options));
  NDFFT_ASSIGN_OR_RETURN(
      const Tensor used,
      spectrum.AsStrided(hermitian.shape(), spectrum.strides()));
  return used.CopyFrom(hermitian);
}

absl::StatusOr<Figures> Measure(const Timer& timer, const Job& job) {
  const Stream& stream = timer.stream;
  const TensorSpec& output = job.workload.output;
  NDFFT_ASSIGN_OR_RETURN(const Tensor x, job.input.On(stream));
  if (HasRealOutput(job.workload.kind)) {
    NDFFT_RETURN_IF_ERROR(MakeHermitian(job.workload, x));
  }
  const auto floats = static_cast<int64_t>(job.handle->work_bytes() / 4 + 1);
  NDFFT_ASSIGN_OR_RETURN(const Tensor work,
                         Tensor::Empty(stream, DType::kF32, {floats}));
  return timer.CheckAndTime(job.check, [&]() -> absl::StatusOr<Tensor> {
    NDFFT_ASSIGN_OR_RETURN(Tensor y,
                           Tensor::Empty(stream, output.dtype, output.shape));
    NDFFT_RETURN_IF_ERROR(
        job.handle->Run(stream, x.data(), y.data(), work.data()));
    return y;
  });
}

absl::StatusOr<Measurement> Prepare(const Timer& timer,
                                    const Workload& workload) {
  const std::optional<Batch> batch = AsOneCall(workload);
  if (!batch || !timer.stream.device().is_cuda()) {
    return absl::UnimplementedError("no single call to cuFFT does this");
  }
  NDFFT_ASSIGN_OR_RETURN(std::shared_ptr<Handle> handle,
                         Handle::Create(timer.stream.device(), *batch));
  return std::bind_front(Measure, timer, Job{workload, std::move(handle)});
}

}  // namespace

std::optional<Batch> AsOneCall(const Workload& workload) {
  const Dims& axes = workload.options.axes;
  const Dims& lengths = workload.options.lengths;
  const std::optional<Layout> input = LayoutOf(workload.input, axes);
  const std::optional<Layout> output = LayoutOf(workload.output, axes);
  if (!input || !output || !IsCufftsKind(workload)) return std::nullopt;

  Batch batch = {
      .domain = HasRealInput(workload.kind)    ? Domain::kRealToComplex
                : HasRealOutput(workload.kind) ? Domain::kComplexToReal
                                               : Domain::kComplex,
      .precision = internal::ElementOf(workload.input.dtype).precision,
      .inverse = IsInverse(workload.kind),
      .lengths = {lengths.begin(), lengths.end()},
      .count = internal::ElementCount(workload.output.shape)};
  for (int64_t axis : axes) batch.count /= workload.output.shape[axis];
  const bool dense = internal::IsRowMajor(workload.input) &&
                     UsedShape(workload) == workload.input.shape &&
                     output->stride == 1 &&
                     axes.front() + axes.size() == workload.input.shape.size();
  if (!dense) {
    batch.input = *input;
    batch.output = *output;
  }
  return batch;
}

Case RawCufftCase(const Timer& timer, Workload workload) {
  workload.options.norm = FftNorm::kNone;
  return {workload.name, "cufft", std::bind_front(Prepare, timer, workload)};
}

}  // namespace ndfft::benchmarks
