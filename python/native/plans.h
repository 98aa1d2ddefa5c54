// Runs operations, through a cache of plans. Thread-safe, and needs no GIL.

#ifndef NDFFT_PYTHON_NATIVE_PLANS_H_
#define NDFFT_PYTHON_NATIVE_PLANS_H_

#include "absl/status/status.h"
#include "absl/types/span.h"
#include "ndfft/ops/cache.h"
#include "ndfft/python/native/operation.h"

namespace ndfft::python {

// There is at least one output.
absl::Status Run(Operation operation, absl::Span<const Tensor> inputs,
                 absl::Span<const Tensor> outputs, bool overwrite_input);

// The cache has the default bounds of CacheOptions.
CacheStats GetPlanStats();
void ClearPlans();

}  // namespace ndfft::python

#endif  // NDFFT_PYTHON_NATIVE_PLANS_H_
