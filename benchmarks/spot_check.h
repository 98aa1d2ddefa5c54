// Checks a large result at a few points, against direct sums on the host. It
// keeps a wrong result from being timed; the tests hold the accuracy bounds.

#ifndef NDFFT_BENCHMARKS_SPOT_CHECK_H_
#define NDFFT_BENCHMARKS_SPOT_CHECK_H_

#include <complex>
#include <cstdint>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "ndfft/benchmarks/random_input.h"
#include "ndfft/benchmarks/workload.h"
#include "ndfft/tensor/tensor.h"
#include "ndfft/tensor/tensor_spec.h"

namespace ndfft::benchmarks {

// The right values at up to 64 points, which are spread over an output and
// include its last. Construction does all the sums and touches no device.
class SpotCheck {
 public:
  // For the transform of `input` by `workload`.
  SpotCheck(const Workload& workload, const RandomInput& input);

  // For any output. `expected` maps an index to the value there, at a cost of
  // about `terms` products: the dearer, the fewer points.
  SpotCheck(const TensorSpec& output, int64_t terms,
            absl::FunctionRef<std::complex<double>(DimSpan)> expected);

  // Returns the relative L2 error of a row-major result at the points, or
  // DataLoss if its shape or type is wrong or rounding cannot explain the
  // error.
  absl::StatusOr<double> Verify(const Tensor& output) const;
  absl::StatusOr<double> Verify(const PlanarTensor& output) const;

 private:
  using Values = std::vector<std::complex<double>>;

  absl::StatusOr<Values> Read(const Tensor& output, DType dtype) const;
  absl::StatusOr<double> Compare(const Values& actual) const;

  TensorSpec output_;
  int64_t first_ = 0;  // The points, as row-major offsets.
  int64_t step_ = 1;
  Values expected_;
};

}  // namespace ndfft::benchmarks

#endif  // NDFFT_BENCHMARKS_SPOT_CHECK_H_
