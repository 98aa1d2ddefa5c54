#ifndef NDFFT_FFT_CALL_INVALID_H_
#define NDFFT_FFT_CALL_INVALID_H_

#include <string_view>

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

// Returns InvalidArgument unless `value` is an enumerator, of which `last` is
// the last.
template <typename Enum>
absl::Status CheckEnum(Enum value, Enum last, std::string_view name) {
  if (value >= Enum{} && value <= last) return absl::OkStatus();
  return Invalid("%s is %d, but must be one of the enumerators", name,
                 static_cast<int>(value));
}

}  // namespace ndfft::internal

#endif  // NDFFT_FFT_CALL_INVALID_H_
