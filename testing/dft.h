#ifndef NDFFT_TESTING_DFT_H_
#define NDFFT_TESTING_DFT_H_

#include <cstdint>
#include <memory>
#include <vector>

#include "ndfft/testing/host_array.h"

namespace ndfft::testing {

// The unscaled one-dimensional DFT of one length, in long double.
class Dft {
 public:
  explicit Dft(int64_t length);

  // `points` has the length. The exponent is negative unless `inverse`.
  std::vector<Value> operator()(std::vector<Value> points, bool inverse) const;

 private:
  std::vector<Value> Forward(std::vector<Value> points) const;
  std::vector<Value> ByChirp(std::vector<Value> points) const;
  void Decimate(const Value* in, int64_t step, Value* out) const;

  int64_t length_;
  std::vector<Value> roots_;  // If every prime factor is small.

  // Otherwise: the DFT is a convolution between two multiplications by a chirp.
  std::vector<Value> chirp_;
  std::vector<Value> kernel_spectrum_;
  std::unique_ptr<const Dft> padded_;
};

}  // namespace ndfft::testing

#endif  // NDFFT_TESTING_DFT_H_
