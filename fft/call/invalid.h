#ifndef NDFFT_FFT_CALL_INVALID_H_
#define NDFFT_FFT_CALL_INVALID_H_

#include "absl/status/status.h"
#include "absl/strings/str_format.h"

namespace ndfft::internal {

// InvalidArgument with a formatted message, which should name the argument, its
// value and the rule.
template <typename... Values>
absl::Status Invalid(const absl::FormatSpec<Values...>& format,
                     const Values&... values) {
  return absl::InvalidArgumentError(absl::StrFormat(format, values...));
}

}  // namespace ndfft::internal

#endif  // NDFFT_FFT_CALL_INVALID_H_
