#include "ndfft/mpi/problem.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <numeric>
#include <utility>

#include "absl/algorithm/container.h"
#include "absl/status/statusor.h"
#include "ndfft/fft/nd_fft_plan.h"
#include "ndfft/runtime/status_macros.h"

namespace ndfft::mpi {
namespace {

bool IsForward(FftKind kind) {
  return kind == FftKind::kComplexForward || kind == FftKind::kRealForward ||
         kind == FftKind::kHermitianForward;
}

FftKind Opposite(FftKind kind) {
  if (kind == FftKind::kRealForward) return FftKind::kRealInverse;
  if (kind == FftKind::kRealInverse) return FftKind::kRealForward;
  if (kind == FftKind::kHermitianForward) return FftKind::kHermitianInverse;
  if (kind == FftKind::kHermitianInverse) return FftKind::kHermitianForward;
  return IsForward(kind) ? FftKind::kComplexInverse : FftKind::kComplexForward;
}

// Writes out the defaults of options that InferFftOutput has accepted.
FftOptions Explicit(FftOptions options, FftKind kind, DimSpan input,
                    DimSpan output) {
  if (options.axes.empty()) {
    options.axes.resize(options.lengths.empty() ? input.size()
                                                : options.lengths.size());
    absl::c_iota(options.axes, -std::ssize(options.axes));
  }
  for (int64_t& axis : options.axes) {
    if (axis < 0) axis += std::ssize(input);
  }
  if (options.lengths.empty()) {
    for (const int64_t axis : options.axes) {
      options.lengths.push_back(input[axis]);
    }
    if (GivesReal(kind)) options.lengths.back() = output[options.axes.back()];
  }
  return options;
}

// The box of `inner` entries that padding or cutting keeps among `outer`.
Box Kept(const Problem& problem, bool spectrum, DimSpan outer, DimSpan inner) {
  Box kept = All(inner);
  const FftCentering centering = problem.options.centering;
  if (centering != FftCentering::kBoth &&
      centering !=
          (spectrum ? FftCentering::kSpectrum : FftCentering::kSignal)) {
    return kept;
  }
  DimSpan axes = problem.options.axes;
  if (spectrum && (TakesReal(problem.kind) || GivesReal(problem.kind))) {
    axes.remove_suffix(1);
  }
  for (const int64_t axis : axes) {
    kept.start[axis] = outer[axis] / 2 - inner[axis] / 2;
  }
  return kept;
}

Dims Smaller(DimSpan a, DimSpan b) {
  Dims least(a.size());
  std::ranges::transform(a, b, least.begin(), std::ranges::min);
  return least;
}

// Sets what both sides use and span, in a problem that is no adjoint.
absl::Status Measure(Problem& problem) {
  Side& input = problem.input;
  Side& output = problem.output;
  NDFFT_ASSIGN_OR_RETURN(
      const TensorSpec stored,
      InferFftOutput(input.global, problem.kind, problem.options));
  NDFFT_ASSIGN_OR_RETURN(
      const TensorSpec loaded,
      InferFftOutput(stored, Opposite(problem.kind), problem.options));
  const bool forward = IsForward(problem.kind);
  input.used = Kept(problem, !forward, input.global.shape,
                    Smaller(input.global.shape, loaded.shape));
  input.span = All(input.used.shape);
  output.global.dtype = stored.dtype;
  output.used = Kept(problem, forward, output.global.shape,
                     Smaller(output.global.shape, stored.shape));
  output.span =
      RelativeTo(All(stored.shape),
                 Kept(problem, forward, stored.shape, output.used.shape).start);
  return absl::OkStatus();
}

}  // namespace

Tiling Side::Held() const {
  Tiling held = boxes;
  for (Box& box : held) box = RelativeTo(std::move(box), used.start);
  return held;
}

DType Problem::intermediate() const {
  const bool wide = RealDType(input.global.dtype) == DType::kF64 ||
                    RealDType(output.global.dtype) == DType::kF64;
  return wide ? DType::kC128 : DType::kC64;
}

absl::StatusOr<Problem> Resolve(const TensorSpec& input, FftKind kind,
                                const FftOptions& options) {
  NDFFT_ASSIGN_OR_RETURN(const TensorSpec output,
                         InferFftOutput(input, kind, options));
  Problem problem = {
      .kind = kind,
      .options = Explicit(options, kind, input.shape, output.shape),
      .input = {input},
      .output = {output}};
  NDFFT_RETURN_IF_ERROR(Measure(problem));
  return problem;
}

absl::StatusOr<Problem> InverseOf(const Problem& problem) {
  if (problem.adjoint) {
    NDFFT_ASSIGN_OR_RETURN(Problem inverse, InverseOf(AdjointOf(problem)));
    return AdjointOf(std::move(inverse));
  }
  Problem inverse = {.kind = Opposite(problem.kind),
                     .options = problem.options,
                     .input = problem.output,
                     .output = problem.input};
  const DType original = problem.input.global.dtype;
  if (!IsInteger(original)) inverse.options.precision = RealDType(original);
  NDFFT_RETURN_IF_ERROR(Measure(inverse));
  return inverse;
}

Problem AdjointOf(Problem problem) {
  problem.adjoint = !problem.adjoint;
  std::swap(problem.input, problem.output);
  return problem;
}

bool TakesReal(FftKind kind) {
  return kind == FftKind::kRealForward || kind == FftKind::kHermitianInverse;
}

bool GivesReal(FftKind kind) { return TakesReal(Opposite(kind)); }

Factor FactorAlong(const Problem& problem, DimSpan axes) {
  const FftOptions& all = problem.options;
  Factor factor = {problem.kind, all};
  if (!absl::c_linear_search(axes, all.axes.back())) {
    factor.kind = IsForward(problem.kind) ? FftKind::kComplexForward
                                          : FftKind::kComplexInverse;
  }
  FftOptions& some = factor.options;
  some.axes = some.lengths = some.modes = {};
  for (size_t i = 0; i < all.axes.size(); ++i) {
    if (!absl::c_linear_search(axes, all.axes[i])) continue;
    some.axes.push_back(all.axes[i]);
    some.lengths.push_back(all.lengths[i]);
    if (!all.modes.empty()) some.modes.push_back(all.modes[i]);
  }
  return factor;
}

}  // namespace ndfft::mpi
