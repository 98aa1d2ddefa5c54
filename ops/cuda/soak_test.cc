// What a long-running process would notice.

#include <malloc.h>

#include <cstddef>
#include <cstdint>
#include <iostream>

#include "cuda_runtime_api.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "ndfft/ops/cache.h"
#include "ndfft/ops/fft.h"
#include "ndfft/testing/host_array.h"
#include "ndfft/testing/layouts.h"
#include "ndfft/testing/matchers.h"
#include "ndfft/testing/reference.h"
#include "ndfft/testing/status_matchers.h"
#include "ndfft/testing/suite/calls.h"
#include "ndfft/testing/suite/fixture.h"

namespace ndfft::testing {
namespace {

NDFFT_SUITE_ON(ClipsTest, kGpu);
NDFFT_SUITE_ON(SoakTest, kCpu, kGpu);

// Comes first, while the process has loaded no kernel.
TEST_P(ClipsTest, EverChangingLengthsCompileFewKernels) {
  SetCacheOptions({.kernel_directory = ""});
  RunCases({.gpu = 200}, [](Trial& trial) {
    const int64_t n = trial.random.Between(16'000, 480'000);
    NDFFT_ASSERT_OK_AND_ASSIGN(const Tensor clip,
                               RandomTensor(trial.stream, DType::kF32,
                                            RowMajorLayout({n}), trial.random));
    NDFFT_ASSERT_OK_AND_ASSIGN(const Tensor spectrum, Rfft(clip));
    if (trial.number() % 4 != 0) return;
    EXPECT_THAT(spectrum,
                IsCloseTo(ReferenceFft(*ReadBack(clip), FftKind::kRealForward),
                          ErrorBound(DType::kF32, {n})));
  });
  std::cout << GetCacheStats().kernels_compiled << " kernels compiled\n";
  EXPECT_LE(GetCacheStats().kernels_compiled, 40);
  SetCacheOptions({});
}

struct Usage {
  size_t host = 0;
  size_t device = 0;
};

Usage UsageAtRest(const Stream& stream) {
  EXPECT_THAT(stream.Synchronize(), IsOk());
  ClearPlanCache();
  const struct mallinfo2 heap = mallinfo2();
  size_t free = 0;
  size_t total = 0;
  if (stream.device().is_cuda()) {
    EXPECT_EQ(cudaMemGetInfo(&free, &total), cudaSuccess);
  }
  return {heap.uordblks + heap.hblkhd, total - free};
}

// Planning takes a thousand times as long as a call, so only every hundredth
// round empties the cache and makes plans of its own.
TEST_P(SoakTest, MemoryStaysFlatOver100000Calls) {
  const Stream stream = *Stream::Create(device());
  const Tensor rows = *RandomRows(stream, 3);
  const auto run = [&](int calls) {
    for (int round = 0; calls > 0; ++round) {
      const bool replans = round % 100 == 0;
      if (replans) ClearPlanCache();
      if (round % 1000 == 0) std::cerr << calls << " calls to go\n";
      for (const Call& call : EveryCall()) {
        if (call.always_plans && !replans) continue;
        NDFFT_ASSERT_OK(call.run(rows));
        --calls;
      }
    }
  };
  run(5000);
  const Usage before = UsageAtRest(stream);
  run(100'000);
  const Usage after = UsageAtRest(stream);
  std::cout << "host bytes " << before.host << " to " << after.host
            << ", device bytes " << before.device << " to " << after.device
            << "\n";
  // One small block leaked in each round would be more than this.
  EXPECT_LE(after.host, before.host + (256 << 10));
  // The GPU hands out memory in units of 2 MiB.
  EXPECT_LE(after.device, before.device + (2 << 20));
}

}  // namespace
}  // namespace ndfft::testing
