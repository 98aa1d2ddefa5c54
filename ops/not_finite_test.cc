// Infinities and NaNs reach every bin of their line, and no other line.

#include <cmath>
#include <cstdint>
#include <limits>
#include <vector>

#include "absl/strings/str_cat.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "ndfft/ops/fft.h"
#include "ndfft/testing/status_matchers.h"
#include "ndfft/testing/suite/fixture.h"

namespace ndfft::testing {
namespace {

using enum DType;

NDFFT_SUITE_ON(NotFiniteTest, kCpu, kGpu, kCufft, kEmulator);

// Transforms ones, but for `bad` at one place in the last line.
void ExpectSpreads(const Trial& trial, DType dtype, int64_t lines, int64_t n,
                   float bad) {
  SCOPED_TRACE(absl::StrCat(dtype, "[", lines, ", ", n, "] with ", bad));
  std::vector<float> values(lines * n, 1);
  values[lines * n - 3] = bad;
  const Tensor x =
      *Tensor::FromHost(trial.stream, {lines, n}, values)->Cast(dtype);
  NDFFT_ASSERT_OK_AND_ASSIGN(const Tensor y, Ifft(x, trial.On()));
  const std::vector<float> parts = *y.Cast(kC64)->AsReal()->ToHost<float>();
  for (int64_t i = 0; i < lines * n; ++i) {
    ASSERT_EQ(std::isfinite(parts[2 * i]) && std::isfinite(parts[2 * i + 1]),
              i / n < lines - 1)
        << "bin " << i % n << " of line " << i / n;
  }
}

TEST_P(NotFiniteTest, SpreadAlongTheirLineInEveryType) {
  constexpr DType kTypes[] = {kC32, kF16, kBC32, kBF16,
                              kC64, kF32, kC128, kF64};
  const auto check = [&](Trial& trial) {
    constexpr float kInf = std::numeric_limits<float>::infinity();
    for (const float bad : {kInf, -kInf, std::nanf("")}) {
      ExpectSpreads(trial, kTypes[trial.number()], 1, 16, bad);
      ExpectSpreads(trial, kTypes[trial.number()], 19, 64, bad);
    }
  };
  RunCases({.cpu = 8, .gpu = 8, .cufft = 8, .emulator = 1}, check, 8);
}

}  // namespace
}  // namespace ndfft::testing
