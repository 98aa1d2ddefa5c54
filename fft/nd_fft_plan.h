// A transform that is planned once and run many times.
//
//   auto plan = NdFftPlan::Create(images, FftKind::kRealForward,
//                                 {.axes = {1, 2}});
//   auto spectra = plan->Execute(images);

#ifndef NDFFT_FFT_ND_FFT_PLAN_H_
#define NDFFT_FFT_ND_FFT_PLAN_H_

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "ndfft/fft/operator_plan.h"
#include "ndfft/fft/options.h"
#include "ndfft/runtime/device.h"
#include "ndfft/tensor/tensor.h"
#include "ndfft/tensor/tensor_spec.h"

namespace ndfft {

// Returns the type and shape of the transform of `input`, with no strides: new
// outputs are row-major. Needs no device.
//
// Returns InvalidArgument if the arguments break a rule in options.h, if a
// complex input meets a kind that takes real values, or if a count overflows.
absl::StatusOr<TensorSpec> InferFftOutput(const TensorSpec& input, FftKind kind,
                                          const FftOptions& options = {});

// The strides of a planar plan that its input's spec does not give.
struct PlanarStrides {
  Dims input_imag = {};   // If empty, those of the input's real plane.
  Dims output = {};       // If empty, row-major.
  Dims output_imag = {};  // If empty, `output`.

  bool operator==(const PlanarStrides&) const = default;
};

// Beside what OperatorPlan allows, a call may give planes in place of
// interleaved values, or the reverse. The first such call may compile.
//
// Identical views of input and output run in place, except in the adjoint of a
// truncation. So do the real kinds in FFTW's padded layout: the halved axis has
// stride 1, and each line starts at one address in both tensors.
class NdFftPlan : public OperatorPlan {
 public:
  // Returns the errors of InferFftOutput, and InvalidArgument if the engine
  // cannot do the job or `output_strides` (row-major if empty) break the rule
  // of ExecuteInto.
  static absl::StatusOr<NdFftPlan> Create(Device device,
                                          const TensorSpec& input, FftKind kind,
                                          const FftOptions& options = {},
                                          DimSpan output_strides = {});
  static absl::StatusOr<NdFftPlan> Create(const Tensor& like, FftKind kind,
                                          const FftOptions& options = {});

  // Plan for planar data wherever values are complex. `input` has a real type:
  // it is the real plane, or the whole input of a kind that takes real values.
  static absl::StatusOr<NdFftPlan> CreatePlanar(
      Device device, const TensorSpec& input, FftKind kind,
      const FftOptions& options = {}, const PlanarStrides& strides = {});
  static absl::StatusOr<NdFftPlan> Create(const PlanarTensor& like,
                                          FftKind kind,
                                          const FftOptions& options = {});

  // These hide the overloads for a list of operands, which a PlanarTensor in
  // braces would match as well.
  // NOLINTBEGIN(bugprone-derived-method-shadowing-base-method)
  absl::StatusOr<Tensor> Execute(const Tensor& input) const;
  absl::Status ExecuteInto(const Tensor& input, const Tensor& output,
                           const ExecuteOptions& options = {}) const;
  // NOLINTEND(bugprone-derived-method-shadowing-base-method)

  // As Execute, with complex values in planes.
  absl::StatusOr<PlanarTensor> ExecuteComplex(const PlanarTensor& input) const;
  absl::StatusOr<PlanarTensor> ForwardReal(const Tensor& input) const;
  absl::StatusOr<Tensor> InverseReal(const PlanarTensor& input) const;

  // The planes of an output must not share an element.
  absl::Status ExecuteInto(const PlanarTensor& input,
                           const PlanarTensor& output,
                           const ExecuteOptions& options = {}) const;
  absl::Status ExecuteInto(const Tensor& input, const PlanarTensor& output,
                           const ExecuteOptions& options = {}) const;
  absl::Status ExecuteInto(const PlanarTensor& input, const Tensor& output,
                           const ExecuteOptions& options = {}) const;

  // Returns the plan that takes a gradient of this plan's output to the
  // gradient of its input, as torch.autograd defines them. The result has the
  // input's shape and type, and is not summed over broadcast dimensions. The
  // new plan is built for row-major operands, planar where this one's are.
  absl::StatusOr<NdFftPlan> Adjoint() const;

 private:
  friend OperatorPlan;
  using OperatorPlan::OperatorPlan;
};

}  // namespace ndfft

#endif  // NDFFT_FFT_ND_FFT_PLAN_H_
