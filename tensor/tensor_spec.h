#ifndef NDFFT_TENSOR_TENSOR_SPEC_H_
#define NDFFT_TENSOR_TENSOR_SPEC_H_

#include <cstdint>
#include <utility>

#include "absl/container/inlined_vector.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "absl/types/span.h"
#include "ndfft/tensor/dtype.h"

namespace ndfft {

// A list of extents, strides, lengths or axes.
using Dims = absl::InlinedVector<int64_t, 6>;
using DimSpan = absl::Span<const int64_t>;

// A tensor has from 1 to this many dimensions.
inline constexpr int kMaxRank = 32;

// A tensor's type and layout, without its memory.
struct TensorSpec {
  DType dtype = DType::kF32;
  Dims shape = {};
  // In elements, of any sign. Empty means row-major.
  Dims strides = {};

  // Field by field: empty strides differ from written-out row-major ones.
  bool operator==(const TensorSpec&) const = default;

  template <typename H>
  friend H AbslHashValue(H state, const TensorSpec& spec) {
    return H::combine(std::move(state), spec.dtype, spec.shape, spec.strides);
  }

  // Prints "c64[2, 4]" or "c64[2, 4] strides [1, 2]".
  template <typename Sink>
  friend void AbslStringify(Sink& sink, const TensorSpec& spec) {
    absl::Format(&sink, "%v[%s]", spec.dtype, absl::StrJoin(spec.shape, ", "));
    if (spec.strides.empty()) return;
    absl::Format(&sink, " strides [%s]", absl::StrJoin(spec.strides, ", "));
  }
};

}  // namespace ndfft

#endif  // NDFFT_TENSOR_TENSOR_SPEC_H_
