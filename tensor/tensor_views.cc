// The views of Tensor. Each works out a spec, and View checks it.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>

#include "absl/status/status.h"
#include "absl/strings/str_format.h"
#include "ndfft/runtime/status_macros.h"
#include "ndfft/tensor/layout.h"
#include "ndfft/tensor/storage.h"
#include "ndfft/tensor/tensor.h"

namespace ndfft {
namespace {

using internal::ElementBytes;
using internal::FormatDims;

// Takes every `step`-th entry of dimension `dim`, `count` in all. With fewer
// than two, the step may be of any size and is never taken.
void TakeEvery(TensorSpec& spec, int64_t dim, int64_t step, int64_t count) {
  spec.shape[dim] = count;
  if (count > 1) spec.strides[dim] *= step;
}

// The view of one part of each complex element.
TensorSpec PartSpec(TensorSpec spec) {
  spec.dtype = RealDType(spec.dtype);
  for (int64_t& stride : spec.strides) stride *= 2;
  return spec;
}

absl::Status CheckComplex(DType dtype, const char* view) {
  if (IsComplex(dtype)) return absl::OkStatus();
  return absl::InvalidArgumentError(absl::StrFormat(
      "the tensor is %v, but %s needs a complex one", dtype, view));
}

// Returns `shape` as a row-major spec, with its -1 replaced so that it has as
// many elements as `from`.
absl::StatusOr<TensorSpec> ReshapedSpec(const TensorSpec& from, DimSpan shape) {
  TensorSpec to = {from.dtype, Dims(shape.begin(), shape.end())};
  const auto unknown = std::ranges::find(to.shape, -1);
  if (unknown != to.shape.end()) *unknown = 1;
  NDFFT_RETURN_IF_ERROR(internal::CheckSpec(to, "the view"));
  const int64_t count = internal::ElementCount(from.shape);
  const int64_t known = internal::ElementCount(to.shape);
  if (unknown != to.shape.end() && known != 0) *unknown = count / known;
  if (internal::ElementCount(to.shape) != count ||
      (unknown != to.shape.end() && known == 0)) {
    return absl::InvalidArgumentError(absl::StrFormat(
        "shape is %s, but must hold exactly the %d elements of %s",
        FormatDims(shape), count, FormatDims(from.shape)));
  }
  return to;
}

// The strides that give `from`'s elements the new shape, if there are any.
// From the fastest dimension on, it joins old dimensions into evenly spaced
// runs and cuts the new ones off those.
std::optional<Dims> ReshapedStrides(const TensorSpec& from, DimSpan shape) {
  Dims strides(shape.size());
  size_t next = from.shape.size();
  int64_t run_extent = 1;
  int64_t run_stride = 1;
  for (size_t i = shape.size(); i-- > 0;) {
    while (run_extent % shape[i] != 0) {
      --next;
      if (from.shape[next] == 1) continue;
      if (run_extent == 1) run_stride = from.strides[next];
      if (from.strides[next] != run_extent * run_stride) return std::nullopt;
      run_extent *= from.shape[next];
    }
    strides[i] = run_stride;
    run_extent /= shape[i];
    if (run_extent > 1) run_stride *= shape[i];
  }
  return strides;
}

}  // namespace

absl::Status Tensor::CheckAlignment() const {
  const size_t alignment =
      SizeOf(device().is_cuda() ? dtype() : RealDType(dtype()));
  if (reinterpret_cast<uintptr_t>(data_) % alignment == 0 ||
      element_count() == 0) {
    return absl::OkStatus();
  }
  return absl::InvalidArgumentError(absl::StrFormat(
      "the first element is at %p, but %v on %v must be aligned to %d bytes",
      data_, dtype(), device(), alignment));
}

absl::StatusOr<Tensor> Tensor::View(TensorSpec spec, int64_t byte_shift) const {
  NDFFT_ASSIGN_OR_RETURN(spec,
                         internal::ResolveSpec(std::move(spec), "the view"));
  const internal::ByteRange reach = internal::Reach(spec);
  // A view with no elements reaches nothing, wherever it starts.
  if (reach.end == 0) {
    return Tensor(storage_, std::move(spec), data_, read_only_);
  }

  const int64_t start =
      static_cast<std::byte*>(data_) - storage_->begin() + byte_shift;
  if (start + reach.begin < 0 || start + reach.end > storage_->bytes()) {
    return absl::InvalidArgumentError(absl::StrFormat(
        "the view %v at offset %d reaches bytes %d to %d, but its allocation "
        "has only bytes 0 to %d",
        spec, start / ElementBytes(spec.dtype), start + reach.begin,
        start + reach.end, storage_->bytes()));
  }
  Tensor view(storage_, std::move(spec), storage_->begin() + start, read_only_);
  NDFFT_RETURN_IF_ERROR(view.CheckAlignment());
  return view;
}

absl::StatusOr<Tensor> Tensor::AsStrided(DimSpan shape, DimSpan strides,
                                         int64_t offset) const {
  const int64_t bytes = ElementBytes(dtype());
  if (offset < 0 || offset > storage_->bytes() / bytes) {
    return absl::InvalidArgumentError(
        absl::StrFormat("offset is %d, but the allocation allows only 0 to %d",
                        offset, storage_->bytes() / bytes));
  }
  return View(
      {dtype(), Dims(shape.begin(), shape.end()),
       Dims(strides.begin(), strides.end())},
      storage_->begin() - static_cast<std::byte*>(data_) + offset * bytes);
}

absl::StatusOr<Tensor> Tensor::Slice(int64_t axis, int64_t start, int64_t stop,
                                     int64_t step) const {
  NDFFT_ASSIGN_OR_RETURN(const int64_t dim,
                         internal::ResolveAxis(axis, shape(), "axis"));
  if (start < 0 || start > stop || stop > spec_.shape[dim] || step < 1) {
    return absl::InvalidArgumentError(absl::StrFormat(
        "start, stop and step are %d, %d and %d, but axis %d needs 0 <= start "
        "<= stop <= %d and a positive step",
        start, stop, step, axis, spec_.shape[dim]));
  }
  TensorSpec spec = spec_;
  TakeEvery(spec, dim, step, start == stop ? 0 : (stop - start - 1) / step + 1);
  return View(std::move(spec),
              start * spec_.strides[dim] * ElementBytes(dtype()));
}

absl::StatusOr<Tensor> Tensor::Permute(DimSpan axes) const {
  NDFFT_ASSIGN_OR_RETURN(const Dims dims,
                         internal::ResolveAxes(axes, shape(), "axes"));
  if (dims.size() != spec_.shape.size()) {
    return absl::InvalidArgumentError(absl::StrFormat(
        "axes is %s, but must list all %d axes", FormatDims(axes), rank()));
  }
  TensorSpec spec = {dtype()};
  for (const int64_t dim : dims) {
    spec.shape.push_back(spec_.shape[dim]);
    spec.strides.push_back(spec_.strides[dim]);
  }
  return View(std::move(spec), 0);
}

absl::StatusOr<Tensor> Tensor::Flip(DimSpan axes) const {
  NDFFT_ASSIGN_OR_RETURN(const Dims dims,
                         internal::ResolveAxes(axes, shape(), "axes"));
  TensorSpec spec = spec_;
  int64_t shift = 0;
  for (const int64_t dim : dims) {
    shift += std::max<int64_t>(spec.shape[dim] - 1, 0) * spec.strides[dim];
    spec.strides[dim] = -spec.strides[dim];
  }
  return View(std::move(spec), shift * ElementBytes(dtype()));
}

absl::StatusOr<Tensor> Tensor::BroadcastTo(DimSpan shape) const {
  TensorSpec spec = {dtype(), Dims(shape.begin(), shape.end()),
                     Dims(shape.size(), 0)};
  const int64_t added = std::ssize(shape) - rank();
  for (int i = 0; i < rank(); ++i) {
    if (added >= 0 && shape[added + i] == spec_.shape[i]) {
      spec.strides[added + i] = spec_.strides[i];
    } else if (added < 0 || spec_.shape[i] != 1) {
      return absl::InvalidArgumentError(absl::StrFormat(
          "shape is %s, but must end in the extents %s, where 1 matches any",
          FormatDims(shape), FormatDims(spec_.shape)));
    }
  }
  return View(std::move(spec), 0);
}

absl::StatusOr<Tensor> Tensor::Reshape(DimSpan shape) const {
  NDFFT_ASSIGN_OR_RETURN(TensorSpec spec, ReshapedSpec(spec_, shape));
  if (!internal::IsRowMajor(spec_)) {
    std::optional<Dims> strides = ReshapedStrides(spec_, spec.shape);
    if (!strides) {
      return absl::InvalidArgumentError(absl::StrFormat(
          "shape is %s, but no strides give %v that shape: call Contiguous "
          "first",
          FormatDims(shape), spec_));
    }
    spec.strides = *std::move(strides);
  }
  return View(std::move(spec), 0);
}

absl::StatusOr<Tensor> Tensor::Unfold(int64_t axis, int64_t size,
                                      int64_t step) const {
  NDFFT_ASSIGN_OR_RETURN(const int64_t dim,
                         internal::ResolveAxis(axis, shape(), "axis"));
  const int64_t extent = spec_.shape[dim];
  if (size < 1 || size > extent || step < 1) {
    return absl::InvalidArgumentError(absl::StrFormat(
        "size and step are %d and %d, but axis %d needs a size of 1 to %d and "
        "a positive step",
        size, step, axis, extent));
  }
  TensorSpec spec = spec_;
  spec.shape.push_back(size);
  spec.strides.push_back(spec_.strides[dim]);
  TakeEvery(spec, dim, step, (extent - size) / step + 1);
  return View(std::move(spec), 0);
}

absl::StatusOr<Tensor> Tensor::Real() const {
  if (!IsComplex(dtype())) return *this;
  return View(PartSpec(spec_), 0);
}

absl::StatusOr<Tensor> Tensor::Imag() const {
  NDFFT_RETURN_IF_ERROR(CheckComplex(dtype(), "Imag"));
  return View(PartSpec(spec_), ElementBytes(RealDType(dtype())));
}

absl::StatusOr<Tensor> Tensor::AsReal() const {
  NDFFT_RETURN_IF_ERROR(CheckComplex(dtype(), "AsReal"));
  TensorSpec spec = PartSpec(spec_);
  spec.shape.push_back(2);
  spec.strides.push_back(1);
  return View(std::move(spec), 0);
}

absl::StatusOr<Tensor> Tensor::AsComplex() const {
  if (RealDType(ComplexDType(dtype())) != RealDType(dtype())) {
    return absl::InvalidArgumentError(absl::StrFormat(
        "the tensor is %v, but no complex type has such parts: Cast first",
        dtype()));
  }
  bool possible = !IsComplex(dtype()) && spec_.shape.back() == 2 &&
                  spec_.strides.back() == 1;
  TensorSpec spec = {ComplexDType(dtype())};
  for (int i = 0; i + 1 < rank(); ++i) {
    if (spec_.shape[i] > 1 && spec_.strides[i] % 2 != 0) possible = false;
    spec.shape.push_back(spec_.shape[i]);
    spec.strides.push_back(spec_.strides[i] / 2);
  }
  if (!possible) {
    return absl::InvalidArgumentError(absl::StrFormat(
        "the tensor is %v, but AsComplex needs a real one whose last extent is "
        "2, at stride 1, and whose other strides are even",
        spec_));
  }
  return View(std::move(spec), 0);
}

Tensor Tensor::AsReadOnly() const {
  return Tensor(storage_, spec_, data_, /*read_only=*/true);
}

}  // namespace ndfft
