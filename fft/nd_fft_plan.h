// A transform that is planned once and run many times.
//
//   auto plan = NdFftPlan::Create(images, FftKind::kRealForward,
//                                 {.axes = {1, 2}});
//   auto spectra = plan->Execute(images);

#ifndef NDFFT_FFT_ND_FFT_PLAN_H_
#define NDFFT_FFT_ND_FFT_PLAN_H_

#include <cstddef>
#include <memory>
#include <string>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "ndfft/fft/options.h"
#include "ndfft/runtime/device.h"
#include "ndfft/tensor/tensor.h"
#include "ndfft/tensor/tensor_spec.h"

namespace ndfft {

namespace internal {
class Plan;
}  // namespace internal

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

// A plan fixes the device, the input's shape and precision, and whether its
// values are real. It is built for the layouts given to Create. Other strides,
// a less aligned address, or planes in place of interleaved values give the
// same result, but the first such call may compile.
//
// Immutable, and cheap to copy. Any number of threads and streams of its device
// may use it at once, and it may be destroyed with its work still queued.
//
// Calls return InvalidArgument for operands that do not fit the plan or lie on
// different streams, ResourceExhausted if memory runs out, and
// FailedPrecondition if they would have to compile while their stream is being
// captured into a CUDA graph. The stream and the capture stay usable.
class NdFftPlan {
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

  // Returns a new row-major tensor on the input's stream.
  absl::StatusOr<Tensor> Execute(const Tensor& input) const;

  // As Execute, with complex values in planes.
  absl::StatusOr<PlanarTensor> ExecuteComplex(const PlanarTensor& input) const;
  absl::StatusOr<PlanarTensor> ForwardReal(const Tensor& input) const;
  absl::StatusOr<Tensor> InverseReal(const PlanarTensor& input) const;

  // Writes the result to `output`, whose strides, sorted by size, must each
  // exceed the span of the smaller ones. Its planes must not share an element.
  //
  // Identical views run in place, except in the adjoint of a truncation. Any
  // other overlap of input and output costs a copy. Otherwise, with the planned
  // layouts and a workspace, the call allocates nothing and only enqueues, so a
  // CUDA graph can capture it. The graph then keeps the plan's tables alive.
  absl::Status ExecuteInto(const Tensor& input, const Tensor& output,
                           const ExecuteOptions& options = {}) const;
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

  // The resolved arguments. Axes are not negative.
  DimSpan axes() const;
  DimSpan lengths() const;
  DimSpan output_shape() const;

  // The tables that the plan keeps alive. Plans may share them.
  size_t retained_bytes() const;

  // The scratch that one call needs with the planned layouts.
  size_t workspace_bytes() const;

  // The engine, the passes, and the bytes that each moves. For people to read.
  std::string Explain() const;

 private:
  explicit NdFftPlan(std::shared_ptr<const internal::Plan> plan);

  static absl::StatusOr<NdFftPlan> From(
      absl::StatusOr<std::shared_ptr<const internal::Plan>> plan);

  std::shared_ptr<const internal::Plan> plan_;
};

}  // namespace ndfft

#endif  // NDFFT_FFT_ND_FFT_PLAN_H_
