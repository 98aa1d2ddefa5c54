#include "ndfft/testing/suite/operator_case.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "ndfft/runtime/status_macros.h"
#include "ndfft/testing/host_array.h"
#include "ndfft/testing/status_matchers.h"
#include "ndfft/testing/suite/accuracy.h"
#include "ndfft/testing/suite/memory.h"

namespace ndfft::testing {
namespace {

using enum DType;
using Tensors = absl::Span<const Tensor>;

Tensor DrawWindow(const Operand& window, const Stream& stream, Random& random) {
  const Layout& layout = window.layout;
  const bool is_unsigned = window.dtype == kU8 || window.dtype == kU16;
  HostArray array = Zeros({layout.allocation});
  for (Value& value : array.values) {
    const double draw =
        is_unsigned ? std::abs(random.Signed()) : random.Signed();
    value =
        (draw + std::copysign(1, draw)) * (IsInteger(window.dtype) ? 50 : 0.5);
  }
  return Upload(stream, window.dtype, array)
      .value()
      .AsStrided(layout.shape, layout.strides, layout.offset)
      .value();
}

std::vector<TensorSpec> SpecsOf(const OperatorCase& test, bool with_strides) {
  std::vector<TensorSpec> specs;
  specs.reserve(test.operands.size());
  for (const auto& [dtype, layout] : test.operands) {
    specs.push_back(
        {dtype, layout.shape, with_strides ? layout.strides : Dims()});
  }
  return specs;
}

std::vector<HostArray> ValuesOf(Tensors operands) {
  std::vector<HostArray> values;
  for (const Tensor& operand : operands) {
    values.push_back(ReadBack(operand).value());
  }
  return values;
}

DType ResultType(const OperatorCase& test) {
  const DType real =
      ResultPrecision(test.operands[0].dtype, test.operation.precision);
  return test.operation.is_complex(SpecsOf(test, false)) ? ComplexDType(real)
                                                         : real;
}

// Makes room in one operand's allocation for the output, and returns the
// operand's number and the output's layout there.
std::pair<size_t, Layout> MakeOverlap(const TensorSpec& output,
                                      OperatorCase& test, Random& random) {
  const Layout layout = RandomOutputLayout(output.shape, random);
  Operand& first = test.operands[0];
  if (first.dtype == output.dtype && first.layout.shape == output.shape &&
      !random.OneIn(4)) {
    first.layout = layout;
    return {0, layout};
  }
  const size_t which = random.Between(0, std::ssize(test.operands) - 1);
  Operand& host = test.operands[which];
  host.layout.allocation += static_cast<int64_t>(
      layout.allocation * SizeOf(output.dtype) / SizeOf(host.dtype) + 1);
  return {which, layout};
}

absl::StatusOr<Tensor> ViewOver(const Tensor& host, DType dtype,
                                const Layout& layout) {
  NDFFT_ASSIGN_OR_RETURN(const Tensor start, host.AsStrided({1}, {1}));
  return Tensor::Wrap(
      host.stream(), {dtype, layout.shape, layout.strides},
      static_cast<std::byte*>(start.data()) + layout.offset * SizeOf(dtype));
}

absl::Status RunInto(const OperatorCase& test, Tensors operands,
                     const Tensor& output, const Trial& trial) {
  NDFFT_ASSIGN_OR_RETURN(
      const OperatorPlan plan,
      test.operation.plan(output.device(), SpecsOf(test, true),
                          output.strides()));
  EXPECT_EQ(plan.operand_count(), std::ssize(operands));
  EXPECT_EQ(plan.output_dtype(), output.dtype());
  EXPECT_EQ(plan.output_shape(), output.shape());
  return WithWorkspace(plan, test.route, trial,
                       [&](const ExecuteOptions& options) {
                         return plan.ExecuteInto(operands, output, options);
                       });
}

void CheckOverlap(OperatorCase test, const TensorSpec& spec, Trial& trial) {
  const auto [which, layout] = MakeOverlap(spec, test, trial.random);
  SCOPED_TRACE(absl::StrCat("into ", layout, " over operand ", which));
  const std::vector<Tensor> operands =
      DrawOperands(test, trial.stream, trial.random);
  const IsCloseTo is_right = IsResultOf(test.operation, operands);
  NDFFT_ASSERT_OK_AND_ASSIGN(const Tensor output,
                             ViewOver(operands[which], spec.dtype, layout));
  NDFFT_ASSERT_OK(RunInto(test, operands, output, trial));
  EXPECT_THAT(output, is_right);
}

absl::StatusOr<Tensor> Run(const OperatorCase& test, Tensors operands,
                           const TensorSpec& spec, Trial& trial) {
  if (test.route == Route::kOperator) return test.operation.call(operands);
  if (test.route == Route::kOtherLayout) {
    NDFFT_ASSIGN_OR_RETURN(
        const OperatorPlan plan,
        test.operation.plan(trial.stream.device(), SpecsOf(test, false), {}));
    return plan.Execute(operands);
  }
  const Layout layout = RandomOutputLayout(spec.shape, trial.random);
  NDFFT_ASSIGN_OR_RETURN(Tensor output,
                         UnwrittenTensor(trial, spec.dtype, layout));
  NDFFT_RETURN_IF_ERROR(RunInto(test, operands, output, trial));
  ExpectGapsUnwritten(output, layout);
  return output;
}

// The change of the result as operand `which` moves along `direction`. A
// central difference gives that of a quadratic exactly.
HostArray Derivative(const Operation& operation, std::vector<HostArray> values,
                     int which, const HostArray& direction) {
  const HostArray at = std::exchange(values[which], direction);
  if (!operation.quadratic) return operation.reference(values);
  const auto moved = [&](Real step) {
    for (size_t i = 0; i < at.values.size(); ++i) {
      values[which].values[i] = at.values[i] + step * direction.values[i];
    }
    return operation.reference(values);
  };
  HostArray change = moved(0.5);
  const HostArray behind = moved(-0.5);
  for (size_t i = 0; i < change.values.size(); ++i) {
    change.values[i] -= behind.values[i];
  }
  return change;
}

void CheckGradient(const Operation& operation, Tensors operands, int which,
                   const Tensor& y, const Tensor& gradient, Random& random) {
  const Tensor& operand = operands[which];
  EXPECT_EQ(gradient.dtype(), operand.dtype());
  std::vector<HostArray> values = ValuesOf(operands);
  const HostArray x = RandomDirection(operand.shape(), operand.dtype(), random);
  const HostArray forth = Derivative(operation, values, which, x);
  values[which] = x;
  Accuracy accuracy = operation.accuracy(values);
  accuracy.dtype = operand.dtype();
  ExpectAdjoint(x, forth, *ReadBack(y), *ReadBack(gradient), accuracy);
}

}  // namespace

OperatorCase DenseCase(Operation operation, absl::Span<const TensorSpec> specs,
                       Route route) {
  OperatorCase test = {std::move(operation), {}, route};
  for (const TensorSpec& spec : specs) {
    test.operands.push_back({spec.dtype, RowMajorLayout(spec.shape)});
  }
  return test;
}

OperatorCase StridedCase(Operation operation,
                         absl::Span<const TensorSpec> specs, Random& random) {
  using enum Route;
  OperatorCase test =
      DenseCase(std::move(operation), specs,
                random.OneOf({kOperator, kOperator, kOperator, kOtherLayout,
                              kInto, kInto, kInPlace, kOverwriting}));
  for (auto& [dtype, layout] : test.operands) {
    if (!random.OneIn(3)) layout = RandomInputLayout(layout.shape, random);
  }
  return test;
}

Types RandomTypes(bool first_is_complex, bool second_is_complex, int64_t volume,
                  Random& random) {
  Types types = {RandomType(first_is_complex, random),
                 RandomType(second_is_complex, random), std::nullopt};
  if (random.OneIn(2)) {
    const DType real = ResultPrecision(types.first, {});
    types.second = second_is_complex ? ComplexDType(real) : real;
  }
  if (random.OneIn(4)) types.precision = RandomPrecision(random);
  if (volume > 200 || IsInteger(types.first) || IsInteger(types.second)) {
    for (DType* type : {&types.first, &types.second}) {
      if (RealDType(*type) == kF16) *type = IsComplex(*type) ? kBC32 : kBF16;
    }
    if (types.precision == kF16) types.precision = kBF16;
  }
  return types;
}

std::vector<Tensor> DrawOperands(const OperatorCase& test, const Stream& stream,
                                 Random& random) {
  std::vector<Tensor> operands;
  operands.reserve(test.operands.size());
  for (const Operand& operand : test.operands) {
    operands.push_back(
        test.operation.has_window && !operands.empty()
            ? DrawWindow(operand, stream, random)
            : RandomTensor(stream, operand.dtype, operand.layout, random)
                  .value());
  }
  return operands;
}

IsCloseTo IsResultOf(const Operation& operation, Tensors operands) {
  const std::vector<HostArray> values = ValuesOf(operands);
  Accuracy accuracy = operation.accuracy(values);
  accuracy.dtype = ResultPrecision(operands[0].dtype(), operation.precision);
  // A window has no say in the precision.
  accuracy.reads_f64 = std::ranges::any_of(
      operands.subspan(0, operation.has_window ? 1 : 2),
      [](const Tensor& operand) { return RealDType(operand.dtype()) == kF64; });
  return IsAccurate(operation.reference(values), accuracy);
}

void CheckOperator(const OperatorCase& test, Trial& trial) {
  SCOPED_TRACE(ToString(test));
  NDFFT_ASSERT_OK_AND_ASSIGN(const TensorSpec spec,
                             test.operation.infer(SpecsOf(test, true)));
  EXPECT_EQ(spec.dtype, ResultType(test));
  if (test.route == Route::kInPlace) return CheckOverlap(test, spec, trial);

  const std::vector<Tensor> operands =
      DrawOperands(test, trial.stream, trial.random);
  const std::vector<HostArray> values = ValuesOf(operands);
  const IsCloseTo is_right = IsResultOf(test.operation, operands);
  NDFFT_ASSERT_OK_AND_ASSIGN(const Tensor output,
                             Run(test, operands, spec, trial));
  EXPECT_EQ(output.dtype(), spec.dtype);
  EXPECT_EQ(output.shape(), DimSpan(spec.shape));
  EXPECT_THAT(output, is_right);
  for (size_t i = test.route == Route::kOverwriting ? 1 : 0; i < values.size();
       ++i) {
    EXPECT_THAT(operands[i], IsCloseTo(values[i], 0)) << "operand " << i;
  }
}

void CheckGradients(const OperatorCase& test, Trial& trial) {
  SCOPED_TRACE(ToString(test));
  Random& random = trial.random;
  NDFFT_ASSERT_OK_AND_ASSIGN(
      const OperatorPlan plan,
      test.operation.plan(trial.stream.device(), SpecsOf(test, true), {}));
  const std::vector<Tensor> x = DrawOperands(test, trial.stream, random);
  const Layout layout = test.route == Route::kOperator
                            ? RowMajorLayout(plan.output_shape())
                            : RandomInputLayout(plan.output_shape(), random);
  NDFFT_ASSERT_OK_AND_ASSIGN(
      const Tensor y,
      RandomTensor(trial.stream, plan.output_dtype(), layout, random));
  for (int which = 0; which < std::ssize(x); ++which) {
    SCOPED_TRACE(absl::StrCat("gradient ", which, ", from ", layout));
    const absl::StatusOr<Tensor> gradient =
        x.size() == 1 ? plan.Gradient(which, y, x[0])
                      : plan.Gradient(which, y, x[0], x[1]);
    if (which == 1 && test.operation.has_window) {
      EXPECT_THAT(gradient, IsInvalid(IsInteger(x[1].dtype()) ? "" : "window"));
    } else if (IsInteger(x[which].dtype())) {
      EXPECT_THAT(gradient, IsInvalid("integer"));
    } else {
      NDFFT_ASSERT_OK(gradient);
      CheckGradient(test.operation, x, which, y, *gradient, random);
    }
  }
}

std::string ToString(const OperatorCase& test) {
  std::string text = test.operation.name;
  if (test.operation.precision) {
    absl::StrAppend(&text, " in ", *test.operation.precision);
  }
  for (const auto& [dtype, layout] : test.operands) {
    absl::StrAppend(&text, ", ", dtype, " ", layout);
  }
  return absl::StrCat(text, ", route ", ToString(test.route));
}

}  // namespace ndfft::testing
