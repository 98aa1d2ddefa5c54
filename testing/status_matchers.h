// GoogleTest support for absl::Status and absl::StatusOr.

#ifndef NDFFT_TESTING_STATUS_MATCHERS_H_
#define NDFFT_TESTING_STATUS_MATCHERS_H_

#include <string>
#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "ndfft/runtime/status_macros.h"

namespace ndfft::testing {

inline absl::Status StatusOf(absl::Status status) { return status; }

template <typename T>
absl::Status StatusOf(const absl::StatusOr<T>& result) {
  return result.status();
}

// Matches a Status or StatusOr with `code`, whose message contains `words`.
MATCHER_P2(StatusIs, code, words, "") {
  const absl::Status status = StatusOf(arg);
  *result_listener << "whose status is " << status;
  return status.code() == code &&
         status.message().find(words) != std::string::npos;
}

inline auto IsOk() { return StatusIs(absl::StatusCode::kOk, ""); }

inline auto IsInvalid(const std::string& words = "") {
  return StatusIs(absl::StatusCode::kInvalidArgument, words);
}

}  // namespace ndfft::testing

#define NDFFT_ASSERT_OK(...) \
  ASSERT_THAT(::ndfft::testing::StatusOf(__VA_ARGS__), ::ndfft::testing::IsOk())

// Moves the value of a StatusOr into `target`, which may be a declaration, or
// fails the test and returns.
#define NDFFT_ASSERT_OK_AND_ASSIGN(target, ...) \
  NDFFT_ASSERT_VIA(NDFFT_JOIN(ndfft_result_, __LINE__), target, __VA_ARGS__)

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are declarations.
#define NDFFT_ASSERT_VIA(result, target, ...)  \
  auto result = (__VA_ARGS__);                 \
  ASSERT_TRUE(result.ok()) << result.status(); \
  target = *std::move(result)
// NOLINTEND(bugprone-macro-parentheses)

#endif  // NDFFT_TESTING_STATUS_MATCHERS_H_
