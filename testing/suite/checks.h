// Runs the FFTs and compares them with the reference.

#ifndef NDFFT_TESTING_SUITE_CHECKS_H_
#define NDFFT_TESTING_SUITE_CHECKS_H_

#include "ndfft/testing/suite/fft_case.h"
#include "ndfft/testing/suite/fixture.h"

namespace ndfft::testing {

// Runs `fft` on random values. Checks the result, that the input is unchanged,
// and that nothing between the output's elements is written.
void CheckFft(const FftCase& fft, Trial& trial);

// Checks that <A x, y> = <x, adjoint(A) y>, with the reference as A.
void CheckAdjoint(const FftCase& fft, Trial& trial);

}  // namespace ndfft::testing

#endif  // NDFFT_TESTING_SUITE_CHECKS_H_
