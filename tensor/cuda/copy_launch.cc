#include "ndfft/tensor/cuda/copy_launch.h"

#include <algorithm>
#include <bit>
#include <iterator>
#include <string>

#include "absl/strings/str_cat.h"
#include "ndfft/tensor/copy_loops.h"
#include "ndfft/tensor/layout.h"

namespace ndfft::gpu::copy {
namespace {

using internal::CopyLoop;

static_assert(std::size(Arguments{}.loops) >= kMaxRank);

constexpr SourceFile kFiles[] = {
#include "ndfft/tensor/cuda/kernel_sources.inc"
};

const char* PartName(DType dtype) {
  switch (RealDType(dtype)) {
    case DType::kI8:
      return "signed char";
    case DType::kU8:
      return "unsigned char";
    case DType::kI16:
      return "short";
    case DType::kU16:
      return "unsigned short";
    case DType::kF16:
      return "ndfft::internal::Float16";
    case DType::kBF16:
      return "ndfft::internal::BFloat16";
    case DType::kF32:
      return "float";
    default:
      return "double";
  }
}

std::string StoredName(DType dtype) {
  return absl::StrCat("ndfft::internal::Stored<", PartName(dtype), ", ",
                      IsComplex(dtype) ? 2 : 1, ">");
}

Loop MakeLoop(const CopyLoop& loop) {
  const Unsigned extent = loop.extent;
  return {extent, ~Unsigned{0} / extent, loop.from_stride, loop.to_stride,
          loop.rotation};
}

// The loop that counts tiles of 2^log_side steps. It moves nowhere itself.
Loop TilesOf(const CopyLoop& loop, int log_side) {
  return MakeLoop({.extent = ((loop.extent - 1) >> log_side) + 1});
}

// Tiles are square, unless one side of the matrix is shorter than that.
int LogTileRows(const internal::CopyLoops& loops) {
  if (!loops.transposes ||
      loops.rows.extent * loops.columns.extent < kPerBlock / 2) {
    return 0;
  }
  const auto log_side = [](const CopyLoop& loop) {
    return static_cast<int>(std::bit_width<uint64_t>(loop.extent - 1));
  };
  const int log_columns = std::min(log_side(loops.columns), kLogPerBlock / 2);
  return std::min(log_side(loops.rows), kLogPerBlock - log_columns);
}

}  // namespace

KernelSource SourceFor(DType from, DType to) {
  return {.files = kFiles,
          .header = "ndfft/tensor/cuda/copy_kernel.h",
          .instance = absl::StrCat("ndfft::gpu::copy::Copy<", StoredName(from),
                                   ", ", StoredName(to), ">")};
}

Launch PlanLaunch(const TensorSpec& from, const TensorSpec& to,
                  DimSpan rotations) {
  const internal::CopyLoops loops =
      internal::MakeCopyLoops(from, to, rotations);
  Launch launch;
  Arguments& a = launch.arguments;
  a.count = internal::ElementCount(to.shape);
  a.log_tile_rows = LogTileRows(loops);
  a.columns = MakeLoop(loops.columns);
  a.rows = MakeLoop(loops.rows);
  const bool tiled = a.log_tile_rows > 0;
  if (tiled) {
    a.loops[a.rank++] = TilesOf(loops.columns, kLogPerBlock - a.log_tile_rows);
    a.loops[a.rank++] = TilesOf(loops.rows, a.log_tile_rows);
  } else {
    a.loops[a.rank++] = a.columns;
    if (loops.rows.extent > 1) a.loops[a.rank++] = a.rows;
  }
  for (const CopyLoop& loop : loops.outer) a.loops[a.rank++] = MakeLoop(loop);

  Unsigned steps = 1;
  for (int i = 0; i < a.rank; ++i) steps *= a.loops[i].extent;
  launch.blocks =
      static_cast<int64_t>(tiled ? steps : (steps + kPerBlock - 1) / kPerBlock);
  return launch;
}

}  // namespace ndfft::gpu::copy
