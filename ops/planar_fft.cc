#include "ndfft/ops/planar_fft.h"

#include "absl/status/statusor.h"
#include "ndfft/ops/one_shot.h"

namespace ndfft::planar {

using internal::RunFft;

absl::StatusOr<PlanarTensor> Fftn(const PlanarTensor& input,
                                  const FftOptions& options) {
  return RunFft<PlanarTensor>(input, FftKind::kComplexForward, options);
}

absl::StatusOr<PlanarTensor> Ifftn(const PlanarTensor& input,
                                   const FftOptions& options) {
  return RunFft<PlanarTensor>(input, FftKind::kComplexInverse, options);
}

absl::StatusOr<PlanarTensor> Rfftn(const Tensor& input,
                                   const FftOptions& options) {
  return RunFft<PlanarTensor>(input, FftKind::kRealForward, options);
}

absl::StatusOr<Tensor> Irfftn(const PlanarTensor& input,
                              const FftOptions& options) {
  return RunFft<Tensor>(input, FftKind::kRealInverse, options);
}

absl::StatusOr<Tensor> Hfftn(const PlanarTensor& input,
                             const FftOptions& options) {
  return RunFft<Tensor>(input, FftKind::kHermitianForward, options);
}

absl::StatusOr<PlanarTensor> Ihfftn(const Tensor& input,
                                    const FftOptions& options) {
  return RunFft<PlanarTensor>(input, FftKind::kHermitianInverse, options);
}

}  // namespace ndfft::planar
