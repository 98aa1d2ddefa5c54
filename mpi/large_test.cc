// One rank sends another more than 2^31 bytes, which MPI cannot count at once.

#include <mpi.h>

#include <complex>
#include <cstdint>

#include "gtest/gtest.h"
#include "ndfft/mpi/distributed_plan.h"
#include "ndfft/mpi/testing/cases.h"
#include "ndfft/testing/status_matchers.h"

namespace ndfft::testing {
namespace {

TEST(LargeTest, SendsOneLineOfOverTwoGibibytes) {
  // A line is never cut into chunks, so it would be one message.
  constexpr int64_t n = int64_t{9} << 25;
  const auto on = [](int rank) { return Box{{0}, {Rank() == rank ? n : 0}}; };
  NDFFT_ASSERT_OK_AND_ASSIGN(
      const auto plan, DistributedFftPlan::Create(
                           MPI_COMM_WORLD, Device::Cpu(), DType::kC64, {n},
                           FftKind::kComplexForward, {}, {on(0), on(1)}));
  const Stream stream = Stream::Create(Device::Cpu()).value();
  const Tensor x = Tensor::Zeros(stream, DType::kC64, on(0).shape).value();
  auto* const signal = static_cast<std::complex<float>*>(x.data());
  if (Rank() == 0) signal[n - 1] = 1;

  NDFFT_ASSERT_OK_AND_ASSIGN(const Tensor y, plan.Execute(x));
  const auto* const bins = static_cast<std::complex<float>*>(y.data());
  for (int64_t k = y.element_count() - 1; k >= 0; k -= 997) {
    const double turns = static_cast<double>(k) / n;
    ASSERT_LT(std::abs(std::complex<double>(bins[k]) -
                       std::polar(1.0, 2 * M_PI * turns)),
              2e-6)
        << "at " << k;
  }
}

}  // namespace
}  // namespace ndfft::testing
