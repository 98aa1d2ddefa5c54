// Tensors of gigabytes. The largest case needs about 40 GB on its device.

#include <cmath>
#include <complex>
#include <cstdint>
#include <map>
#include <numbers>
#include <vector>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "ndfft/ops/cache.h"
#include "ndfft/ops/fft.h"
#include "ndfft/testing/host_array.h"
#include "ndfft/testing/layouts.h"
#include "ndfft/testing/matchers.h"
#include "ndfft/testing/reference.h"
#include "ndfft/testing/status_matchers.h"
#include "ndfft/testing/suite/accuracy.h"
#include "ndfft/testing/suite/fixture.h"

namespace ndfft::testing {
namespace {

using enum DType;

NDFFT_SUITE_ON(LargeTest, kCpu, kGpu);

TEST_P(LargeTest, IndexAbove2To31) {
  const Stream stream = *Stream::Create(device());
  constexpr int64_t kPitch = int64_t{1} << 31;
  NDFFT_ASSERT_OK_AND_ASSIGN(const Tensor whole,
                             Tensor::Empty(stream, kF16, {kPitch + 4}));
  const Tensor rows = *whole.AsStrided({2, 4}, {kPitch, 1});
  NDFFT_ASSERT_OK(
      rows.CopyFrom(*Upload(stream, kF16, {{2, 4}, {1, 2, 3, 4, 5, 6, 7, 8}})));
  EXPECT_THAT(Rfft(rows),
              IsCloseTo({{2, 3}, {10, {-2, 2}, -2, 26, {-2, 2}, -2}}, 0));
}

TEST_P(LargeTest, CountAbove2To31) {
  const Tensor one = *Upload(*Stream::Create(device()), kC64, {{1}, {1}});
  NDFFT_ASSERT_OK_AND_ASSIGN(const Tensor impulse,
                             Ifftn(*one.BroadcastTo({2048, 1024, 1080})));
  double error = 0;
  std::vector<std::complex<float>> plane(size_t{1024} * 1080);
  for (int64_t i = 0; i < 2048; ++i) {
    NDFFT_ASSERT_OK(
        impulse.Slice(0, i, i + 1)
            ->ToHost(plane.data(), plane.size() * sizeof(plane[0])));
    if (i == 0) plane[0] -= 1;
    for (const std::complex<float> value : plane) error += std::norm(value);
  }
  EXPECT_LE(std::sqrt(error), ErrorBound(kC64, impulse.shape()));
}

// Along rows and along columns. Every line differs; a sample is checked.
TEST_P(LargeTest, MoreThan2To32Elements) {
  constexpr int64_t kLines = (1 << 22) + 1001;
  const Stream stream = *Stream::Create(device());
  Random random(1);
  for (const int64_t axis : {1, 0}) {
    Layout overlapping = {{kLines, kLines}, {1, 1}, 0, kLines + 1023};
    overlapping.shape[axis] = 1024;
    NDFFT_ASSERT_OK_AND_ASSIGN(
        const Tensor x,
        RandomTensor(stream, kC32, overlapping, random).value().Contiguous());
    NDFFT_ASSERT_OK_AND_ASSIGN(const Tensor y, Fft(x, {.axes = {axis}}));
    const auto sample = [&](const Tensor& all) {
      return *all.Slice(1 - axis, (kLines - 1) % 65'521, kLines, 65'521);
    };
    EXPECT_THAT(sample(y),
                IsAccurate(ReferenceFft(*ReadBack(sample(x)),
                                        FftKind::kComplexForward, {{axis}}),
                           {.dtype = kC32}));
  }
}

TEST_P(LargeTest, APlanLargerThanTheCacheIsMadeOnce) {
  const Tensor x =
      *Tensor::Zeros(*Stream::Create(device()), kC128, {6'000'011});
  NDFFT_ASSERT_OK(Fft(x));
  const CacheStats before = GetCacheStats();
  NDFFT_ASSERT_OK(Fft(x));
  EXPECT_GT(before.table_bytes, CacheOptions().max_table_bytes);
  EXPECT_EQ(GetCacheStats().misses, before.misses);
  ClearPlanCache();
}

// The spectrum of a few impulses is dense, and any bin of it is a short sum.
void CheckLongLine(const Stream& stream, DType dtype) {
  constexpr int64_t kLength = 1 << 30;
  constexpr int64_t kStep = 100'003;
  Random random(1);
  NDFFT_ASSERT_OK_AND_ASSIGN(const Tensor x,
                             Tensor::Zeros(stream, dtype, {kLength}));
  std::map<int64_t, Value> impulses;
  HostArray sampled_input = Zeros({kLength / kStep + 1});
  while (impulses.size() < 64) {
    const int64_t i = random.Between(0, kLength / kStep);
    const Tensor value =
        *RandomTensor(stream, dtype, RowMajorLayout({1}), random);
    NDFFT_ASSERT_OK(x.Slice(0, i * kStep, i * kStep + 1)->CopyFrom(value));
    sampled_input.values[i] = impulses[i * kStep] = ReadBack(value)->values[0];
  }
  NDFFT_ASSERT_OK_AND_ASSIGN(const Tensor y,
                             IsComplex(dtype) ? Fft(x) : Rfft(x));
  const Tensor sample = *y.Slice(0, 0, y.shape()[0], kStep);
  HostArray expected = Zeros(sample.shape());
  for (int64_t i = 0; i < sample.element_count(); ++i) {
    for (const auto& [place, value] : impulses) {
      expected.values[i] +=
          value *
          std::polar(Real{1}, -2 * std::numbers::pi_v<Real> *
                                  (i * kStep * place % kLength) / kLength);
    }
  }
  const double bound = ErrorBound(dtype, {kLength});
  EXPECT_THAT(sample, IsCloseTo(expected, bound));
  NDFFT_ASSERT_OK_AND_ASSIGN(const Tensor back,
                             IsComplex(dtype) ? Ifft(y) : Irfft(y));
  EXPECT_THAT(back.Slice(0, 0, kLength, kStep),
              IsCloseTo(sampled_input, 2 * bound));
}

TEST_P(LargeTest, ALineOf2To30Points) {
  CheckLongLine(*Stream::Create(device()), kC64);
  CheckLongLine(*Stream::Create(device()), kF32);
}

}  // namespace
}  // namespace ndfft::testing
