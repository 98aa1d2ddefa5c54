// The products that a sweep takes before and after a DFT.

#include <cstddef>
#include <cstdint>

#include "ndfft/fft/cpu/kernel/kernels.h"
#include "ndfft/fft/math/complex.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ndfft/fft/cpu/kernel/pointwise.cc"
#include "hwy/foreach_target.h"  // Must come before highway.h.
#include "hwy/highway.h"
#include "ndfft/fft/cpu/kernel/pack-inl.h"

HWY_BEFORE_NAMESPACE();
namespace ndfft::cpu::HWY_NAMESPACE {
namespace {

// Stores product(x, factor), which takes addresses, for each pack. The last is
// computed first, since it may overlap the one before.
template <typename T, typename Product, typename Write>
HWY_INLINE void ForEachProduct(View x, View factor, ProductExtent extent,
                               View out, Prefetch& prefetch,
                               const Product& product, const Write& write) {
  const int64_t before = extent.packs - 1;
  const auto last = [&](const View& view) {
    return view.data + before * view.next -
           extent.overlap * (view.next / kLanes<T>);
  };
  for (int64_t c = 0; c < extent.columns; ++c) {
    const Pack<T> tail = product(last(x), last(factor));
    for (int64_t k = 0; k < before; ++k) {
      prefetch.Step<2>(k, before);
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
  const int64_t mask = (int64_t{1} << roots.shift) - 1;
  for (int64_t k = 0; k < extent.packs; ++k) {
    prefetch.Step(2 * static_cast<int>(extent.columns));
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
             const View& out, Prefetch& prefetch) {
  WithFormat<T>(out.format, [&](Format format) HWY_ATTR NDFFT_INLINE_LAMBDA {
    TwiddlePacks<T>(Reader<T>(in), in, twiddles, extent, {out, format}, out,
                    prefetch);
  });
}

template <typename T>
void AddPointwiseOf(Kernels& kernels) {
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
