#ifndef NDFFT_RUNTIME_STATUS_MACROS_H_
#define NDFFT_RUNTIME_STATUS_MACROS_H_

#include <utility>

#include "absl/status/status.h"

// Returns the Status `expression` from the calling function unless it is OK.
#define NDFFT_RETURN_IF_ERROR(expression)                               \
  do {                                                                  \
    if (absl::Status ndfft_status = (expression); !ndfft_status.ok()) { \
      return ndfft_status;                                              \
    }                                                                   \
  } while (false)

// Moves the value of a StatusOr into `target`, which may be a declaration, or
// returns its error from the calling function.
#define NDFFT_ASSIGN_OR_RETURN(target, ...) \
  NDFFT_ASSIGN_VIA(NDFFT_JOIN(ndfft_result_, __LINE__), target, __VA_ARGS__)

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are declarations.
#define NDFFT_ASSIGN_VIA(result, target, ...)          \
  auto result = (__VA_ARGS__);                         \
  if (!result.ok()) return std::move(result).status(); \
  target = *std::move(result)
// NOLINTEND(bugprone-macro-parentheses)

#define NDFFT_JOIN(a, b) NDFFT_JOIN_EXPANDED(a, b)
#define NDFFT_JOIN_EXPANDED(a, b) a##b

#endif  // NDFFT_RUNTIME_STATUS_MACROS_H_
