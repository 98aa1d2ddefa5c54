// A pass seen as the DFT of a plain array, which is what the slab kernel runs.

#ifndef NDFFT_FFT_CUDA_MODEL_BOX_H_
#define NDFFT_FFT_CUDA_MODEL_BOX_H_

#include <algorithm>
#include <cstdint>
#include <optional>

#include "absl/container/inlined_vector.h"
#include "ndfft/fft/cuda/kernel/slab_config.h"
#include "ndfft/fft/ir/pass.h"

namespace ndfft::gpu {

// The source or the target.
struct BoxEnd {
  Element element = {};
  bool conjugate = false;
  int64_t alignment = 1;  // In bytes, of each item.
  EndArguments axes = {};
  int shifts[kMostAxes] = {};  // As in EndConfig.
};

// Axes are numbered as in SlabConfig.
struct Box {
  Precision precision = Precision::kF32;
  Domain domain = Domain::kComplex;
  bool backwards = false;  // As in SlabConfig.
  double scale = 1;
  // The complex points of each axis, and 1 for the items'.
  absl::InlinedVector<int, kMostAxes> points = {};
  absl::InlinedVector<int, kMostAxes> order = {};
  int item_axis = 0;
  int halved = -1;
  BoxEnd source = {};
  BoxEnd target = {};
  internal::Loops outer = {};  // At least one.
  bool may_alias = true;       // Whether the target may be the source.

  int axes() const { return static_cast<int>(points.size()); }
  bool interleaved() const { return item_axis == 0; }
  bool transposes() const { return !std::ranges::is_sorted(order); }
  const BoxEnd& samples() const { return backwards ? target : source; }
  const BoxEnd& bins() const { return backwards ? source : target; }
};

// UnpackSpectrum doubles its results.
inline double ScaleOf(const Box& box) {
  return box.domain == Domain::kRealToComplex ? box.scale / 2 : box.scale;
}

// Nothing unless the pass transforms several whole axes between plain ports,
// and can run in that direction.
std::optional<Box> AsBox(const internal::Pass& pass, bool backwards);

}  // namespace ndfft::gpu

#endif  // NDFFT_FFT_CUDA_MODEL_BOX_H_
