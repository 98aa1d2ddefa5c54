// Linear convolution and correlation through the FFT.

#ifndef NDFFT_OPS_CONVOLVE_H_
#define NDFFT_OPS_CONVOLVE_H_

#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "ndfft/fft/operator_plan.h"
#include "ndfft/runtime/device.h"
#include "ndfft/tensor/dtype.h"
#include "ndfft/tensor/tensor.h"
#include "ndfft/tensor/tensor_spec.h"

namespace ndfft {

// How much of the result to keep along an axis with extents n in a and m in b.
enum class ConvolveMode {
  kFull,   // All n + m - 1 values.
  kSame,   // The middle n.
  kValid,  // The |n - m| + 1 to which no padding contributes.
};

struct ConvolveOptions {
  Dims axes = {};  // Unique, and negative to count from the end. Empty: all.
  ConvolveMode mode = ConvolveMode::kFull;
  std::optional<DType> precision = {};  // As in FftOptions.

  bool operator==(const ConvolveOptions&) const = default;
};

// Returns the convolution of `a` and `b` over the axes, with the values of
// scipy.signal.fftconvolve, as a new row-major tensor. It is real if both are.
//
// The operands have one rank and stream, and any types and strides. Along the
// other dimensions their extents are equal, or one is 1 and is broadcast, in
// every mode. For kValid, one operand must be at least as large as the other
// along every axis where neither has extent 1.
//
// Returns InvalidArgument if those rules are broken, if an axis is empty, or if
// a result would reach 2^32 along an axis that needs a transform, and
// otherwise the errors of OperatorPlan. Thread-safe. Uses the plan cache.
absl::StatusOr<Tensor> Convolve(const Tensor& a, const Tensor& b,
                                const ConvolveOptions& options = {});

// Returns Convolve(a, conj(flip(b, axes))), with no copy of `b`.
absl::StatusOr<Tensor> Correlate(const Tensor& a, const Tensor& b,
                                 const ConvolveOptions& options = {});

// Which of the two operators a plan computes.
enum class ConvolveKind { kConvolve, kCorrelate };

// Returns the type and shape of the result of either, with no strides. Needs no
// device.
absl::StatusOr<TensorSpec> InferConvolveOutput(
    const TensorSpec& a, const TensorSpec& b,
    const ConvolveOptions& options = {});

class ConvolvePlan : public OperatorPlan {
 public:
  // `output_strides` are row-major if empty.
  static absl::StatusOr<ConvolvePlan> Create(
      Device device, const TensorSpec& a, const TensorSpec& b,
      ConvolveKind kind, const ConvolveOptions& options = {},
      DimSpan output_strides = {});

 private:
  friend OperatorPlan;
  using OperatorPlan::OperatorPlan;
};

std::string ToString(ConvolveMode mode);

template <typename Sink>
void AbslStringify(Sink& sink, ConvolveMode mode) {
  sink.Append(ToString(mode));
}

}  // namespace ndfft

#endif  // NDFFT_OPS_CONVOLVE_H_
