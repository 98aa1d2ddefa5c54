// The FFT family, with the names and the values of scipy.fft.
//
//   auto spectrum = Rfft2(image, {.norm = FftNorm::kOrtho});
//
// The input may have any strides, and is never written. The result is a new
// row-major tensor of the same precision, on the input's stream. A real input
// is fine where a complex one is expected. The operators of one kind differ
// only in their default axes.
//
// Thread-safe. Plans are kept in the cache of cache.h. Errors are those of
// NdFftPlan.

#ifndef NDFFT_OPS_FFT_H_
#define NDFFT_OPS_FFT_H_

#include "absl/status/statusor.h"
#include "ndfft/fft/options.h"
#include "ndfft/tensor/tensor.h"

namespace ndfft {

// By default, over the last axis.
absl::StatusOr<Tensor> Fft(const Tensor& input, const FftOptions& options = {});
absl::StatusOr<Tensor> Ifft(const Tensor& input,
                            const FftOptions& options = {});
absl::StatusOr<Tensor> Rfft(const Tensor& input,
                            const FftOptions& options = {});
absl::StatusOr<Tensor> Irfft(const Tensor& input,
                             const FftOptions& options = {});
absl::StatusOr<Tensor> Hfft(const Tensor& input,
                            const FftOptions& options = {});
absl::StatusOr<Tensor> Ihfft(const Tensor& input,
                             const FftOptions& options = {});

// By default, over the last two axes.
absl::StatusOr<Tensor> Fft2(const Tensor& input,
                            const FftOptions& options = {});
absl::StatusOr<Tensor> Ifft2(const Tensor& input,
                             const FftOptions& options = {});
absl::StatusOr<Tensor> Rfft2(const Tensor& input,
                             const FftOptions& options = {});
absl::StatusOr<Tensor> Irfft2(const Tensor& input,
                              const FftOptions& options = {});
absl::StatusOr<Tensor> Hfft2(const Tensor& input,
                             const FftOptions& options = {});
absl::StatusOr<Tensor> Ihfft2(const Tensor& input,
                              const FftOptions& options = {});

// By default, over the last three axes.
absl::StatusOr<Tensor> Fft3(const Tensor& input,
                            const FftOptions& options = {});
absl::StatusOr<Tensor> Ifft3(const Tensor& input,
                             const FftOptions& options = {});

// By default, over all axes, or the last `options.lengths.size()`.
absl::StatusOr<Tensor> Fftn(const Tensor& input,
                            const FftOptions& options = {});
absl::StatusOr<Tensor> Ifftn(const Tensor& input,
                             const FftOptions& options = {});
absl::StatusOr<Tensor> Rfftn(const Tensor& input,
                             const FftOptions& options = {});
absl::StatusOr<Tensor> Irfftn(const Tensor& input,
                              const FftOptions& options = {});
absl::StatusOr<Tensor> Hfftn(const Tensor& input,
                             const FftOptions& options = {});
absl::StatusOr<Tensor> Ihfftn(const Tensor& input,
                              const FftOptions& options = {});

}  // namespace ndfft

#endif  // NDFFT_OPS_FFT_H_
