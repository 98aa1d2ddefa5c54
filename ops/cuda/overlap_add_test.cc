#include "ndfft/ops/cuda/overlap_add.h"

#include "gtest/gtest.h"
#include "ndfft/runtime/cuda/compiler.h"

namespace ndfft::gpu {
namespace {

// Needs no GPU. The operator suite checks the values.
TEST(OverlapAddTest, CompilesForEveryType) {
  for (const DType dtype :
       {DType::kF16, DType::kBF16, DType::kF32, DType::kF64}) {
    EXPECT_EQ(CompileKernel(OverlapAddSource(dtype), /*sm=*/80).status(),
              absl::OkStatus());
  }
}

}  // namespace
}  // namespace ndfft::gpu
