// Random benchmark data that the host can look up without reading the device.

#ifndef NDFFT_BENCHMARKS_RANDOM_INPUT_H_
#define NDFFT_BENCHMARKS_RANDOM_INPUT_H_

#include <complex>
#include <cstdint>
#include <vector>

#include "absl/status/statusor.h"
#include "ndfft/runtime/stream.h"
#include "ndfft/tensor/tensor.h"
#include "ndfft/tensor/tensor_spec.h"

namespace ndfft::benchmarks {

// Values in [-1, 1] that are exact in the type of a spec. Memory repeats after
// a large prime number of them, so a device fills gigabytes in a millisecond.
class RandomInput {
 public:
  // `spec` must have elements, and no negative stride.
  explicit RandomInput(TensorSpec spec, uint32_t seed = 0);

  // Returns a new tensor that has the spec and holds the values.
  absl::StatusOr<Tensor> On(const Stream& stream) const;

  // Returns the element that lies `offset` elements after the first.
  std::complex<double> At(int64_t offset) const {
    if (!is_complex_) return Part(offset);
    return {Part(2 * offset), Part(2 * offset + 1)};
  }

 private:
  static constexpr int64_t kPeriod = 1'048'583;

  double Part(int64_t index) const { return block_[index % kPeriod]; }

  TensorSpec spec_;
  bool is_complex_;
  std::vector<float> block_;
};

// Returns the parts of a complex tensor as two new row-major tensors.
absl::StatusOr<PlanarTensor> ToPlanes(const Tensor& interleaved);

}  // namespace ndfft::benchmarks

#endif  // NDFFT_BENCHMARKS_RANDOM_INPUT_H_
