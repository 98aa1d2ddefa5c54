// The rules that turn a user's arguments into a Transform.

#ifndef NDFFT_FFT_ARGUMENTS_H_
#define NDFFT_FFT_ARGUMENTS_H_

#include <cstdint>
#include <optional>
#include <string_view>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "ndfft/fft/ir/transform.h"
#include "ndfft/fft/options.h"
#include "ndfft/tensor/dtype.h"
#include "ndfft/tensor/tensor_spec.h"

namespace ndfft::internal {

inline constexpr int64_t kMaxLength = (int64_t{1} << 32) - 1;

// Returns InvalidArgument unless `length` is from 1 to kMaxLength.
absl::Status CheckLength(int64_t length, std::string_view name);

// Returns `axes`, checked and counted from the front. If there are none, it
// returns the last `default_count` axes of `shape`.
absl::StatusOr<Dims> AxesOrLast(DimSpan axes, int64_t default_count,
                                DimSpan shape);

// Applies the rule of FftOptions::precision.
absl::StatusOr<Precision> ResultPrecision(const Operand& first,
                                          std::optional<DType> asked);

// Two operands, and what messages call them.
struct OperandPair {
  std::string_view first_name;
  const Operand& first;
  std::string_view second_name;
  const Operand& second;

  // InvalidArgument that names both, and the rule that they break.
  absl::Status Breaks(std::string_view rule) const;

  // Their common shape, with the extents of `first` along `axes`, or
  // InvalidArgument if they do not broadcast along the other dimensions.
  absl::StatusOr<Dims> Broadcast(DimSpan axes) const;
};

// The factor that `norm` gives a transform of so many points.
double ScaleOf(FftNorm norm, bool inverse, double points);

// Whether `kind` takes real values only.
constexpr bool TakesReal(FftKind kind) {
  return kind == FftKind::kRealForward || kind == FftKind::kHermitianInverse;
}

// Applies the rules of options.h to `input`, the operand of a valid tensor.
// The output is row-major, not planar, and may be empty. If `default_axes` is
// not 0, empty axes mean that many last ones.
absl::StatusOr<Transform> ResolveFft(Operand input, FftKind kind,
                                     const FftOptions& options,
                                     int default_axes = 0);

// Puts a complex output in planes.
absl::StatusOr<Transform> WithPlanarOutput(absl::StatusOr<Transform> resolved);

}  // namespace ndfft::internal

#endif  // NDFFT_FFT_ARGUMENTS_H_
