// Tests compiling, which needs no GPU, then loading and launching.

#include "ndfft/runtime/cuda/kernel.h"

#include <dlfcn.h>

#include <cstdlib>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <thread>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "ndfft/runtime/buffer.h"
#include "ndfft/runtime/cuda/compiler.h"
#include "ndfft/runtime/cuda/gpu.h"
#include "ndfft/runtime/cuda/kernel_cache.h"
#include "ndfft/runtime/cuda/nvrtc_library.h"
#include "ndfft/runtime/cuda/resident.h"
#include "ndfft/runtime/queue.h"
#include "ndfft/runtime/test_support.h"
#include "ndfft/testing/status_matchers.h"

namespace ndfft::gpu {
namespace {

using ::ndfft::testing::StatusIs;
using ::testing::HasSubstr;

// After `cycles`, writes *in + kAdd, by way of its last shared word.
constexpr SourceFile kFiles[] = {{"ndfft/add.h", R"(
  template <int kAdd>
  __global__ void Add(const int* in, int* out, int words, long long cycles) {
    extern __shared__ volatile int shared[];
    for (const long long start = clock64(); clock64() - start < cycles;) {}
    shared[words - 1] = *static_cast<const volatile int*>(in) + kAdd;
    *out = shared[words - 1];
  })"}};

KernelSource Add(int amount) {
  return {kFiles, "ndfft/add.h", absl::StrCat("Add<", amount, ">")};
}

TEST(CompilerDeathTest, MakesAKeyWithoutLoadingNvrtc) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const auto check = [] {
    const bool made = CompilationKey(Add(1), 90).ok();
    const void* loaded =
        dlopen(FindNvrtc()->path.c_str(), RTLD_LAZY | RTLD_NOLOAD);
    std::_Exit(made && loaded == nullptr ? 0 : 1);
  };
  EXPECT_EXIT(check(), ::testing::ExitedWithCode(0), "");
}

TEST(CompilerTest, KeyFollowsAllThatShapesTheCubin) {
  NDFFT_ASSERT_OK_AND_ASSIGN(const std::string key, CompilationKey(Add(1), 90));
  EXPECT_EQ(*CompilationKey(Add(1), 90), key);
  EXPECT_NE(*CompilationKey(Add(2), 90), key);
  EXPECT_NE(*CompilationKey(Add(1), 80), key);
  std::string text = kFiles[0].text;
  text[text.find('+')] = '-';
  const SourceFile edited[] = {{kFiles[0].name, text.c_str()}};
  EXPECT_NE(*CompilationKey({edited, "ndfft/add.h", "Add<1>"}, 90), key);
  EXPECT_THAT(key, HasSubstr(FindNvrtc()->build));
}

TEST(CompilerTest, MakesACubinAndAReport) {
  NDFFT_ASSERT_OK_AND_ASSIGN(const Cubin cubin, CompileKernel(Add(1), 90));
  EXPECT_THAT(cubin.image, ::testing::StartsWith("\177ELF"));
  EXPECT_EQ(cubin.entry, "_Z3AddILi1EEvPKiPiix");
  EXPECT_THAT(cubin.log, HasSubstr("0 bytes spill stores"));
}

TEST(CompilerTest, PutsTheLogInTheError) {
  EXPECT_THAT(CompileKernel({kFiles, "ndfft/add.h", "Add<nope>"}, 90).status(),
              StatusIs(absl::StatusCode::kInternal, "\"nope\" is undefined"));
}

TEST(CompilerTest, SaysThatAGpuIsNewerThanNvrtc) {
  EXPECT_THAT(CompileKernel(Add(1), 990).status(),
              StatusIs(absl::StatusCode::kUnavailable, "the GPU is sm_990"));
  EXPECT_THAT(CheckCompilesFor(990),
              StatusIs(absl::StatusCode::kUnavailable, "the GPU is sm_990"));
  NDFFT_ASSERT_OK(CheckCompilesFor(89));
}

TEST(CompilerTest, ServesANewerGpuOfAKnownFamily) {
  constexpr int kKnown[] = {75, 80, 86, 90, 100, 101, 120};
  EXPECT_EQ(ChooseArchitecture(86, kKnown), 86);
  EXPECT_EQ(ChooseArchitecture(103, kKnown), 100);
  EXPECT_EQ(ChooseArchitecture(110, kKnown), std::nullopt);
  EXPECT_EQ(ChooseArchitecture(70, kKnown), std::nullopt);
  NDFFT_ASSERT_OK_AND_ASSIGN(const Cubin cubin, CompileKernel(Add(1), 99));
  EXPECT_THAT(cubin.log, HasSubstr("sm_90"));
}

// A copy of NVRTC, where nothing would search, stands for a framework's.
TEST(CompilerDeathTest, TakesAnNvrtcThatIsLoadedAlready) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const std::filesystem::path copy = ::testing::TempDir() + "/their_nvrtc";
  const auto check = [&] {
    dlopen(copy.c_str(), RTLD_LAZY);
    std::_Exit(std::filesystem::equivalent(FindNvrtc()->path, copy) ? 0 : 1);
  };
  // The death test's process runs this again, and must not search first.
  if (!std::filesystem::exists(copy)) {
    std::filesystem::copy_file(FindNvrtc()->path, copy);
  }
  EXPECT_EXIT(check(), ::testing::ExitedWithCode(0), "");
  std::filesystem::remove(copy);
}

class KernelTest : public testing::GpuTest {
 protected:
  KernelTest() {
    std::string name = ::testing::TempDir() + "/kernels_XXXXXX";
    folder_ = mkdtemp(name.data());
    SetKernelDirectory(folder_);
  }
  ~KernelTest() override { std::filesystem::remove_all(folder_); }

