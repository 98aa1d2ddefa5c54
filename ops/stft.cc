#include "ndfft/ops/stft.h"

#include <algorithm>
#include <cstdint>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "ndfft/fft/arguments.h"
#include "ndfft/fft/call/invalid.h"
#include "ndfft/fft/call/operands.h"
#include "ndfft/fft/ir/transform.h"
#include "ndfft/ops/cached_transform.h"
#include "ndfft/ops/cpu/overlap_add.h"
#include "ndfft/ops/overlap_add.h"
#include "ndfft/runtime/status_macros.h"
#include "ndfft/tensor/layout.h"

#ifdef NDFFT_HAS_CUDA
#include "ndfft/ops/cuda/overlap_add.h"
#endif

namespace ndfft {
namespace {

using internal::Count;
using internal::Invalid;
using internal::OverlapAdd;
using internal::Parts;
using internal::Transform;

// The same threshold as torch.istft's.
constexpr double kLeastEnvelope = 1e-11;

struct Frame {
  int64_t length;
  int64_t hop;
  int64_t margin;  // Samples reflected at each end of the signal.
};

absl::StatusOr<Frame> ResolveFrame(const Tensor& data, std::string_view name,
                                   const Tensor& window,
                                   const StftOptions& options) {
  NDFFT_RETURN_IF_ERROR(
      internal::CheckSameStream(data, name, window, "window"));
  if (window.rank() != 1 || IsComplex(window.dtype()) ||
      window.shape()[0] == 0) {
    return Invalid("window is %v, but must be real, 1-D and not empty",
                   window.spec());
  }
  const int64_t taps = window.shape()[0];
  const int64_t length = options.fft_length != 0 ? options.fft_length : taps;
  NDFFT_RETURN_IF_ERROR(internal::CheckLength(length, "fft_length"));
  if (length < taps) {
    return Invalid("fft_length is %d, but must be at least the window's %d",
                   length, taps);
  }
  const int64_t hop =
      options.hop != 0 ? options.hop : std::max<int64_t>(length / 4, 1);
  NDFFT_RETURN_IF_ERROR(internal::CheckLength(hop, "hop"));
  return Frame{length, hop, options.center ? length / 2 : 0};
}

// Returns `window` as kernels read it: dense, aligned, of `dtype`, and centred
// in a whole frame. Usually it is that already.
absl::StatusOr<Tensor> DenseWindow(const Tensor& window, DType dtype,
                                   int64_t length) {
  const int64_t taps = window.shape()[0];
  if (taps == length) {
    const bool ready =
        window.dtype() == dtype && window.strides()[0] == 1 &&
        internal::AlignmentOf(window) == internal::kFullAlignment;
    return ready ? window : window.Cast(dtype);
  }
  NDFFT_ASSIGN_OR_RETURN(Tensor padded,
                         Tensor::Zeros(window.stream(), dtype, {length}));
  const int64_t start = (length - taps) / 2;
  NDFFT_ASSIGN_OR_RETURN(const Tensor middle,
                         padded.Slice(0, start, start + taps));
  NDFFT_RETURN_IF_ERROR(middle.CopyFrom(window));
  return padded;
}

absl::Status CheckSignal(const Tensor& signal, const Frame& frame) {
  if (IsComplex(signal.dtype()) || signal.rank() == kMaxRank) {
    return Invalid("signal is %v, but must be real, with a rank below %d",
                   signal.spec(), kMaxRank);
  }
  const int64_t samples = signal.shape().back();
  if (samples <= frame.margin) {
    return Invalid(
        "signal has %d samples, but needs more to reflect %d of them", samples,
        frame.margin);
  }
  if (samples + 2 * frame.margin < frame.length) {
    return Invalid("signal has %d samples, but needs %d to fill a frame",
                   samples, frame.length);
  }
  return absl::OkStatus();
}

absl::StatusOr<Tensor> Analyse(const Tensor& signal, const Tensor& window,
                               const StftOptions& options, Parts parts) {
  NDFFT_ASSIGN_OR_RETURN(const Frame frame,
                         ResolveFrame(signal, "signal", window, options));
  NDFFT_RETURN_IF_ERROR(CheckSignal(signal, frame));
  const int dim = signal.rank() - 1;  // Where the frames go.
  Transform transform = {
      .domain = internal::Domain::kRealToComplex,
      .axes = {{.dim = dim + 1, .length = frame.length}},
      .input = internal::OperandOf(signal),
      .framing = {{.dim = dim, .hop = frame.hop, .padding = frame.margin}}};
  internal::Operand& input = transform.input;
  const int64_t slack = input.shape.back() + 2 * frame.margin - frame.length;
  input.shape.insert(input.shape.begin() + dim, slack / frame.hop + 1);
  input.strides.insert(input.strides.begin() + dim, 0);
  Dims shape = input.shape;
  shape.back() = frame.length / 2 + 1;
  NDFFT_RETURN_IF_ERROR(
      internal::SetOutput({input.element.precision, parts}, shape, transform));
  NDFFT_ASSIGN_OR_RETURN(
      const Tensor dense,
      DenseWindow(window, internal::ComputeDType(signal.dtype()),
                  frame.length));
  return internal::RunCached<Tensor>(transform, FftEngine::kFused, signal,
                                     dense.data());
}

double Envelope(const OverlapAdd& job, const double* window, Count sample) {
  double sum = 0;
  internal::ForEachPoint(job, sample, [&](Count, Count point) {
    sum += window[point] * window[point];
  });
  return sum;
}

absl::Status CheckEnvelope(const OverlapAdd& job, const Tensor& window) {
  NDFFT_ASSIGN_OR_RETURN(const Stream host, Stream::Create(Device::Cpu()));
  NDFFT_ASSIGN_OR_RETURN(const Tensor near, window.To(host));
  NDFFT_ASSIGN_OR_RETURN(const Tensor wide, near.Cast(DType::kF64));
  // A hop may be as large as 2^32, so this is safe only as a double.
  const auto stop = static_cast<Count>(std::min(
      static_cast<double>(job.length),
      static_cast<double>(job.frame_count - 1) * static_cast<double>(job.hop) +
          static_cast<double>(job.frame_length - job.margin)));
  // Further than this from both ends, the envelope repeats with each hop.
  const Count edge = job.frame_length + job.hop;
  for (Count sample = 0; sample < stop; ++sample) {
    if (sample == edge) sample = std::max(sample, stop - edge);
    if (Envelope(job, static_cast<const double*>(wide.data()), sample) <=
        kLeastEnvelope) {
      return Invalid(
          "window cannot be inverted at hop %d: its squares must add up to "
          "more than %g at every sample, but do not at sample %d",
          job.hop, kLeastEnvelope, sample);
    }
  }
  return absl::OkStatus();
}

// Returns each frame's samples in compute precision, so that a half type is
// rounded only once.
absl::StatusOr<Tensor> InvertFrames(const Tensor& frames, int64_t length) {
  NDFFT_ASSIGN_OR_RETURN(
      Transform transform,
      internal::ResolveFft(internal::OperandOf(frames), FftKind::kRealInverse,
                           {.lengths = {length}}));
  transform.output.element =
      internal::ElementOf(internal::ComputeDType(frames.dtype()));
  return internal::RunCached<Tensor>(transform, FftEngine::kFused, frames);
}

absl::Status RunOverlapAdd(const Stream& stream, DType dtype,
                           const OverlapAdd& job) {
#ifdef NDFFT_HAS_CUDA
  if (stream.device().is_cuda()) return gpu::RunOverlapAdd(stream, dtype, job);
#endif
  cpu::RunOverlapAdd(stream, dtype, job);
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<Tensor> Stft(const Tensor& signal, const Tensor& window,
                            const StftOptions& options) {
  return Analyse(signal, window, options, Parts::kInterleaved);
}

absl::StatusOr<Tensor> PowerSpectrogram(const Tensor& signal,
                                        const Tensor& window,
                                        const StftOptions& options) {
  return Analyse(signal, window, options, Parts::kPower);
}

absl::StatusOr<Tensor> Istft(const Tensor& frames, const Tensor& window,
                             const StftOptions& options, int64_t length) {
  NDFFT_ASSIGN_OR_RETURN(const Frame frame,
                         ResolveFrame(frames, "frames", window, options));
  const int dim = frames.rank() - 2;  // Where the frames are.
  if (dim < 0 || frames.shape()[dim] == 0 ||
      frames.shape().back() != frame.length / 2 + 1) {
    return Invalid(
        "frames is %v, but must end in one or more frames of %d bins",
        frames.spec(), frame.length / 2 + 1);
  }
  if (length < 0) {
    return Invalid("length is %d, but must not be negative", length);
  }
  Dims shape(frames.shape().begin(), frames.shape().end() - 1);
  shape.back() = length;
  const DType dtype = RealDType(frames.dtype());
  NDFFT_ASSIGN_OR_RETURN(Tensor signal,
                         Tensor::Empty(frames.stream(), dtype, shape));
  if (signal.element_count() == 0) return signal;
  NDFFT_ASSIGN_OR_RETURN(
      const Tensor dense,
      DenseWindow(window, internal::ComputeDType(dtype), frame.length));
  OverlapAdd job = {.window = dense.data(),
                    .output = signal.data(),
                    .signals = signal.element_count() / length,
                    .length = length,
                    .frame_count = frames.shape()[dim],
                    .frame_length = frame.length,
                    .hop = frame.hop,
                    .margin = frame.margin};
  NDFFT_RETURN_IF_ERROR(CheckEnvelope(job, dense));
  NDFFT_ASSIGN_OR_RETURN(const Tensor pieces,
                         InvertFrames(frames, frame.length));
  job.frames = pieces.data();
  NDFFT_RETURN_IF_ERROR(RunOverlapAdd(frames.stream(), dtype, job));
  return signal;
}

}  // namespace ndfft
