#ifndef NDFFT_TENSOR_TENSOR_H_
#define NDFFT_TENSOR_TENSOR_H_

#include <cstddef>
#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_format.h"
#include "absl/types/span.h"
#include "ndfft/runtime/stream.h"
#include "ndfft/tensor/dtype.h"
#include "ndfft/tensor/tensor_spec.h"

namespace ndfft {
namespace internal {
class Storage;
}  // namespace internal

// A shared, strided view of memory on a stream. Strides and offsets count
// elements, and a negative axis counts from the end.
//
//   absl::StatusOr<Tensor> x =
//       Tensor::FromHost(stream, {2, 2}, std::vector<float>{1, 2, 3, 4});
//   absl::StatusOr<Tensor> transposed = x->Permute({1, 0});  // No copy.
//
// Copies and views share the memory. It goes with the last of them, but only
// after the work that is queued on it. `const` covers the view, not the
// elements. Any number of threads may call const methods at once. A moved-from
// Tensor may only be assigned or dropped.
//
// Errors: InvalidArgument for a bad argument, a rank outside 1 to kMaxRank, a
// count or span that overflows, or a view outside its allocation;
// ResourceExhausted for memory; FailedPrecondition for what cannot be captured
// into a CUDA graph, such as a copy to or from the host.
class Tensor {
 public:
  // A new row-major tensor with unspecified values.
  static absl::StatusOr<Tensor> Empty(const Stream& stream, DType dtype,
                                      DimSpan shape);

  // A new row-major tensor of zeros.
  static absl::StatusOr<Tensor> Zeros(const Stream& stream, DType dtype,
                                      DimSpan shape);

  // A new row-major tensor with a copy of exactly as many row-major values. It
  // has finished reading them when it returns.
  static absl::StatusOr<Tensor> FromHost(const Stream& stream, DType dtype,
                                         DimSpan shape, const void* data,
                                         size_t bytes);
  template <typename T>
  static absl::StatusOr<Tensor> FromHost(const Stream& stream, DimSpan shape,
                                         absl::Span<const T> values) {
    return FromHost(stream, kDTypeOf<T>, shape, values.data(),
                    values.size() * sizeof(T));
  }
  template <typename T>
  static absl::StatusOr<Tensor> FromHost(const Stream& stream, DimSpan shape,
                                         const std::vector<T>& values) {
    return FromHost(stream, shape, absl::MakeConstSpan(values));
  }

  // A batch with one row per vector: shape {rows.size(), rows[0].size()}. Rows
  // of unequal length are refused. No rows give shape {0, 0}.
  template <typename T>
  static absl::StatusOr<Tensor> FromHost(
      const Stream& stream, const std::vector<std::vector<T>>& rows) {
    std::vector<absl::Span<const std::byte>> bytes;
    bytes.reserve(rows.size());
    for (const std::vector<T>& row : rows) {
      bytes.emplace_back(reinterpret_cast<const std::byte*>(row.data()),
                         row.size() * sizeof(T));
    }
    return FromHostRows(stream, kDTypeOf<T>, bytes);
  }

  // A view of the caller's memory on the stream's device, with no copy. Its
  // allocation is the range that `spec` reaches. `first_element` must be
  // aligned to a whole element on a GPU, and to a real part on the CPU.
  //
  // `owner` is dropped after the last view and the work queued until then. With
  // no owner, the caller keeps the memory alive for that long.
  static absl::StatusOr<Tensor> Wrap(const Stream& stream,
                                     const TensorSpec& spec,
                                     void* first_element,
                                     std::shared_ptr<void> owner = nullptr);

  // Waits for the stream and writes the elements row-major. `bytes` must be
  // their size, and T their type.
  absl::Status ToHost(void* data, size_t bytes) const;
  template <typename T>
  absl::StatusOr<std::vector<T>> ToHost() const {
    std::vector<T> values;
    absl::Status status = ToHostVector(kDTypeOf<T>, [&](size_t size) {
      values.resize(size);
      return values.data();
    });
    if (!status.ok()) return status;
    return values;
  }

  // Views. None copies, allocates device memory or enqueues work.

  // Any view of the allocation. `offset` counts from the allocation's start.
  // Empty `strides` mean row-major.
  absl::StatusOr<Tensor> AsStrided(DimSpan shape, DimSpan strides,
                                   int64_t offset = 0) const;

  // Entries start, start + step, ... below `stop` of one axis. Needs
  // 0 <= start <= stop <= extent and a positive step.
  absl::StatusOr<Tensor> Slice(int64_t axis, int64_t start, int64_t stop,
                               int64_t step = 1) const;

