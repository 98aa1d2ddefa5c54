// Arithmetic on lengths, for the planner and for implementations of Chip.

#ifndef NDFFT_FFT_PLANNER_FACTORS_H_
#define NDFFT_FFT_PLANNER_FACTORS_H_

#include <cstdint>
#include <vector>

#include "ndfft/fft/planner/chip.h"

namespace ndfft::internal {

// Whether n has no prime factor above `largest_prime`.
bool IsSmooth(int64_t n, int largest_prime);

// The least number from n on that has no prime factor above `largest_prime`.
int64_t NextSmooth(int64_t n, int largest_prime);

// The divisors of a smooth n, in increasing order.
std::vector<int64_t> Divisors(int64_t n);

// Splits a smooth length into as few factors as keep each at most `longest`,
// and as evenly as its divisors allow. The first is even if the lines are real.
// `longest` is at least twice the largest prime factor.
Factors SplitEvenly(const Lines& lines, int64_t longest);

}  // namespace ndfft::internal

#endif  // NDFFT_FFT_PLANNER_FACTORS_H_
