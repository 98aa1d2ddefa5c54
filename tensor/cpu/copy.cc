#include "ndfft/tensor/cpu/copy.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>

#include "absl/container/inlined_vector.h"
#include "ndfft/runtime/cpu/parallel_for.h"
#include "ndfft/tensor/convert.h"
#include "ndfft/tensor/copy_loops.h"
#include "ndfft/tensor/layout.h"

namespace ndfft::cpu {
namespace {

using internal::CopyLoop;
using internal::CopyLoops;
using internal::Stored;

// A transposing tile's elements fit the first-level cache on both sides.
constexpr int64_t kTileSide = 32;
// Less than this is not worth another thread.
constexpr int64_t kTaskElements = int64_t{1} << 16;

// Copies the part of a matrix that the two loops cover.
using TileFunction = void (*)(const void* from, void* to, CopyLoop rows,
                              CopyLoop columns);

template <typename From, typename To>
void CopyTile(const void* from, void* to, CopyLoop rows, CopyLoop columns) {
  const bool dense = columns.from_stride == 1 && columns.to_stride == 1;
  for (int64_t row = 0; row < rows.extent; ++row) {
    const From* source =
        static_cast<const From*>(from) + row * rows.from_stride;
    To* target = static_cast<To*>(to) + row * rows.to_stride;
    if (internal::kSameType<From, To> && dense) {
      std::memcpy(target, source, columns.extent * sizeof(To));
      continue;
    }
    for (int64_t i = 0; i < columns.extent; ++i) {
      // The memory holds the caller's types, not ours.
      From value;
      To converted;
      std::memcpy(&value, source + i * columns.from_stride, sizeof(value));
      Convert(value, converted);
      std::memcpy(target + i * columns.to_stride, &converted, sizeof(To));
    }
  }
}

// Calls `select` with a value of the type that stores one part of `dtype`.
template <typename Select>
TileFunction WithPart(DType dtype, Select select) {
  switch (RealDType(dtype)) {
    case DType::kI8:
      return select(int8_t{});
    case DType::kU8:
      return select(uint8_t{});
    case DType::kI16:
      return select(int16_t{});
    case DType::kU16:
      return select(uint16_t{});
    case DType::kF16:
      return select(internal::Float16{});
    case DType::kBF16:
      return select(internal::BFloat16{});
    case DType::kF32:
      return select(float{});
    default:
      return select(double{});
  }
}

// Null for a conversion that CopyStrided's callers refuse.
template <typename From, typename To>
TileFunction TileFunctionFor(bool from_complex, bool to_complex) {
  if constexpr (internal::kIsFloating<To> || internal::kSameType<From, To>) {
    constexpr TileFunction kByParts[2][2] = {
        {CopyTile<Stored<From, 1>, Stored<To, 1>>,
         CopyTile<Stored<From, 1>, Stored<To, 2>>},
        {CopyTile<Stored<From, 2>, Stored<To, 1>>,
         CopyTile<Stored<From, 2>, Stored<To, 2>>}};
    return kByParts[from_complex ? 1 : 0][to_complex ? 1 : 0];
  } else {
    return nullptr;
  }
}

TileFunction SelectTileFunction(DType from, DType to) {
  return WithPart(from, [=]<typename From>(From) {
    return WithPart(to, [=]<typename To>(To) {
      return TileFunctionFor<From, To>(IsComplex(from), IsComplex(to));
    });
  });
}

int64_t CeilDivide(int64_t a, int64_t b) { return (a + b - 1) / b; }

// Cuts a loop into pieces of at most `size` steps. None crosses the step at
// which a rotated source starts over.
class Pieces {
 public:
  Pieces(const CopyLoop& loop, int64_t size)
      : loop_(loop),
        size_(size),
        turn_(loop.extent - loop.rotation),
        before_turn_(CeilDivide(turn_, size)),
        count_(before_turn_ + CeilDivide(loop.rotation, size)) {}

  int64_t count() const { return count_; }

  // Takes its digit off `index`, moves the offsets to that piece, and returns
  // the loop along it.
  CopyLoop Take(int64_t& index, int64_t& from, int64_t& to) const {
    const int64_t piece = index % count_;
    index /= count_;
    const bool turned = piece >= before_turn_;
    const int64_t start =
        turned ? turn_ + (piece - before_turn_) * size_ : piece * size_;
    from +=
        (turned ? start - turn_ : start + loop_.rotation) * loop_.from_stride;
    to += start * loop_.to_stride;
    const int64_t end = turned ? loop_.extent : turn_;
    return {std::min(size_, end - start), loop_.from_stride, loop_.to_stride};
  }

 private:
  CopyLoop loop_;
  int64_t size_;
  int64_t turn_;
  int64_t before_turn_;
  int64_t count_;
};

// Cuts each matrix of a copy into tiles, and numbers them.
class Tiling {
 public:
  struct Tile {
    int64_t from_offset = 0;
    int64_t to_offset = 0;
    CopyLoop rows = {};
    CopyLoop columns = {};
  };

  explicit Tiling(const CopyLoops& loops) {
    const int64_t area =
        loops.transposes ? kTileSide * kTileSide : kTaskElements;
    const int64_t fewest_rows =
        loops.transposes ? std::min(loops.rows.extent, kTileSide) : 1;
    const int64_t width = std::min(loops.columns.extent, area / fewest_rows);
    const int64_t height = std::min(loops.rows.extent, area / width);
    area_ = width * height;
    loops_ = {Pieces(loops.columns, width), Pieces(loops.rows, height)};
    for (const CopyLoop& loop : loops.outer) loops_.emplace_back(loop, 1);
  }

  int64_t area() const { return area_; }  // Of a whole tile.

  int64_t count() const {
    int64_t count = 1;
    for (const Pieces& loop : loops_) count *= loop.count();
    return count;
  }

  Tile operator[](int64_t index) const {
    Tile tile;
    const auto take = [&](size_t loop) {
      return loops_[loop].Take(index, tile.from_offset, tile.to_offset);
    };
    tile.columns = take(0);
    tile.rows = take(1);
    for (size_t loop = 2; loop < loops_.size(); ++loop) take(loop);
    return tile;
  }

 private:
  absl::InlinedVector<Pieces, 6> loops_;  // Columns, rows, then the outer ones.
  int64_t area_;
};

}  // namespace

void CopyStrided(int threads, const TensorSpec& from, const void* from_first,
                 const TensorSpec& to, void* to_first, DimSpan rotations) {
  const TileFunction copy_tile = SelectTileFunction(from.dtype, to.dtype);
  const int64_t from_bytes = internal::ElementBytes(from.dtype);
  const int64_t to_bytes = internal::ElementBytes(to.dtype);
  const Tiling tiling(internal::MakeCopyLoops(from, to, rotations));
  const int64_t tiles = tiling.count();
  const int64_t per_task = kTaskElements / tiling.area();
  ParallelFor(threads, CeilDivide(tiles, per_task), [&](int64_t task, int) {
    const int64_t end = std::min(tiles, (task + 1) * per_task);
    for (int64_t index = task * per_task; index < end; ++index) {
      const Tiling::Tile tile = tiling[index];
      copy_tile(static_cast<const std::byte*>(from_first) +
                    tile.from_offset * from_bytes,
                static_cast<std::byte*>(to_first) + tile.to_offset * to_bytes,
                tile.rows, tile.columns);
    }
  });
}

}  // namespace ndfft::cpu
