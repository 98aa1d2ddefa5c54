// Random strided layouts, and tensors of random values that have them.

#ifndef NDFFT_TESTING_LAYOUTS_H_
#define NDFFT_TESTING_LAYOUTS_H_

#include <cstdint>
#include <string>

#include "absl/status/statusor.h"
#include "ndfft/runtime/stream.h"
#include "ndfft/tensor/dtype.h"
#include "ndfft/tensor/tensor.h"
#include "ndfft/tensor/tensor_spec.h"
#include "ndfft/testing/random.h"

namespace ndfft::testing {

// A view of an allocation, in elements.
struct Layout {
  Dims shape = {};
  Dims strides = {};
  int64_t offset = 0;
  int64_t allocation = 0;  // Ends with the view's last element.

  bool operator==(const Layout&) const = default;
};

Layout RowMajorLayout(DimSpan shape);

// Returns a layout whose dimensions may be permuted, stepped, pitched and
// reversed, at some offset. No two elements coincide, so it can be an output's.
Layout RandomOutputLayout(DimSpan shape, Random& random);

// The same, but strides may also be zero or make rows overlap.
Layout RandomInputLayout(DimSpan shape, Random& random);

// Fills a new allocation with parts drawn evenly from [-1, 1), or from the
// whole range of an integer type, and returns the view of it.
absl::StatusOr<Tensor> RandomTensor(const Stream& stream, DType dtype,
                                    const Layout& layout, Random& random);

std::string ToString(const Layout& layout);

template <typename Sink>
void AbslStringify(Sink& sink, const Layout& layout) {
  sink.Append(ToString(layout));
}

}  // namespace ndfft::testing

#endif  // NDFFT_TESTING_LAYOUTS_H_
