// Runs operators and compares them with the reference.

#ifndef NDFFT_TESTING_SUITE_CHECKS_H_
#define NDFFT_TESTING_SUITE_CHECKS_H_

#include "ndfft/tensor/dtype.h"
#include "ndfft/tensor/tensor_spec.h"
#include "ndfft/testing/host_array.h"
#include "ndfft/testing/matchers.h"
#include "ndfft/testing/suite/fft_case.h"
#include "ndfft/testing/suite/fixture.h"

namespace ndfft::testing {

// The root of the mean squared magnitude, or 0 of no values.
double Rms(const HostArray& array);

struct Accuracy {
  DType dtype = DType::kF32;
  Dims lengths = {};
  double transforms = 1;  // How many times a transform's error is allowed.
  // The size that such results have on average. The few values of a small one
  // may all cancel by chance, and their errors do not.
  double typical_rms = 0;
};

// Matches a result that meets the library's bounds. For a half type it demands
// more: an f32 result that does, rounded once.
IsCloseTo IsAccurate(HostArray expected, const Accuracy& accuracy);

// Runs `fft` on random values. Checks the result, that the input is unchanged,
// and that nothing between the output's elements is written.
void CheckFft(const FftCase& fft, Trial& trial);

// Checks that <A x, y> = <x, adjoint(A) y>, with the reference as A.
void CheckAdjoint(const FftCase& fft, Trial& trial);

}  // namespace ndfft::testing

#endif  // NDFFT_TESTING_SUITE_CHECKS_H_
