// Values on the host, wide enough to hold any tensor's exactly.

#ifndef NDFFT_TESTING_HOST_ARRAY_H_
#define NDFFT_TESTING_HOST_ARRAY_H_

#include <complex>
#include <cstdint>
#include <ostream>
#include <vector>

#include "absl/status/statusor.h"
#include "ndfft/runtime/stream.h"
#include "ndfft/tensor/dtype.h"
#include "ndfft/tensor/tensor.h"
#include "ndfft/tensor/tensor_spec.h"

namespace ndfft::testing {

// The errors of doubles can be measured only in something wider.
using Real = long double;  // NOLINT(google-runtime-float)
using Value = std::complex<Real>;

struct HostArray {
  Dims shape = {};
  std::vector<Value> values = {};  // Row-major.

  bool operator==(const HostArray&) const = default;
};

// Prints the shape and the first few values.
void PrintTo(const HostArray& array, std::ostream* out);

HostArray Zeros(DimSpan shape);

// Returns the coordinates of the element at row-major position `flat`.
Dims IndexOf(int64_t flat, DimSpan shape);

// Waits for the stream and returns the tensor's values.
absl::StatusOr<HostArray> ReadBack(const Tensor& tensor);
absl::StatusOr<HostArray> ReadBack(const PlanarTensor& tensor);

// Returns a row-major tensor of `array`, rounded to `dtype`. A real type takes
// the real parts. An integer type takes the whole parts, which must fit.
absl::StatusOr<Tensor> Upload(const Stream& stream, DType dtype,
                              const HostArray& array);

}  // namespace ndfft::testing

#endif  // NDFFT_TESTING_HOST_ARRAY_H_
