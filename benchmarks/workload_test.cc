#include "ndfft/benchmarks/workload.h"

#include <string>
#include <string_view>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace ndfft::benchmarks {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

// A table with `rows`, whose cells are written with spaces between.
std::string Table(std::string_view rows) {
  return absl::StrReplaceAll(
      absl::StrCat("name group op dtype shape strides axes lengths norm\n",
                   rows),
      {{" ", "\t"}});
}

Workload Row(std::string_view row) {
  return ParseWorkloads(Table(row)).value().front();
}

TEST(WorkloadTest, FillsInDefaults) {
  const Workload row = Row("a scaled irfftn c64 8x6x5 - -2,-1 - ortho");
  EXPECT_EQ(row.kind, FftKind::kRealInverse);
  EXPECT_EQ(row.input, (TensorSpec{DType::kC64, {8, 6, 5}, {30, 5, 1}}));
  EXPECT_EQ(row.output, (TensorSpec{DType::kF32, {8, 6, 8}, {48, 8, 1}}));
  EXPECT_THAT(row.options.axes, ElementsAre(1, 2));
  EXPECT_THAT(row.options.lengths, ElementsAre(6, 8));
  EXPECT_FALSE(row.planar);
}

TEST(WorkloadTest, FloorCountsEachUsedElementOnce) {
  EXPECT_EQ(FloorBytes(Row("cut g fftn c64 2x10 - 1 4 backward")), 64 + 64);
  EXPECT_EQ(FloorBytes(Row("pad g rfftn f16 2x3 - 1 8 backward")), 12 + 40);
  EXPECT_EQ(FloorBytes(Row("lap g rfftn f32 3x4 1x1 1 - backward")), 24 + 72);
}

TEST(WorkloadTest, ReadsATableSavedOnWindows) {
  const auto rows = ParseWorkloads(absl::StrCat(
      "\xEF\xBB\xBF",
      absl::StrReplaceAll(Table("\na planar fftn c64 8 - 0 - ortho\n\n"),
                          {{"\n", "\r\n"}})));
  ASSERT_TRUE(rows.ok()) << rows.status();
  ASSERT_EQ(rows->size(), 1);
  EXPECT_EQ(rows->front().options.norm, FftNorm::kOrtho);
  EXPECT_TRUE(rows->front().planar);
}

TEST(WorkloadTest, NamesTheLineAndTheFault) {
  const std::pair<std::string_view, std::string_view> kCases[] = {
      {"", "no rows"},
      {"a g fftn c64 8 - 0 -", "line 2: the row has 8"},
      {"a g dct c64 8 - 0 - ortho", "line 2: op is \"dct\""},
      {"a g fftn c64 8,8 - 0 - ortho", "line 2: shape is \"8,8\""},
      {"a g fftn c64 8 - 1 - ortho", "line 2: axes"},
      {"a g fftn c64 8 -1 0 - ortho", "no negative stride"},
      {"a planar rfftn f32 8 - 0 - ortho", "a planar row"},
      {"a g fftn c64 8 - 0 - ortho\na g fftn c64 9 - 0 - ortho", "line 3"}};
  for (const auto& [rows, message] : kCases) {
    EXPECT_THAT(ParseWorkloads(Table(rows)).status().message(),
                HasSubstr(message));
  }
  EXPECT_THAT(ParseWorkloads("name,group").status().message(),
              HasSubstr("line 1: the header"));
  EXPECT_TRUE(absl::IsNotFound(ReadWorkloads("missing.tsv").status()));
}

TEST(WorkloadTest, ReadsOurTables) {
  EXPECT_EQ(ReadWorkloads("benchmarks/gpu_workloads.tsv").status(),
            absl::OkStatus());
  EXPECT_EQ(ReadWorkloads("benchmarks/gpu_workloads_other.tsv").status(),
            absl::OkStatus());
}

}  // namespace
}  // namespace ndfft::benchmarks
