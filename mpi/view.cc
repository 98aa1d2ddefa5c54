#include "ndfft/mpi/view.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <functional>
#include <utility>
#include <vector>

#include "ndfft/mpi/geometry.h"
#include "ndfft/runtime/status_macros.h"

namespace ndfft::mpi {

View View::RowMajor(DType dtype, const Box& box, std::byte* data) {
  View view = {dtype, box, Dims(box.shape.size(), 1), data};
  for (size_t dim = box.shape.size() - 1; dim > 0; --dim) {
    view.strides[dim - 1] = view.strides[dim] * box.shape[dim];
  }
  return view;
}

View View::Of(const Tensor& tensor, const Box& box) {
  return {tensor.dtype(), box, tensor.spec().strides,
          static_cast<std::byte*>(tensor.data())};
}

View View::Sub(const Box& part) const {
  int64_t offset = 0;
  for (size_t dim = 0; dim < strides.size(); ++dim) {
    offset += (part.start[dim] - box.start[dim]) * strides[dim];
  }
  return {dtype, part, strides,
          data + offset * static_cast<int64_t>(SizeOf(dtype))};
}

bool View::IsRowMajor() const {
  const Dims dense = RowMajor(dtype, box, data).strides;
  for (size_t dim = 0; dim < strides.size(); ++dim) {
    if (box.shape[dim] > 1 && strides[dim] != dense[dim]) return false;
  }
  return true;
}

bool View::IsWritable() const {
  if (IsEmpty(box)) return true;
  std::vector<std::pair<int64_t, int64_t>> steps;
  for (size_t dim = 0; dim < strides.size(); ++dim) {
    if (box.shape[dim] == 1) continue;
    steps.emplace_back(std::abs(strides[dim]), box.shape[dim] - 1);
  }
  std::ranges::sort(steps);
  int64_t span = 0;
  for (const auto& [stride, count] : steps) {
    if (stride <= span) return false;
    span += stride * count;
  }
  return true;
}

absl::Span<const std::byte> View::Range() const {
  if (IsEmpty(box)) return {};
  Box lowest = box;
  size_t elements = 1;
  for (size_t dim = 0; dim < strides.size(); ++dim) {
    if (strides[dim] < 0) lowest.start[dim] += box.shape[dim] - 1;
    elements += std::abs(strides[dim]) * (box.shape[dim] - 1);
  }
  return {Sub(lowest).data, elements * SizeOf(dtype)};
}

absl::StatusOr<Tensor> View::On(const Stream& stream) const {
  return Tensor::Wrap(stream, {dtype, box.shape, strides}, data);
}

bool Meet(absl::Span<const std::byte> a, absl::Span<const std::byte> b) {
  return !a.empty() && !b.empty() && std::less()(a.begin(), b.end()) &&
         std::less()(b.begin(), a.end());
}

absl::Status Copy(const Stream& stream, const View& from, const View& to) {
  NDFFT_ASSIGN_OR_RETURN(const Tensor source, from.On(stream));
  NDFFT_ASSIGN_OR_RETURN(const Tensor target, to.On(stream));
  return target.CopyFrom(source);
}

absl::Status Zero(const Stream& stream, const View& view) {
  NDFFT_ASSIGN_OR_RETURN(const Tensor zero,
                         Tensor::Zeros(stream, view.dtype, {1}));
  NDFFT_ASSIGN_OR_RETURN(const Tensor zeros, zero.BroadcastTo(view.box.shape));
  NDFFT_ASSIGN_OR_RETURN(const Tensor target, view.On(stream));
  return target.CopyFrom(zeros);
}

}  // namespace ndfft::mpi
