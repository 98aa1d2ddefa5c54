// A product in the frequency domain: a Poisson solver, a propagator, or a
// convolution whose filter was transformed once.

#ifndef NDFFT_OPS_SPECTRAL_FILTER_H_
#define NDFFT_OPS_SPECTRAL_FILTER_H_

#include <optional>

#include "absl/status/statusor.h"
#include "ndfft/fft/operator_plan.h"
#include "ndfft/runtime/device.h"
#include "ndfft/tensor/dtype.h"
#include "ndfft/tensor/tensor.h"
#include "ndfft/tensor/tensor_spec.h"

namespace ndfft {

struct SpectralFilterOptions {
  Dims axes = {};  // As in FftOptions for Fftn.
  Dims lengths = {};
  // Whether to use rfftn and irfftn, which needs a real x. The response then
  // has length / 2 + 1 bins along the last axis listed, and the result is real.
  // If absent: whether x is real.
  std::optional<bool> onesided = {};
  std::optional<DType> precision = {};  // As in FftOptions.

  bool operator==(const SpectralFilterOptions&) const = default;
};

// Returns ifftn(fftn(x, lengths) * response), cut back to the extents of `x`
// where that was padded, as a new row-major tensor.
//
// The response is real or complex, of any precision, on the stream of `x` and
// of its rank. It is broadcast wherever its extent is 1, and so is `x` along
// the dimensions that are not transformed.
//
// Returns InvalidArgument if those rules are broken, and otherwise the errors
// of OperatorPlan. Thread-safe. Uses the plan cache.
absl::StatusOr<Tensor> SpectralFilter(
    const Tensor& x, const Tensor& response,
    const SpectralFilterOptions& options = {});

// Returns the type and shape of the result, with no strides. Needs no device.
absl::StatusOr<TensorSpec> InferSpectralFilterOutput(
    const TensorSpec& x, const TensorSpec& response,
    const SpectralFilterOptions& options = {});

// Identical views of x and the output run in place.
class SpectralFilterPlan : public OperatorPlan {
 public:
  // `output_strides` are row-major if empty.
  static absl::StatusOr<SpectralFilterPlan> Create(
      Device device, const TensorSpec& x, const TensorSpec& response,
      const SpectralFilterOptions& options = {}, DimSpan output_strides = {});

 private:
  friend OperatorPlan;
  using OperatorPlan::OperatorPlan;
};

}  // namespace ndfft

#endif  // NDFFT_OPS_SPECTRAL_FILTER_H_
