#include "ndfft/testing/suite/fixture.h"

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <cstdlib>
#include <memory>
#include <optional>
#include <ostream>
#include <thread>
#include <vector>

#include "absl/strings/str_cat.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "ndfft/fft/engines.h"
#include "ndfft/runtime/cpu/parallel_for.h"
#include "ndfft/testing/emulator/emulator.h"
#include "ndfft/testing/status_matchers.h"

namespace ndfft::testing {
namespace {

std::optional<int64_t> NumberInEnvironment(const char* name) {
  const char* text = std::getenv(name);
  if (text == nullptr) return std::nullopt;
  return std::strtoll(text, nullptr, 10);
}

void RunCase(Device device, FftEngine engine, int64_t number,
             absl::FunctionRef<void(Trial&)> run) {
  SCOPED_TRACE(absl::StrCat("NDFFT_SEED=", number));
  const auto allocator = std::make_shared<GuardingAllocator>();
  NDFFT_ASSERT_OK_AND_ASSIGN(const Stream stream,
                             Stream::Create(device, {.allocator = allocator}));
  Trial trial = {stream, *allocator, engine, Random(number)};
  run(trial);
  EXPECT_THAT(stream.Synchronize(), IsOk());
  EXPECT_THAT(allocator->status(), IsOk());
  EXPECT_EQ(allocator->live_blocks(), 0);
}

}  // namespace

void PrintTo(TestEngine engine, std::ostream* out) {
  constexpr const char* kNames[] = {"cpu", "gpu", "cufft", "emulator"};
  *out << kNames[static_cast<int>(engine)];
}

void EngineTest::SetUp() {
  if (GetParam() == TestEngine::kEmulator) {
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
    GTEST_SKIP() << "sanitizers cannot follow the emulator between its stacks";
#endif
    emulation_.emplace(&CompileEmulated);
  } else if (GetParam() != TestEngine::kCpu) {
    const absl::StatusOr<Device> gpu = Device::Cuda();
    if (!gpu.ok()) GTEST_SKIP() << gpu.status();
    device_ = *gpu;
  }
}

FftEngine EngineTest::engine() const {
  return GetParam() == TestEngine::kCufft ? FftEngine::kCufft
                                          : FftEngine::kFused;
}

void EngineTest::RunCases(const Share& share,
                          absl::FunctionRef<void(Trial&)> run,
                          int64_t total) const {
  const int64_t shares[] = {share.cpu, share.gpu, share.cufft, share.emulator};
  const std::optional<int64_t> only = NumberInEnvironment("NDFFT_SEED");
  const int64_t stop = std::min(
      total, only ? *only + 1
                  : NumberInEnvironment("NDFFT_CASES")
                        .value_or(shares[static_cast<int>(GetParam())]));
  std::atomic<int64_t> next = only.value_or(0);
  if (next >= stop) GTEST_SKIP() << "none of this engine's cases is here";
  // Not the library's own pool, which the cases are to have for themselves.
  std::vector<std::jthread> threads(cpu::MaxThreads());
  for (std::jthread& thread : threads) {
    thread = std::jthread([&] {
      for (int64_t number = next++; number < stop; number = next++) {
        RunCase(device_, engine(), number, run);
      }
    });
  }
}

void EngineTest::RunOnce(absl::FunctionRef<void(Trial&)> run) const {
  RunCases({.cpu = 1, .gpu = 1, .cufft = 1}, run, /*total=*/1);
}

}  // namespace ndfft::testing
