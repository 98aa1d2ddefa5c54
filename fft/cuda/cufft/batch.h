// What one call to cuFFT can do, as plain data.

#ifndef NDFFT_FFT_CUDA_CUFFT_BATCH_H_
#define NDFFT_FFT_CUDA_CUFFT_BATCH_H_

#include <cstddef>
#include <vector>

#include "ndfft/fft/cuda/cufft/remap.h"
#include "ndfft/fft/ir/element.h"

namespace ndfft::gpu::cufft {

inline constexpr size_t kMaxAxes = 3;

// Entry (x, y, z) of item b lies at this element:
//   b * distance + ((x * embed[1] + y) * embed[2] + z) * stride.
struct Layout {
  std::vector<Index> embed = {};  // Empty, in both layouts, for dense data.
  Index stride = 1;
  Index distance = 1;
};

// `count` unscaled transforms.
struct Batch {
  internal::Domain domain = internal::Domain::kComplex;
  internal::Precision precision = internal::Precision::kF32;
  // Always false for real inputs, and true for real outputs.
  bool inverse = false;
  std::vector<Index> lengths = {};  // Up to kMaxAxes. The last is halved.
  Index count = 1;
  Layout input = {};
  Layout output = {};
};

}  // namespace ndfft::gpu::cufft

#endif  // NDFFT_FFT_CUDA_CUFFT_BATCH_H_
