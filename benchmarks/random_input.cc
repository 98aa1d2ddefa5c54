#include "ndfft/benchmarks/random_input.h"

#include <algorithm>
#include <cmath>
#include <memory>
#include <random>
#include <utility>

#include "ndfft/benchmarks/workload.h"
#include "ndfft/runtime/status_macros.h"
#include "ndfft/tensor/dtype.h"
#include "ndfft/tensor/layout.h"

namespace ndfft::benchmarks {
namespace {

// The bits of a significand, or of a float's if there are more.
int Digits(DType dtype) {
  if (RealDType(dtype) == DType::kBF16) return 8;
  return RealDType(dtype) == DType::kF16 ? 11 : 24;
}

int64_t SpannedParts(const TensorSpec& spec) {
  return SpannedElements(spec) * (IsComplex(spec.dtype) ? 2 : 1);
}

}  // namespace

RandomInput::RandomInput(TensorSpec spec, uint32_t seed)
    : spec_(std::move(spec)), is_complex_(IsComplex(spec_.dtype)) {
  if (spec_.strides.empty()) {
    spec_.strides = internal::RowMajorStrides(spec_.shape);
  }
  block_.resize(std::min(kPeriod, SpannedParts(spec_)));
  const int digits = Digits(spec_.dtype);
  const float step = std::ldexp(1.0F, -digits);
  std::mt19937 random(seed);
  for (float& part : block_) {
    const int32_t steps = static_cast<int32_t>(random()) >> (31 - digits);
    part = static_cast<float>(steps) * step;
  }
}

absl::StatusOr<Tensor> RandomInput::On(const Stream& stream) const {
  const int64_t size = std::ssize(block_);
  const int64_t repeats = (SpannedParts(spec_) + size - 1) / size;
  NDFFT_ASSIGN_OR_RETURN(Tensor parts,
                         Tensor::FromHost(stream, {size}, block_));
  NDFFT_ASSIGN_OR_RETURN(parts, parts.BroadcastTo({repeats, size}));
  NDFFT_ASSIGN_OR_RETURN(
      Tensor memory,
      Tensor::Empty(stream, RealDType(spec_.dtype), parts.shape()));
  NDFFT_RETURN_IF_ERROR(memory.CopyFrom(parts));
  return Tensor::Wrap(stream, spec_, memory.data(),
                      std::make_shared<Tensor>(memory));
}

absl::StatusOr<PlanarTensor> ToPlanes(const Tensor& interleaved) {
  NDFFT_ASSIGN_OR_RETURN(Tensor real, interleaved.Real());
  NDFFT_ASSIGN_OR_RETURN(Tensor imag, interleaved.Imag());
  NDFFT_ASSIGN_OR_RETURN(real, real.Contiguous());
  NDFFT_ASSIGN_OR_RETURN(imag, imag.Contiguous());
  return PlanarTensor{std::move(real), std::move(imag)};
}

}  // namespace ndfft::benchmarks
