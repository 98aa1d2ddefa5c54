// Where each frequency lies in a spectrum. All functions are thread-safe.

#ifndef NDFFT_OPS_FREQUENCIES_H_
#define NDFFT_OPS_FREQUENCIES_H_

#include <cstdint>

#include "absl/status/statusor.h"
#include "ndfft/runtime/stream.h"
#include "ndfft/tensor/dtype.h"
#include "ndfft/tensor/tensor.h"
#include "ndfft/tensor/tensor_spec.h"

namespace ndfft {

// Returns a row-major copy of `input` with frequency 0 moved to index n / 2 of
// each of `axes` (all, if empty). IfftShift moves it back.
//
// Returns InvalidArgument if an axis is out of range or repeated.
absl::StatusOr<Tensor> FftShift(const Tensor& input, DimSpan axes = {});
absl::StatusOr<Tensor> IfftShift(const Tensor& input, DimSpan axes = {});

// Return the frequency of each bin of Fft, or of Rfft, of `n` samples that lie
// `spacing` apart, in cycles per unit of `spacing`.
//
// Return InvalidArgument unless `n` is from 1 to 2^32 - 1, `spacing` is finite
// and not zero, and `dtype` is real.
absl::StatusOr<Tensor> FftFreq(const Stream& stream, int64_t n,
                               double spacing = 1, DType dtype = DType::kF64);
absl::StatusOr<Tensor> RfftFreq(const Stream& stream, int64_t n,
                                double spacing = 1, DType dtype = DType::kF64);

// Returns the least length, no less than `n` or 1, with no prime factor above
// 7. Such lengths are fast on every device. Returns `n` itself from 2^32 on,
// where no transform exists.
int64_t NextFastLength(int64_t n);

}  // namespace ndfft

#endif  // NDFFT_OPS_FREQUENCIES_H_
