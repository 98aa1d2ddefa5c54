// The ways to split a length into the radices of its stages.

#ifndef NDFFT_FFT_CUDA_MODEL_RADICES_H_
#define NDFFT_FFT_CUDA_MODEL_RADICES_H_

#include <vector>

#include "ndfft/fft/cuda/model/shape.h"

namespace ndfft::gpu {

// Each way to write `points` as a product of `stages` radices up to `most`. The
// most even comes first, and each has its largest radix first.
std::vector<Radices> Factorizations(int points, int stages, int most);

// The most even of those with the fewest stages. Only a prime factor may be
// larger than `most`. `points` is at least 2.
Radices FewestRadices(int points, int most);

}  // namespace ndfft::gpu

#endif  // NDFFT_FFT_CUDA_MODEL_RADICES_H_