  absl::Status Launch(const Kernel& kernel, const void* in, void* out,
                      int shared_bytes, int64_t cycles) const {
    int words = shared_bytes / 4;
    void* arguments[] = {static_cast<void*>(&in), static_cast<void*>(&out),
                         &words, &cycles};
    return kernel.Launch(stream(), {.shared_bytes = shared_bytes}, arguments);
  }

  int Read(const internal::Buffer& buffer) const {
    int value = 0;
    EXPECT_TRUE(internal::CopyToHost(stream(), buffer.data(), &value, 4).ok());
    return value;
  }

  ResidentMemory Upload(int value) const {
    return *ResidentMemory::Upload(device(), &value, sizeof(value));
  }

 private:
  std::string folder_;
};

TEST_F(KernelTest, CompilesOnceForManyThreadsAndUsesAllSharedMemory) {
  const std::vector<KernelSource> sources = {Add(10), Add(20), Add(10)};
  EXPECT_EQ(FindKernel(device(), sources[0]), nullptr);
  const int64_t before = GetKernelCounts().compiled;
  std::vector<std::jthread> threads(4);
  for (std::jthread& thread : threads) {
    thread =
        std::jthread([&] { NDFFT_ASSERT_OK(GetKernels(device(), sources)); });
  }
  threads.clear();
  NDFFT_ASSERT_OK_AND_ASSIGN(const auto kernels, GetKernels(device(), sources));
  EXPECT_EQ(GetKernelCounts().compiled - before, 2);
  EXPECT_EQ(kernels[2], FindKernel(device(), sources[0]));

  const ResidentMemory in = Upload(3);
  const internal::Buffer out = *internal::Buffer::Allocate(stream(), 4);
  const int most = GetLimits(device())->shared_bytes_per_block;
  NDFFT_ASSERT_OK(Launch(*kernels[1], in.data(), out.data(), most, 0));
  EXPECT_EQ(Read(out), 23);
  EXPECT_FALSE(Launch(*kernels[0], in.data(), out.data(), most + 4, 0).ok());
  NDFFT_ASSERT_OK(Launch(*kernels[0], in.data(), out.data(), 4, 0));
  EXPECT_EQ(Read(out), 13);
}

TEST_F(KernelTest, AQueuedReaderKeepsResidentMemory) {
  NDFFT_ASSERT_OK_AND_ASSIGN(const auto kernels,
                             GetKernels(device(), {Add(0)}));
  const internal::Buffer out = *internal::Buffer::Allocate(stream(), 4);
  auto in = std::make_shared<ResidentMemory>(Upload(7));
  const std::weak_ptr<ResidentMemory> watched = in;
  NDFFT_ASSERT_OK(Launch(*kernels[0], in->data(), out.data(), 4, 200'000'000));
  internal::KeepForThisWork(stream(), std::move(in));
  EXPECT_FALSE(watched.expired());
  EXPECT_EQ(Read(out), 7);
  EXPECT_TRUE(watched.expired());
}

TEST_F(KernelTest, ResidentMemoryReportsAFullGpu) {
  EXPECT_THAT(ResidentMemory::Upload(device(), "", size_t{1} << 46).status(),
              StatusIs(absl::StatusCode::kResourceExhausted, "cudaMalloc"));
  EXPECT_EQ(Upload(1).size(), 4);
}

}  // namespace
}  // namespace ndfft::gpu
