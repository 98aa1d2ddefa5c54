// Tests the interchange with Eigen, and our half types against Eigen's.

#include "ndfft/tensor/eigen.h"

#include <bit>
#include <cmath>
#include <complex>
#include <cstdint>
#include <utility>
#include <vector>

#include "gtest/gtest.h"
#include "ndfft/tensor/half.h"
#include "ndfft/testing/status_matchers.h"

namespace ndfft::testing {
namespace {

Stream CpuStream() { return *Stream::Create(Device::Cpu()); }

template <int kLayout>
void ExpectSharedBothWays() {
  Eigen::Tensor<float, 2, kLayout> eigen(2, 3);
  eigen.setValues({{1, 2, 3}, {4, 5, 6}});
  NDFFT_ASSERT_OK_AND_ASSIGN(const Tensor x, FromEigen(CpuStream(), eigen));
  EXPECT_EQ(*x.ToHost<float>(), (std::vector<float>{1, 2, 3, 4, 5, 6}));
  NDFFT_ASSERT_OK_AND_ASSIGN(auto map, AsEigen<float, 2, kLayout>(x));
  map(1, 0) = 9;
  EXPECT_EQ(eigen(1, 0), 9);
  EXPECT_EQ(FromEigen(CpuStream(), map)->spec(), x.spec());
  EXPECT_THAT((AsEigen<float, 2, kLayout ^ Eigen::RowMajor>(x).status()),
              IsInvalid("-major"));
  EXPECT_THAT((AsEigen<float, 3, kLayout>(x).status()), IsInvalid("rank 3"));
  EXPECT_THAT((AsEigen<double, 2, kLayout>(x).status()), IsInvalid("f64"));
}

TEST(EigenTest, SharesRowMajorMemory) {
  ExpectSharedBothWays<Eigen::RowMajor>();
}

TEST(EigenTest, SharesColumnMajorMemory) {
  ExpectSharedBothWays<Eigen::ColMajor>();
}

TEST(EigenTest, TakesOverATemporaryAndViewsAConstMap) {
  using Vector = Eigen::Tensor<std::complex<double>, 1>;
  Vector eigen(2);
  eigen.setValues({{1, 2}, {3, 4}});
  const std::complex<double>* data = eigen.data();
  const Tensor x = *FromEigen(CpuStream(), std::move(eigen));
  EXPECT_EQ(x.data(), data);
  const Tensor y =
      *FromEigen(CpuStream(), Eigen::TensorMap<const Vector>(data, 2));
  EXPECT_FALSE(x.is_read_only());
  EXPECT_TRUE(y.is_read_only());
  EXPECT_EQ(*y.Imag()->ToHost<double>(), (std::vector<double>{2, 4}));
}

TEST(EigenTest, HalvesAreElementTypes) {
  static_assert(kDTypeOf<std::complex<Eigen::bfloat16>> == DType::kBC32);
  const std::vector<Eigen::half> values = {Eigen::half(1.5F)};
  const Tensor x =
      *Tensor::FromHost(CpuStream(), {1}, values)->Cast(DType::kBF16);
  EXPECT_EQ(x.ToHost<Eigen::bfloat16>()->at(0), Eigen::bfloat16(1.5F));
}

template <typename Ours, typename Theirs>
void ExpectSameConversions() {
  for (uint32_t bits = 0; bits <= 0xffff; ++bits) {
    const auto half = static_cast<uint16_t>(bits);
    const float expected = Eigen::numext::bit_cast<Theirs>(half);
    const float actual = internal::Widen(Ours{half});
    ASSERT_TRUE(std::isnan(expected) ? std::isnan(actual)
                                     : std::bit_cast<uint32_t>(actual) ==
                                           std::bit_cast<uint32_t>(expected))
        << bits;
  }
  // Every tie of either type, and the floats next to it.
  for (uint32_t high = 0; high < 1 << 20; ++high) {
    for (const uint32_t low : {0, 1, 0xfff}) {
      const auto value = std::bit_cast<float>(high << 12 | low);
      Ours pair[2];
      internal::NarrowPair(0, value, pair);
      ASSERT_TRUE(std::isnan(value)
                      ? std::isnan(internal::Widen(pair[1]))
                      : pair[1].bits ==
                            Eigen::numext::bit_cast<uint16_t>(Theirs(value)))
          << value;
    }
  }
}

TEST(HalfTest, Float16AgreesWithEigen) {
  ExpectSameConversions<internal::Float16, Eigen::half>();
}

TEST(HalfTest, BFloat16AgreesWithEigen) {
  ExpectSameConversions<internal::BFloat16, Eigen::bfloat16>();
}

}  // namespace
}  // namespace ndfft::testing
