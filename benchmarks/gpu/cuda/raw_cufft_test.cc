#include "ndfft/benchmarks/gpu/cuda/raw_cufft.h"

#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace ndfft::benchmarks {
namespace {

using ::testing::ElementsAre;
using ::testing::FieldsAre;
using ::testing::IsEmpty;

// Returns a batch with no lengths if there is no such call.
gpu::cufft::Batch Call(const TensorSpec& input, const FftOptions& options,
                       FftKind kind = FftKind::kComplexForward) {
  return AsOneCall(Resolve({.kind = kind, .input = input, .options = options})
                       .value())
      .value_or(gpu::cufft::Batch{});
}

TEST(RawCufftTest, DenseDataNeedsNoLayout) {
  const auto batch = Call({DType::kC64, {2, 3, 8, 5}}, {.axes = {2, 3}},
                          FftKind::kRealInverse);
  EXPECT_THAT(batch.lengths, ElementsAre(8, 8));
  EXPECT_EQ(batch.count, 6);
  EXPECT_THAT(batch.input.embed, IsEmpty());
}

TEST(RawCufftTest, DescribesColumnsAndCrops) {
  const auto columns = Call({DType::kC64, {4, 6}}, {.axes = {0}});
  EXPECT_THAT(columns.input, FieldsAre(ElementsAre(4), 6, 1));
  const auto crop = Call({DType::kC64, {2, 6, 6}}, {.lengths = {4, 4}});
  EXPECT_THAT(crop.input, FieldsAre(ElementsAre(6, 6), 1, 36));
  EXPECT_THAT(crop.output, FieldsAre(ElementsAre(4, 4), 1, 16));
}

TEST(RawCufftTest, KnowsWhatOneCallCannotDo) {
  const TensorSpec cube = {DType::kC64, {4, 4, 4}};
  EXPECT_THAT(Call(cube, {.axes = {1}}).lengths, IsEmpty());
  EXPECT_THAT(Call(cube, {.lengths = {8}}).lengths, IsEmpty());
  EXPECT_THAT(Call(cube, {}, FftKind::kHermitianForward).lengths, IsEmpty());
  EXPECT_THAT(Call({DType::kC32, {1000}}, {}).lengths, IsEmpty());
}

}  // namespace
}  // namespace ndfft::benchmarks
