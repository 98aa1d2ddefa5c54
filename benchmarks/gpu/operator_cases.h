#ifndef NDFFT_BENCHMARKS_GPU_OPERATOR_CASES_H_
#define NDFFT_BENCHMARKS_GPU_OPERATOR_CASES_H_

#include <vector>

#include "ndfft/benchmarks/gpu/case.h"

namespace ndfft::benchmarks {

// Convolutions, a power spectrogram, and transforms to and from a few modes.
// gpu_peers.py has the same rows in PyTorch.
std::vector<Case> OperatorCases(const Timer& timer);

}  // namespace ndfft::benchmarks

#endif  // NDFFT_BENCHMARKS_GPU_OPERATOR_CASES_H_
