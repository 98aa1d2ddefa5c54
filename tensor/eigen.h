// Shares memory with Eigen tensors, row- or column-major, with no copy. Index
// (i, j) is the same element on both sides.
//
// Also makes Eigen::half and Eigen::bfloat16, and std::complex of them, element
// types for Tensor::FromHost and Tensor::ToHost.

#ifndef NDFFT_TENSOR_EIGEN_H_
#define NDFFT_TENSOR_EIGEN_H_

#include <cstdint>
#include <memory>
#include <type_traits>
#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_format.h"
#include "ndfft/runtime/stream.h"
#include "ndfft/tensor/dtype.h"
#include "ndfft/tensor/tensor.h"
#include "ndfft/tensor/tensor_spec.h"
#include "unsupported/Eigen/CXX11/Tensor"

namespace ndfft {

template <>
struct ElementTraits<Eigen::half> {
  static constexpr DType kDType = DType::kF16;
};

template <>
struct ElementTraits<Eigen::bfloat16> {
  static constexpr DType kDType = DType::kBF16;
};

namespace internal {

// The spec of an Eigen Tensor or TensorMap.
template <typename EigenTensor>
TensorSpec SpecOfEigen(const EigenTensor& tensor) {
  constexpr int kRank = EigenTensor::NumIndices;
  constexpr bool kRowMajor = int{EigenTensor::Layout} == int{Eigen::RowMajor};
  TensorSpec spec = {
      kDTypeOf<std::remove_const_t<typename EigenTensor::Scalar>>, Dims(kRank),
      Dims(kRank)};
  int64_t stride = 1;
  for (int i = 0; i < kRank; ++i) {
    const int dim = kRowMajor ? kRank - 1 - i : i;
    spec.shape[dim] = tensor.dimension(dim);
    spec.strides[dim] = stride;
    stride *= spec.shape[dim];
  }
  return spec;
}

// Wraps an Eigen::Tensor, whose memory is always the host's.
template <typename EigenTensor>
absl::StatusOr<Tensor> WrapEigen(const Stream& stream,
                                 const EigenTensor& tensor,
                                 std::shared_ptr<void> owner) {
  if (stream.device().is_cuda()) {
    return absl::InvalidArgumentError(absl::StrFormat(
        "stream is on %v, but an Eigen::Tensor is in host memory: wrap it on a "
        "CPU stream and use To()",
        stream.device()));
  }
  return Tensor::Wrap(stream, SpecOfEigen(tensor),
                      const_cast<typename EigenTensor::Scalar*>(tensor.data()),
                      std::move(owner));
}

}  // namespace internal

// Views the memory of `map`, which must be on the stream's device and outlast
// the work on it. A view of const elements is read-only.
template <typename Plain, int kOptions>
absl::StatusOr<Tensor> FromEigen(const Stream& stream,
                                 Eigen::TensorMap<Plain, kOptions> map) {
  absl::StatusOr<Tensor> view =
      Tensor::Wrap(stream, internal::SpecOfEigen(map),
                   const_cast<void*>(static_cast<const void*>(map.data())));
  using Element = std::remove_pointer_t<decltype(map.data())>;
  return view.ok() && std::is_const_v<Element> ? view->AsReadOnly() : view;
}

// Views `tensor`, which must outlive the result, on a CPU stream.
template <typename T, int kRank, int kLayout, typename Index>
absl::StatusOr<Tensor> FromEigen(
    const Stream& stream,
    const Eigen::Tensor<T, kRank, kLayout, Index>& tensor) {
  return internal::WrapEigen(stream, tensor, nullptr);
}

// Takes over the memory of `tensor`, on a CPU stream.
template <typename T, int kRank, int kLayout, typename Index>
absl::StatusOr<Tensor> FromEigen(
    const Stream& stream, Eigen::Tensor<T, kRank, kLayout, Index>&& tensor) {
  auto owner = std::make_shared<Eigen::Tensor<T, kRank, kLayout, Index>>(
      std::move(tensor));
  return internal::WrapEigen(stream, *owner, owner);
}

// Maps the memory of `tensor`, which must outlive the result. The memory stays
// on its device, and nothing waits for its stream.
//
// Returns InvalidArgument unless the tensor has this type and rank and is dense
// in this layout. The results of operators are row-major.
template <typename T, int kRank, int kLayout = Eigen::RowMajor>
absl::StatusOr<Eigen::TensorMap<Eigen::Tensor<T, kRank, kLayout>>> AsEigen(
    const Tensor& tensor) {
  bool matches = tensor.dtype() == kDTypeOf<T> && tensor.rank() == kRank;
  Eigen::DSizes<Eigen::Index, kRank> extents;
  for (int i = 0; matches && i < kRank; ++i) extents[i] = tensor.shape()[i];
  const Eigen::TensorMap<Eigen::Tensor<T, kRank, kLayout>> map(
      static_cast<T*>(tensor.data()), extents);
  const Dims dense = internal::SpecOfEigen(map).strides;
  for (int i = 0; matches && i < kRank && map.size() > 0; ++i) {
    matches = extents[i] == 1 || tensor.strides()[i] == dense[i];
  }
  if (matches) return map;
  return absl::InvalidArgumentError(absl::StrFormat(
      "tensor is %v, but must be %v, of rank %d, dense and %s-major",
      tensor.spec(), kDTypeOf<T>, kRank,
      kLayout == int{Eigen::RowMajor} ? "row" : "column"));
}

}  // namespace ndfft

#endif  // NDFFT_TENSOR_EIGEN_H_
