// The short-time Fourier transform and its inverse.
//
// A window is a real 1-D tensor of any precision, on the stream of the other
// operand. One that is shorter than the frame is centred in it. Results are new
// row-major tensors, with the precision of the first operand.
//
// All functions are thread-safe and use the plan cache. They return
// InvalidArgument if a rule here is broken, and otherwise the errors of
// NdFftPlan.

#ifndef NDFFT_OPS_STFT_H_
#define NDFFT_OPS_STFT_H_

#include <cstdint>

#include "absl/status/statusor.h"
#include "ndfft/tensor/tensor.h"

namespace ndfft {

struct StftOptions {
  // Samples from one frame to the next. If 0, a quarter of a frame.
  int64_t hop = 0;
  // Samples in a frame, no fewer than the window's. If 0, the window's.
  int64_t fft_length = 0;
  // Whether frame f is centred on sample f * hop, or starts there. Centring
  // reflects fft_length / 2 samples at each end, so the signal must be longer
  // than that. Without it the signal must fill a frame.
  bool center = true;

  bool operator==(const StftOptions&) const = default;
};

// Takes a real signal [..., samples] to its one-sided, unscaled spectra
// [..., frames, fft_length / 2 + 1]. The values are those of torch.stft.
absl::StatusOr<Tensor> Stft(const Tensor& signal, const Tensor& window,
                            const StftOptions& options = {});

// Returns the squared magnitudes of Stft, which is never stored.
absl::StatusOr<Tensor> PowerSpectrogram(const Tensor& signal,
                                        const Tensor& window,
                                        const StftOptions& options = {});

// Takes spectra [..., frames, bins] back to a signal [..., length], as
// torch.istft does. Samples past the last frame are zero.
//
// The squares of the overlapping windows must add up to more than 1e-11 at
// every other sample. To check that, the call reads the window, so it waits for
// the stream, and returns FailedPrecondition during a CUDA graph capture.
absl::StatusOr<Tensor> Istft(const Tensor& frames, const Tensor& window,
                             const StftOptions& options, int64_t length);

}  // namespace ndfft

#endif  // NDFFT_OPS_STFT_H_
