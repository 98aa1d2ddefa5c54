// What Python asks for. ndfft/_calls.py defines the words and the slots.

#ifndef NDFFT_PYTHON_NATIVE_OPERATION_H_
#define NDFFT_PYTHON_NATIVE_OPERATION_H_

#include <string>
#include <utility>

#include "absl/container/inlined_vector.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "ndfft/c/any_plan.h"

namespace ndfft::python {

struct Operation {
  std::string words;
  Dims axes;
  Dims lengths;
  Dims modes;
  int target = 0;  // 0 for the result, or 1 + the operand whose gradient it is.

  bool operator==(const Operation&) const = default;

  template <typename H>
  friend H AbslHashValue(H state, const Operation& o) {
    return H::combine(std::move(state), o.words, o.axes, o.lengths, o.modes,
                      o.target);
  }
};

// All that a plan depends on.
struct Request {
  Operation operation;
  Device device;
  absl::InlinedVector<TensorSpec, 2> inputs;
  TensorSpec output;  // Of both planes, if there are two.

  bool operator==(const Request&) const = default;

  template <typename H>
  friend H AbslHashValue(H state, const Request& r) {
    return H::combine(std::move(state), r.operation, r.device, r.inputs,
                      r.output);
  }
};

// Whether the arguments and the output are right. Needs no device.
absl::Status Check(const Request& request);

absl::StatusOr<c::AnyPlan> MakePlan(const Request& request);

}  // namespace ndfft::python

#endif  // NDFFT_PYTHON_NATIVE_OPERATION_H_
