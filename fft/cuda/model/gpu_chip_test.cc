// Whatever the planner makes of a transform, each pass must have a shape.

#include "ndfft/fft/cuda/model/gpu_chip.h"

#include <algorithm>
#include <cstdint>
#include <iterator>
#include <numeric>
#include <vector>

#include "gtest/gtest.h"
#include "ndfft/fft/cuda/model/known_gpus.h"
#include "ndfft/fft/cuda/model/shape_search.h"
#include "ndfft/fft/ir/explain.h"
#include "ndfft/fft/planner/factors.h"
#include "ndfft/fft/planner/planner.h"
#include "ndfft/fft/testing/random_transforms.h"

namespace ndfft::gpu {
namespace {

using internal::Precision;
using internal::Transform;
using testing::RandomTransforms;

constexpr GpuLimits kL40 = {89,      142,      99 << 10, 100 << 10, 1536,
                            1 << 16, 96 << 20, 64,       347};
constexpr GpuLimits kB200 = {100,     148,       227 << 10, 228 << 10, 2048,
                             1 << 16, 126 << 20, 2,         3900};
constexpr GpuLimits kRtx5090 = {120,     170,      99 << 10, 100 << 10, 1536,
                                1 << 16, 96 << 20, 64,       744};
constexpr GpuLimits kGpus[] = {kT4, kA100, kA10, kL40, kH100, kB200, kRtx5090};

void ExpectShapes(const Transform& transform, const GpuLimits& limits) {
  const auto program = PlanProgram(transform, GpuChip(limits));
  ASSERT_TRUE(program.ok()) << program.status();
  for (const internal::Pass& pass : program->passes) {
    ASSERT_FALSE(RankShapes(pass, limits).empty())
        << Explain(pass) << " on sm_" << limits.sm;
  }
}

// Up to four dimensions, of up to 2^26 points in all.
testing::Outline RandomOutline(RandomTransforms& random) {
  testing::Outline outline;
  int64_t bits = random.Draw(8, 26);
  for (int64_t rank = random.Draw(1, 4); rank > 0; --rank) {
    const int64_t own = rank == 1 ? bits : random.Draw(0, bits);
    bits -= own;
    const int64_t extent = random.Draw((1 << own) / 2 + 1, 1 << own);
    outline.shape.push_back(random.OneIn(3) ? extent
                                            : internal::NextSmooth(extent, 7));
  }
  std::ranges::shuffle(outline.shape, random.engine());
  std::vector<int> dims(outline.shape.size());
  std::iota(dims.begin(), dims.end(), 0);
  std::ranges::shuffle(dims, random.engine());
  dims.resize(random.Draw(1, std::ssize(dims)));
  for (const int dim : dims) outline.axes.push_back({dim, outline.shape[dim]});
  return outline;
}

TEST(GpuChipTest, RandomTransformsFitEveryGpu) {
  constexpr Transform (RandomTransforms::* kKinds[])(
      const testing::Outline&) = {
      &RandomTransforms::Dft, &RandomTransforms::WholeDft,
      &RandomTransforms::Cosine, &RandomTransforms::Convolution,
      &RandomTransforms::Filtering};
  RandomTransforms random(RandomTransforms::Layouts::kAny);
  for (size_t i = 0; i < 2100 && !HasFailure(); ++i) {
    Transform t =
        (random.*kKinds[i % std::size(kKinds)])(RandomOutline(random));
    if (!t.filter && random.OneIn(2)) {
      t.input.element.precision = t.output.element.precision = Precision::kF32;
    }
    SCOPED_TRACE(i);
    ExpectShapes(t, kGpus[i % std::size(kGpus)]);
  }
}

// Some of its passes fit between dense arrays, but not in such an output.
TEST(GpuChipTest, APassFitsTheMemoryThatItGets) {
  const internal::Shape shape = {5630, 10, 3, 64};
  Transform t = {.axes = {{0, 5630}, {1, 10}, {3, 64}},
                 .input = testing::Dense(shape),
                 .output = testing::Dense(shape)};
  std::vector<int> order = {0, 1, 2, 3};
  do {
    for (int stepped = 0; stepped < 16 && !HasFailure(); ++stepped) {
      int64_t stride = 1;
      for (const int dim : order) {
        t.output.strides[dim] = stride *= 1 + (stepped >> dim & 1);
        stride *= shape[dim];
      }
      ExpectShapes(t, kA100);
    }
  } while (std::ranges::next_permutation(order).found);
}

Transform Istft(int64_t rows, int64_t frames) {
  constexpr int64_t kLength = 400;
  constexpr int64_t kHop = 160;
  return {.domain = internal::Domain::kComplexToReal,
          .inverse = true,
          .axes = {{2, kLength}},
          .input = testing::Dense({rows, frames, kLength / 2 + 1}),
          .output = testing::Dense({rows, frames * kHop}, Parts::kReal),
          .framing = {{.window = testing::Dense({kLength}, Parts::kReal),
                       .hop = kHop,
                       .normalizes = true,
                       .joins_output = true}}};
}

TEST(GpuChipTest, ScratchStaysSmallWithAnyL2) {
  for (const GpuLimits& limits : kGpus) {
    for (int64_t frames = 1000; frames < 1'000'000; frames *= 2) {
      const auto program = PlanProgram(Istft(4, frames), GpuChip(limits));
      ASSERT_TRUE(program.ok()) << program.status();
      EXPECT_LE(program->scratch_bytes, 32 << 20)
          << frames << " frames on sm_" << limits.sm;
    }
  }
}

}  // namespace
}  // namespace ndfft::gpu
