// Eigen's Tensor FFT was written by others, so it would expose a convention
// that the library and its reference both have wrong.

#include <array>
#include <complex>
#include <cstdint>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "ndfft/ops/fft.h"
#include "ndfft/testing/host_array.h"
#include "ndfft/testing/layouts.h"
#include "ndfft/testing/matchers.h"
#include "ndfft/testing/status_matchers.h"
#include "ndfft/testing/suite/fft_case.h"
#include "ndfft/testing/suite/fixture.h"
#include "unsupported/Eigen/CXX11/Tensor"

namespace ndfft::testing {
namespace {

NDFFT_SUITE_ON(SecondOpinionTest, kCpu, kGpu, kCufft);

// Over axes 0 and 2 of three.
template <int kDirection>
HostArray EigenFft(HostArray array) {
  using Cube = Eigen::Tensor<std::complex<double>, 3, Eigen::RowMajor>;
  Cube input(array.shape[0], array.shape[1], array.shape[2]);
  for (int64_t i = 0; i < input.size(); ++i) input.data()[i] = array.values[i];
  const Cube output =
      input.fft<Eigen::BothParts, kDirection>(std::array<int, 2>{0, 2});
  array.values.assign(output.data(), output.data() + output.size());
  return array;
}

TEST_P(SecondOpinionTest, EigenAgrees) {
  RunCases({.cpu = 50, .gpu = 4, .cufft = 4}, [](Trial& trial) {
    constexpr double kEigensError = 1e-12;
    Random& random = trial.random;
    const Layout layout =
        RandomInputLayout(RandomShape(3, 1000, random), random);
    NDFFT_ASSERT_OK_AND_ASSIGN(
        const Tensor x,
        RandomTensor(trial.stream, DType::kC128, layout, random));
    const FftOptions options = trial.On({.axes = {0, 2}});
    EXPECT_THAT(Fftn(x, options),
                IsCloseTo(EigenFft<Eigen::FFT_FORWARD>(*ReadBack(x)),
                          kEigensError, {.layout = layout}));
    EXPECT_THAT(Ifftn(x, options),
                IsCloseTo(EigenFft<Eigen::FFT_REVERSE>(*ReadBack(x)),
                          kEigensError, {.layout = layout}));
  });
}

}  // namespace
}  // namespace ndfft::testing
