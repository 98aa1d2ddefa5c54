// Runs schedules on the host, where the reference DFT stands in for cuFFT and
// holds them to cuFFT's rules.

#include "ndfft/fft/cuda/cufft/schedule.h"

#include <algorithm>
#include <cmath>
#include <complex>
#include <cstdint>
#include <memory>
#include <string>
#include <variant>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "ndfft/fft/engines.h"
#include "ndfft/fft/nd_fft_plan.h"
#include "ndfft/testing/matchers.h"
#include "ndfft/testing/reference.h"
#include "ndfft/testing/suite/checks.h"
#include "ndfft/testing/suite/fft_case.h"
#include "ndfft/testing/suite/fixture.h"

namespace ndfft::gpu::cufft {
namespace {

using internal::Domain;
using testing::HostArray;
using testing::Trial;

// Only a Hermitian spectrum comes back from its real signal.
void ExpectHermitian(const HostArray& spectrum, const HostArray& signal,
                     FftOptions options) {
  options.norm = FftNorm::kForward;
  EXPECT_THAT(ReferenceFft(signal, FftKind::kRealForward, options),
              testing::IsCloseTo(spectrum, 1e-15));
}

template <typename Real>
void RunOnHost(const Batch& batch, const RemapAddresses& at) {
  const bool from_real = batch.domain == Domain::kRealToComplex;
  const bool to_real = batch.domain == Domain::kComplexToReal;
  ASSERT_LE(batch.lengths.size(), kMaxAxes);
  ASSERT_FALSE(from_real ? batch.inverse : to_real && !batch.inverse);
  auto* const source = static_cast<Real*>(const_cast<void*>(at.source));
  auto* target = static_cast<Real*>(at.target);
  for (const Real* data : {source, target}) {
    ASSERT_EQ(reinterpret_cast<uintptr_t>(data) % (2 * sizeof(Real)), 0);
  }

  const FftOptions options = {
      .lengths = {batch.lengths.begin(), batch.lengths.end()},
      .norm = FftNorm::kNone};
  Dims shape = options.lengths;
  shape.insert(shape.begin(), batch.count);
  if (to_real) shape.back() = shape.back() / 2 + 1;
  HostArray input = testing::Zeros(shape);
  Real* next = source;
  for (testing::Value& value : input.values) {
    value.real(*next++);
    if (!from_real) value.imag(*next++);
  }
  const FftKind kind = from_real       ? FftKind::kRealForward
                       : to_real       ? FftKind::kRealInverse
                       : batch.inverse ? FftKind::kComplexInverse
                                       : FftKind::kComplexForward;
  const HostArray output = ReferenceFft(input, kind, options);
  if (to_real) {
    ExpectHermitian(input, output, options);
    std::fill(source, next, NAN);
  }
  for (const testing::Value& value : output.values) {
    *target++ = static_cast<Real>(value.real());
    if (!to_real) *target++ = static_cast<Real>(value.imag());
  }
}

template <typename Real>
void RunOnHost(const Remap& remap, const RemapAddresses& at) {
  for (Index i = 0; i < remap.count; ++i) RemapElement<Real>(remap, at, i);
}

template <typename Real>
class HostExecutable : public internal::Executable {
 public:
  explicit HostExecutable(const internal::Transform& transform)
      : schedule_(MakeSchedule(transform)) {}

  absl::Status Run(const Stream&,
                   const internal::Addresses& addresses) const override {
    for (const Step& step : schedule_.steps) {
      const RemapAddresses at = schedule_.Bind(step, addresses);
      std::visit([&](const auto& work) { RunOnHost<Real>(work, at); },
                 step.work);
    }
    return absl::OkStatus();
  }

  size_t workspace_bytes() const override { return schedule_.buffer_bytes(); }
  size_t retained_bytes() const override { return 0; }
  std::string Explain() const override {
    return std::to_string(schedule_.steps.size()) + " steps";
  }

 private:
  Schedule schedule_;
};

absl::StatusOr<std::unique_ptr<internal::Executable>> CompileForHost(
    Device, const internal::Transform& transform) {
  if (transform.input.element.precision == internal::Precision::kF64) {
    return std::make_unique<HostExecutable<double>>(transform);
  }
  return std::make_unique<HostExecutable<float>>(transform);
}

NDFFT_SUITE_ON(ScheduleTest, kCpu);

TEST_P(ScheduleTest, GivesTheRightResultsAndAdjoints) {
  const internal::ScopedCpuEngine engine(CompileForHost);
  RunCases({.cpu = 120}, [](Trial& trial) {
    const testing::FftCase fft = testing::RandomFftCase(trial.random);
    CheckFft(fft, trial);
    CheckAdjoint(fft, trial);
  });
}

TEST_P(ScheduleTest, CopiesOnlyWhereItMust) {
  const internal::ScopedCpuEngine engine(CompileForHost);
  const auto explain = [&](DType dtype, FftKind kind, const Dims& axes) {
    return NdFftPlan::Create(device(), {dtype, {2, 3, 4, 5}}, kind, {axes})
        .value()
        .Explain();
  };
  using enum FftKind;
  using ::testing::HasSubstr;
  EXPECT_THAT(explain(DType::kC64, kComplexForward, {3, 2}),
              HasSubstr("1 steps"));
  EXPECT_THAT(explain(DType::kF64, kRealForward, {2, 3}), HasSubstr("1 steps"));
  EXPECT_THAT(explain(DType::kC64, kComplexInverse, {3}), HasSubstr("2 steps"));
  EXPECT_THAT(explain(DType::kC64, kComplexForward, {1}), HasSubstr("3 steps"));
}

}  // namespace
}  // namespace ndfft::gpu::cufft
