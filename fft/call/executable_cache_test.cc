#include "ndfft/fft/call/executable_cache.h"

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>

#include "gtest/gtest.h"

namespace ndfft::internal {
namespace {

class Tables final : public Executable {
 public:
  explicit Tables(size_t bytes) : bytes_(bytes) {}

  absl::Status Run(const Stream&, const Addresses&) const override {
    return absl::OkStatus();
  }
  size_t workspace_bytes() const override { return 0; }
  size_t retained_bytes() const override { return bytes_; }
  std::string Explain() const override { return ""; }

 private:
  size_t bytes_;
};

absl::StatusOr<std::unique_ptr<Executable>> AByteAPoint(Device,
                                                        const Transform& t) {
  return std::make_unique<Tables>(t.axes[0].length);
}

bool Hits(ExecutableCache& cache, int64_t bytes) {
  const int64_t before = cache.stats().hits;
  Transform transform;
  transform.axes.push_back({.length = bytes});
  EXPECT_TRUE(
      cache.Get(*Stream::Create(Device::Cpu()), AByteAPoint, transform).ok());
  return cache.stats().hits > before;
}

TEST(ExecutableCacheTest, ExcusesTheLatestEntryThatCanNeverFit) {
  ExecutableCache cache({4, 100}, /*excuses_one=*/true);
  for (const int64_t bytes : {40, 50, 300}) EXPECT_FALSE(Hits(cache, bytes));
  for (const int64_t bytes : {40, 50, 300}) EXPECT_TRUE(Hits(cache, bytes));
  EXPECT_FALSE(Hits(cache, 200));
  EXPECT_EQ(cache.stats().size.bytes, 40 + 50 + 200);
  EXPECT_FALSE(Hits(cache, 20));
  EXPECT_EQ(cache.stats().size.bytes, 50 + 200 + 20);

  cache.SetBounds({4, 100}, /*excuses_one=*/false);
  EXPECT_EQ(cache.stats().size.bytes, 50 + 20);
  EXPECT_FALSE(Hits(cache, 200));
  EXPECT_FALSE(Hits(cache, 200));
}

TEST(ExecutableCacheTest, AnExcusedEntryAgesLikeAnyOther) {
  ExecutableCache cache({2, 100}, /*excuses_one=*/true);
  for (const int64_t bytes : {300, 1, 2}) Hits(cache, bytes);
  EXPECT_EQ(cache.stats().size.bytes, 3);
}

}  // namespace
}  // namespace ndfft::internal
