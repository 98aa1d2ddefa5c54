// What to transform, and how.

#ifndef NDFFT_FFT_OPTIONS_H_
#define NDFFT_FFT_OPTIONS_H_

#include <cstddef>
#include <optional>
#include <string>
#include <utility>

#include "absl/types/span.h"
#include "ndfft/tensor/dtype.h"
#include "ndfft/tensor/tensor_spec.h"

namespace ndfft {

// Each kind has the values of the scipy.fft function named beside it.
enum class FftKind {
  kComplexForward,    // fftn
  kComplexInverse,    // ifftn
  kRealForward,       // rfftn: real values to half a spectrum.
  kRealInverse,       // irfftn: half a spectrum to real values.
  kHermitianForward,  // hfftn: half a Hermitian signal to its real spectrum.
  kHermitianInverse,  // ihfftn: a real spectrum to half a Hermitian signal.
};

// Which direction is scaled, where n is the product of the lengths.
enum class FftNorm {
  kBackward,  // The inverse, by 1 / n.
  kForward,   // The forward transform, by 1 / n.
  kOrtho,     // Both, by 1 / sqrt(n).
  kNone,      // Neither.
};

enum class FftEngine {
  kAuto,
  kFused,  // Our own kernels, which cover every case on every device.
  kCufft,  // cuFFT between a gather and a finish. GPUs only.
};

// On a centred side, entry i of an axis has coordinate i - extent / 2. Padding
// and cutting keep coordinates. An inverse with the same value undoes each.
enum class FftCentering {
  kNone,
  kSpectrum,  // fftshift(fftn(x))
  kSignal,    // fftn(ifftshift(x))
  kBoth,      // fftshift(fftn(ifftshift(x)))
};

struct FftOptions {
  // Unique, and negative to count from the end. The last one listed is the one
  // that a real or Hermitian kind halves. If empty: the operator's default,
  // which for an N-D operator is all axes, or the last `lengths.size()`.
  Dims axes = {};

  // One per axis, from 1 to 2^32 - 1. The input is padded with zeros or cut at
  // the end to fit, with no copy. If empty: the input's extents, except for
  // 2 * (extent - 1) along the halved axis of a real output.
  Dims lengths = {};

  // One per axis: the extents of the spectrum, whose other values are zero and
  // never stored. An axis with m modes holds the frequencies 0, 1, ...,
  // (m - 1) / 2, -(m / 2), ..., -1, or 0 to m - 1 if it is the halved one. An
  // inverse then needs `lengths`. The Hermitian kinds refuse modes.
  Dims modes = {};

  FftNorm norm = FftNorm::kBackward;
  FftEngine engine = FftEngine::kAuto;

  // Centred modes run from -(m / 2) to (m - 1) / 2. The halved axis of a
  // spectrum is never centred. The Hermitian kinds refuse all but kNone.
  FftCentering centering = FftCentering::kNone;

  // The real floating type of the result, or of its parts. If absent: that of
  // the first operand, or kF32 for integers. A call computes in the widest of
  // kF32, its operands and its result, and rounds once.
  std::optional<DType> precision = {};

  bool operator==(const FftOptions&) const = default;

  template <typename H>
  friend H AbslHashValue(H state, const FftOptions& options) {
    return H::combine(std::move(state), options.axes, options.lengths,
                      options.modes, options.norm, options.engine,
                      options.centering, options.precision);
  }
};

struct ExecuteOptions {
  // Scratch on the plan's device, for this call alone until its work is done:
  // at least workspace_bytes(), 256-byte aligned, and apart from the operands.
  // If empty, scratch comes from the stream's allocator.
  absl::Span<std::byte> workspace = {};

  // Allows the call to use the first operand as scratch, unless that is
  // read-only or overlaps itself or the output. It then needs only
  // overwriting_workspace_bytes().
  bool overwrite_input = false;
};

// Returns the normalization that scales the opposite direction as `norm` scales
// this one: it swaps kBackward and kForward.
FftNorm ReverseNormalization(FftNorm norm);

// An enum prints as its enumerator, or as its number if it has none.
std::string ToString(FftKind kind);
std::string ToString(FftNorm norm);
std::string ToString(FftEngine engine);
std::string ToString(FftCentering centering);
std::string ToString(const FftOptions& options);

template <typename Sink>
void AbslStringify(Sink& sink, FftKind kind) {
  sink.Append(ToString(kind));
}

template <typename Sink>
void AbslStringify(Sink& sink, FftNorm norm) {
  sink.Append(ToString(norm));
}

template <typename Sink>
void AbslStringify(Sink& sink, FftEngine engine) {
  sink.Append(ToString(engine));
}

template <typename Sink>
void AbslStringify(Sink& sink, FftCentering centering) {
  sink.Append(ToString(centering));
}

template <typename Sink>
void AbslStringify(Sink& sink, const FftOptions& options) {
  sink.Append(ToString(options));
}

}  // namespace ndfft

#endif  // NDFFT_FFT_OPTIONS_H_
