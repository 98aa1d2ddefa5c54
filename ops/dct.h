// Discrete cosine and sine transforms, with the values of scipy.fft.dctn and
// its kin. A complex input has its two parts transformed separately.
//
// Each operator returns a new row-major tensor on the input's stream. All are
// thread-safe and use the plan cache. They return InvalidArgument if a rule
// here is broken, and otherwise the errors of OperatorPlan.

#ifndef NDFFT_OPS_DCT_H_
#define NDFFT_OPS_DCT_H_

#include <optional>

#include "absl/status/statusor.h"
#include "ndfft/fft/operator_plan.h"
#include "ndfft/fft/options.h"
#include "ndfft/runtime/device.h"
#include "ndfft/tensor/dtype.h"
#include "ndfft/tensor/tensor.h"
#include "ndfft/tensor/tensor_spec.h"

namespace ndfft {

struct DctOptions {
  // From 1 to 4. An inverse undoes the transform of this type. A DCT of type 1
  // needs lengths of 2 or more.
  int type = 2;
  // As in FftOptions, but lengths are at most 2^31 - 2.
  Dims axes = {};
  Dims lengths = {};
  // Its n is the product over the axes of 2 * length, or for type 1 of
  // 2 * (length - 1) in a DCT and 2 * (length + 1) in a DST.
  FftNorm norm = FftNorm::kBackward;
  // Whether to weigh the first or last terms by the sqrt(2) that makes the
  // matrix orthogonal. If absent: whether `norm` is kOrtho.
  std::optional<bool> orthogonalize = {};
  std::optional<DType> precision = {};  // As in FftOptions.

  bool operator==(const DctOptions&) const = default;
};

// Over the last axis by default.
absl::StatusOr<Tensor> Dct(const Tensor& input, const DctOptions& options = {});
absl::StatusOr<Tensor> Idct(const Tensor& input,
                            const DctOptions& options = {});
absl::StatusOr<Tensor> Dst(const Tensor& input, const DctOptions& options = {});
absl::StatusOr<Tensor> Idst(const Tensor& input,
                            const DctOptions& options = {});

// Over all axes by default, or the last `lengths.size()`.
absl::StatusOr<Tensor> Dctn(const Tensor& input,
                            const DctOptions& options = {});
absl::StatusOr<Tensor> Idctn(const Tensor& input,
                             const DctOptions& options = {});
absl::StatusOr<Tensor> Dstn(const Tensor& input,
                            const DctOptions& options = {});
absl::StatusOr<Tensor> Idstn(const Tensor& input,
                             const DctOptions& options = {});

// Which of Dctn, Idctn, Dstn and Idstn a plan computes.
enum class DctKind { kDct, kIdct, kDst, kIdst };

// Returns the type and shape of the result, with no strides. Needs no device.
absl::StatusOr<TensorSpec> InferDctOutput(const TensorSpec& input, DctKind kind,
                                          const DctOptions& options = {});

// Identical views of input and output run in place.
class DctPlan : public OperatorPlan {
 public:
  // `output_strides` are row-major if empty.
  static absl::StatusOr<DctPlan> Create(Device device, const TensorSpec& input,
                                        DctKind kind,
                                        const DctOptions& options = {},
                                        DimSpan output_strides = {});

  // The plan that takes a gradient of the output to that of the input.
  absl::StatusOr<DctPlan> Adjoint() const;

 private:
  friend OperatorPlan;
  using OperatorPlan::OperatorPlan;
};

}  // namespace ndfft

#endif  // NDFFT_OPS_DCT_H_
