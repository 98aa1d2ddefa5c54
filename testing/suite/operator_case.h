// One call of an Operation, and the checks of its result and its gradients.

#ifndef NDFFT_TESTING_SUITE_OPERATOR_CASE_H_
#define NDFFT_TESTING_SUITE_OPERATOR_CASE_H_

#include <optional>
#include <string>
#include <vector>

#include "absl/types/span.h"
#include "ndfft/runtime/stream.h"
#include "ndfft/tensor/dtype.h"
#include "ndfft/tensor/tensor.h"
#include "ndfft/tensor/tensor_spec.h"
#include "ndfft/testing/layouts.h"
#include "ndfft/testing/matchers.h"
#include "ndfft/testing/random.h"
#include "ndfft/testing/suite/fft_case.h"
#include "ndfft/testing/suite/fixture.h"
#include "ndfft/testing/suite/operations.h"

namespace ndfft::testing {

struct Operand {
  DType dtype;
  Layout layout;
};

struct OperatorCase {
  Operation operation;
  std::vector<Operand> operands;
  // kInPlace lays the output over an operand, as the very same view or not.
  Route route = Route::kOperator;
};

// Returns a case whose operands are row-major.
OperatorCase DenseCase(Operation operation, absl::Span<const TensorSpec> specs,
                       Route route = Route::kOperator);

// Returns a case with random layouts and a random route.
OperatorCase StridedCase(Operation operation,
                         absl::Span<const TensorSpec> specs, Random& random);

struct Types {
  DType first;
  DType second;
  std::optional<DType> precision;
};

// Draws types that often agree. f16 is left out where a sum over `volume`
// points could overflow it.
Types RandomTypes(bool first_is_complex, bool second_is_complex, int64_t volume,
                  Random& random);

// Returns random operands. A window's values are far enough from zero for an
// inverse to be well conditioned.
std::vector<Tensor> DrawOperands(const OperatorCase& test, const Stream& stream,
                                 Random& random);

// Matches the right result for the values that `operands` have now.
IsCloseTo IsResultOf(const Operation& operation,
                     absl::Span<const Tensor> operands);

// Runs `test` on random values. Checks the result and its inferred spec, that
// the operands are unchanged, and that nothing else is written or allocated.
void CheckOperator(const OperatorCase& test, Trial& trial);

// Checks that <A x, y> = <x, gradient of y> for each operand, with the
// reference's derivative as A, or that an operand with no gradient is refused.
void CheckGradients(const OperatorCase& test, Trial& trial);

std::string ToString(const OperatorCase& test);

}  // namespace ndfft::testing

#endif  // NDFFT_TESTING_SUITE_OPERATOR_CASE_H_