  // Dimension i of the result is dimension axes[i] of this tensor.
  absl::StatusOr<Tensor> Permute(DimSpan axes) const;

  // Reverses the listed axes.
  absl::StatusOr<Tensor> Flip(DimSpan axes) const;

  // Repeats extents of 1, and adds leading dimensions, with stride 0.
  absl::StatusOr<Tensor> BroadcastTo(DimSpan shape) const;

  // The same elements in the same row-major order. One extent may be -1, for
  // what is left. Refused if no strides can express it: call Contiguous first.
  absl::StatusOr<Tensor> Reshape(DimSpan shape) const;

  // Windows of `size` entries, `step` apart. `axis` then counts the windows,
  // and a new last dimension runs along each.
  absl::StatusOr<Tensor> Unfold(int64_t axis, int64_t size, int64_t step) const;

  // The parts of complex elements. Real() of a real tensor is that tensor.
  absl::StatusOr<Tensor> Real() const;
  absl::StatusOr<Tensor> Imag() const;

  // Complex elements as a new last dimension of two reals, and the reverse,
  // which needs that dimension at stride 1, the other strides even, and the
  // alignment that Wrap does. No complex type is unsigned.
  absl::StatusOr<Tensor> AsReal() const;
  absl::StatusOr<Tensor> AsComplex() const;

  // The same elements, which ndfft refuses to write through this view and all
  // that are made from it. Copies are writable.
  Tensor AsReadOnly() const;

  // Copies, enqueued on the stream.

  // This tensor if it is row-major with no gaps, else such a copy.
  absl::StatusOr<Tensor> Contiguous() const;

  // A new row-major tensor of `dtype`, rounded once, to nearest even. Complex
  // to real is refused: use Real(). So is an integer type other than this
  // tensor's own.
  absl::StatusOr<Tensor> Cast(DType dtype) const;

  // Overwrites the elements with those of `source`, converted as by Cast. It
  // must have this shape and this stream, and may overlap. This tensor's
  // strides, sorted by size, must each exceed the span of the smaller ones.
  absl::Status CopyFrom(const Tensor& source) const;

  // The values on `stream`, ordered after the work queued on this tensor's. On
  // the same device that is a view, whose memory outlasts the work of both
  // streams. On another it is a row-major copy.
  absl::StatusOr<Tensor> To(const Stream& stream) const;

  // Its strides are always written out.
  const TensorSpec& spec() const { return spec_; }
  DType dtype() const { return spec_.dtype; }
  DimSpan shape() const { return spec_.shape; }
  DimSpan strides() const { return spec_.strides; }
  int rank() const { return static_cast<int>(spec_.shape.size()); }
  int64_t element_count() const;
  const Stream& stream() const;
  Device device() const { return stream().device(); }
  // The element whose indices are all 0. It may be null if there are none.
  void* data() const { return data_; }
  // Whether it stems from AsReadOnly, or from a read-only DLPack tensor.
  bool is_read_only() const { return read_only_; }

  // Prints "c64[2, 4] strides [4, 1] on cuda:0".
  template <typename Sink>
  friend void AbslStringify(Sink& sink, const Tensor& tensor) {
    absl::Format(&sink, "%v on %v", tensor.spec_, tensor.device());
  }

 private:
  Tensor(std::shared_ptr<internal::Storage> storage, TensorSpec spec,
         void* data, bool read_only = false)
      : storage_(std::move(storage)),
        spec_(std::move(spec)),
        data_(data),
        read_only_(read_only) {}

  static absl::StatusOr<Tensor> FromHostRows(
      const Stream& stream, DType dtype,
      absl::Span<const absl::Span<const std::byte>> rows);

  // Writes the elements into the vector of `dtype` that `resize` makes room in.
  absl::Status ToHostVector(DType dtype,
                            absl::FunctionRef<void*(size_t)> resize) const;

  // Whether data() is aligned as the device needs.
  absl::Status CheckAlignment() const;

  // A checked view that starts `byte_shift` after data().
  absl::StatusOr<Tensor> View(TensorSpec spec, int64_t byte_shift) const;

  std::shared_ptr<internal::Storage> storage_;
  TensorSpec spec_;
  void* data_;
  bool read_only_;
};

// Complex values as two real tensors of one shape, dtype and stream. Each has
// its own strides.
struct PlanarTensor {
  Tensor real;
  Tensor imag;

  template <typename Sink>
  friend void AbslStringify(Sink& sink, const PlanarTensor& tensor) {
    absl::Format(&sink, "{real: %v, imag: %v}", tensor.real, tensor.imag);
  }
};

}  // namespace ndfft

#endif  // NDFFT_TENSOR_TENSOR_H_
