// The short-time Fourier transform and its inverse.
//
// A window is a real 1-D tensor of any type, on the stream of the other
// operand. It is rounded to the precision in which the call computes, and has
// no say in that. One that is shorter than the frame is centred in it. Results
// are new row-major tensors.
//
// All functions are thread-safe and use the plan cache. They return
// InvalidArgument if a rule here is broken, and otherwise the errors of
// OperatorPlan.

#ifndef NDFFT_OPS_STFT_H_
#define NDFFT_OPS_STFT_H_

#include <cstdint>
#include <optional>

#include "absl/status/statusor.h"
#include "ndfft/fft/operator_plan.h"
#include "ndfft/runtime/device.h"
#include "ndfft/tensor/dtype.h"
#include "ndfft/tensor/tensor.h"
#include "ndfft/tensor/tensor_spec.h"

namespace ndfft {

// What lies beyond the ends of a centred signal.
enum class StftEdges {
  kReflect,  // Its mirror image. The signal must be longer than half a frame.
  kZero,
};

struct StftOptions {
  // Samples from one frame to the next. If 0, a quarter of a frame.
  int64_t hop = 0;
  // Samples in a frame, no fewer than the window's. If 0, the window's.
  int64_t fft_length = 0;
  // Whether frame f is centred on sample f * hop, or starts there. Centring
  // adds fft_length / 2 samples at each end. The signal, with those, must fill
  // a frame.
  bool center = true;
  // Whether a frame has fft_length / 2 + 1 bins and the signal is real, or all
  // fft_length bins. If absent: true, unless Stft is given a complex signal.
  std::optional<bool> onesided = {};
  StftEdges edges = StftEdges::kReflect;  // Istft has no use for it.
  std::optional<DType> precision = {};    // As in FftOptions.

  bool operator==(const StftOptions&) const = default;
};

// Takes a signal [..., samples] to its unscaled spectra [..., frames, bins].
// The values are those of torch.stft.
absl::StatusOr<Tensor> Stft(const Tensor& signal, const Tensor& window,
                            const StftOptions& options = {});

// Returns the squared magnitudes of Stft, which is never stored.
absl::StatusOr<Tensor> PowerSpectrogram(const Tensor& signal,
                                        const Tensor& window,
                                        const StftOptions& options = {});

// Takes spectra [..., frames, bins] back to a signal [..., length], as
// torch.istft does. The signal is complex unless they are one-sided. A sample
// at which the squares of the overlapping windows add up to 1e-11 or less is
// zero, as are those past the last frame.
//
// Such samples are refused unless they lie at the ends of the frames' span. To
// check that, the call reads the window, and so waits for the stream. It skips
// the check during a CUDA graph capture.
absl::StatusOr<Tensor> Istft(const Tensor& frames, const Tensor& window,
                             const StftOptions& options, int64_t length);

// Which of Stft and PowerSpectrogram a plan computes.
enum class StftKind { kSpectrum, kPower };

// These return the type and shape of the result, with no strides. They need no
// device.
absl::StatusOr<TensorSpec> InferStftOutput(const TensorSpec& signal,
                                           const TensorSpec& window,
                                           StftKind kind,
                                           const StftOptions& options = {});
absl::StatusOr<TensorSpec> InferIstftOutput(const TensorSpec& frames,
                                            const TensorSpec& window,
                                            const StftOptions& options,
                                            int64_t length);

class StftPlan : public OperatorPlan {
 public:
  // `output_strides` are row-major if empty.
  static absl::StatusOr<StftPlan> Create(Device device,
                                         const TensorSpec& signal,
                                         const TensorSpec& window,
                                         StftKind kind,
                                         const StftOptions& options = {},
                                         DimSpan output_strides = {});

  // The plan that takes a gradient of the spectra, and the window, to that of
  // the signal. Returns InvalidArgument for kPower, which has Gradient.
  absl::StatusOr<StftPlan> Adjoint() const;

 private:
  friend OperatorPlan;
  using OperatorPlan::OperatorPlan;
};

// Unlike Istft, it never reads the window on the host, and refuses none.
class IstftPlan : public OperatorPlan {
 public:
  // `output_strides` are row-major if empty.
  static absl::StatusOr<IstftPlan> Create(
      Device device, const TensorSpec& frames, const TensorSpec& window,
      const StftOptions& options, int64_t length, DimSpan output_strides = {});

  // The plan that takes a gradient of the signal, and the window, to that of
  // the frames.
  absl::StatusOr<IstftPlan> Adjoint() const;

 private:
  friend OperatorPlan;
  using OperatorPlan::OperatorPlan;
};

}  // namespace ndfft

#endif  // NDFFT_OPS_STFT_H_
