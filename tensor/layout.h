// Arithmetic on shapes and strides. CheckSpec makes the rest safe: they take
// only what it has accepted, with strides written out.

#ifndef NDFFT_TENSOR_LAYOUT_H_
#define NDFFT_TENSOR_LAYOUT_H_

#include <cstdint>
#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "ndfft/tensor/tensor_spec.h"

namespace ndfft::internal {

// No tensor's elements or span may take more bytes than this, which leaves room
// to add and to double offsets without overflow.
inline constexpr int64_t kMaxTensorBytes = int64_t{1} << 60;

// Returns InvalidArgument unless the dtype is valid, the rank is 1 to kMaxRank,
// no extent is negative, the strides are empty or one per dimension, and the
// product of the nonzero extents, each stride and the span are within
// kMaxTensorBytes. The message calls the spec `name`.
absl::Status CheckSpec(const TensorSpec& spec, std::string_view name);

// Checks `spec`, and returns it with its strides written out.
absl::StatusOr<TensorSpec> ResolveSpec(TensorSpec spec, std::string_view name);

// Returns `axis` counted from the front, or InvalidArgument.
absl::StatusOr<int64_t> ResolveAxis(int64_t axis, DimSpan shape,
                                    std::string_view name);

// The same for a list, in which no axis may be repeated.
absl::StatusOr<Dims> ResolveAxes(DimSpan axes, DimSpan shape,
                                 std::string_view name);

// SizeOf, signed as strides are.
constexpr int64_t ElementBytes(DType dtype) {
  return static_cast<int64_t>(SizeOf(dtype));
}

int64_t ElementCount(DimSpan shape);

// An extent of 0 counts as 1.
Dims RowMajorStrides(DimSpan shape);

// Whether the elements lie row-major with no gaps. Strides that reach no second
// element do not count.
bool IsRowMajor(const TensorSpec& spec);

// Whether the strides, sorted by size, each exceed the span of the smaller
// ones. No two elements then share an address, so they can be written.
bool HasDistinctElements(const TensorSpec& spec);

// The bytes [begin, end) that a view reaches, counted from its first element.
// Both are 0 if it has no elements.
struct ByteRange {
  int64_t begin = 0;
  int64_t end = 0;
};
ByteRange Reach(const TensorSpec& spec);

// Whether the byte ranges of two views intersect.
bool MayOverlap(const TensorSpec& a, const void* a_first, const TensorSpec& b,
                const void* b_first);

// Prints "[2, 4]".
std::string FormatDims(DimSpan dims);

}  // namespace ndfft::internal

#endif  // NDFFT_TENSOR_LAYOUT_H_
