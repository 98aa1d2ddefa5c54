// The fixture that runs one test on every engine.
//
// A test is a list of numbered cases, and a case depends on its number alone,
// which is also its seed. Two environment variables change which of them run:
//
//   NDFFT_SEED=17    only case 17, so that any engine can replay a failure;
//   NDFFT_CASES=200  the first 200, instead of the engine's usual share.

#ifndef NDFFT_TESTING_SUITE_FIXTURE_H_
#define NDFFT_TESTING_SUITE_FIXTURE_H_

#include <cstdint>
#include <limits>
#include <optional>
#include <ostream>

#include "absl/functional/function_ref.h"
#include "gtest/gtest.h"
#include "ndfft/fft/engines.h"
#include "ndfft/fft/options.h"
#include "ndfft/runtime/device.h"
#include "ndfft/runtime/stream.h"
#include "ndfft/testing/guarding_allocator.h"
#include "ndfft/testing/random.h"

namespace ndfft::testing {

enum class TestEngine { kCpu, kGpu, kCufft, kEmulator };

// Prints "cpu", "gpu", "cufft" or "emulator", which end the names of tests.
void PrintTo(TestEngine engine, std::ostream* out);

// How many cases each engine runs. A new kernel takes a GPU or the emulator
// about a second to compile.
struct Share {
  int64_t cpu = 0;
  int64_t gpu = 0;
  int64_t cufft = 0;
  int64_t emulator = 0;
};

// What one case runs on.
struct Trial {
  Stream stream;  // Its own, with `allocator`.
  GuardingAllocator& allocator;
  FftEngine engine;
  Random random;

  int64_t number() const { return static_cast<int64_t>(random.seed()); }

  // Returns `options` with the engine under test.
  FftOptions On(FftOptions options = {}) const {
    options.engine = engine;
    return options;
  }
};

// Skips its test if the engine is absent.
class EngineTest : public ::testing::TestWithParam<TestEngine> {
 protected:
  static constexpr int64_t kEndless = std::numeric_limits<int64_t>::max();

  void SetUp() override;

  // Runs this engine's share of `total` cases, on all processors, and checks
  // that each leaves no block allocated and no fence broken.
  void RunCases(const Share& share, absl::FunctionRef<void(Trial&)> run,
                int64_t total = kEndless) const;

  // The same for a test of one case, which the emulator usually skips.
  void RunOnce(absl::FunctionRef<void(Trial&)> run) const;

  Device device() const { return device_; }
  FftEngine engine() const;

 private:
  Device device_;
  std::optional<internal::ScopedCpuEngine> emulation_;
};

}  // namespace ndfft::testing

// Defines the suite `name`, for TEST_P, on the listed TestEngine enumerators.
#define NDFFT_SUITE_ON(name, ...)                \
  using name = ::ndfft::testing::EngineTest;     \
  INSTANTIATE_TEST_SUITE_P(                      \
      , name,                                    \
      [] {                                       \
        using enum ::ndfft::testing::TestEngine; \
        return ::testing::Values(__VA_ARGS__);   \
      }(),                                       \
      ::testing::PrintToStringParamName())

#endif  // NDFFT_TESTING_SUITE_FIXTURE_H_
