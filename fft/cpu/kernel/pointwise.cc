// What a sweep does to its packs before and after a DFT.

#include <cstddef>
#include <cstdint>

#include "ndfft/fft/cpu/kernel/kernels.h"
#include "ndfft/fft/math/butterfly.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ndfft/fft/cpu/kernel/pointwise.cc"
#include "hwy/foreach_target.h"  // Must come before highway.h.
#include "hwy/highway.h"
#include "ndfft/fft/cpu/kernel/pack-inl.h"

HWY_BEFORE_NAMESPACE();
namespace ndfft::cpu::HWY_NAMESPACE {
namespace {

// Moves values between the packed points and the bins, through either step.
template <typename T, bool kUnpack>
class Pairer {
 public:
  HWY_INLINE Pairer(const View& in, const View& out, Format packed, Format bins)
      : read_(in, kUnpack ? packed : bins),
        write_(out, kUnpack ? bins : packed),
        bins_(kUnpack ? out : in) {}

  HWY_INLINE Pack<T> Load(const std::byte* from) const {
    return kUnpack ? read_.Load(from) : read_(from);
  }

  HWY_INLINE void Store(const Pack<T>& z, std::byte* to) const {
    write_.Store(kUnpack ? bins_.Adjusted(z) : z, to);
  }

  template <typename Root>
  static HWY_INLINE void Pair(Pack<T>& low, Pack<T>& high, const Root& root) {
    if constexpr (kUnpack) {
      internal::UnpackSpectrum(low, high, root);
    } else {
      internal::PackSpectrum(low, high, root);
    }
  }

