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

// Return InvalidArgument unless each element of an output has its own address.
absl::Status CheckWritable(const TensorSpec& output);
absl::Status CheckWritable(Planes output);

// Whether `transform` may write the very view that it reads.
bool CanRunInPlace(const Transform& transform);

// Whether the input's range meets the output's, and `transform` cannot run in
// place on them.
bool NeedsCopy(const Transform& transform, Planes input, Planes output);

// Whether `bytes` meet the range of a plane.
bool Touches(absl::Span<const std::byte> bytes, Planes planes);

}  // namespace ndfft::internal

#endif  // NDFFT_FFT_CALL_ALIASING_H_
