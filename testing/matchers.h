// Compares tensors with reference values.
//
//   Random random(seed);
//   Layout layout = RandomInputLayout({8, 100}, random);
//   Tensor x = *RandomTensor(stream, DType::kC64, layout, random);
//   HostArray expected = ReferenceFft(*ReadBack(x), FftKind::kComplexForward);
//   EXPECT_THAT(MyFftn(x), IsCloseTo(expected, ErrorBound(x.dtype(), {8, 100}),
//                                    {seed, layout}));

#ifndef NDFFT_TESTING_MATCHERS_H_
#define NDFFT_TESTING_MATCHERS_H_

#include <cstdint>
#include <memory>
#include <optional>
#include <ostream>

#include "absl/status/statusor.h"
#include "ndfft/tensor/dtype.h"
#include "ndfft/tensor/tensor.h"
#include "ndfft/tensor/tensor_spec.h"
#include "ndfft/testing/host_array.h"
#include "ndfft/testing/layouts.h"

namespace ndfft::testing {

// Returns the relative L2 error that the library promises not to exceed on
// random data of `dtype`, transformed at `lengths`.
double ErrorBound(DType dtype, DimSpan lengths);

// Returns |actual - expected| / |expected| in the L2 norm: 0 if they are equal,
// and infinity if their shapes differ or a value is NaN.
double RelativeError(const HostArray& actual, const HostArray& expected);

// Where a test's input came from, for the message of a failure.
struct Origin {
  std::optional<uint64_t> seed = {};
  std::optional<Layout> layout = {};
};

// A GoogleTest matcher for a HostArray, Tensor or PlanarTensor, or a StatusOr
// of one. A failure prints the origin, the error and the worst element.
class IsCloseTo {
 public:
  using is_gtest_matcher = void;

  // `bound` is on RelativeError.
  IsCloseTo(HostArray expected, double bound, Origin origin = {});

  bool MatchAndExplain(const HostArray& actual, std::ostream* out) const;
  bool MatchAndExplain(const Tensor& actual, std::ostream* out) const;
  bool MatchAndExplain(const PlanarTensor& actual, std::ostream* out) const;

  template <typename T>
  bool MatchAndExplain(const absl::StatusOr<T>& actual,
                       std::ostream* out) const {
    if (actual.ok()) return MatchAndExplain(*actual, out);
    if (out != nullptr) *out << "which is " << actual.status();
    return false;
  }

  void DescribeTo(std::ostream* out) const;
  void DescribeNegationTo(std::ostream* out) const;

 private:
  std::shared_ptr<const HostArray> expected_;  // GoogleTest copies matchers.
  double bound_;
  Origin origin_;
};

}  // namespace ndfft::testing

#endif  // NDFFT_TESTING_MATCHERS_H_
