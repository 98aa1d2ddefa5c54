// What the plans of all operators do with their resolved arguments.

#ifndef NDFFT_FFT_PLANNING_H_
#define NDFFT_FFT_PLANNING_H_

#include <memory>
#include <string_view>

#include "absl/status/statusor.h"
#include "ndfft/fft/ir/transform.h"
#include "ndfft/fft/options.h"
#include "ndfft/runtime/device.h"
#include "ndfft/tensor/tensor_spec.h"

namespace ndfft::internal {

class Plan;

// Checks `spec`, which the message calls `name`.
absl::StatusOr<Operand> OperandFor(const TensorSpec& spec,
                                   std::string_view name);

// Returns `given` as checked strides of `operand`, or its own if it is empty.
absl::StatusOr<Dims> StridesFor(const Operand& operand, DimSpan given,
                                std::string_view name);

// The type and shape of the output.
absl::StatusOr<TensorSpec> InferOutput(
    const absl::StatusOr<Transform>& resolved);

// Strides that are empty are those of the transform; the imaginary plane's are
// then the real one's.
absl::StatusOr<std::shared_ptr<const Plan>> CreatePlan(
    Device device, absl::StatusOr<Transform> resolved, DimSpan output_strides,
    DimSpan output_imag_strides = {}, FftEngine engine = FftEngine::kAuto);

}  // namespace ndfft::internal

#endif  // NDFFT_FFT_PLANNING_H_
