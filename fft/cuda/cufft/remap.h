// The one kernel around cuFFT: a strided copy that pads, crops, converts and
// scales. All of that is an argument, so each precision compiles once.
//
// NVRTC compiles this header, so it includes no standard one.

#ifndef NDFFT_FFT_CUDA_CUFFT_REMAP_H_
#define NDFFT_FFT_CUDA_CUFFT_REMAP_H_

#include "ndfft/fft/ir/element.h"
#include "ndfft/tensor/half.h"

namespace ndfft::gpu::cufft {

using Index = long long;  // NOLINT(google-runtime-int): as in cuFFT's API.

// In elements. The imaginary one counts only for planar data.
struct Offsets {
  Index real = 0;
  Index imag = 0;

  void Advance(Index steps, const Offsets& strides) {
    real += steps * strides.real;
    imag += steps * strides.imag;
  }
  bool operator==(const Offsets&) const = default;
};

// Target entry i is source entry i below `head`, source entry i + tail_shift
// from `tail_first` on, and zero in between.
struct RemapDim {
  Index extent = 1;  // The target's.
  Index head = 1;
  Index tail_first = 1;
  Index tail_shift = 0;
  Offsets source_strides = {};
  Offsets target_strides = {};
  bool halved = false;
  bool mirrored = false;  // Whether Hermitian symmetry pairs i with -i.
};

struct Remap {
  internal::Element source = {};
  internal::Element target = {};
  Index count = 1;  // Of target elements.
  double scale = 1;
  bool conjugate = false;
  // The edges are entries 0 and `nyquist` of the halved dimension.
  Index nyquist = 0;
  double edge_weight = 1;
  bool hermitian_edges = false;  // Whether they keep only that part.
  int rank = 0;
  RemapDim dims[32] = {};  // The target's fastest first.
};

struct RemapAddresses {
  const void* source = nullptr;
  const void* source_imag = nullptr;
  void* target = nullptr;
  void* target_imag = nullptr;
};

// Where one target element and its source lie.
struct Location {
  Offsets source = {};
  Offsets target = {};
  bool is_zero = false;
  bool is_edge = false;
};

inline Location Locate(const Remap& remap, Index element, bool mirror) {
  Location at;
  for (int d = 0; d < remap.rank; ++d) {
    const RemapDim& dim = remap.dims[d];
    const Index outer = element / dim.extent;
    Index i = element - outer * dim.extent;
    element = outer;
    if (mirror && dim.mirrored && i != 0) i = dim.extent - i;
    at.target.Advance(i, dim.target_strides);
    at.source.Advance(i < dim.head ? i : i + dim.tail_shift,
                      dim.source_strides);
    at.is_zero |= i >= dim.head && i < dim.tail_first;
    at.is_edge |= dim.halved && (i == 0 || i == remap.nyquist);
  }
  return at;
}

// `precision` is Real's own or a half type's.
template <typename Real>
Real LoadPart(internal::Precision precision, const void* data, Index at) {
  switch (precision) {
    case internal::Precision::kF16:
      return Widen(static_cast<const internal::Float16*>(data)[at]);
    case internal::Precision::kBF16:
      return Widen(static_cast<const internal::BFloat16*>(data)[at]);
    default:
      return static_cast<const Real*>(data)[at];
  }
}

template <typename Real>
void StorePart(internal::Precision precision, void* data, Index at, Real part) {
  using internal::BFloat16, internal::Float16, internal::Narrow;
  const auto single = static_cast<float>(part);
  switch (precision) {
    case internal::Precision::kF16:
      static_cast<Float16*>(data)[at] = Narrow<Float16>(single);
      break;
    case internal::Precision::kBF16:
      static_cast<BFloat16*>(data)[at] = Narrow<BFloat16>(single);
      break;
    default:
      static_cast<Real*>(data)[at] = part;
  }
}

template <typename Real>
struct Value {
  Real real = 0;
  Real imag = 0;
};

template <typename Real>
Value<Real> Load(internal::Element element, const RemapAddresses& addresses,
                 const Location& at) {
  const auto part = [&](const void* data, Index offset) {
    return LoadPart<Real>(element.precision, data, offset);
  };
  if (at.is_zero) return {};
  if (element.parts == internal::Parts::kInterleaved) {
    return {part(addresses.source, 2 * at.source.real),
            part(addresses.source, 2 * at.source.real + 1)};
  }
  const bool planar = element.parts == internal::Parts::kPlanar;
  return {part(addresses.source, at.source.real),
          planar ? part(addresses.source_imag, at.source.imag) : 0};
}

template <typename Real>
void Store(internal::Element element, const RemapAddresses& addresses,
           const Offsets& at, Value<Real> value) {
  const auto [precision, parts] = element;
  if (parts == internal::Parts::kInterleaved) {
    StorePart(precision, addresses.target, 2 * at.real, value.real);
    StorePart(precision, addresses.target, 2 * at.real + 1, value.imag);
    return;
  }
  StorePart(precision, addresses.target, at.real, value.real);
  if (parts == internal::Parts::kPlanar) {
    StorePart(precision, addresses.target_imag, at.imag, value.imag);
  }
}

// Writes one of the target's elements. Real is the compute precision.
template <typename Real>
void RemapElement(const Remap& remap, const RemapAddresses& addresses,
                  Index element) {
  const Location at = Locate(remap, element, /*mirror=*/false);
  Value<Real> value = Load<Real>(remap.source, addresses, at);
  if (at.is_edge && remap.hermitian_edges) {
    const Location opposite = Locate(remap, element, /*mirror=*/true);
    const Value<Real> image = Load<Real>(remap.source, addresses, opposite);
    value.real = value.real / 2 + image.real / 2;
    // An imaginary part that is ignored may be anything, even a NaN.
    value.imag =
        opposite.target == at.target ? 0 : value.imag / 2 - image.imag / 2;
  }
  const auto factor = static_cast<Real>(
      at.is_edge ? remap.scale * remap.edge_weight : remap.scale);
  value.real *= factor;
  value.imag *= remap.conjugate ? -factor : factor;
  Store(remap.target, addresses, at.target, value);
}

#ifdef __CUDACC__
template <typename Real>
__global__ void RemapKernel(const __grid_constant__ Remap remap,
                            const RemapAddresses addresses) {
  const Index element = Index{blockIdx.x} * blockDim.x + threadIdx.x;
  if (element < remap.count) RemapElement<Real>(remap, addresses, element);
}
#endif

}  // namespace ndfft::gpu::cufft

#endif  // NDFFT_FFT_CUDA_CUFFT_REMAP_H_
