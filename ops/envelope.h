#ifndef NDFFT_OPS_ENVELOPE_H_
#define NDFFT_OPS_ENVELOPE_H_

#include "absl/status/status.h"
#include "ndfft/fft/ir/transform.h"
#include "ndfft/tensor/tensor.h"

namespace ndfft::internal {

// Returns InvalidArgument if `istft` would give zeros, for want of an envelope,
// anywhere but at the ends of its frames' span. It reads `window` on the host,
// and takes time in proportion to that alone.
absl::Status CheckEnvelope(const Transform& istft, const Tensor& window);

}  // namespace ndfft::internal

#endif  // NDFFT_OPS_ENVELOPE_H_
