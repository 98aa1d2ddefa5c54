#include <algorithm>
#include <complex>
#include <cstdint>
#include <type_traits>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "ndfft/benchmarks/cpu/contender.h"
#include "ndfft/benchmarks/workload.h"
#include "ndfft/runtime/status_macros.h"
#include "ndfft/tensor/dtype.h"
#include "ndfft/tensor/layout.h"
#include "ndfft/tensor/tensor.h"
#include "unsupported/Eigen/CXX11/Tensor"

namespace ndfft::benchmarks {
namespace {

// Shorter shapes end in extents of 1, so that one rank serves them all.
constexpr int kRank = 4;
using Extents = Eigen::DSizes<Eigen::Index, kRank>;

template <typename T>
auto Map(const Tensor& tensor) {
  Extents extents(1, 1, 1, 1);
  std::ranges::copy(tensor.shape(), extents.data());
  return Eigen::TensorMap<Eigen::Tensor<T, kRank, Eigen::RowMajor>>(
      static_cast<T*>(tensor.data()), extents);
}

template <typename In, typename Real, int kDirection>
Contender Make(const Workload& workload, const Tensor& input,
               const Tensor& output) {
  const Dims& lengths = workload.options.lengths;
  const std::vector<int64_t> axes(workload.options.axes.begin(),
                                  workload.options.axes.end());
  double scale = Scale(workload);
  if (kDirection == Eigen::FFT_REVERSE) {  // Eigen divides by the lengths.
    for (const int64_t length : lengths) scale *= static_cast<double>(length);
  }
  return [=]() -> absl::StatusOr<const Tensor*> {
    auto result = Map<std::complex<Real>>(output);
    const auto values = Map<In>(input);
    const auto spectrum =
        values.template fft<Eigen::BothParts, kDirection>(axes);
    if constexpr (std::is_same_v<In, Real>) {
      const Eigen::Tensor<std::complex<Real>, kRank, Eigen::RowMajor> whole =
          spectrum;
      result = whole.slice(Extents(0, 0, 0, 0), result.dimensions());
    } else {
      result = spectrum;
    }
    if (scale != 1) result = result * std::complex<Real>(scale);
    return &output;
  };
}

template <typename Real>
absl::StatusOr<Contender> MakeOfKind(const Workload& workload,
                                     const Tensor& input) {
  using Complex = std::complex<Real>;
  NDFFT_ASSIGN_OR_RETURN(const Tensor output,
                         Tensor::Empty(input.stream(), workload.output.dtype,
                                       workload.output.shape));
  const bool complex = IsComplex(input.dtype());
  if (workload.kind == FftKind::kRealForward) {
    return Make<Real, Real, Eigen::FFT_FORWARD>(workload, input, output);
  }
  if (complex && workload.kind == FftKind::kComplexForward) {
    return Make<Complex, Real, Eigen::FFT_FORWARD>(workload, input, output);
  }
  if (complex && workload.kind == FftKind::kComplexInverse) {
    return Make<Complex, Real, Eigen::FFT_REVERSE>(workload, input, output);
  }
  return absl::UnimplementedError("Eigen has no such transform");
}

}  // namespace

absl::StatusOr<Contender> MakeEigen(const Workload& workload,
                                    const Tensor& input) {
  const auto& [dtype, shape, strides] = workload.input;
  const FftOptions& options = workload.options;
  const bool plain =
      shape.size() <= kRank && strides == internal::RowMajorStrides(shape) &&
      std::ranges::equal(options.axes, options.lengths, {},
                         [&](int64_t axis) { return input.shape()[axis]; });
  if (plain && RealDType(dtype) == DType::kF32) {
    return MakeOfKind<float>(workload, input);
  }
  if (plain && RealDType(dtype) == DType::kF64) {
    return MakeOfKind<double>(workload, input);
  }
  return absl::UnimplementedError("Eigen has no such input");
}

}  // namespace ndfft::benchmarks
