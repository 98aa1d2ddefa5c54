#include "ndfft/tensor/layout.h"

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "absl/container/inlined_vector.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "ndfft/runtime/status_macros.h"

namespace ndfft::internal {
namespace {

// Whether a * b, of two numbers that are not negative, is at most `limit`.
bool ProductWithin(int64_t a, int64_t b, int64_t limit) {
  int64_t product = 0;
  return !__builtin_mul_overflow(a, b, &product) && product <= limit;
}

absl::Status CheckShape(const TensorSpec& spec, int64_t max_elements,
                        std::string_view name) {
  if (spec.shape.empty() || spec.shape.size() > kMaxRank) {
    return absl::InvalidArgumentError(
        absl::StrFormat("%s has rank %d, but must have rank 1 to %d", name,
                        spec.shape.size(), kMaxRank));
  }
  int64_t count = 1;
  for (const int64_t extent : spec.shape) {
    if (extent < 0) {
      return absl::InvalidArgumentError(
          absl::StrFormat("%s has shape %s, but no extent may be negative",
                          name, FormatDims(spec.shape)));
    }
    if (!ProductWithin(count, extent, max_elements)) {
      return absl::InvalidArgumentError(absl::StrFormat(
          "%s is %v, whose element count overflows the limit of 2^60 bytes",
          name, spec));
    }
    count *= std::max<int64_t>(extent, 1);
  }
  return absl::OkStatus();
}

absl::Status CheckStrides(const TensorSpec& spec, int64_t max_elements,
                          std::string_view name) {
  if (spec.strides.size() != spec.shape.size()) {
    return absl::InvalidArgumentError(absl::StrFormat(
        "%s is %v, but needs one stride per dimension, or none", name, spec));
  }
  int64_t room = max_elements - 1;
  for (size_t i = 0; i < spec.shape.size(); ++i) {
    const int64_t stride = spec.strides[i];
    const int64_t steps = std::max<int64_t>(spec.shape[i] - 1, 0);
    if (stride < -max_elements || stride > max_elements ||
        !ProductWithin(std::abs(stride), steps, room)) {
      return absl::InvalidArgumentError(absl::StrFormat(
          "%s is %v, whose span overflows the limit of 2^60 bytes", name,
          spec));
    }
    room -= std::abs(stride) * steps;
  }
  return absl::OkStatus();
}

bool IsEmpty(DimSpan shape) { return std::ranges::count(shape, 0) > 0; }

}  // namespace

absl::Status CheckSpec(const TensorSpec& spec, std::string_view name) {
  if (!IsValid(spec.dtype)) {
    return absl::InvalidArgumentError(
        absl::StrFormat("%s has dtype %d, which is no DType", name,
                        static_cast<int>(spec.dtype)));
  }
  const int64_t max_elements = kMaxTensorBytes / ElementBytes(spec.dtype);
  NDFFT_RETURN_IF_ERROR(CheckShape(spec, max_elements, name));
  if (spec.strides.empty()) return absl::OkStatus();
  return CheckStrides(spec, max_elements, name);
}

absl::StatusOr<TensorSpec> ResolveSpec(TensorSpec spec, std::string_view name) {
  NDFFT_RETURN_IF_ERROR(CheckSpec(spec, name));
  if (spec.strides.empty()) spec.strides = RowMajorStrides(spec.shape);
  return spec;
}

absl::StatusOr<int64_t> ResolveAxis(int64_t axis, DimSpan shape,
                                    std::string_view name) {
  const int64_t rank = std::ssize(shape);
  if (axis < -rank || axis >= rank) {
    return absl::InvalidArgumentError(
        absl::StrFormat("%s is %d, but shape %s allows only axes %d to %d",
                        name, axis, FormatDims(shape), -rank, rank - 1));
  }
  return axis < 0 ? axis + rank : axis;
}

absl::StatusOr<Dims> ResolveAxes(DimSpan axes, DimSpan shape,
                                 std::string_view name) {
  Dims resolved;
  for (size_t i = 0; i < axes.size(); ++i) {
    const absl::StatusOr<int64_t> axis = ResolveAxis(axes[i], shape, name);
    if (!axis.ok()) {  // Only now is the entry's name worth building.
      return ResolveAxis(axes[i], shape, absl::StrCat(name, "[", i, "]"))
          .status();
    }
    if (std::ranges::count(resolved, *axis) > 0) {
      return absl::InvalidArgumentError(
          absl::StrFormat("%s is %s, but axis %d may not be repeated", name,
                          FormatDims(axes), *axis));
    }
    resolved.push_back(*axis);
  }
  return resolved;
}

int64_t ElementCount(DimSpan shape) {
  int64_t count = 1;
  for (const int64_t extent : shape) count *= extent;
  return count;
}

Dims RowMajorStrides(DimSpan shape) {
  Dims strides(shape.size());
  int64_t stride = 1;
  for (size_t i = shape.size(); i-- > 0;) {
    strides[i] = stride;
    stride *= std::max<int64_t>(shape[i], 1);
  }
  return strides;
}

bool IsRowMajor(const TensorSpec& spec) {
  int64_t stride = 1;
  for (size_t i = spec.shape.size(); i-- > 0;) {
    if (spec.shape[i] > 1 && spec.strides[i] != stride) {
      return IsEmpty(spec.shape);
    }
    stride *= spec.shape[i];
  }
  return true;
}

bool HasDistinctElements(const TensorSpec& spec) {
  if (IsRowMajor(spec)) return true;
  absl::InlinedVector<std::pair<int64_t, int64_t>, 6> dims;
  for (size_t i = 0; i < spec.shape.size(); ++i) {
    if (spec.shape[i] == 1) continue;
    dims.emplace_back(std::abs(spec.strides[i]), spec.shape[i]);
  }
  std::ranges::sort(dims);
  int64_t span = 0;
  for (const auto& [stride, extent] : dims) {
    if (stride <= span) return false;
    span += stride * (extent - 1);
  }
  return true;
}

ByteRange Reach(const TensorSpec& spec) {
  const int64_t bytes = ElementBytes(spec.dtype);
  ByteRange range = {.begin = 0, .end = bytes};
  for (size_t i = 0; i < spec.shape.size(); ++i) {
    if (spec.shape[i] == 0) return {};
    const int64_t reach = (spec.shape[i] - 1) * spec.strides[i] * bytes;
    (reach < 0 ? range.begin : range.end) += reach;
  }
  return range;
}

bool MayOverlap(const TensorSpec& a, const void* a_first, const TensorSpec& b,
                const void* b_first) {
  const ByteRange in_a = Reach(a);
  const ByteRange in_b = Reach(b);
  if (in_a.end == 0 || in_b.end == 0) return false;
  const auto distance =
      static_cast<int64_t>(reinterpret_cast<uintptr_t>(b_first) -
                           reinterpret_cast<uintptr_t>(a_first));
  return distance < in_a.end - in_b.begin && distance > in_a.begin - in_b.end;
}

std::string FormatDims(DimSpan dims) {
  return absl::StrCat("[", absl::StrJoin(dims, ", "), "]");
}

}  // namespace ndfft::internal
