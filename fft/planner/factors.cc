#include "ndfft/fft/planner/factors.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <vector>

#include "absl/numeric/bits.h"
#include "ndfft/fft/planner/chip.h"

namespace ndfft::internal {
namespace {

// The least multiple of `product` from n on, among those whose cofactor has
// only primes up to `prime`.
int64_t NextSmoothMultiple(int64_t n, int64_t product, int prime) {
  if (prime <= 2) {
    const auto needed = static_cast<uint64_t>((n + product - 1) / product);
    return product * static_cast<int64_t>(absl::bit_ceil(needed));
  }
  int64_t best = NextSmoothMultiple(n, product, prime - 1);
  if (IsSmooth(prime, prime - 1)) return best;
  while (product < n) {
    product *= prime;
    best = std::min(best, NextSmoothMultiple(n, product, prime - 1));
  }
  return best;
}

// Splits n into `count` factors, each the divisor nearest to an even share of
// what is left.
Factors SplitInto(int64_t n, int count, bool even_first) {
  Factors factors;
  for (; count > 1; --count) {
    const double share = std::log(static_cast<double>(n)) / count;
    const auto distance = [&](int64_t divisor) {
      if (even_first && factors.empty() && divisor % 2 != 0) return HUGE_VAL;
      // The bias settles a tie between two neighbours for the smaller one.
      return std::abs(std::log(static_cast<double>(divisor)) - share + 1e-9);
    };
    factors.push_back(std::ranges::min(Divisors(n), {}, distance));
    n /= factors.back();
  }
  factors.push_back(n);
  return factors;
}

}  // namespace

bool IsSmooth(int64_t n, int largest_prime) {
  for (int p = 2; p <= largest_prime && n > 1; ++p) {
    while (n % p == 0) n /= p;
  }
  return n == 1;
}

int64_t NextSmooth(int64_t n, int largest_prime) {
  return NextSmoothMultiple(n, 1, largest_prime);
}

std::vector<int64_t> Divisors(int64_t n) {
  std::vector<int64_t> divisors = {1};
  for (int64_t p = 2; n > 1; ++p) {
    const size_t coprime = divisors.size();
    for (int64_t power = p; n % p == 0; n /= p, power *= p) {
      for (size_t i = 0; i < coprime; ++i) {
        divisors.push_back(divisors[i] * power);
      }
    }
  }
  std::ranges::sort(divisors);
  return divisors;
}

Factors SplitEvenly(const Lines& lines, int64_t longest) {
  for (int count = 1;; ++count) {
    Factors factors = SplitInto(lines.length, count, lines.real);
    if (std::ranges::max(factors) <= longest) return factors;
  }
}

}  // namespace ndfft::internal
