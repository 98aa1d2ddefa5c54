#include "ndfft/ops/frequencies.h"

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "ndfft/fft/arguments.h"
#include "ndfft/fft/call/invalid.h"
#include "ndfft/fft/planner/factors.h"
#include "ndfft/runtime/device.h"
#include "ndfft/runtime/status_macros.h"
#include "ndfft/tensor/copy.h"

namespace ndfft {
namespace {

// Swaps the two halves of each of `axes`. The middle entry of an odd extent
// belongs to the first half, unless `undo`.
absl::StatusOr<Tensor> Shift(const Tensor& input, DimSpan axes, bool undo) {
  NDFFT_ASSIGN_OR_RETURN(
      const Dims resolved,
      internal::AxesOrLast(axes, input.rank(), input.shape()));
  NDFFT_ASSIGN_OR_RETURN(
      Tensor output,
      Tensor::Empty(input.stream(), input.dtype(), input.shape()));
  Dims rotations(input.rank(), 0);
  for (const int64_t axis : resolved) {
    const int64_t n = input.shape()[axis];
    if (n > 1) rotations[axis] = undo ? n / 2 : n - n / 2;
  }
  NDFFT_RETURN_IF_ERROR(internal::CopyStrided(input.stream(), input.spec(),
                                              input.data(), output.spec(),
                                              output.data(), rotations));
  return output;
}

absl::StatusOr<Tensor> Frequencies(const Stream& stream, int64_t n,
                                   double spacing, DType dtype, bool halved) {
  NDFFT_RETURN_IF_ERROR(internal::CheckLength(n, "n"));
  if (!std::isfinite(spacing) || spacing == 0) {
    return internal::Invalid("spacing is %g, but must be finite and not zero",
                             spacing);
  }
  if (!IsValid(dtype) || IsComplex(dtype) || IsInteger(dtype)) {
    return internal::Invalid("dtype is %v, but must be a real floating type",
                             dtype);
  }
  const int64_t bins = halved ? n / 2 + 1 : n;
  NDFFT_ASSIGN_OR_RETURN(const Stream host, Stream::Create(Device::Cpu()));
  NDFFT_ASSIGN_OR_RETURN(const Tensor wide,
                         Tensor::Empty(host, DType::kF64, {bins}));
  auto* values = static_cast<double*>(wide.data());
  for (int64_t k = 0; k < bins; ++k) {
    const int64_t cycles = halved || 2 * k < n ? k : k - n;
    values[k] =
        static_cast<double>(cycles) / (static_cast<double>(n) * spacing);
  }
  NDFFT_ASSIGN_OR_RETURN(const Tensor rounded, wide.Cast(dtype));
  return Tensor::FromHost(stream, dtype, {bins}, rounded.data(),
                          bins * SizeOf(dtype));
}

}  // namespace

absl::StatusOr<Tensor> FftShift(const Tensor& input, DimSpan axes) {
  return Shift(input, axes, /*undo=*/false);
}

absl::StatusOr<Tensor> IfftShift(const Tensor& input, DimSpan axes) {
  return Shift(input, axes, /*undo=*/true);
}

absl::StatusOr<Tensor> FftFreq(const Stream& stream, int64_t n, double spacing,
                               DType dtype) {
  return Frequencies(stream, n, spacing, dtype, /*halved=*/false);
}

absl::StatusOr<Tensor> RfftFreq(const Stream& stream, int64_t n, double spacing,
                                DType dtype) {
  return Frequencies(stream, n, spacing, dtype, /*halved=*/true);
}

int64_t NextFastLength(int64_t n) {
  if (n > internal::kMaxLength) return n;
  return internal::NextSmooth(std::max<int64_t>(n, 1), 7);
}

}  // namespace ndfft
