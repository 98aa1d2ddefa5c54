// How close to the reference a result must be.

#ifndef NDFFT_TESTING_SUITE_ACCURACY_H_
#define NDFFT_TESTING_SUITE_ACCURACY_H_

#include "ndfft/fft/options.h"
#include "ndfft/tensor/dtype.h"
#include "ndfft/tensor/tensor_spec.h"
#include "ndfft/testing/host_array.h"
#include "ndfft/testing/matchers.h"
#include "ndfft/testing/random.h"

namespace ndfft::testing {

// The root of the mean squared magnitude, or 0 of no values.
double Rms(const HostArray& array);

// The factor that `norm` puts on a transform of so many points.
double NormScale(FftNorm norm, bool inverse, double points);

struct Accuracy {
  DType dtype = DType::kF32;  // Of the result.
  Dims lengths = {};
  double transforms = 1;  // How many times a transform's error is allowed.
  // The size that such results have on average. The few values of a small one
  // may all cancel by chance, and their errors do not.
  double typical_rms = 0;
  bool reads_f64 = false;  // An operand makes the call compute in f64.
};

// Matches a result that meets the library's bounds. For one that is narrower
// than the arithmetic it demands more: a wide result that does, rounded once.
IsCloseTo IsAccurate(HostArray expected, const Accuracy& accuracy);

// Returns random values, which are real if `dtype` is.
HostArray RandomDirection(DimSpan shape, DType dtype, Random& random);

// Expects <forth, y> = <x, back>, where `x` is a RandomDirection, `forth` is
// exactly A x, and `back` is the library's adjoint(A) y. `accuracy` has the
// type of `back` and the typical size of `forth`.
void ExpectAdjoint(const HostArray& x, const HostArray& forth,
                   const HostArray& y, const HostArray& back,
                   const Accuracy& accuracy);

}  // namespace ndfft::testing

#endif  // NDFFT_TESTING_SUITE_ACCURACY_H_
