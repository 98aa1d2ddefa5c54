// The gradient of every transform is a transform. Complex values count as pairs
// of reals.

#ifndef NDFFT_FFT_CALL_GRADIENT_H_
#define NDFFT_FFT_CALL_GRADIENT_H_

#include "absl/status/statusor.h"
#include "ndfft/fft/ir/transform.h"

namespace ndfft::internal {

// Whether the output is linear in each operand, the window aside.
inline bool IsLinear(const Transform& transform) {
  return transform.output.element.parts != Parts::kPower;
}

// Returns the transform that OperatorPlan::GradientPlan describes, between
// row-major operands, or InvalidArgument if operand `which` has no gradient.
absl::StatusOr<Transform> GradientOf(const Transform& transform, int which);

}  // namespace ndfft::internal

#endif  // NDFFT_FFT_CALL_GRADIENT_H_
