#include "ndfft/fft/call/aliasing.h"

#include <cstddef>
#include <cstdint>
#include <functional>

#include "absl/status/status.h"
#include "absl/types/span.h"
#include "ndfft/fft/call/invalid.h"
#include "ndfft/fft/planner/planner.h"
#include "ndfft/runtime/status_macros.h"
#include "ndfft/tensor/layout.h"
#include "ndfft/tensor/tensor.h"

namespace ndfft::internal {
namespace {

intptr_t AddressOf(const void* pointer) {
  return reinterpret_cast<intptr_t>(pointer);
}

template <typename Predicate>
bool AnyPlane(Planes planes, Predicate predicate) {
  return predicate(planes.first) ||
         (planes.imag != nullptr && predicate(*planes.imag));
}

bool RangesMeet(const Tensor& a, const Tensor& b) {
  return MayOverlap(a.spec(), a.data(), b.spec(), b.data());
}

bool IsSameView(const Tensor* a, const Tensor* b) {
  if (a == nullptr || b == nullptr) return a == b;
  return a->data() == b->data() && a->spec() == b->spec();
}

// Whether the planes are one writable view with a further dimension of 2, as
// the parts of an interleaved tensor are.
bool AreWoven(const Tensor& real, const Tensor& imag) {
  TensorSpec both = real.spec();
  both.shape.push_back(2);
  both.strides.push_back((AddressOf(imag.data()) - AddressOf(real.data())) /
                         static_cast<int64_t>(SizeOf(real.dtype())));
  return real.strides() == imag.strides() && HasDistinctElements(both);
}

}  // namespace

absl::Status CheckWritable(const TensorSpec& output) {
  if (HasDistinctElements(output)) return absl::OkStatus();
  return Invalid(
      "output is %v, but its strides, sorted by size, must each exceed the "
      "span of the smaller ones",
      output);
}

absl::Status CheckWritable(Planes output) {
  if (AnyPlane(output, std::mem_fn(&Tensor::is_read_only))) {
    return Invalid("output is read-only, but must be writable");
  }
  NDFFT_RETURN_IF_ERROR(CheckWritable(output.first.spec()));
  if (output.imag == nullptr) return absl::OkStatus();
  NDFFT_RETURN_IF_ERROR(CheckWritable(output.imag->spec()));
  if (!RangesMeet(output.first, *output.imag) ||
      AreWoven(output.first, *output.imag)) {
    return absl::OkStatus();
  }
  return Invalid(
      "the planes of output are %v at %p and %v at %p, but they must lie "
      "apart, or have the same strides and share no element",
      output.first.spec(), output.first.data(), output.imag->spec(),
      output.imag->data());
}

bool IsWritable(Planes input) { return CheckWritable(input).ok(); }

bool Meet(Planes a, Planes b) {
  return AnyPlane(a, [&](const Tensor& one) {
    return AnyPlane(
        b, [&](const Tensor& other) { return RangesMeet(one, other); });
  });
}

bool IsInPlace(const Transform& transform, Planes input, Planes output) {
  return IsSameView(&input.first, &output.first) &&
         IsSameView(input.imag, output.imag) && CanRunInPlace(transform);
}

bool IsPaddedInPlace(const Transform& transform, Planes input, Planes output) {
  if (input.first.data() != output.first.data() || input.imag != nullptr ||
      output.imag != nullptr || transform.domain == Domain::kComplex ||
      transform.filter || !CanRunInPlace(transform)) {
    return false;
  }
  const bool forward = transform.domain == Domain::kRealToComplex;
  const Tensor& real = (forward ? input : output).first;
  const Tensor& bins = (forward ? output : input).first;
  const Axis& halved = transform.axes.back();
  // The planner drops a halved axis of one point, and so its lines.
  bool padded = halved.length > 1 && IsComplex(bins.dtype()) &&
                RealDType(bins.dtype()) == real.dtype() &&
                HasDistinctElements(bins.spec()) &&
                real.shape()[halved.dim] == halved.length &&
                bins.shape()[halved.dim] == halved.length / 2 + 1 &&
                real.strides()[halved.dim] == 1 &&
                bins.strides()[halved.dim] == 1;
  for (int dim = 0; dim < real.rank(); ++dim) {
    const int64_t extent = real.shape()[dim];
    padded &= dim == halved.dim ||
              (extent == bins.shape()[dim] &&
               (extent == 1 || real.strides()[dim] == 2 * bins.strides()[dim]));
  }
  return padded;
}

bool Touches(absl::Span<const std::byte> bytes, Planes planes) {
  return AnyPlane(planes, [&](const Tensor& plane) {
    const ByteRange reach = Reach(plane.spec());
    const int64_t begin = AddressOf(bytes.data()) - AddressOf(plane.data());
    return reach.begin != reach.end && begin < reach.end &&
           begin + std::ssize(bytes) > reach.begin;
  });
}

}  // namespace ndfft::internal
