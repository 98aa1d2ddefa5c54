#include "ndfft/ops/frequencies.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "ndfft/fft/arguments.h"
#include "ndfft/fft/call/invalid.h"
#include "ndfft/runtime/device.h"
#include "ndfft/runtime/status_macros.h"

namespace ndfft {
namespace {

// Copies `from` to `to` with the two halves of each of `axes` swapped. The
// middle entry of an odd extent belongs to the first half, unless `undo`.
absl::Status SwapHalves(const Tensor& from, const Tensor& to, DimSpan axes,
                        bool undo) {
  if (to.element_count() == 0) return absl::OkStatus();
  if (axes.empty()) return to.CopyFrom(from);
  const int64_t axis = axes.front();
  const int64_t n = from.shape()[axis];
  const int64_t middle = undo ? n / 2 : n - n / 2;
  const auto move = [&](int64_t start, int64_t stop,
                        int64_t place) -> absl::Status {
    NDFFT_ASSIGN_OR_RETURN(const Tensor source, from.Slice(axis, start, stop));
    NDFFT_ASSIGN_OR_RETURN(const Tensor target,
                           to.Slice(axis, place, place + stop - start));
    return SwapHalves(source, target, axes.subspan(1), undo);
  };
  NDFFT_RETURN_IF_ERROR(move(0, middle, n - middle));
  return move(middle, n, 0);
}

absl::StatusOr<Tensor> Shift(const Tensor& input, DimSpan axes, bool undo) {
  NDFFT_ASSIGN_OR_RETURN(
      const Dims resolved,
      internal::AxesOrLast(axes, input.rank(), input.shape()));
  NDFFT_ASSIGN_OR_RETURN(
      Tensor output,
      Tensor::Empty(input.stream(), input.dtype(), input.shape()));
  NDFFT_RETURN_IF_ERROR(SwapHalves(input, output, resolved, undo));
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

// The least multiple of `base` by the given primes that is at least `n`.
int64_t LeastMultiple(int64_t base, DimSpan primes, int64_t n) {
  if (base >= n) return base;
  if (primes.empty()) return std::numeric_limits<int64_t>::max();
  return std::min(LeastMultiple(base * primes.front(), primes, n),
                  LeastMultiple(base, primes.subspan(1), n));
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
  return n > internal::kMaxLength ? n : LeastMultiple(1, {7, 5, 3, 2}, n);
}

}  // namespace ndfft
