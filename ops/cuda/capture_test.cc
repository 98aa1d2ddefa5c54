// The operators inside a CUDA graph.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/time/clock.h"
#include "absl/time/time.h"
#include "cuda_runtime_api.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "ndfft/fft/nd_fft_plan.h"
#include "ndfft/ops/cache.h"
#include "ndfft/ops/fft.h"
#include "ndfft/testing/host_array.h"
#include "ndfft/testing/layouts.h"
#include "ndfft/testing/matchers.h"
#include "ndfft/testing/reference.h"
#include "ndfft/testing/status_matchers.h"
#include "ndfft/testing/suite/fixture.h"
#include "ndfft/testing/suite/operations.h"
#include "ndfft/testing/suite/operator_case.h"

namespace ndfft::testing {
namespace {

NDFFT_SUITE_ON(CaptureTest, kGpu, kCufft);
NDFFT_SUITE_ON(OperatorCaptureTest, kGpu);

// Captures what `enqueue` does, calls `meanwhile`, and runs the graph.
void CaptureAndReplay(const Stream& stream, absl::FunctionRef<void()> enqueue,
                      absl::FunctionRef<void()> meanwhile) {
  auto* native = static_cast<cudaStream_t>(stream.native_handle());
  ASSERT_EQ(cudaStreamBeginCapture(native, cudaStreamCaptureModeGlobal),
            cudaSuccess);
  enqueue();
  cudaGraph_t graph = nullptr;
  ASSERT_EQ(cudaStreamEndCapture(native, &graph), cudaSuccess);
  cudaGraphExec_t instance = nullptr;
  ASSERT_EQ(cudaGraphInstantiate(&instance, graph), cudaSuccess);
  EXPECT_EQ(cudaGraphDestroy(graph), cudaSuccess);
  meanwhile();
  EXPECT_EQ(cudaGraphLaunch(instance, native), cudaSuccess);
  EXPECT_THAT(stream.Synchronize(), IsOk());
  EXPECT_EQ(cudaGraphExecDestroy(instance), cudaSuccess);
}

Tensor Draw(const Stream& stream, DimSpan shape, uint64_t seed) {
  Random random(seed);
  return RandomTensor(stream, DType::kC64, RowMajorLayout(shape), random)
      .value();
}

IsCloseTo IsFftOf(const Tensor& x) {
  return {ReferenceFft(*ReadBack(x), FftKind::kComplexForward, {.axes = {1}}),
          ErrorBound(x.dtype(), x.shape())};
}

auto WouldPlan() {
  return StatusIs(absl::StatusCode::kFailedPrecondition, "captured");
}

TEST_P(CaptureTest, ACachedPlanIsPinnedAndANewOneIsRefused) {
  const Stream stream = *Stream::Create(device());
  const FftOptions options = {.engine = engine()};
  const Tensor x = Draw(stream, {4, 360}, 1);
  const Tensor y = Draw(stream, {4, 360}, 2);
  ClearPlanCache();
  CaptureAndReplay(
      stream, [&] { EXPECT_THAT(Fft(x, options), WouldPlan()); }, [] {});

  NDFFT_ASSERT_OK(y.CopyFrom(Fft(x, options).value()));
  CaptureAndReplay(
      stream,
      [&] {
        NDFFT_ASSERT_OK_AND_ASSIGN(const Tensor spectra, Fft(x, options));
        NDFFT_ASSERT_OK(y.CopyFrom(spectra));
      },
      [&] {
        ClearPlanCache();
        NDFFT_ASSERT_OK(x.CopyFrom(Draw(stream, {4, 360}, 3)));
        // Other tables would take the place of any that were freed.
        NDFFT_ASSERT_OK(Fft(x, {.lengths = {350}, .engine = engine()}));
      });
  EXPECT_THAT(y, IsFftOf(x));
}

TEST_P(CaptureTest, AGraphOutlivesItsPlan) {
  const Stream stream = *Stream::Create(device());
  const Tensor x = Draw(stream, {2, 40'009}, 1);
  const Tensor y = Draw(stream, {2, 40'009}, 2);
  NDFFT_ASSERT_OK_AND_ASSIGN(
      std::optional<NdFftPlan> plan,
      NdFftPlan::Create(x, FftKind::kComplexForward,
                        {.axes = {1}, .engine = engine()}));
  const size_t bytes = plan->workspace_bytes();
  const Tensor scratch = Draw(stream, {static_cast<int64_t>(bytes / 8 + 1)}, 3);
  const ExecuteOptions options = {
      .workspace = {static_cast<std::byte*>(scratch.data()), bytes}};
  CaptureAndReplay(
      stream,
      [&] {
        EXPECT_THAT(plan->ExecuteInto(*x.Flip({1}), y, options), WouldPlan());
        EXPECT_THAT(plan->ExecuteInto(x, y, options), IsOk());
      },
      [&] { plan.reset(); });
  EXPECT_THAT(y, IsFftOf(x));
}

// Its tables are too large to stay for good.
TEST_P(CaptureTest, QueuedWorkOutlivesItsPlan) {
  const Stream stream = *Stream::Create(device());
  const Tensor x = Draw(stream, {2, 100'003}, 1);
  const Tensor y = Draw(stream, {2, 100'003}, 2);
  const auto create = [&](int64_t length) {
    return NdFftPlan::Create(
        x, FftKind::kComplexForward,
        {.axes = {1}, .lengths = {length}, .engine = engine()});
  };
  NDFFT_ASSERT_OK_AND_ASSIGN(std::optional<NdFftPlan> plan, create(100'003));
  const auto stall = [](void*) { absl::SleepFor(absl::Milliseconds(500)); };
  auto* native = static_cast<cudaStream_t>(stream.native_handle());
  NDFFT_ASSERT_OK(plan->ExecuteInto(x, y));  // Warms the allocator.
  ASSERT_EQ(cudaLaunchHostFunc(native, stall, nullptr), cudaSuccess);
  NDFFT_ASSERT_OK(plan->ExecuteInto(x, y));
  plan.reset();
  EXPECT_EQ(cudaStreamQuery(native), cudaErrorNotReady);
  // Other tables would take the place of any that were freed.
  NDFFT_ASSERT_OK(create(100'019));
  EXPECT_THAT(y, IsFftOf(x));
}

std::vector<OperatorCase> OneOfEach() {
  using enum DType;
  const StftOptions frames = {.hop = 40, .fft_length = 128};
  return {
      DenseCase(DctOperation(DctKind::kDct, {2, {0, 1}}), {{kF32, {300, 131}}}),
      DenseCase(FilterOperation({{0, 1}}),
                {{kF32, {300, 400}}, {kC64, {300, 201}}}),
      DenseCase(ConvolveOperation(ConvolveKind::kCorrelate, {{1}}),
                {{kF32, {2, 50'000}}, {kF32, {1, 40}}}),
      DenseCase(StftOperation(StftKind::kPower, frames),
                {{kF32, {3, 2000}}, {kF16, {100}}}),
      DenseCase(IstftOperation(frames, 2000),
                {{kC64, {3, 51, 65}}, {kF16, {100}}}),
  };
}

// The replay must read the values that the operands have by then.
void Refill(const OperatorCase& test, const std::vector<Tensor>& operands,
            Random& random) {
  const std::vector<Tensor> fresh =
      DrawOperands(test, operands[0].stream(), random);
  for (size_t i = 0; i < fresh.size(); ++i) {
    NDFFT_ASSERT_OK(operands[i].CopyFrom(fresh[i]));
  }
}

TEST_P(OperatorCaptureTest, EveryPlanIsCapturedOnItsFirstCall) {
  const Stream stream = *Stream::Create(device());
  Random random(1);
  for (const OperatorCase& test : OneOfEach()) {
    SCOPED_TRACE(ToString(test));
    const std::vector<Tensor> x = DrawOperands(test, stream, random);
    std::vector<TensorSpec> specs;
    specs.reserve(x.size());
    for (const Tensor& operand : x) specs.push_back(operand.spec());
    NDFFT_ASSERT_OK_AND_ASSIGN(std::optional<OperatorPlan> plan,
                               test.operation.plan(device(), specs, {}));
    const Tensor y =
        *Tensor::Empty(stream, plan->output_dtype(), plan->output_shape());
    const size_t bytes = plan->workspace_bytes();
    const Tensor scratch =
        Draw(stream, {static_cast<int64_t>(bytes / 8 + 1)}, 3);
    const ExecuteOptions options = {
        .workspace = {static_cast<std::byte*>(scratch.data()), bytes}};
    CaptureAndReplay(
        stream, [&] { EXPECT_THAT(plan->ExecuteInto(x, y, options), IsOk()); },
        [&] {
          plan.reset();
          Refill(test, x, random);
        });
    EXPECT_THAT(y, IsResultOf(test.operation, x));
  }
}

TEST_P(OperatorCaptureTest, EveryCachedOperatorIsCaptured) {
  const Stream stream = *Stream::Create(device());
  Random random(2);
  for (const OperatorCase& test : OneOfEach()) {
    SCOPED_TRACE(ToString(test));
    const std::vector<Tensor> x = DrawOperands(test, stream, random);
    NDFFT_ASSERT_OK_AND_ASSIGN(const Tensor y, test.operation.call(x));
    CaptureAndReplay(
        stream,
        [&] {
          NDFFT_ASSERT_OK_AND_ASSIGN(const Tensor result,
                                     test.operation.call(x));
          NDFFT_ASSERT_OK(y.CopyFrom(result));
        },
        [&] { Refill(test, x, random); });
    EXPECT_THAT(y, IsResultOf(test.operation, x));
  }
}

}  // namespace
}  // namespace ndfft::testing
