#include "ndfft/ops/dct.h"

#include <cstdint>
#include <vector>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "ndfft/testing/host_array.h"
#include "ndfft/testing/layouts.h"
#include "ndfft/testing/matchers.h"
#include "ndfft/testing/reference.h"
#include "ndfft/testing/status_matchers.h"
#include "ndfft/testing/suite/fft_case.h"
#include "ndfft/testing/suite/fixture.h"
#include "ndfft/testing/suite/operations.h"
#include "ndfft/testing/suite/operator_case.h"

namespace ndfft::testing {
namespace {

using enum DctKind;
using enum DType;

NDFFT_SUITE_ON(DctTest, kCpu, kGpu, kEmulator);

OperatorCase RandomCase(Random& random) {
  const int64_t rank = random.OneOf({1, 2, 2, 2, 3, 3, 4});
  const int64_t volume = RandomVolume(random) / 4 + 1;
  const DctKind kind = random.OneOf({kDct, kIdct, kDst, kIdst});
  const bool complex = random.OneIn(5);
  const Types types = RandomTypes(complex, complex, volume, random);
  DctOptions options = {.type = static_cast<int>(random.Between(1, 4)),
                        .axes = RandomAxes(rank, random),
                        .norm = static_cast<FftNorm>(random.Between(0, 3)),
                        .precision = types.precision};
  if (random.OneIn(2)) options.orthogonalize = random.OneIn(2);
  Dims shape = RandomShape(rank, volume, random);
  const bool resized = random.OneIn(3);
  for (int64_t& axis : options.axes) {
    int64_t& extent = shape[axis];
    // Type 1 is fast one point away from a smooth length.
    if (options.type == 1) extent += kind <= kIdct ? 1 : extent > 1 ? -1 : 0;
    if (resized) {
      options.lengths.push_back(extent);
      extent = random.OneIn(40) ? 0 : random.Between(1, extent * 3 / 2);
    }
    axis -= random.OneIn(3) ? rank : 0;
  }
  return StridedCase(DctOperation(kind, options), {{types.first, shape}},
                     random);
}

// Variant 0 to 7 is a DCT or a DST of each type.
OperatorCase Rows(DType dtype, int64_t batch, int64_t length, int64_t variant) {
  const int type = 1 + static_cast<int>(variant / 2 % 4);
  return DenseCase(DctOperation(variant % 2 == 0 ? kDct : kDst, {type, {1}}),
                   {{dtype, {batch, variant % 8 == 0 ? length + 1 : length}}});
}

TEST_P(DctTest, RandomCases) {
  RunCases({.cpu = 700, .gpu = 96, .emulator = 2}, [](Trial& trial) {
    CheckOperator(RandomCase(trial.random), trial);
  });
}

TEST_P(DctTest, Gradients) {
  RunCases({.cpu = 300, .gpu = 24, .emulator = 1}, [](Trial& trial) {
    CheckGradients(RandomCase(trial.random), trial);
  });
}

TEST_P(DctTest, EveryShortLength) {
  RunCases({.cpu = 560, .gpu = 32}, [](Trial& trial) {
    const int64_t length = 1 + trial.number() / 8;
    CheckOperator(
        Rows(length % 3 == 0 ? kF32 : kF64, 19, length, trial.number()), trial);
  });
}

// Too long for one sweep: a power of two, an odd length and a prime.
TEST_P(DctTest, LongLengths) {
  static constexpr int64_t kLengths[] = {1 << 16, 59'049, 10'007, 1 << 20};
  RunCases(
      {.cpu = 24, .gpu = 24},
      [](Trial& trial) {
        const int64_t i = trial.number();
        CheckOperator(Rows(i % 3 == 0 ? kF64 : kF32, 1, kLengths[i / 8], i),
                      trial);
      },
      8 * std::ssize(kLengths));
}

TEST_P(DctTest, EveryKindOfPass) {
  const std::vector<OperatorCase> cases = {
      DenseCase(DctOperation(kDct, {2, {1, 2}}), {{kF32, {3, 24, 32}}}),
      DenseCase(DctOperation(kIdst, {2, {0}}), {{kF64, {45, 20}}}),
      DenseCase(DctOperation(kDct, {4, {1}}), {{kU8, {5, 256}}}),
      DenseCase(DctOperation(kDst, {1, {1}}), {{kC64, {4, 63}}}),
      DenseCase(DctOperation(kIdct, {2, {0, 1}}), {{kF32, {600, 512}}},
                Route::kInPlace),
      DenseCase(DctOperation(kDct, {2, {1, 3}}), {{kF32, {20, 8, 30, 8}}}),
  };
  RunCases(
      {.cpu = kEndless, .gpu = kEndless, .emulator = 4},
      [&](Trial& trial) { CheckOperator(cases[trial.number()], trial); },
      std::ssize(cases));
}

TEST_P(DctTest, EachOperatorHasItsKindAndAxes) {
  static constexpr decltype(&Dct) kCalls[] = {Dct,  Idct,  Dst,  Idst,
                                              Dctn, Idctn, Dstn, Idstn};
  const auto check = [](Trial& trial) {
    const int i = static_cast<int>(trial.number());
    NDFFT_ASSERT_OK_AND_ASSIGN(
        const Tensor x, RandomTensor(trial.stream, kF64,
                                     RowMajorLayout({3, 4, 5}), trial.random));
    const DctOptions options = {.axes = i < 4 ? Dims{2} : Dims{0, 1, 2}};
    EXPECT_THAT(kCalls[i](x, {}),
                IsCloseTo(ReferenceDct(*ReadBack(x), DctKind{i % 4}, options),
                          ErrorBound(kF64, {})));
  };
  RunCases({.cpu = kEndless}, check, std::ssize(kCalls));
}

TEST(InferDctOutputTest, NamesTheArgumentThatItRefuses) {
  const auto infer = [](DctKind kind, const DctOptions& options) {
    return InferDctOutput({kF32, {0, 1, 6}}, kind, options);
  };
  EXPECT_EQ(infer(kDst, {1, {1, 0}, {1, 4}}).value(),
            (TensorSpec{kF32, {4, 1, 6}}));
  EXPECT_THAT(infer(DctKind{4}, {.axes = {2}}), IsInvalid("kind is 4"));
  EXPECT_THAT(infer(kDct, {0, {2}}), IsInvalid("type is 0"));
  EXPECT_THAT(infer(kDct, {5, {2}}), IsInvalid("type is 5"));
  EXPECT_THAT(infer(kIdct, {1, {1}}), IsInvalid("type 1"));
  EXPECT_THAT(infer(kDct, {1, {2}, {1}}), IsInvalid("type 1"));
  EXPECT_THAT(infer(kDct, {2, {0}}), IsInvalid("default length"));
  EXPECT_THAT(infer(kDct, {2, {2, -1}}), IsInvalid("axes"));
  EXPECT_THAT(infer(kDct, {2, {2}, {int64_t{1} << 31}}),
              IsInvalid("2147483648"));
  EXPECT_THAT(infer(kDct, {2, {2}, {}, FftNorm{4}}), IsInvalid("norm is 4"));
  EXPECT_THAT(infer(kDct, {.axes = {2}, .precision = kC64}),
              IsInvalid("precision"));
}

}  // namespace
}  // namespace ndfft::testing
