// Linear convolution and correlation through the FFT.

#ifndef NDFFT_OPS_CONVOLVE_H_
#define NDFFT_OPS_CONVOLVE_H_

#include <string>

#include "absl/status/statusor.h"
#include "ndfft/tensor/tensor.h"
#include "ndfft/tensor/tensor_spec.h"

namespace ndfft {

// How much of the result to keep along an axis with extents n in a and m in b.
enum class ConvolveMode {
  kFull,   // All n + m - 1 values.
  kSame,   // The middle n.
  kValid,  // The |n - m| + 1 to which no padding contributes.
};

struct ConvolveOptions {
  Dims axes = {};  // Unique, and negative to count from the end. Empty: all.
  ConvolveMode mode = ConvolveMode::kFull;

  bool operator==(const ConvolveOptions&) const = default;
};

// Returns the convolution of `a` and `b` over the axes, with the values of
// scipy.signal.fftconvolve, as a new row-major tensor. It is real if both are.
//
// The operands have one rank, precision and stream, and any strides. Along the
// other dimensions their extents are equal, or one is 1 and is broadcast, in
// every mode. For kValid, one operand must be at least as large as the other
// along every axis where neither has extent 1.
//
// Returns InvalidArgument if those rules are broken or an axis is empty, and
// otherwise the errors of NdFftPlan. Thread-safe. Uses the plan cache.
absl::StatusOr<Tensor> Convolve(const Tensor& a, const Tensor& b,
                                const ConvolveOptions& options = {});

// Returns Convolve(a, conj(flip(b, axes))), with no copy of `b`.
absl::StatusOr<Tensor> Correlate(const Tensor& a, const Tensor& b,
                                 const ConvolveOptions& options = {});

std::string ToString(ConvolveMode mode);

template <typename Sink>
void AbslStringify(Sink& sink, ConvolveMode mode) {
  sink.Append(ToString(mode));
}

}  // namespace ndfft

#endif  // NDFFT_OPS_CONVOLVE_H_
