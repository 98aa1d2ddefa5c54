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
                            const Complex<T>* roots, Extent extent, View out,
                            Prefetch& prefetch) {
  Prefetcher prefetcher(prefetch, 4);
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
      prefetcher.Step();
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
                          const std::byte* roots, Extent extent, View out,
                          Prefetch& prefetch) {
  Prefetcher prefetcher(prefetch, 4);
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
      prefetcher.Step();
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
                const View& out, Prefetch& prefetch) {
  WithFormat<T>((kUnpack ? out : in).format,
                [&](Format bins) HWY_ATTR NDFFT_INLINE_LAMBDA {
                  PairColumns<T, kUnpack>({in, out, Format::kSplit, bins}, in,
                                          static_cast<const Complex<T>*>(roots),
                                          extent, out, prefetch);
                });
}

template <typename T, bool kUnpack>
void PairAlong(const View& in, const void* roots, Extent extent,
               const View& out, Prefetch& prefetch) {
  const auto* const packs = static_cast<const std::byte*>(roots);
  WithFormat<T>((kUnpack ? out : in).format,
                [&](Format bins) HWY_ATTR NDFFT_INLINE_LAMBDA {
                  if ((kUnpack ? in : out).format == Format::kSplit) {
                    PairLines<T, kUnpack>({in, out, Format::kSplit, bins}, in,
                                          packs, extent, out, prefetch);
                  } else {
                    PairLines<T, kUnpack>({in, out, Format::kInterleaved, bins},
                                          in, packs, extent, out, prefetch);
                  }
                });
}

// Stores product(x, factor), which takes addresses, for each pack. The last is
// computed first, since it may overlap the one before.
template <typename T, typename Product, typename Write>
HWY_INLINE void ForEachProduct(View x, View factor, ProductExtent extent,
                               View out, Prefetch& prefetch,
                               const Product& product, const Write& write) {
  Prefetcher prefetcher(prefetch, 2);
  const int64_t before = extent.packs - 1;
  const auto last = [&](const View& view) {
    return view.data + before * view.next -
           extent.overlap * (view.next / kLanes<T>);
  };
  for (int64_t c = 0; c < extent.columns; ++c) {
    const Pack<T> tail = product(last(x), last(factor));
    for (int64_t k = 0; k < before; ++k) {
      prefetcher.Step();
      write(product(x.data + k * x.next, factor.data + k * factor.next),
            out.data + k * out.next);
    }
    write(tail, last(out));
    x.data += x.column;
    factor.data += factor.column;
    out.data += out.column;
  }
}

template <typename T>
HWY_INLINE Pack<T> LoadShared(const std::byte* from, int64_t imag) {
  return {hn::Set(Tag<T>(), *reinterpret_cast<const T*>(from)).raw,
          hn::Set(Tag<T>(), *reinterpret_cast<const T*>(from + imag)).raw};
}

template <typename T>
HWY_INLINE void MultiplyAs(const Reader<T>& read, const View& x,
                           const View& factor, const ProductExtent& extent,
                           const Writer<T>& write, const View& out,
                           Prefetch& prefetch) {
  const Reader<T> read_factor(factor);
  const auto run = [&](const auto& load) HWY_ATTR NDFFT_INLINE_LAMBDA {
    ForEachProduct<T>(
        x, factor, extent, out, prefetch,
        [&](const std::byte* a, const std::byte* b)
            HWY_ATTR NDFFT_INLINE_LAMBDA {
              return read(a) * read_factor.Adjusted(load(b));
            },
        write);
  };
  if (factor.shared) {
    run([imag = factor.imag](const std::byte* from)
            HWY_ATTR NDFFT_INLINE_LAMBDA { return LoadShared<T>(from, imag); });
  } else {
    run([&](const std::byte* from)
            HWY_ATTR NDFFT_INLINE_LAMBDA { return read_factor.Load(from); });
  }
}

// One end is a buffer, and so as a rule is split.
template <typename T>
void Multiply(const View& x, const View& factor, const ProductExtent& extent,
              const View& out, Prefetch& prefetch) {
  const Reader<T> read(x);
  const Writer<T> write(out);
  if (x.format == Format::kSplit && out.format == Format::kSplit) {
    MultiplyAs<T>(read.As(Format::kSplit), x, factor, extent,
                  write.As(Format::kSplit), out, prefetch);
  } else {
    MultiplyAs<T>(read, x, factor, extent, write, out, prefetch);
  }
}

// All three have their reals in the same order, so none is shuffled.
template <typename T>
void Taper(const View& x, const View& window, const ProductExtent& extent,
           const View& out, Prefetch& prefetch) {
  ForEachProduct<T>(
      x, window, extent, out, prefetch,
      [imag = x.imag, weights = window](const std::byte* a, const std::byte* b)
          HWY_ATTR NDFFT_INLINE_LAMBDA {
            const Pack<T> z = LoadSplit<T>(a, imag);
            const Pack<T> w = weights.shared ? LoadShared<T>(b, weights.imag)
                                             : LoadSplit<T>(b, weights.imag);
            return Pack<T>{z.re * w.re, z.im * w.im};
          },
      [imag = out.imag](const Pack<T>& z, std::byte* to)
          HWY_ATTR NDFFT_INLINE_LAMBDA { StoreSplit<T>(z, to, imag); });
}

template <typename T>
HWY_INLINE void TwiddlePacks(const Reader<T>& read, View source, Twiddles roots,
                             Extent extent, const Writer<T>& write, View target,
                             Prefetch& prefetch) {
  Prefetcher prefetcher(prefetch, 2);
  const int64_t mask = (int64_t{1} << roots.shift) - 1;
  for (int64_t k = 0; k < extent.packs; ++k) {
    const Pack<T> lanes = LoadSplit<T>(roots.lanes + k * kPackBytes);
    for (int64_t c = 0; c < extent.columns; ++c) {
      prefetcher.Step();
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
             const View& out, Prefetch& prefetch) {
  WithFormat<T>(out.format, [&](Format format) HWY_ATTR NDFFT_INLINE_LAMBDA {
    TwiddlePacks<T>(Reader<T>(in), in, twiddles, extent, {out, format}, out,
                    prefetch);
  });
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
