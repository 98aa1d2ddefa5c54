#include "ndfft/benchmarks/spot_check.h"

#include <complex>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "ndfft/benchmarks/random_input.h"
#include "ndfft/benchmarks/workload.h"
#include "ndfft/testing/host_array.h"
#include "ndfft/testing/reference.h"
#include "ndfft/testing/status_matchers.h"

namespace ndfft::benchmarks {
namespace {

using ::ndfft::testing::IsOk;
using ::ndfft::testing::StatusIs;

Stream Cpu() { return Stream::Create(Device::Cpu()).value(); }

TEST(RandomInputTest, TheHostKnowsEveryValueExactly) {
  for (const DType dtype : {DType::kBF16, DType::kC32, DType::kC128}) {
    // The stride takes it past the period.
    const RandomInput input({dtype, {5}, {300'000}});
    NDFFT_ASSERT_OK_AND_ASSIGN(const Tensor x, input.On(Cpu()));
    NDFFT_ASSERT_OK_AND_ASSIGN(const auto array, testing::ReadBack(x));
    for (int64_t i = 0; i < 5; ++i) {
      EXPECT_EQ(array.values[i], testing::Value(input.At(300'000 * i)));
    }
    EXPECT_NE(array.values[0], array.values[1]);
  }
}

void ExpectTellsRightFromWrong(FftKind kind, const TensorSpec& spec,
                               const FftOptions& options) {
  SCOPED_TRACE(ToString(kind) + ToString(options));
  NDFFT_ASSERT_OK_AND_ASSIGN(
      const Workload row,
      Resolve({.kind = kind, .input = spec, .options = options}));
  const RandomInput input(row.input);
  const SpotCheck check(row, input);
  testing::HostArray result = testing::ReferenceFft(
      *testing::ReadBack(*input.On(Cpu())), kind, options);
  const auto upload = [&] {
    return *testing::Upload(Cpu(), row.output.dtype, result);
  };
  EXPECT_THAT(check.Verify(upload()), IsOk());
  if (IsComplex(row.output.dtype)) {
    EXPECT_THAT(check.Verify(*ToPlanes(upload())), IsOk());
  }
  result.values.back() += 1e-6;
  EXPECT_THAT(check.Verify(upload()),
              StatusIs(absl::StatusCode::kDataLoss, "relative error"));
}

TEST(SpotCheckTest, AgreesWithTheReferenceForEveryKind) {
  for (int k = 0; k < 6; ++k) {
    const auto kind = static_cast<FftKind>(k);
    const DType dtype = HasRealInput(kind) ? DType::kF64 : DType::kC128;
    ExpectTellsRightFromWrong(kind, {dtype, {3, 6, 5}}, {.axes = {1, 2}});
    ExpectTellsRightFromWrong(
        kind, {dtype, {7, 4, 5}, {2, 30, 1}},
        {.axes = {2, 0}, .lengths = {8, 5}, .norm = FftNorm::kOrtho});
  }
  const FftOptions modes = {.lengths = {9, 10}, .modes = {4, 3}};
  ExpectTellsRightFromWrong(FftKind::kRealForward, {DType::kF64, {2, 9, 10}},
                            modes);
  ExpectTellsRightFromWrong(FftKind::kRealInverse, {DType::kC128, {2, 4, 3}},
                            modes);
}

}  // namespace
}  // namespace ndfft::benchmarks
