#include "ndfft/testing/suite/checks.h"

#include <algorithm>
#include <cmath>
#include <complex>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>
#include <variant>

#include "absl/algorithm/container.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "ndfft/fft/nd_fft_plan.h"
#include "ndfft/ops/fft.h"
#include "ndfft/ops/planar_fft.h"
#include "ndfft/runtime/buffer.h"
#include "ndfft/runtime/status_macros.h"
#include "ndfft/testing/layouts.h"
#include "ndfft/testing/reference.h"
#include "ndfft/testing/status_matchers.h"

namespace ndfft::testing {
namespace {

using enum FftKind;
using AnyTensor = std::variant<Tensor, PlanarTensor>;

template <typename T>
absl::StatusOr<AnyTensor> Any(absl::StatusOr<T> tensor) {
  if (!tensor.ok()) return tensor.status();
  return AnyTensor(*std::move(tensor));
}

absl::StatusOr<HostArray> Read(const AnyTensor& any) {
  return std::visit([](const auto& tensor) { return ReadBack(tensor); }, any);
}

absl::StatusOr<HostArray> ReadChecked(const AnyTensor& any,
                                      const FftCase& fft) {
  if (fft.checked_step == 1) return Read(any);
  const auto sample = [&](const Tensor& all) {
    const int64_t items = all.shape()[fft.checked_dim];
    return all
        .Slice(fft.checked_dim, (items - 1) % fft.checked_step, items,
               fft.checked_step)
        .value();
  };
  if (const auto* planes = std::get_if<PlanarTensor>(&any)) {
    return ReadBack(PlanarTensor{sample(planes->real), sample(planes->imag)});
  }
  return ReadBack(sample(std::get<Tensor>(any)));
}

// Returns make(dtype, layout), or two such planes.
template <typename Make>
absl::StatusOr<AnyTensor> MakeAny(DType dtype, const Layout& layout,
                                  const std::optional<Layout>& imag_layout,
                                  Make make) {
  if (!imag_layout || !IsComplex(dtype)) return Any(make(dtype, layout));
  NDFFT_ASSIGN_OR_RETURN(Tensor real, make(RealDType(dtype), layout));
  NDFFT_ASSIGN_OR_RETURN(Tensor imag, make(RealDType(dtype), *imag_layout));
  return PlanarTensor{std::move(real), std::move(imag)};
}

absl::StatusOr<AnyTensor> RandomAny(DType dtype, const Layout& layout,
                                    const std::optional<Layout>& imag_layout,
                                    Trial& trial) {
  return MakeAny(dtype, layout, imag_layout, [&](DType type, const Layout& at) {
    return RandomTensor(trial.stream, type, at, trial.random);
  });
}

absl::StatusOr<AnyTensor> CallOperator(const FftCase& fft, const AnyTensor& any,
                                       const FftOptions& options) {
  if (const auto* planes = std::get_if<PlanarTensor>(&any)) {
    if (fft.kind == kComplexForward) return Any(planar::Fftn(*planes, options));
    if (fft.kind == kComplexInverse) {
      return Any(planar::Ifftn(*planes, options));
    }
    return Any((fft.kind == kRealInverse ? planar::Irfftn : planar::Hfftn)(
        *planes, options));
  }
  if (fft.imag_layout) {
    return Any((fft.kind == kRealForward ? planar::Rfftn : planar::Ihfftn)(
        std::get<Tensor>(any), options));
  }
  constexpr decltype(&Fftn) kOperators[] = {Fftn,   Ifftn, Rfftn,
                                            Irfftn, Hfftn, Ihfftn};
  return Any(
      kOperators[static_cast<int>(fft.kind)](std::get<Tensor>(any), options));
}

absl::StatusOr<AnyTensor> Execute(const NdFftPlan& plan, const AnyTensor& any,
                                  bool planar_output) {
  if (const auto* planes = std::get_if<PlanarTensor>(&any)) {
    return planar_output ? Any(plan.ExecuteComplex(*planes))
                         : Any(plan.InverseReal(*planes));
  }
  return planar_output ? Any(plan.ForwardReal(std::get<Tensor>(any)))
                       : Any(plan.Execute(std::get<Tensor>(any)));
}

absl::StatusOr<NdFftPlan> PlanFor(const FftCase& fft, const Layout& output,
                                  const std::optional<Layout>& output_imag,
                                  const Trial& trial) {
  const Device device = trial.stream.device();
  TensorSpec input = {fft.dtype, fft.layout.shape, fft.layout.strides};
  if (!fft.imag_layout) {
    return NdFftPlan::Create(device, input, fft.kind, trial.On(fft.options),
                             output.strides);
  }
  input.dtype = RealDType(fft.dtype);
  return NdFftPlan::CreatePlanar(device, input, fft.kind, trial.On(fft.options),
                                 {fft.imag_layout->strides, output.strides,
                                  output_imag.value_or(output).strides});
}

absl::Status ExecuteInto(const NdFftPlan& plan, const AnyTensor& input,
                         const AnyTensor& output, const Stream& stream) {
  NDFFT_ASSIGN_OR_RETURN(
      const internal::Buffer scratch,
      internal::Buffer::Allocate(stream, plan.workspace_bytes()));
  const ExecuteOptions options = {
      .workspace = {static_cast<std::byte*>(scratch.data()), scratch.size()}};
  return std::visit(
      [&](const auto& from, const auto& to) {
        return plan.ExecuteInto(from, to, options);
      },
      input, output);
}

// The guarding allocator has filled `view`'s allocation with NaNs.
void ExpectGapsUnwritten(const Tensor& view, const Layout& layout) {
  NDFFT_ASSERT_OK_AND_ASSIGN(const Tensor whole,
                             view.AsStrided({layout.allocation}, {1}));
  NDFFT_ASSERT_OK_AND_ASSIGN(const HostArray array, ReadBack(whole));
  const auto is_number = [](Value value) { return !std::isnan(value.real()); };
  EXPECT_EQ(absl::c_count_if(array.values, is_number), view.element_count())
      << "written elements, in an output of " << ToString(layout);
}

absl::StatusOr<AnyTensor> RunInto(const FftCase& fft, const AnyTensor& input,
                                  const TensorSpec& spec, Trial& trial) {
  const Layout layout = RandomOutputLayout(spec.shape, trial.random);
  std::optional<Layout> imag_layout;
  if (fft.imag_layout) {
    imag_layout = RandomOutputLayout(spec.shape, trial.random);
  }
  const auto allocate = [&](DType dtype,
                            const Layout& at) -> absl::StatusOr<Tensor> {
    NDFFT_ASSIGN_OR_RETURN(const Tensor whole,
                           Tensor::Empty(trial.stream, dtype, {at.allocation}));
    return whole.AsStrided(at.shape, at.strides, at.offset);
  };
  NDFFT_ASSIGN_OR_RETURN(AnyTensor output,
                         MakeAny(spec.dtype, layout, imag_layout, allocate));
  NDFFT_ASSIGN_OR_RETURN(const NdFftPlan plan,
                         PlanFor(fft, layout, imag_layout, trial));
  NDFFT_RETURN_IF_ERROR(ExecuteInto(plan, input, output, trial.stream));
  if (const auto* planes = std::get_if<PlanarTensor>(&output)) {
    ExpectGapsUnwritten(planes->real, layout);
    ExpectGapsUnwritten(planes->imag, imag_layout.value_or(layout));
  } else {
    ExpectGapsUnwritten(std::get<Tensor>(output), layout);
  }
  return output;
}

absl::StatusOr<AnyTensor> Run(const FftCase& fft, const AnyTensor& input,
                              Trial& trial) {
  const FftOptions options = trial.On(fft.options);
  if (fft.route == Route::kOperator) return CallOperator(fft, input, options);
  if (fft.route == Route::kInPlace) {
    NDFFT_ASSIGN_OR_RETURN(const NdFftPlan plan,
                           PlanFor(fft, fft.layout, fft.imag_layout, trial));
    NDFFT_RETURN_IF_ERROR(ExecuteInto(plan, input, input, trial.stream));
    return input;
  }
  const TensorSpec dense = {fft.dtype, fft.layout.shape};
  NDFFT_ASSIGN_OR_RETURN(const TensorSpec output,
                         InferFftOutput(dense, fft.kind, options));
  if (fft.route == Route::kInto) return RunInto(fft, input, output, trial);
  NDFFT_ASSIGN_OR_RETURN(
      const NdFftPlan plan,
      NdFftPlan::Create(trial.stream.device(), dense, fft.kind, options));
  return Execute(plan, input, fft.imag_layout && IsComplex(output.dtype));
}

Accuracy AccuracyOf(const FftCase& fft, const HostArray& input,
                    const HostArray& output) {
  const FftOptions& options = fft.options;
  const int64_t rank = std::ssize(input.shape);
  Accuracy accuracy = {.dtype = fft.dtype, .lengths = options.lengths};
  double terms = 1;
  double points = 1;
  for (size_t i = 0; i < options.axes.size(); ++i) {
    const int64_t dim = (options.axes[i] + rank) % rank;
    if (options.lengths.empty()) {
      accuracy.lengths.push_back(std::max(input.shape[dim], output.shape[dim]));
    }
    terms *=
        static_cast<double>(std::min(input.shape[dim], accuracy.lengths[i]));
    points *= static_cast<double>(accuracy.lengths[i]);
  }
  const bool inverse = fft.kind == kComplexInverse ||
                       fft.kind == kRealInverse ||
                       fft.kind == kHermitianInverse;
  const FftNorm scaled = inverse ? FftNorm::kBackward : FftNorm::kForward;
  const double divisor = options.norm == FftNorm::kOrtho ? std::sqrt(points)
                         : options.norm == scaled        ? points
                                                         : 1;
  accuracy.typical_rms = Rms(input) * std::sqrt(terms) / divisor;
  return accuracy;
}

double Norm(const HostArray& array) {
  return Rms(array) * std::sqrt(array.values.size());
}

// Complex values count as pairs of reals.
Real Dot(const HostArray& a, const HostArray& b) {
  Real sum = 0;
  for (size_t i = 0; i < a.values.size(); ++i) {
    sum += (a.values[i] * std::conj(b.values[i])).real();
  }
  return sum;
}

}  // namespace

double Rms(const HostArray& array) {
  if (array.values.empty()) return 0;
  return static_cast<double>(
      std::sqrt(Dot(array, array) / array.values.size()));
}

IsCloseTo IsAccurate(HostArray expected, const Accuracy& accuracy) {
  const bool is_half = SizeOf(RealDType(accuracy.dtype)) == 2;
  double bound =
      accuracy.transforms *
      ErrorBound(is_half ? DType::kF32 : accuracy.dtype, accuracy.lengths);
  // If all has cancelled exactly, an error still needs a size to be relative
  // to.
  if (Rms(expected) == 0 && !expected.values.empty()) {
    expected.values[0] = 1e-30 * accuracy.typical_rms;
  }
  const double rms = Rms(expected);
  if (rms > 0) bound *= std::max(1.0, accuracy.typical_rms / rms);
  if (is_half) {
    // An error of e before rounding leaves at most 2 e more after it.
    const HostArray rounded =
        *ReadBack(*Upload(*Stream::Create(Device::Cpu()),
                          ComplexDType(accuracy.dtype), expected));
    const double rounding = RelativeError(rounded, expected);
    EXPECT_TRUE(std::isfinite(rounding)) << "the case overflows its type";
    bound = rounding + 2 * bound;
  }
  return {std::move(expected), bound};
}

void CheckFft(const FftCase& fft, Trial& trial) {
  SCOPED_TRACE(ToString(fft));
  NDFFT_ASSERT_OK_AND_ASSIGN(
      const AnyTensor input,
      RandomAny(fft.dtype, fft.layout, fft.imag_layout, trial));
  NDFFT_ASSERT_OK_AND_ASSIGN(const HostArray values, ReadChecked(input, fft));
  NDFFT_ASSERT_OK_AND_ASSIGN(const AnyTensor output, Run(fft, input, trial));
  NDFFT_ASSERT_OK_AND_ASSIGN(const HostArray actual, ReadChecked(output, fft));
  HostArray expected = ReferenceFft(values, fft.kind, fft.options);
  const Accuracy accuracy = AccuracyOf(fft, values, expected);
  EXPECT_THAT(actual, IsAccurate(std::move(expected), accuracy));
  if (fft.route != Route::kInPlace) {
    EXPECT_THAT(ReadChecked(input, fft), IsCloseTo(values, 0))
        << "the input was written";
  }
}

void CheckAdjoint(const FftCase& fft, Trial& trial) {
  SCOPED_TRACE(ToString(fft));
  NDFFT_ASSERT_OK_AND_ASSIGN(const NdFftPlan plan,
                             PlanFor(fft, {}, std::nullopt, trial));
  NDFFT_ASSERT_OK_AND_ASSIGN(const NdFftPlan adjoint, plan.Adjoint());
  NDFFT_ASSERT_OK_AND_ASSIGN(
      const TensorSpec spec,
      InferFftOutput({fft.dtype, fft.layout.shape}, fft.kind, fft.options));
  const Layout layout = trial.random.OneIn(2)
                            ? RowMajorLayout(spec.shape)
                            : RandomInputLayout(spec.shape, trial.random);
  NDFFT_ASSERT_OK_AND_ASSIGN(
      const AnyTensor gradient,
      RandomAny(spec.dtype, layout,
                fft.imag_layout ? std::optional(layout) : std::nullopt, trial));
  NDFFT_ASSERT_OK_AND_ASSIGN(
      const AnyTensor result,
      Execute(adjoint, gradient, fft.imag_layout && IsComplex(fft.dtype)));
  NDFFT_ASSERT_OK_AND_ASSIGN(const HostArray y, Read(gradient));
  NDFFT_ASSERT_OK_AND_ASSIGN(const HostArray back, Read(result));
  ASSERT_EQ(back.shape, fft.layout.shape);

  HostArray x = Zeros(back.shape);
  for (Value& value : x.values) {
    value = {trial.random.Signed(),
             IsComplex(fft.dtype) ? trial.random.Signed() : 0};
  }
  const HostArray forth = ReferenceFft(x, fft.kind, fft.options);
  // By Cauchy and Schwarz, this bounds what the adjoint's error can add.
  const double tolerance = ErrorBound(fft.dtype, plan.lengths()) *
                           (Norm(x) * Norm(back) + Norm(forth) * Norm(y));
  EXPECT_LE(std::abs(Dot(forth, y) - Dot(x, back)), tolerance)
      << "with a gradient of " << ToString(layout);
}

}  // namespace ndfft::testing
