#include "ndfft/ops/fft.h"

#include "absl/status/statusor.h"
#include "ndfft/ops/one_shot.h"

namespace ndfft {

using internal::RunFft;

absl::StatusOr<Tensor> Fft(const Tensor& input, const FftOptions& options) {
  return RunFft<Tensor>(input, FftKind::kComplexForward, options, 1);
}

absl::StatusOr<Tensor> Ifft(const Tensor& input, const FftOptions& options) {
  return RunFft<Tensor>(input, FftKind::kComplexInverse, options, 1);
}

absl::StatusOr<Tensor> Rfft(const Tensor& input, const FftOptions& options) {
  return RunFft<Tensor>(input, FftKind::kRealForward, options, 1);
}

absl::StatusOr<Tensor> Irfft(const Tensor& input, const FftOptions& options) {
  return RunFft<Tensor>(input, FftKind::kRealInverse, options, 1);
}

absl::StatusOr<Tensor> Hfft(const Tensor& input, const FftOptions& options) {
  return RunFft<Tensor>(input, FftKind::kHermitianForward, options, 1);
}

absl::StatusOr<Tensor> Ihfft(const Tensor& input, const FftOptions& options) {
  return RunFft<Tensor>(input, FftKind::kHermitianInverse, options, 1);
}

absl::StatusOr<Tensor> Fft2(const Tensor& input, const FftOptions& options) {
  return RunFft<Tensor>(input, FftKind::kComplexForward, options, 2);
}

absl::StatusOr<Tensor> Ifft2(const Tensor& input, const FftOptions& options) {
  return RunFft<Tensor>(input, FftKind::kComplexInverse, options, 2);
}

absl::StatusOr<Tensor> Rfft2(const Tensor& input, const FftOptions& options) {
  return RunFft<Tensor>(input, FftKind::kRealForward, options, 2);
}

absl::StatusOr<Tensor> Irfft2(const Tensor& input, const FftOptions& options) {
  return RunFft<Tensor>(input, FftKind::kRealInverse, options, 2);
}

absl::StatusOr<Tensor> Hfft2(const Tensor& input, const FftOptions& options) {
  return RunFft<Tensor>(input, FftKind::kHermitianForward, options, 2);
}

absl::StatusOr<Tensor> Ihfft2(const Tensor& input, const FftOptions& options) {
  return RunFft<Tensor>(input, FftKind::kHermitianInverse, options, 2);
}

absl::StatusOr<Tensor> Fft3(const Tensor& input, const FftOptions& options) {
  return RunFft<Tensor>(input, FftKind::kComplexForward, options, 3);
}

absl::StatusOr<Tensor> Ifft3(const Tensor& input, const FftOptions& options) {
  return RunFft<Tensor>(input, FftKind::kComplexInverse, options, 3);
}

absl::StatusOr<Tensor> Fftn(const Tensor& input, const FftOptions& options) {
  return RunFft<Tensor>(input, FftKind::kComplexForward, options);
}

absl::StatusOr<Tensor> Ifftn(const Tensor& input, const FftOptions& options) {
  return RunFft<Tensor>(input, FftKind::kComplexInverse, options);
}

absl::StatusOr<Tensor> Rfftn(const Tensor& input, const FftOptions& options) {
  return RunFft<Tensor>(input, FftKind::kRealForward, options);
}

absl::StatusOr<Tensor> Irfftn(const Tensor& input, const FftOptions& options) {
  return RunFft<Tensor>(input, FftKind::kRealInverse, options);
}

absl::StatusOr<Tensor> Hfftn(const Tensor& input, const FftOptions& options) {
  return RunFft<Tensor>(input, FftKind::kHermitianForward, options);
}

absl::StatusOr<Tensor> Ihfftn(const Tensor& input, const FftOptions& options) {
  return RunFft<Tensor>(input, FftKind::kHermitianInverse, options);
}

}  // namespace ndfft
