#include "ndfft/testing/suite/accuracy.h"

#include <algorithm>
#include <cmath>
#include <complex>
#include <cstddef>
#include <utility>

#include "gtest/gtest.h"

namespace ndfft::testing {
namespace {

// Complex values count as pairs of reals.
Real Dot(const HostArray& a, const HostArray& b) {
  Real sum = 0;
  for (size_t i = 0; i < a.values.size(); ++i) {
    sum += a.values[i].real() * b.values[i].real() +
           a.values[i].imag() * b.values[i].imag();
  }
  return sum;
}

}  // namespace

double Rms(const HostArray& array) {
  if (array.values.empty()) return 0;
  return static_cast<double>(
      std::sqrt(Dot(array, array) / array.values.size()));
}

double NormScale(FftNorm norm, bool inverse, double points) {
  if (norm == FftNorm::kOrtho) return 1 / std::sqrt(points);
  const FftNorm scaled = inverse ? FftNorm::kBackward : FftNorm::kForward;
  return norm == scaled ? 1 / points : 1;
}

IsCloseTo IsAccurate(HostArray expected, const Accuracy& accuracy) {
  const DType stored = RealDType(accuracy.dtype);
  const DType computed =
      accuracy.reads_f64 || stored == DType::kF64 ? DType::kF64 : DType::kF32;
  double bound = accuracy.transforms * ErrorBound(computed, accuracy.lengths);
  // If all has cancelled exactly, an error still needs a size to be relative
  // to.
  if (Rms(expected) == 0 && !expected.values.empty()) {
    expected.values[0] = 1e-30 * accuracy.typical_rms;
  }
  const double rms = Rms(expected);
  if (rms > 0) bound *= std::max(1.0, accuracy.typical_rms / rms);
  if (stored != computed) {
    // An error of e before rounding leaves at most 2 e more after it.
    const HostArray rounded = *ReadBack(*Upload(
        *Stream::Create(Device::Cpu()), ComplexDType(stored), expected));
    const double rounding = RelativeError(rounded, expected);
    EXPECT_TRUE(std::isfinite(rounding)) << "the case overflows its type";
    bound = rounding + 2 * bound;
  }
  return {std::move(expected), bound};
}

HostArray RandomDirection(DimSpan shape, DType dtype, Random& random) {
  HostArray x = Zeros(shape);
  for (Value& value : x.values) {
    value = {random.Signed(), IsComplex(dtype) ? random.Signed() : 0};
  }
  return x;
}

void ExpectAdjoint(const HostArray& x, const HostArray& forth,
                   const HostArray& y, const HostArray& back,
                   const Accuracy& accuracy) {
  ASSERT_EQ(back.shape, x.shape);
  ASSERT_EQ(forth.shape, y.shape);
  // The norm of `back`, or what it would be had nothing cancelled by chance.
  const double norm =
      Rms(back) * std::sqrt(back.values.size()) +
      accuracy.typical_rms * Rms(y) * std::sqrt(y.values.size());
  ASSERT_TRUE(std::isfinite(norm));
  // The error of `back` knows nothing of x, whose parts have a deviation of
  // 0.58. So their product is far below the bound of Cauchy and Schwarz.
  constexpr double kSixDeviations = 3.5;
  EXPECT_LE(std::abs(Dot(forth, y) - Dot(x, back)),
            kSixDeviations * norm * accuracy.transforms *
                ErrorBound(accuracy.dtype, accuracy.lengths))
      << "where <A x, y> is " << Dot(forth, y);
}

}  // namespace ndfft::testing
