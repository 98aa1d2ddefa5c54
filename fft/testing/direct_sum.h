#ifndef NDFFT_FFT_TESTING_DIRECT_SUM_H_
#define NDFFT_FFT_TESTING_DIRECT_SUM_H_

#include <vector>

#include "ndfft/fft/ir/memory.h"
#include "ndfft/fft/ir/transform.h"

namespace ndfft::testing {

// The reals of the row-major output of `transform`, by the sums that define it.
// It shares nothing with the planner. The operands are kF64, and not planar.
std::vector<double> DirectSum(const internal::Transform& transform,
                              const internal::Addresses& addresses);

}  // namespace ndfft::testing

#endif  // NDFFT_FFT_TESTING_DIRECT_SUM_H_
