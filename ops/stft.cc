#include "ndfft/ops/stft.h"

#include <algorithm>
#include <cstdint>
#include <string_view>
#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "ndfft/fft/arguments.h"
#include "ndfft/fft/call/invalid.h"
#include "ndfft/fft/call/operands.h"
#include "ndfft/fft/ir/transform.h"
#include "ndfft/fft/planning.h"
#include "ndfft/ops/envelope.h"
#include "ndfft/ops/one_shot.h"
#include "ndfft/runtime/queue.h"
#include "ndfft/runtime/status_macros.h"
#include "ndfft/tensor/layout.h"

namespace ndfft {
namespace {

using internal::Domain;
using internal::Framing;
using internal::Invalid;
using internal::Operand;
using internal::OperandFor;
using internal::OperandOf;
using internal::Parts;
using internal::Precision;
using internal::Transform;

struct Frame {
  int64_t length;
  Framing framing;
};

absl::StatusOr<Frame> ResolveFrame(Operand window, const StftOptions& options) {
  if (window.shape.size() != 1 || window.element.parts != Parts::kReal ||
      window.shape[0] == 0) {
    return Invalid("window is %s, but must be real, 1-D and not empty",
                   Describe(window));
  }
  const int64_t taps = window.shape[0];
  const int64_t length = options.fft_length != 0 ? options.fft_length : taps;
  NDFFT_RETURN_IF_ERROR(internal::CheckLength(length, "fft_length"));
  if (length < taps) {
    return Invalid("fft_length is %d, but must be at least the window's %d",
                   length, taps);
  }
  const int64_t hop =
      options.hop != 0 ? options.hop : std::max<int64_t>(length / 4, 1);
  NDFFT_RETURN_IF_ERROR(internal::CheckLength(hop, "hop"));
  NDFFT_RETURN_IF_ERROR(
      internal::CheckEnum(options.edges, StftEdges::kZero, "edges"));
  return Frame{length,
               {.window = std::move(window),
                .hop = hop,
                .margin = options.center ? length / 2 : 0}};
}

absl::Status CheckSignal(const Operand& signal, const Frame& frame,
                         bool onesided) {
  if (signal.shape.size() == kMaxRank) {
    return Invalid("signal is %s, but must have a rank below %d",
                   Describe(signal), kMaxRank);
  }
  if (onesided && signal.element.parts != Parts::kReal) {
    return Invalid("signal is %s, but onesided needs real values",
                   Describe(signal));
  }
  const int64_t samples = signal.shape.back();
  const int64_t margin = frame.framing.margin;
  if (frame.framing.reflects && samples <= margin) {
    return Invalid(
        "signal has %d samples, but needs more to reflect %d of them", samples,
        margin);
  }
  if (samples + 2 * margin < frame.length) {
    return Invalid("signal has %d samples, but needs %d to fill a frame",
                   samples, frame.length - 2 * margin);
  }
  return absl::OkStatus();
}

absl::StatusOr<Transform> ResolveStft(Operand signal, Operand window,
                                      StftKind kind,
                                      const StftOptions& options) {
  NDFFT_RETURN_IF_ERROR(internal::CheckEnum(kind, StftKind::kPower, "kind"));
  NDFFT_ASSIGN_OR_RETURN(Frame frame, ResolveFrame(std::move(window), options));
  NDFFT_ASSIGN_OR_RETURN(const Precision precision,
                         ResultPrecision(signal, options.precision));
  Framing& framing = frame.framing;
  framing.cuts_input = true;
  framing.reflects = options.edges == StftEdges::kReflect;
  const bool onesided =
      options.onesided.value_or(signal.element.parts == Parts::kReal);
  NDFFT_RETURN_IF_ERROR(CheckSignal(signal, frame, onesided));

  Dims shape = signal.shape;
  shape.back() =
      (shape.back() + 2 * framing.margin - frame.length) / framing.hop + 1;
  shape.push_back(onesided ? frame.length / 2 + 1 : frame.length);
  Transform transform = {
      .domain = onesided ? Domain::kRealToComplex : Domain::kComplex,
      .axes = {{.dim = static_cast<int>(signal.shape.size()),
                .length = frame.length}},
      .input = std::move(signal),
      .framing = std::move(framing)};
  const Parts parts =
      kind == StftKind::kPower ? Parts::kPower : Parts::kInterleaved;
  NDFFT_RETURN_IF_ERROR(SetOutput({precision, parts}, shape, transform));
  return transform;
}

absl::StatusOr<Transform> ResolveIstft(Operand frames, Operand window,
                                       const StftOptions& options,
                                       int64_t length) {
  NDFFT_ASSIGN_OR_RETURN(Frame frame, ResolveFrame(std::move(window), options));
  NDFFT_ASSIGN_OR_RETURN(const Precision precision,
                         ResultPrecision(frames, options.precision));
  const bool onesided = options.onesided.value_or(true);
  const int64_t bins = onesided ? frame.length / 2 + 1 : frame.length;
  const int dim = static_cast<int>(frames.shape.size()) - 1;  // Of the bins.
  if (dim < 1 || frames.shape[dim - 1] == 0 || frames.shape[dim] != bins) {
    return Invalid(
        "frames is %s, but must end in one or more frames of %d bins",
        Describe(frames), bins);
  }
  if (length < 0) {
    return Invalid("length is %d, but must not be negative", length);
  }
  Dims shape(frames.shape.begin(), frames.shape.end() - 1);
  shape.back() = length;
  frame.framing.normalizes = frame.framing.joins_output = true;
  Transform transform = {
      .domain = onesided ? Domain::kComplexToReal : Domain::kComplex,
      .inverse = true,
      .scale = 1 / static_cast<double>(frame.length),
      .axes = {{.dim = dim, .length = frame.length}},
      .input = std::move(frames),
      .framing = std::move(frame.framing)};
  NDFFT_RETURN_IF_ERROR(
      SetOutput({precision, onesided ? Parts::kReal : Parts::kInterleaved},
                shape, transform));
  return transform;
}

absl::StatusOr<Transform> ResolveStft(const TensorSpec& signal,
                                      const TensorSpec& window, StftKind kind,
                                      const StftOptions& options) {
  NDFFT_ASSIGN_OR_RETURN(Operand first, OperandFor(signal, "signal"));
  NDFFT_ASSIGN_OR_RETURN(Operand second, OperandFor(window, "window"));
  return ResolveStft(std::move(first), std::move(second), kind, options);
}

absl::StatusOr<Transform> ResolveIstft(const TensorSpec& frames,
                                       const TensorSpec& window,
                                       const StftOptions& options,
                                       int64_t length) {
  NDFFT_ASSIGN_OR_RETURN(Operand first, OperandFor(frames, "frames"));
  NDFFT_ASSIGN_OR_RETURN(Operand second, OperandFor(window, "window"));
  return ResolveIstft(std::move(first), std::move(second), options, length);
}

absl::StatusOr<Tensor> Analyse(const Tensor& signal, const Tensor& window,
                               StftKind kind, const StftOptions& options) {
  NDFFT_RETURN_IF_ERROR(
      internal::CheckSameStream(signal, "signal", window, "window"));
  return internal::RunOnce(
      ResolveStft(OperandOf(signal), OperandOf(window), kind, options),
      {signal, window});
}

}  // namespace

absl::StatusOr<Tensor> Stft(const Tensor& signal, const Tensor& window,
                            const StftOptions& options) {
  return Analyse(signal, window, StftKind::kSpectrum, options);
}

absl::StatusOr<Tensor> PowerSpectrogram(const Tensor& signal,
                                        const Tensor& window,
                                        const StftOptions& options) {
  return Analyse(signal, window, StftKind::kPower, options);
}

absl::StatusOr<Tensor> Istft(const Tensor& frames, const Tensor& window,
                             const StftOptions& options, int64_t length) {
  NDFFT_RETURN_IF_ERROR(
      internal::CheckSameStream(frames, "frames", window, "window"));
  const absl::StatusOr<Transform> istft =
      ResolveIstft(OperandOf(frames), OperandOf(window), options, length);
  if (istft.ok() && internal::ElementCount(istft->output.shape) != 0 &&
      !internal::IsCapturing(frames.stream())) {
    NDFFT_RETURN_IF_ERROR(CheckEnvelope(*istft, window));
  }
  return internal::RunOnce(istft, {frames, window});
}

absl::StatusOr<TensorSpec> InferStftOutput(const TensorSpec& signal,
                                           const TensorSpec& window,
                                           StftKind kind,
                                           const StftOptions& options) {
  return InferOutput(ResolveStft(signal, window, kind, options));
}

absl::StatusOr<TensorSpec> InferIstftOutput(const TensorSpec& frames,
                                            const TensorSpec& window,
                                            const StftOptions& options,
                                            int64_t length) {
  return InferOutput(ResolveIstft(frames, window, options, length));
}

absl::StatusOr<StftPlan> StftPlan::Create(
    Device device, const TensorSpec& signal, const TensorSpec& window,
    StftKind kind, const StftOptions& options, DimSpan output_strides) {
  return As<StftPlan>(CreatePlan(
      device, ResolveStft(signal, window, kind, options), output_strides));
}

absl::StatusOr<StftPlan> StftPlan::Adjoint() const {
  return As<StftPlan>(SharedAdjoint());
}

absl::StatusOr<IstftPlan> IstftPlan::Create(
    Device device, const TensorSpec& frames, const TensorSpec& window,
    const StftOptions& options, int64_t length, DimSpan output_strides) {
  return As<IstftPlan>(CreatePlan(
      device, ResolveIstft(frames, window, options, length), output_strides));
}

absl::StatusOr<IstftPlan> IstftPlan::Adjoint() const {
  return As<IstftPlan>(SharedAdjoint());
}

}  // namespace ndfft
