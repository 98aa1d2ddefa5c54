// The operators beyond the FFTs in one form, so that one check serves them all.

#ifndef NDFFT_TESTING_SUITE_OPERATIONS_H_
#define NDFFT_TESTING_SUITE_OPERATIONS_H_

#include <cstdint>
#include <functional>
#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "ndfft/fft/operator_plan.h"
#include "ndfft/ops/convolve.h"
#include "ndfft/ops/dct.h"
#include "ndfft/ops/spectral_filter.h"
#include "ndfft/ops/stft.h"
#include "ndfft/runtime/device.h"
#include "ndfft/tensor/dtype.h"
#include "ndfft/tensor/tensor.h"
#include "ndfft/tensor/tensor_spec.h"
#include "ndfft/testing/host_array.h"
#include "ndfft/testing/suite/accuracy.h"

namespace ndfft::testing {

// An operator with its options. Each function takes all of its operands.
struct Operation {
  using Specs = absl::Span<const TensorSpec>;
  using Arrays = absl::Span<const HostArray>;

  std::string name;
  std::optional<DType> precision;
  bool has_window = false;  // As its second operand.
  bool quadratic = false;   // Otherwise it is linear in each operand.

  // The library.
  std::function<absl::StatusOr<Tensor>(absl::Span<const Tensor>)> call;
  std::function<absl::StatusOr<TensorSpec>(Specs)> infer;
  std::function<absl::StatusOr<OperatorPlan>(Device, Specs,
                                             DimSpan output_strides)>
      plan;

  // What it must give. `accuracy` leaves the types to its caller.
  std::function<bool(Specs)> is_complex;
  std::function<HostArray(Arrays)> reference;
  std::function<Accuracy(Arrays)> accuracy;
};

// The options must list their axes, and give the hop and the frame's length.
Operation DctOperation(DctKind kind, const DctOptions& options);
Operation FilterOperation(const SpectralFilterOptions& options);
Operation ConvolveOperation(ConvolveKind kind, const ConvolveOptions& options);
Operation StftOperation(StftKind kind, const StftOptions& options);
Operation IstftOperation(const StftOptions& options, int64_t length);

}  // namespace ndfft::testing

#endif  // NDFFT_TESTING_SUITE_OPERATIONS_H_
