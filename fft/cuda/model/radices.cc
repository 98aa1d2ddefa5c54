#include "ndfft/fft/cuda/model/radices.h"

#include <algorithm>
#include <vector>

#include "ndfft/fft/math/butterfly.h"

namespace ndfft::gpu {
namespace {

// Appends each way to finish `radices` with `stages` more, none above `most`.
void Factorize(int points, int stages, int most, Radices& radices,
               std::vector<Radices>& sets) {
  if (stages == 0) {
    if (points == 1) sets.push_back(radices);
    return;
  }
  for (int radix = 2; radix <= std::min(most, points); ++radix) {
    if (points % radix != 0) continue;
    radices.push_back(radix);
    Factorize(points / radix, stages - 1, radix, radices, sets);
    radices.pop_back();
  }
}

}  // namespace

std::vector<Radices> Factorizations(int points, int stages, int most) {
  std::vector<Radices> sets;
  Radices none;
  Factorize(points, stages, most, none, sets);
  return sets;
}

Radices FewestRadices(int points, int most) {
  for (int rest = points; rest > 1;) {
    const int prime = internal::SmallestPrimeFactor(rest);
    most = std::max(most, prime);
    rest /= prime;
  }
  for (int stages = 1;; ++stages) {
    const std::vector<Radices> sets = Factorizations(points, stages, most);
    if (!sets.empty()) return sets[0];
  }
}

}  // namespace ndfft::gpu
