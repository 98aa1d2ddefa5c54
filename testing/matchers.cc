#include "ndfft/testing/matchers.h"

#include <cmath>
#include <complex>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <memory>
#include <ostream>
#include <string>
#include <utility>

#include "absl/algorithm/container.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"

namespace ndfft::testing {
namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();

bool HasLargeFactor(int64_t length) {
  for (const int64_t prime : {2, 3, 5, 7, 11, 13}) {
    while (length > 0 && length % prime == 0) length /= prime;
  }
  return length > 1;
}

std::string Format(Value value) {
  return absl::StrFormat("%.17g%+.17gi", value.real(), value.imag());
}

// The arrays have one shape, and differ.
std::string WorstElement(const HostArray& actual, const HostArray& expected) {
  int64_t worst = 0;
  Real largest = 0;
  for (int64_t i = 0; i < std::ssize(actual.values); ++i) {
    Real error = std::norm(actual.values[i] - expected.values[i]);
    if (std::isnan(error)) error = std::numeric_limits<Real>::infinity();
    if (error > largest) {
      largest = error;
      worst = i;
    }
  }
  return absl::StrFormat("the worst element, [%s], is %s instead of %s",
                         absl::StrJoin(IndexOf(worst, actual.shape), ", "),
                         Format(actual.values[worst]),
                         Format(expected.values[worst]));
}

}  // namespace

double ErrorBound(DType dtype, DimSpan lengths) {
  if (RealDType(dtype) == DType::kF16) return 3e-4;
  if (RealDType(dtype) == DType::kBF16) return 2.4e-3;
  const double smooth = RealDType(dtype) == DType::kF64 ? 1e-15 : 5e-7;
  return absl::c_any_of(lengths, HasLargeFactor) ? 2 * smooth : smooth;
}

double RelativeError(const HostArray& actual, const HostArray& expected) {
  if (actual.shape != expected.shape) return kInfinity;
  Real error = 0;
  Real size = 0;
  for (size_t i = 0; i < actual.values.size(); ++i) {
    error += std::norm(actual.values[i] - expected.values[i]);
    size += std::norm(expected.values[i]);
  }
  if (error == 0) return 0;
  const auto relative = static_cast<double>(std::sqrt(error / size));
  return std::isnan(relative) ? kInfinity : relative;
}

IsCloseTo::IsCloseTo(HostArray expected, double bound, Origin origin)
    : expected_(std::make_shared<HostArray>(std::move(expected))),
      bound_(bound),
      origin_(std::move(origin)) {}

bool IsCloseTo::MatchAndExplain(const HostArray& actual,
                                std::ostream* out) const {
  const double error = RelativeError(actual, *expected_);
  if (error <= bound_) return true;
  if (out == nullptr) return false;
  if (actual.shape != expected_->shape) {
    *out << "whose shape is [" << absl::StrJoin(actual.shape, ", ") << "]";
  } else {
    *out << "whose error is " << error << "; "
         << WorstElement(actual, *expected_);
  }
  if (origin_.seed) *out << "; seed " << *origin_.seed;
  if (origin_.layout) *out << "; layout " << ToString(*origin_.layout);
  return false;
}

bool IsCloseTo::MatchAndExplain(const Tensor& actual, std::ostream* out) const {
  return MatchAndExplain(ReadBack(actual), out);
}

bool IsCloseTo::MatchAndExplain(const PlanarTensor& actual,
                                std::ostream* out) const {
  return MatchAndExplain(ReadBack(actual), out);
}

void IsCloseTo::DescribeTo(std::ostream* out) const {
  *out << "is within a relative L2 error of " << bound_
       << " of the expected values, of shape ["
       << absl::StrJoin(expected_->shape, ", ") << "]";
}

void IsCloseTo::DescribeNegationTo(std::ostream* out) const {
  *out << "is further than " << bound_ << " from the expected values";
}

}  // namespace ndfft::testing
