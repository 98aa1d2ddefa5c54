// What can be checked with no GPU. On one, the operator suite runs this engine.

#include "ndfft/fft/cuda/cufft/engine.h"

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "ndfft/fft/cuda/cufft/handle.h"
#include "ndfft/fft/cuda/cufft/remap_source.h"
#include "ndfft/runtime/cuda/compiler.h"
#include "ndfft/testing/status_matchers.h"

namespace ndfft::gpu::cufft {
namespace {

using internal::Precision;
using ::testing::HasSubstr;

TEST(CufftEngineTest, FindsEveryFunctionInTheLibrary) {
  EXPECT_THAT(OpenLibrary(), testing::IsOk());
}

TEST(CufftEngineTest, TheKernelCompilesWithoutACopyOfItsArguments) {
  for (const Precision precision : {Precision::kF32, Precision::kF64}) {
    NDFFT_ASSERT_OK_AND_ASSIGN(const Cubin cubin,
                               CompileKernel(RemapSource(precision), 80));
    EXPECT_THAT(cubin.log, HasSubstr(" 0 bytes stack frame"));
  }
}

TEST(CufftEngineTest, RefusesAConvolution) {
  internal::Transform convolution;
  convolution.filter.emplace();
  EXPECT_THAT(CompileCufft(Device::Cpu(), convolution),
              testing::StatusIs(absl::StatusCode::kInvalidArgument,
                                "plain transforms"));
}

}  // namespace
}  // namespace ndfft::gpu::cufft
