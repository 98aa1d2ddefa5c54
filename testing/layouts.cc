#include "ndfft/testing/layouts.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <numeric>
#include <string>
#include <utility>

#include "absl/algorithm/container.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "ndfft/runtime/status_macros.h"
#include "ndfft/testing/host_array.h"

namespace ndfft::testing {
namespace {

// Places a view so that its lowest element is number `margin`.
Layout Place(DimSpan shape, Dims strides, int64_t margin) {
  Layout layout = {.shape = Dims(shape.begin(), shape.end()),
                   .strides = std::move(strides)};
  if (absl::c_linear_search(shape, 0)) return layout;
  layout.offset = margin;
  layout.allocation = margin + 1;
  for (size_t dim = 0; dim < shape.size(); ++dim) {
    const int64_t reach = (shape[dim] - 1) * layout.strides[dim];
    layout.offset -= std::min<int64_t>(reach, 0);
    layout.allocation += std::abs(reach);
  }
  return layout;
}

Dims DistinctStrides(DimSpan shape, Random& random) {
  Dims fastest_first(shape.size());
  std::iota(fastest_first.rbegin(), fastest_first.rend(), 0);
  if (random.OneIn(2)) random.Shuffle(fastest_first);
  Dims strides(shape.size());
  int64_t stride = 1;
  int64_t gaps = 2;  // Limits how much larger than the view its allocation is.
  for (const int64_t dim : fastest_first) {
    if (gaps > 0 && random.OneIn(3)) {
      stride = random.OneIn(2) ? 2 * stride : stride + random.Between(1, 4);
      --gaps;
    }
    strides[dim] = random.OneIn(6) ? -stride : stride;
    stride *= std::max<int64_t>(shape[dim], 1);
  }
  return strides;
}

int64_t RandomMargin(Random& random) {
  return random.OneIn(2) ? 0 : random.Between(1, 8);
}

Real RandomPart(DType real, Random& random) {
  if (!IsInteger(real)) return random.Signed();
  const int64_t count = int64_t{1} << (8 * SizeOf(real));
  const int64_t low =
      real == DType::kU8 || real == DType::kU16 ? 0 : -count / 2;
  return static_cast<Real>(random.Between(low, low + count - 1));
}

}  // namespace

Layout RowMajorLayout(DimSpan shape) {
  Dims strides(shape.size(), 1);
  for (size_t dim = shape.size(); dim-- > 1;) {
    strides[dim - 1] = strides[dim] * std::max<int64_t>(shape[dim], 1);
  }
  return Place(shape, std::move(strides), 0);
}

Layout RandomOutputLayout(DimSpan shape, Random& random) {
  Dims strides = DistinctStrides(shape, random);
  return Place(shape, std::move(strides), RandomMargin(random));
}

Layout RandomInputLayout(DimSpan shape, Random& random) {
  Dims strides = DistinctStrides(shape, random);
  for (int64_t& stride : strides) {
    if (random.OneIn(8)) stride = random.OneIn(2) ? 0 : stride / 2;
  }
  return Place(shape, std::move(strides), RandomMargin(random));
}

absl::StatusOr<Tensor> RandomTensor(const Stream& stream, DType dtype,
                                    const Layout& layout, Random& random) {
  HostArray array = Zeros({layout.allocation});
  const DType real = RealDType(dtype);
  for (Value& value : array.values) {
    value = {RandomPart(real, random), RandomPart(real, random)};
  }
  NDFFT_ASSIGN_OR_RETURN(const Tensor whole, Upload(stream, dtype, array));
  return whole.AsStrided(layout.shape, layout.strides, layout.offset);
}

std::string ToString(const Layout& layout) {
  return absl::StrFormat("shape [%s] strides [%s] offset %d of %d",
                         absl::StrJoin(layout.shape, ", "),
                         absl::StrJoin(layout.strides, ", "), layout.offset,
                         layout.allocation);
}

}  // namespace ndfft::testing
