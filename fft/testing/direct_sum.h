#ifndef NDFFT_FFT_TESTING_DIRECT_SUM_H_
#define NDFFT_FFT_TESTING_DIRECT_SUM_H_

#include <vector>

#include "ndfft/fft/ir/transform.h"

namespace ndfft::testing {

// The reals of the row-major output of `transform`, which has no framing, by
// the sums that define it. Its operands are kF64, not planar, and have no
// negative stride.
std::vector<double> DirectSum(const internal::Transform& transform,
                              const double* input, const double* filter);

}  // namespace ndfft::testing

#endif  // NDFFT_FFT_TESTING_DIRECT_SUM_H_