 private:
  Reader<T> read_;
  Writer<T> write_;
  Reader<T> bins_;  // For its conjugation.
};

// Bins 0 and n / 2 are real, and both belong to packed point 0.
template <typename T>
HWY_INLINE Pack<T> PackEdges(const Pack<T>& first, const Pack<T>& last) {
  return {first.re + last.re, first.re - last.re};
}

// `sign` is 1 for the first, and -1 for the last.
template <typename T>
HWY_INLINE Pack<T> UnpackEdge(const Pack<T>& z, T sign) {
  return {(z.re + z.im * sign) * T{2}, hn::Zero(Tag<T>()).raw};
}

// Its roots are scalars, for each k from 1 to n / 4.
template <typename T, bool kUnpack>
HWY_INLINE void PairColumns(const Pairer<T, kUnpack>& pairer, View in,
                            const Complex<T>* roots, Extent extent, View out) {
  const int64_t half = extent.packs;
  for (int64_t c = 0; c < extent.columns; ++c) {
    const std::byte* const from = in.data + c * in.column;
    std::byte* const to = out.data + c * out.column;
    const Pack<T> z = pairer.Load(from);
    if constexpr (kUnpack) {
      pairer.Store(UnpackEdge<T>(z, 1), to);
      pairer.Store(UnpackEdge<T>(z, -1), to + half * out.next);
    } else {
      pairer.Store(PackEdges<T>(z, pairer.Load(from + half * in.next)), to);
    }
  }
  for (int64_t k = 1; 2 * k <= half; ++k) {
    for (int64_t c = 0; c < extent.columns; ++c) {
      const std::byte* const from = in.data + c * in.column;
      std::byte* const to = out.data + c * out.column;
      Pack<T> low = pairer.Load(from + k * in.next);
      Pack<T> high = pairer.Load(from + (half - k) * in.next);
      pairer.Pair(low, high, roots[k - 1]);
      pairer.Store(high, to + (half - k) * out.next);
      pairer.Store(low, to + k * out.next);
    }
  }
}

// Its roots are packs, from k = 1 on. The last may overlap the one before. The
// edges go first, as whole packs of which the loop leaves one lane.
template <typename T, bool kUnpack>
HWY_INLINE void PairLines(const Pairer<T, kUnpack>& pairer, View in,
                          const std::byte* roots, Extent extent, View out) {
  const int64_t in_point = in.next / kLanes<T>;
  const int64_t out_point = out.next / kLanes<T>;
  const int64_t end = extent.packs + 1 - kLanes<T>;  // The last pack of bins.
  const int64_t last = HWY_MAX(1, extent.packs / 2 + 1 - kLanes<T>);
  for (int64_t c = 0; c < extent.columns; ++c) {
    const std::byte* const from = in.data + c * in.column;
    std::byte* const to = out.data + c * out.column;
    const Pack<T> z = pairer.Load(from);
    if constexpr (kUnpack) {
      pairer.Store(UnpackEdge<T>(z, 1), to);
      pairer.Store(Reversed<T>(UnpackEdge<T>(z, -1)), to + end * out_point);
    } else {
      pairer.Store(
          PackEdges<T>(z, Reversed<T>(pairer.Load(from + end * in_point))), to);
    }
    const std::byte* root = roots;
    for (int64_t start = 1; start < last + kLanes<T>;
         start += kLanes<T>, root += kPackBytes) {
      const int64_t k = HWY_MIN(start, last);
      Pack<T> low = pairer.Load(from + k * in_point);
      Pack<T> high = Reversed<T>(pairer.Load(from + (end - k) * in_point));
      pairer.Pair(low, high, LoadSplit<T>(root));
      pairer.Store(Reversed<T>(high), to + (end - k) * out_point);
      pairer.Store(low, to + k * out_point);
    }
  }
}

template <typename T, bool kUnpack>
void PairAcross(const View& in, const void* roots, Extent extent,
                const View& out) {
  WithFormat<T>((kUnpack ? out : in).format,
                [&](Format bins) HWY_ATTR NDFFT_INLINE_LAMBDA {
                  PairColumns<T, kUnpack>({in, out, Format::kSplit, bins}, in,
                                          static_cast<const Complex<T>*>(roots),
                                          extent, out);
                });
}

template <typename T, bool kUnpack>
void PairAlong(const View& in, const void* roots, Extent extent,
               const View& out) {
  const auto* const packs = static_cast<const std::byte*>(roots);
  WithFormat<T>((kUnpack ? out : in).format,
                [&](Format bins) HWY_ATTR NDFFT_INLINE_LAMBDA {
                  if ((kUnpack ? in : out).format == Format::kSplit) {
                    PairLines<T, kUnpack>({in, out, Format::kSplit, bins}, in,
                                          packs, extent, out);
                  } else {
                    PairLines<T, kUnpack>({in, out, Format::kInterleaved, bins},
                                          in, packs, extent, out);
                  }
                });
}

template <typename T>
void Multiply(const View& a, const View& b, Extent extent, const View& out) {
  const Reader<T> read_a(a);
  const Reader<T> read_b(b);
  const Writer<T> write(out);
  const int64_t steps[] = {a.next, b.next, out.next};
  for (int64_t c = 0; c < extent.columns; ++c) {
    const std::byte* const left = a.data + c * a.column;
    const std::byte* const right = b.data + c * b.column;
    std::byte* const to = out.data + c * out.column;
    for (int64_t k = 0; k < extent.packs; ++k) {
      write(read_a(left + k * steps[0]) * read_b(right + k * steps[1]),
            to + k * steps[2]);
    }
  }
}

template <typename T>
HWY_INLINE void TwiddlePacks(const Reader<T>& read, View source, Twiddles roots,
                             Extent extent, const Writer<T>& write,
                             View target) {
  const int64_t mask = (int64_t{1} << roots.shift) - 1;
  for (int64_t k = 0; k < extent.packs; ++k) {
    const Pack<T> lanes = LoadSplit<T>(roots.lanes + k * kPackBytes);
    for (int64_t c = 0; c < extent.columns; ++c) {
      const int64_t j = k * (roots.phase + c * roots.column_phase);
      const Complex<double> root =
          roots.fine[j & mask] * roots.coarse[j >> roots.shift];
      const Complex<T> rounded = {static_cast<T>(root.re),
                                  static_cast<T>(root.im)};
      write(read(source.data + k * source.next + c * source.column) *
                (lanes * rounded),
            target.data + k * target.next + c * target.column);
    }
  }
}

template <typename T>
void Twiddle(const View& in, const Twiddles& twiddles, Extent extent,
             const View& out) {
  WithFormat<T>(out.format, [&](Format format) HWY_ATTR NDFFT_INLINE_LAMBDA {
    TwiddlePacks<T>(Reader<T>(in), in, twiddles, extent, {out, format}, out);
  });
}

template <typename T>
void Taper(const View& x, const View& window, Extent extent) {
  const View data = x;
  const View weights = window;
  for (int64_t c = 0; c < extent.columns; ++c) {
    for (int64_t k = 0; k < extent.packs; ++k) {
      std::byte* const at = data.data + c * data.column + k * data.next;
      const Pack<T> z = LoadSplit<T>(at, data.imag);
      const Pack<T> w = LoadSplit<T>(
          weights.data + c * weights.column + k * weights.next, weights.imag);
      StoreSplit<T>({z.re * w.re, z.im * w.im}, at, data.imag);
    }
  }
}

template <typename T>
void AddPointwiseOf(Kernels& kernels) {
  kernels.unpack[Lanes::kAcross] = PairAcross<T, true>;
  kernels.unpack[Lanes::kAlong] = PairAlong<T, true>;
  kernels.pack[Lanes::kAcross] = PairAcross<T, false>;
  kernels.pack[Lanes::kAlong] = PairAlong<T, false>;
  kernels.multiply = Multiply<T>;
  kernels.twiddle = Twiddle<T>;
  kernels.taper = Taper<T>;
}

}  // namespace

void AddPointwise(Kernels& kernels) {
  if (kernels.precision == internal::Precision::kF64) {
    AddPointwiseOf<double>(kernels);
  } else {
    AddPointwiseOf<float>(kernels);
  }
}

}  // namespace ndfft::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
