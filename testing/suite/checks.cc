#include "ndfft/testing/suite/checks.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>
#include <variant>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "ndfft/fft/nd_fft_plan.h"
#include "ndfft/ops/fft.h"
#include "ndfft/ops/planar_fft.h"
#include "ndfft/runtime/status_macros.h"
#include "ndfft/testing/host_array.h"
#include "ndfft/testing/layouts.h"
#include "ndfft/testing/matchers.h"
#include "ndfft/testing/reference.h"
#include "ndfft/testing/status_matchers.h"
#include "ndfft/testing/suite/accuracy.h"
#include "ndfft/testing/suite/memory.h"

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
                         const AnyTensor& output, Route route, Trial& trial) {
  return WithWorkspace(plan, route, trial, [&](const ExecuteOptions& options) {
    return std::visit(
        [&](const auto& from, const auto& to) {
          return plan.ExecuteInto(from, to, options);
        },
        input, output);
  });
}

absl::StatusOr<AnyTensor> RunInto(const FftCase& fft, const AnyTensor& input,
                                  const TensorSpec& spec, Trial& trial) {
  const Layout layout = RandomOutputLayout(spec.shape, trial.random);
  std::optional<Layout> imag_layout;
  if (fft.imag_layout) {
    imag_layout = RandomOutputLayout(spec.shape, trial.random);
  }
  const auto allocate = [&](DType dtype, const Layout& at) {
    return UnwrittenTensor(trial, dtype, at);
  };
  NDFFT_ASSIGN_OR_RETURN(AnyTensor output,
                         MakeAny(spec.dtype, layout, imag_layout, allocate));
  NDFFT_ASSIGN_OR_RETURN(const NdFftPlan plan,
                         PlanFor(fft, layout, imag_layout, trial));
  NDFFT_RETURN_IF_ERROR(ExecuteInto(plan, input, output, fft.route, trial));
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
    NDFFT_RETURN_IF_ERROR(ExecuteInto(plan, input, input, fft.route, trial));
    return input;
  }
  const TensorSpec dense = {fft.dtype, fft.layout.shape};
  NDFFT_ASSIGN_OR_RETURN(const TensorSpec output,
                         InferFftOutput(dense, fft.kind, options));
  if (fft.route != Route::kOtherLayout) {
    return RunInto(fft, input, output, trial);
  }
  NDFFT_ASSIGN_OR_RETURN(
      const NdFftPlan plan,
      NdFftPlan::Create(trial.stream.device(), dense, fft.kind, options));
  return Execute(plan, input, fft.imag_layout && IsComplex(output.dtype));
}

Accuracy AccuracyOf(const FftCase& fft, const HostArray& input,
                    const HostArray& output) {
  const FftOptions& options = fft.options;
  const int64_t rank = std::ssize(input.shape);
  Accuracy accuracy = {.dtype = ResultPrecision(fft.dtype, options.precision),
                       .lengths = options.lengths,
                       .reads_f64 = RealDType(fft.dtype) == DType::kF64};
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
  accuracy.typical_rms =
      Rms(input) * std::sqrt(terms) * NormScale(options.norm, inverse, points);
  return accuracy;
}

DType PrecisionOf(const AnyTensor& any) {
  const auto* planes = std::get_if<PlanarTensor>(&any);
  return RealDType((planes ? planes->real : std::get<Tensor>(any)).dtype());
}

}  // namespace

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
  EXPECT_EQ(PrecisionOf(output), accuracy.dtype);
  EXPECT_THAT(actual, IsAccurate(std::move(expected), accuracy));
  if (fft.route != Route::kInPlace && fft.route != Route::kOverwriting) {
    EXPECT_THAT(ReadChecked(input, fft), IsCloseTo(values, 0))
        << "the input was written";
  }
}

void CheckAdjoint(const FftCase& fft, Trial& trial) {
  SCOPED_TRACE(ToString(fft));
  NDFFT_ASSERT_OK_AND_ASSIGN(const NdFftPlan plan,
                             PlanFor(fft, {}, std::nullopt, trial));
  if (IsInteger(fft.dtype)) {
    EXPECT_THAT(plan.Adjoint(), IsInvalid("integer"));
    return;
  }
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

  EXPECT_EQ(PrecisionOf(result), RealDType(fft.dtype));

  const HostArray x = RandomDirection(back.shape, fft.dtype, trial.random);
  const HostArray forth = ReferenceFft(x, fft.kind, fft.options);
  Accuracy accuracy = AccuracyOf(fft, x, forth);
  accuracy.dtype = fft.dtype;
  SCOPED_TRACE("with a gradient of " + ToString(layout));
  ExpectAdjoint(x, forth, y, back, accuracy);
}

}  // namespace ndfft::testing
