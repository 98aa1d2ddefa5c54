// Which of a call's operands share memory.

#ifndef NDFFT_FFT_CALL_ALIASING_H_
#define NDFFT_FFT_CALL_ALIASING_H_

#include <cstddef>

#include "absl/status/status.h"
#include "absl/types/span.h"
#include "ndfft/fft/call/operands.h"
#include "ndfft/fft/ir/transform.h"
#include "ndfft/tensor/tensor_spec.h"

namespace ndfft::internal {

// Return InvalidArgument unless each element of an output has its own address,
// and may be written.
absl::Status CheckWritable(const TensorSpec& output);
absl::Status CheckWritable(Planes output);

// Whether an input could be an output.
bool IsWritable(Planes input);

// Whether their address ranges meet.
bool Meet(Planes a, Planes b);

// Whether they are the very same view, on which `transform` can run.
bool IsInPlace(const Transform& transform, Planes input, Planes output);

// Whether they are the two sides of a real transform in FFTW's padded layout.
bool IsPaddedInPlace(const Transform& transform, Planes input, Planes output);

// Whether `bytes` meet the range of a plane.
bool Touches(absl::Span<const std::byte> bytes, Planes planes);

}  // namespace ndfft::internal

#endif  // NDFFT_FFT_CALL_ALIASING_H_
