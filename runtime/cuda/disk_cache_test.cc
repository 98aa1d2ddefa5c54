// Tests DiskCache, and the kernel cache that is built on it.

#include "ndfft/runtime/cuda/disk_cache.h"

#include <sys/wait.h>
#include <unistd.h>

#include <chrono>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <optional>
#include <string>
#include <thread>
#include <vector>

#include "gtest/gtest.h"
#include "ndfft/runtime/cuda/kernel_cache.h"

namespace ndfft::gpu {
namespace {

namespace fs = std::filesystem;

class DiskCacheTest : public ::testing::Test {
 protected:
  DiskCacheTest() {
    std::string name = ::testing::TempDir() + "/disk_cache_XXXXXX";
    root_ = mkdtemp(name.data());
    folder_ = root_ / "made" / "on_demand";
    SetKernelDirectory(folder_);
  }
  ~DiskCacheTest() override { fs::remove_all(root_); }

  std::vector<fs::path> Files() const {
    return {fs::directory_iterator(folder_), fs::directory_iterator()};
  }

  // Asks the kernel cache for `key`, checks the answer, and says if it
  // compiled.
  static bool Compiles(const std::string& key) {
    const std::string cubin =
        std::string("\0\n", 2) + key + std::string(99, 'x');
    const KernelCounts before = GetKernelCounts();
    bool compiled = false;
    const auto compile = [&] {
      compiled = true;
      return std::string(cubin);
    };
    EXPECT_EQ(LoadOrCompile(key, compile).value_or("error"), cubin);
    EXPECT_EQ(GetKernelCounts().compiled - before.compiled, compiled ? 1 : 0);
    EXPECT_EQ(GetKernelCounts().loaded - before.loaded, compiled ? 0 : 1);
    return compiled;
  }

  fs::path root_;
  fs::path folder_;
};

TEST_F(DiskCacheTest, CompilesEachKeyOnce) {
  EXPECT_TRUE(Compiles("a"));
  EXPECT_TRUE(Compiles("b"));
  EXPECT_FALSE(Compiles("a"));
  EXPECT_EQ(Files().size(), 2);
}

TEST_F(DiskCacheTest, StoresNoFailure) {
  const auto fail = [] { return absl::InternalError("no"); };
  EXPECT_EQ(LoadOrCompile("a", fail).status().message(), "no");
  EXPECT_TRUE(Compiles("a"));
}

TEST_F(DiskCacheTest, ReplacesAnEntryOfAnyWrongLength) {
  Compiles("a");
  const fs::path file = Files().at(0);
  const uintmax_t whole = fs::file_size(file);
  for (uintmax_t size = 0; size < whole + 3; ++size) {
    fs::resize_file(file, size);
    EXPECT_EQ(Compiles("a"), size != whole) << size;
  }
  EXPECT_FALSE(Compiles("a"));
}

TEST_F(DiskCacheTest, ReplacesAnEntryWithAnyByteDamaged) {
  Compiles("a");
  const fs::path file = Files().at(0);
  for (int i = 0; i < static_cast<int>(fs::file_size(file)); ++i) {
    std::fstream(file, std::ios::in | std::ios::out).seekp(i).put('#');
    EXPECT_TRUE(Compiles("a")) << i;
  }
  EXPECT_FALSE(Compiles("a"));
}

TEST_F(DiskCacheTest, ReplacesAStaleEntryUnderTheRightName) {
  Compiles("old");
  fs::rename(Files().at(0), root_ / "stale");
  Compiles("new");
  fs::rename(root_ / "stale", Files().at(0));
  EXPECT_TRUE(Compiles("new"));
  EXPECT_FALSE(Compiles("new"));
}

// Not by permissions, which do not stop root.
TEST_F(DiskCacheTest, WorksWhereItCannotWrite) {
  Compiles("a");
  const fs::path entry = Files().at(0);
  fs::remove(entry);
  fs::create_directory(entry);
  EXPECT_TRUE(Compiles("a"));
  EXPECT_EQ(Files().size(), 1) << "A draft was left behind";

  std::ofstream(root_ / "file").put('x');
  for (const fs::path& folder : {root_ / "file" / "kernels", fs::path()}) {
    SetKernelDirectory(folder);
    EXPECT_TRUE(Compiles("a"));
    EXPECT_TRUE(Compiles("a"));
  }
}

TEST_F(DiskCacheTest, EvictsOnlyItsOwnLeastRecentlyUsedFiles) {
  const DiskCache cache(folder_, 3500);
  const std::string value(1000, 'v');
  for (const char* key : {"a", "b", "c"}) {
    cache.Store(key, value);
    for (const fs::path& file : Files()) {  // An hour passes.
      fs::last_write_time(file,
                          fs::last_write_time(file) - std::chrono::hours(1));
    }
  }
  std::ofstream(folder_ / "notes") << std::string(9000, 'n');
  EXPECT_EQ(cache.Find("a"), value);
  cache.Store("d", value);
  EXPECT_EQ(cache.Find("b"), std::nullopt);
  for (const char* key : {"a", "c", "d"}) EXPECT_EQ(cache.Find(key), value);
  EXPECT_TRUE(fs::exists(folder_ / "notes"));
}

// Stores and reads more than fits. Returns whether every hit was right.
bool Churn(const DiskCache& cache) {
  bool right = true;
  for (int i = 0; i < 200; ++i) {
    const std::string key = std::to_string(i % 7);
    const std::string value(20000, key[0]);
    right = right && cache.Find(key).value_or(value) == value;
    cache.Store(key, value);
    right = right && cache.Find(key).value_or(value) == value;
  }
  return right;
}

TEST_F(DiskCacheTest, IsSharedByProcessesAndThreads) {
  const DiskCache cache(folder_, 110000);
  const pid_t child = fork();
  if (child == 0) _exit(Churn(cache) ? 0 : 1);
  std::thread other([&] { EXPECT_TRUE(Churn(cache)); });
  EXPECT_TRUE(Churn(cache));
  other.join();
  int status = -1;
  ASSERT_EQ(waitpid(child, &status, 0), child);
  EXPECT_EQ(status, 0);
  EXPECT_GE(Files().size(), 1);
  EXPECT_LE(Files().size(), 5);
}

}  // namespace
}  // namespace ndfft::gpu
