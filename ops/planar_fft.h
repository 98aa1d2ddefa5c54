// The N-D operators of fft.h, with complex values in two real planes.
//
// The planes of an input may have different strides. If their shapes, types or
// streams differ, the result is InvalidArgument.

#ifndef NDFFT_OPS_PLANAR_FFT_H_
#define NDFFT_OPS_PLANAR_FFT_H_

#include "absl/status/statusor.h"
#include "ndfft/fft/options.h"
#include "ndfft/tensor/tensor.h"

namespace ndfft::planar {

absl::StatusOr<PlanarTensor> Fftn(const PlanarTensor& input,
                                  const FftOptions& options = {});
absl::StatusOr<PlanarTensor> Ifftn(const PlanarTensor& input,
                                   const FftOptions& options = {});
absl::StatusOr<PlanarTensor> Rfftn(const Tensor& input,
                                   const FftOptions& options = {});
absl::StatusOr<Tensor> Irfftn(const PlanarTensor& input,
                              const FftOptions& options = {});
absl::StatusOr<Tensor> Hfftn(const PlanarTensor& input,
                             const FftOptions& options = {});
absl::StatusOr<PlanarTensor> Ihfftn(const Tensor& input,
                                    const FftOptions& options = {});

}  // namespace ndfft::planar

#endif  // NDFFT_OPS_PLANAR_FFT_H_
