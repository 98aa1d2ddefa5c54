#include "ndfft/benchmarks/workload.h"

#include <algorithm>
#include <array>
#include <cerrno>
#include <cmath>
#include <fstream>
#include <sstream>
#include <utility>

#include "absl/container/flat_hash_set.h"
#include "absl/status/status.h"
#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "ndfft/fft/nd_fft_plan.h"
#include "ndfft/runtime/status_macros.h"
#include "ndfft/tensor/dtype.h"
#include "ndfft/tensor/layout.h"

namespace ndfft::benchmarks {
namespace {

using Cells = std::vector<std::string_view>;

template <typename T>
struct Named {
  std::string_view name;
  T value;
};

constexpr std::array<std::string_view, 9> kColumns = {
    "name",    "group", "op",      "dtype", "shape",
    "strides", "axes",  "lengths", "norm"};
constexpr Named<FftKind> kKinds[] = {{"fftn", FftKind::kComplexForward},
                                     {"ifftn", FftKind::kComplexInverse},
                                     {"rfftn", FftKind::kRealForward},
                                     {"irfftn", FftKind::kRealInverse},
                                     {"hfftn", FftKind::kHermitianForward},
                                     {"ihfftn", FftKind::kHermitianInverse}};
constexpr Named<DType> kDTypes[] = {
    {"f16", DType::kF16}, {"bf16", DType::kBF16}, {"f32", DType::kF32},
    {"f64", DType::kF64}, {"c32", DType::kC32},   {"bc32", DType::kBC32},
    {"c64", DType::kC64}, {"c128", DType::kC128}};
constexpr Named<FftNorm> kNorms[] = {{"backward", FftNorm::kBackward},
                                     {"forward", FftNorm::kForward},
                                     {"ortho", FftNorm::kOrtho}};

template <typename T, size_t kCount>
absl::StatusOr<T> ParseChoice(std::string_view column, std::string_view cell,
                              const Named<T> (&choices)[kCount]) {
  Cells names;
  for (const auto& [name, value] : choices) {
    if (name == cell) return value;
    names.push_back(name);
  }
  return absl::InvalidArgumentError(
      absl::StrFormat("%s is \"%s\", but must be one of %s", column, cell,
                      absl::StrJoin(names, ", ")));
}

absl::Status ParseDims(std::string_view column, std::string_view cell,
                       char separator, Dims& dims) {
  if (cell == "-") return absl::OkStatus();
  for (std::string_view number : absl::StrSplit(cell, separator)) {
    if (!absl::SimpleAtoi(number, &dims.emplace_back())) {
      return absl::InvalidArgumentError(absl::StrFormat(
          "%s is \"%s\", but must be \"-\" or integers joined by '%c'", column,
          cell, separator));
    }
  }
  return absl::OkStatus();
}

absl::StatusOr<Workload> ParseRow(const Cells& cells) {
  if (cells.size() != kColumns.size()) {
    return absl::InvalidArgumentError(
        absl::StrFormat("the row has %d tab-separated cells, but must have %d",
                        cells.size(), kColumns.size()));
  }
  Workload row = {.name = std::string(cells[0]),
                  .group = std::string(cells[1]),
                  .planar = cells[1] == "planar"};
  NDFFT_ASSIGN_OR_RETURN(row.kind, ParseChoice("op", cells[2], kKinds));
  NDFFT_ASSIGN_OR_RETURN(row.input.dtype,
                         ParseChoice("dtype", cells[3], kDTypes));
  NDFFT_RETURN_IF_ERROR(ParseDims("shape", cells[4], 'x', row.input.shape));
  NDFFT_RETURN_IF_ERROR(ParseDims("strides", cells[5], 'x', row.input.strides));
  NDFFT_RETURN_IF_ERROR(ParseDims("axes", cells[6], ',', row.options.axes));
  NDFFT_RETURN_IF_ERROR(
      ParseDims("lengths", cells[7], ',', row.options.lengths));
  NDFFT_ASSIGN_OR_RETURN(row.options.norm,
                         ParseChoice("norm", cells[8], kNorms));
  return Resolve(std::move(row));
}

Cells SplitCells(std::string_view line) {
  Cells cells = absl::StrSplit(line, '\t');
  for (std::string_view& cell : cells) cell = absl::StripAsciiWhitespace(cell);
  return cells;
}

absl::Status LineError(int line, std::string_view message) {
  return absl::InvalidArgumentError(absl::StrCat("line ", line, ": ", message));
}

void FillAxesAndLengths(Workload& workload) {
  const Dims& shape = workload.input.shape;
  Dims& axes = workload.options.axes;
  Dims& lengths = workload.options.lengths;
  const int64_t rank = std::ssize(shape);
  if (axes.empty()) {
    const int64_t first = lengths.empty() ? 0 : rank - std::ssize(lengths);
    for (int64_t axis = first; axis < rank; ++axis) axes.push_back(axis);
  }
  for (int64_t& axis : axes) axis = (axis + rank) % rank;
  if (lengths.empty()) {
    for (int64_t axis : axes) lengths.push_back(shape[axis]);
    if (HasRealOutput(workload.kind)) lengths.back() = 2 * lengths.back() - 2;
  }
}

}  // namespace

absl::StatusOr<Workload> Resolve(Workload workload) {
  TensorSpec& input = workload.input;
  NDFFT_ASSIGN_OR_RETURN(
      workload.output, InferFftOutput(input, workload.kind, workload.options));
  if (input.strides.empty()) {
    input.strides = internal::RowMajorStrides(input.shape);
  }
  if (std::ranges::min(input.shape) == 0 ||
      std::ranges::min(input.strides) < 0) {
    return absl::InvalidArgumentError(absl::StrFormat(
        "the input is %v, but must have elements and no negative stride",
        input));
  }
  if (workload.planar &&
      !(IsComplex(input.dtype) && IsComplex(workload.output.dtype))) {
    return absl::InvalidArgumentError(
        "a planar row must have a complex input and a complex output");
  }
  workload.output.strides = internal::RowMajorStrides(workload.output.shape);
  FillAxesAndLengths(workload);
  return workload;
}

absl::StatusOr<std::vector<Workload>> ParseWorkloads(std::string_view table) {
  absl::ConsumePrefix(&table, "\xEF\xBB\xBF");  // A byte order mark.
  std::vector<Workload> rows;
  absl::flat_hash_set<std::string> names;
  bool seen_header = false;
  int number = 0;
  for (std::string_view line : absl::StrSplit(table, '\n')) {
    ++number;
    line = absl::StripAsciiWhitespace(line);
    if (line.empty() || line.starts_with('#')) continue;
    const Cells cells = SplitCells(line);
    if (!std::exchange(seen_header, true)) {
      if (std::ranges::equal(cells, kColumns)) continue;
      return LineError(number,
                       absl::StrCat("the header must be, with tabs between: ",
                                    absl::StrJoin(kColumns, " ")));
    }
    absl::StatusOr<Workload> row = ParseRow(cells);
    if (!row.ok()) return LineError(number, row.status().message());
    if (!names.insert(row->name).second) {
      return LineError(number, absl::StrCat("an earlier row is named \"",
                                            row->name, "\" too"));
    }
    rows.push_back(*std::move(row));
  }
  if (rows.empty()) return absl::InvalidArgumentError("the table has no rows");
  return rows;
}

absl::StatusOr<std::vector<Workload>> ReadWorkloads(const std::string& path) {
  std::ifstream file(path);
  if (!file) return absl::ErrnoToStatus(errno, path);
  std::stringstream text;
  text << file.rdbuf();
  absl::StatusOr<std::vector<Workload>> rows = ParseWorkloads(text.view());
  if (rows.ok()) return rows;
  return absl::InvalidArgumentError(
      absl::StrCat(path, ": ", rows.status().message()));
}

bool HasRealInput(FftKind kind) {
  return kind == FftKind::kRealForward || kind == FftKind::kHermitianInverse;
}

bool HasRealOutput(FftKind kind) {
  return kind == FftKind::kRealInverse || kind == FftKind::kHermitianForward;
}

bool IsInverse(FftKind kind) {
  return kind == FftKind::kComplexInverse || kind == FftKind::kRealInverse ||
         kind == FftKind::kHermitianInverse;
}

double Scale(const Workload& workload) {
  const auto points =
      static_cast<double>(internal::ElementCount(workload.options.lengths));
  if (workload.options.norm == FftNorm::kOrtho) return 1 / std::sqrt(points);
  const FftNorm scaled =
      IsInverse(workload.kind) ? FftNorm::kBackward : FftNorm::kForward;
  return workload.options.norm == scaled ? 1 / points : 1;
}

Dims UsedShape(const Workload& workload) {
  Dims points = workload.options.lengths;
  if (HasRealOutput(workload.kind)) points.back() = points.back() / 2 + 1;
  Dims shape = workload.input.shape;
  for (size_t i = 0; i < points.size(); ++i) {
    int64_t& extent = shape[workload.options.axes[i]];
    extent = std::min(extent, points[i]);
  }
  return shape;
}

int64_t FloorBytes(const Workload& workload) {
  const int64_t used = std::min(internal::ElementCount(UsedShape(workload)),
                                SpannedElements(workload.input));
  const int64_t written = internal::ElementCount(workload.output.shape);
  return static_cast<int64_t>(used * SizeOf(workload.input.dtype) +
                              written * SizeOf(workload.output.dtype));
}

int64_t SpannedElements(const TensorSpec& spec) {
  return internal::Reach(spec).end / static_cast<int64_t>(SizeOf(spec.dtype));
}

}  // namespace ndfft::benchmarks
