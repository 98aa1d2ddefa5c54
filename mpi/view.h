// Strided memory that is addressed by global coordinates. Unlike a Tensor's,
// these views cannot fail, so nothing keeps a rank from its part in an
// exchange.

#ifndef NDFFT_MPI_VIEW_H_
#define NDFFT_MPI_VIEW_H_

#include <cstddef>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "ndfft/mpi/box.h"
#include "ndfft/runtime/stream.h"
#include "ndfft/tensor/tensor.h"

namespace ndfft::mpi {

struct View {
  DType dtype = DType::kF32;
  Box box = {};
  Dims strides = {};
  std::byte* data = nullptr;  // The element at the start of `box`.

  static View RowMajor(DType dtype, const Box& box, std::byte* data);
  static View Of(const Tensor& tensor, const Box& box);

  // `part` lies inside `box`, and is not empty.
  View Sub(const Box& part) const;

  bool IsRowMajor() const;

  // Whether the strides, sorted by size, each exceed the span of the smaller.
  bool IsWritable() const;

  // From the lowest byte of an element to the highest.
  absl::Span<const std::byte> Range() const;

  absl::StatusOr<Tensor> On(const Stream& stream) const;
};

bool Meet(absl::Span<const std::byte> a, absl::Span<const std::byte> b);

// These enqueue on `stream`.
absl::Status Copy(const Stream& stream, const View& from, const View& to);
absl::Status Zero(const Stream& stream, const View& view);

}  // namespace ndfft::mpi

#endif  // NDFFT_MPI_VIEW_H_
