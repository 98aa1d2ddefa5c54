#include "ndfft/ops/convolve.h"

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <string>
#include <utility>

#include "absl/algorithm/container.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "ndfft/fft/arguments.h"
#include "ndfft/fft/call/invalid.h"
#include "ndfft/fft/call/operands.h"
#include "ndfft/fft/ir/transform.h"
#include "ndfft/fft/planning.h"
#include "ndfft/ops/one_shot.h"
#include "ndfft/runtime/status_macros.h"

namespace ndfft {
namespace {

using internal::Operand;
using internal::Parts;
using internal::Transform;

absl::Status CheckAxes(const internal::OperandPair& pair, DimSpan axes,
                       ConvolveMode mode) {
  bool a_covers = true;
  bool b_covers = true;
  for (const int64_t dim : axes) {
    const int64_t n = pair.first.shape[dim];
    const int64_t m = pair.second.shape[dim];
    if (n == 0 || m == 0) {
      return pair.Breaks(absl::StrCat("axis ", dim, " must not be empty"));
    }
    if (n != m && n != 1 && m != 1) (n < m ? a_covers : b_covers) = false;
  }
  if (mode == ConvolveMode::kValid && !a_covers && !b_covers) {
    return pair.Breaks(
        "kValid needs one to be at least as large as the other along every "
        "axis");
  }
  return absl::OkStatus();
}

int64_t KeptExtent(int64_t n, int64_t m, ConvolveMode mode) {
  if (mode == ConvolveMode::kFull) return n + m - 1;
  return mode == ConvolveMode::kSame ? n : std::abs(n - m) + 1;
}

// Appends an axis to `transform`, and returns its output extent.
absl::StatusOr<int64_t> AddAxis(int dim, int64_t n, int64_t m,
                                ConvolveMode mode, Transform& transform) {
  const int64_t kept = KeptExtent(n, m, mode);
  const int64_t full = n + m - 1;
  const int64_t first = (full - kept) / 2;
  if (std::min(n, m) > 1) {
    NDFFT_RETURN_IF_ERROR(
        internal::CheckLength(full - first, "the length of the convolution"));
  }
  transform.axes.push_back({.dim = dim, .length = full, .output_first = first});
  return kept;
}

absl::StatusOr<Transform> Resolve(Operand a, Operand b, ConvolveKind kind,
                                  const ConvolveOptions& options) {
  NDFFT_RETURN_IF_ERROR(
      internal::CheckEnum(kind, ConvolveKind::kCorrelate, "kind"));
  NDFFT_ASSIGN_OR_RETURN(
      Dims axes,
      internal::AxesOrLast(options.axes, std::ssize(a.shape), a.shape));
  NDFFT_RETURN_IF_ERROR(
      internal::CheckEnum(options.mode, ConvolveMode::kValid, "mode"));
  const internal::OperandPair pair = {"a", a, "b", b};
  NDFFT_ASSIGN_OR_RETURN(Dims shape, pair.Broadcast(axes));
  NDFFT_RETURN_IF_ERROR(CheckAxes(pair, axes, options.mode));
  NDFFT_ASSIGN_OR_RETURN(const internal::Precision precision,
                         ResultPrecision(a, options.precision));
  const bool real =
      a.element.parts == Parts::kReal && b.element.parts == Parts::kReal;
  Transform transform = {.domain = real ? internal::Domain::kRealToComplex
                                        : internal::Domain::kComplex};
  absl::c_sort(axes);
  for (const int64_t dim : axes) {
    NDFFT_ASSIGN_OR_RETURN(
        shape[dim], AddAxis(static_cast<int>(dim), a.shape[dim], b.shape[dim],
                            options.mode, transform));
  }
  NDFFT_RETURN_IF_ERROR(
      SetOutput({precision, real ? Parts::kReal : Parts::kInterleaved}, shape,
                transform));
  transform.input = std::move(a);
  transform.filter = {.operand = std::move(b),
                      .reversed = kind == ConvolveKind::kCorrelate};
  return transform;
}

absl::StatusOr<Transform> Resolve(const TensorSpec& a, const TensorSpec& b,
                                  ConvolveKind kind,
                                  const ConvolveOptions& options) {
  NDFFT_ASSIGN_OR_RETURN(Operand first, internal::OperandFor(a, "a"));
  NDFFT_ASSIGN_OR_RETURN(Operand second, internal::OperandFor(b, "b"));
  return Resolve(std::move(first), std::move(second), kind, options);
}

absl::StatusOr<Tensor> Run(const Tensor& a, const Tensor& b, ConvolveKind kind,
                           const ConvolveOptions& options) {
  NDFFT_RETURN_IF_ERROR(internal::CheckSameStream(a, "a", b, "b"));
  return internal::RunOnce(
      Resolve(internal::OperandOf(a), internal::OperandOf(b), kind, options),
      {a, b});
}

}  // namespace

absl::StatusOr<Tensor> Convolve(const Tensor& a, const Tensor& b,
                                const ConvolveOptions& options) {
  return Run(a, b, ConvolveKind::kConvolve, options);
}

absl::StatusOr<Tensor> Correlate(const Tensor& a, const Tensor& b,
                                 const ConvolveOptions& options) {
  return Run(a, b, ConvolveKind::kCorrelate, options);
}

absl::StatusOr<TensorSpec> InferConvolveOutput(const TensorSpec& a,
                                               const TensorSpec& b,
                                               const ConvolveOptions& options) {
  return InferOutput(Resolve(a, b, ConvolveKind::kConvolve, options));
}

absl::StatusOr<ConvolvePlan> ConvolvePlan::Create(
    Device device, const TensorSpec& a, const TensorSpec& b, ConvolveKind kind,
    const ConvolveOptions& options, DimSpan output_strides) {
  return As<ConvolvePlan>(
      CreatePlan(device, Resolve(a, b, kind, options), output_strides));
}

std::string ToString(ConvolveMode mode) {
  switch (mode) {
    case ConvolveMode::kFull:
      return "kFull";
    case ConvolveMode::kSame:
      return "kSame";
    case ConvolveMode::kValid:
      return "kValid";
  }
  return absl::StrCat(static_cast<int>(mode));
}

}  // namespace ndfft
