// One call of every operator, for the tests that stress them all.

#ifndef NDFFT_TESTING_SUITE_CALLS_H_
#define NDFFT_TESTING_SUITE_CALLS_H_

#include <cstdint>

#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "ndfft/runtime/stream.h"
#include "ndfft/tensor/tensor.h"

namespace ndfft::testing {

struct Call {
  const char* name;
  absl::StatusOr<Tensor> (*run)(const Tensor& rows);  // Of RandomRows.
  bool always_plans = false;  // It makes a plan, past the cache.
};

absl::Span<const Call> EveryCall();

// Returns f32[count, 96]. The values depend on `count` alone.
absl::StatusOr<Tensor> RandomRows(const Stream& stream, int64_t count);

}  // namespace ndfft::testing

#endif  // NDFFT_TESTING_SUITE_CALLS_H_
