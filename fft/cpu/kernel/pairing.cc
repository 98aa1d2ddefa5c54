// The steps around a complex DFT that work on pairs of points from either end
// of a line. They make real, cosine and sine transforms of it.
//
// Along a line, the lanes of a pack hold the values from k upwards or from k
// downwards, as kWay says. Across lines there is no difference.

#include <cstddef>
#include <cstdint>

#include "ndfft/fft/cpu/kernel/kernels.h"
#include "ndfft/fft/math/butterfly.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ndfft/fft/cpu/kernel/pairing.cc"
#include "hwy/foreach_target.h"  // Must come before highway.h.
#include "hwy/highway.h"
#include "ndfft/fft/cpu/kernel/pack-inl.h"

HWY_BEFORE_NAMESPACE();
namespace ndfft::cpu::HWY_NAMESPACE {
namespace {

constexpr int kUp = 1;
constexpr int kDown = -1;

template <typename T, bool kAlong>
constexpr int64_t kFactorBytes = kAlong ? kPackBytes : sizeof(Complex<T>);

template <typename T, bool kAlong>
HWY_INLINE auto LoadFactor(const std::byte* entry, int index) {
  entry += index * kFactorBytes<T, kAlong>;
  if constexpr (kAlong) {
    return LoadSplit<T>(entry);
  } else {
    return *reinterpret_cast<const Complex<T>*>(entry);
  }
}

// Along a line the format fixes all distances but that between two planes. As
// constants they spare the loops their products, and several registers.
template <typename T, bool kAlong>
HWY_INLINE View Geometry(const View& view, Format format) {
  if (!kAlong) return {.imag = view.imag, .next = view.next, .format = format};
  const bool half = format == Format::kF16 || format == Format::kBF16;
  const int64_t vector =
      half ? kLanes<T> * sizeof(hwy::float16_t) : kVectorBytes;
  const bool split = format == Format::kSplit;
  return {.imag = split ? view.imag : vector,
          .next = split ? vector : 2 * vector,
          .format = format};
}

// The values of a view, as they are.
template <typename T, bool kAlong>
class Points {
 public:
  HWY_INLINE Points(const View& view, Format format)
      : Points(Geometry<T, kAlong>(view, format)) {}

  template <int kWay>
  HWY_INLINE Pack<T> Load(const std::byte* column, int64_t k) const {
    if constexpr (!kAlong || kWay == kUp) return read_.Load(column + k * step_);
    return Reversed<T>(read_.Load(column + (k + 1 - kLanes<T>)*step_));
  }

  template <int kWay>
  HWY_INLINE void Store(const Pack<T>& z, std::byte* column, int64_t k) const {
    if constexpr (!kAlong || kWay == kUp) {
      write_.Store(z, column + k * step_);
    } else {
      write_.Store(Reversed<T>(z), column + (k + 1 - kLanes<T>)*step_);
    }
  }

 private:
  HWY_INLINE explicit Points(const View& view)
      : read_(view),
        write_(view),
        step_(view.next / (kAlong ? kLanes<T> : 1)) {}

  Reader<T> read_;
  Writer<T> write_;
  int64_t step_;
};

// The kinds of bins. kEdge marks bins 0 and n / 2, of which some kinds hold
// less.
template <typename T, bool kAlong>
class ComplexBins {
 public:
  static constexpr int kFactors = 1;

  HWY_INLINE ComplexBins(const View& view, Format format)
      : points_(view, format), conjugation_(view) {}

  template <int kWay, bool kEdge = false>
  HWY_INLINE Pack<T> Load(const std::byte* column, int64_t k,
                          const std::byte* /*entry*/) const {
    return conjugation_.Adjusted(points_.template Load<kWay>(column, k));
  }

  template <int kWay, bool kEdge = false>
  HWY_INLINE void Store(const Pack<T>& z, std::byte* column, int64_t k,
                        const std::byte* /*entry*/) const {
    points_.template Store<kWay>(conjugation_.Adjusted(z), column, k);
  }

 private:
  Points<T, kAlong> points_;
  Reader<T> conjugation_;
};

// Along a line, lane 0 lies at `from`, and the others upwards or downwards.
template <typename T, bool kDownwards>
HWY_INLINE Vector<T> LoadReals(const std::byte* from) {
  if constexpr (!kDownwards) return LoadVector<T>(from);
  return hn::Reverse(Tag<T>(), LoadVector<T>(from + sizeof(T) - kVectorBytes));
}

template <typename T, bool kDownwards>
HWY_INLINE void StoreReals(Vector<T> reals, std::byte* to) {
  if constexpr (!kDownwards) return StoreVector<T>(reals, to);
  StoreVector<T>(hn::Reverse(Tag<T>(), reals), to + sizeof(T) - kVectorBytes);
}

// Along a line, kSlope is the way in which the reals lie in memory.
template <typename T, bool kAlong, int kSlope>
class CosineBins {
 public:
  static constexpr int kFactors = 3;

  HWY_INLINE CosineBins(const View& view, int64_t half)
      : step_(kAlong ? kSlope * int64_t{sizeof(T)} : view.next),
        mirror_(2 * half * step_) {}

  template <int kWay, bool kEdge = false>
  HWY_INLINE Pack<T> Load(const std::byte* column, int64_t k,
                          const std::byte* entry) const {
    Pack<T> z = {LoadReals<T, Opposes(kWay)>(column + k * step_).raw,
                 hn::Zero(Tag<T>()).raw};
    if constexpr (!kEdge) {
      z.im = LoadReals<T, Opposes(-kWay)>(column + mirror_ - k * step_).raw;
    }
    return z * Weight<kWay>(entry);
  }

  template <int kWay, bool kEdge = false>
  HWY_INLINE void Store(const Pack<T>& bin, std::byte* column, int64_t k,
                        const std::byte* entry) const {
    const Pack<T> z = bin * Weight<kWay>(entry);
    StoreReals<T, Opposes(kWay)>(Vector<T>{z.re}, column + k * step_);
    if constexpr (!kEdge) {
      StoreReals<T, Opposes(-kWay)>(Vector<T>{-z.im},
                                    column + mirror_ - k * step_);
    }
  }

 private:
  static constexpr bool Opposes(int way) { return kAlong && way != kSlope; }

  template <int kWay>
  static HWY_INLINE auto Weight(const std::byte* entry) {
    return LoadFactor<T, kAlong>(entry, kWay == kUp ? 1 : 2);
  }

  int64_t step_;
  int64_t mirror_;
};

// Those of a line that is even, or odd, have one part.
template <typename T, bool kAlong, bool kOdd>
class SymmetricBins {
 public:
  static constexpr int kFactors = 1;

  HWY_INLINE explicit SymmetricBins(const View& view)
      : step_(kAlong ? sizeof(T) : view.next) {}

  template <int kWay, bool kEdge = false>
  HWY_INLINE void Store(const Pack<T>& z, std::byte* column, int64_t k,
                        const std::byte* /*entry*/) const {
    if constexpr (kOdd && kEdge) return;
    StoreReals<T, kAlong && kWay == kDown>(Vector<T>{kOdd ? -z.im : z.re},
                                           column + (kOdd ? k - 1 : k) * step_);
  }

 private:
  int64_t step_;
};

// Moves values between the packed points and the bins, through either step.
template <typename T, bool kAlong, bool kUnpack, typename Bins>
struct Pairer {
  static constexpr int64_t kEntryBytes =
      Bins::kFactors * kFactorBytes<T, kAlong>;

  // Bins 0 and n / 2 are real, and both belong to packed point 0. Along a line
  // they go as whole packs, of which the other pairs leave one lane.
  HWY_INLINE void PairEdges(const std::byte* from, const std::byte* entry,
                            std::byte* to) const {
    if constexpr (kUnpack) {
      const auto [re, im] = packed.template Load<kUp>(from, 0);
      const auto zero = hn::Zero(Tag<T>()).raw;
      const Pack<T> first = {(re + im) * T{2}, zero};
      const Pack<T> last = {(re - im) * T{2}, zero};
      bins.template Store<kUp, true>(first, to, 0, entry);
      bins.template Store<kDown, true>(last, to, half, entry);
    } else {
      const auto first = bins.template Load<kUp, true>(from, 0, entry).re;
      const auto last = bins.template Load<kDown>(from, half, entry).re;
      packed.template Store<kUp>({first + last, first - last}, to, 0);
    }
  }

  HWY_INLINE void Pair(const std::byte* from, int64_t k, const std::byte* entry,
                       std::byte* to) const {
    if constexpr (kUnpack) {
      Pack<T> low = packed.template Load<kUp>(from, k);
      Pack<T> high = packed.template Load<kDown>(from, half - k);
      internal::UnpackSpectrum(low, high, LoadFactor<T, kAlong>(entry, 0));
      bins.template Store<kDown>(high, to, half - k, entry);
      bins.template Store<kUp>(low, to, k, entry);
    } else {
      Pack<T> low = bins.template Load<kUp>(from, k, entry);
      Pack<T> high = bins.template Load<kDown>(from, half - k, entry);
      internal::PackSpectrum(low, high, LoadFactor<T, kAlong>(entry, 0));
      packed.template Store<kDown>(high, to, half - k);
      packed.template Store<kUp>(low, to, k);
    }
  }

  Points<T, kAlong> packed;
  Bins bins;
  int64_t half;
};

// The same for Kernels::reflections. To the loops it has one more point in
// front, in place of the edges.
template <typename T, bool kAlong, bool kUnpack, typename Bins>
struct Reflector {
  static constexpr int64_t kEntryBytes = 3 * kFactorBytes<T, kAlong>;

  HWY_INLINE void PairEdges(const std::byte* /*from*/,
                            const std::byte* /*entry*/,
                            std::byte* /*to*/) const {}

  HWY_INLINE void Pair(const std::byte* from, int64_t k, const std::byte* entry,
                       std::byte* to) const {
    const auto up = LoadFactor<T, kAlong>(entry, 1);
    const auto down = LoadFactor<T, kAlong>(entry, 2);
    const int64_t front = k - 1;
    const int64_t back = half - k - 1;
    if constexpr (kUnpack) {
      const Pack<T> low = packed.template Load<kUp>(from, front) * up;
      const Pack<T> high = packed.template Load<kDown>(from, back) * down;
      bins.template Store<kDown>({high.re, low.im}, to, back, entry);
      bins.template Store<kUp>({low.re, high.im}, to, front, entry);
    } else {
      const Pack<T> low = bins.template Load<kUp>(from, front, entry);
      const Pack<T> high = bins.template Load<kDown>(from, back, entry);
      packed.template Store<kDown>(Pack<T>{high.re, low.im} * down, to, back);
      packed.template Store<kUp>(Pack<T>{low.re, high.im} * up, to, front);
    }
  }

  Points<T, kAlong> packed;
  Bins bins;
  int64_t half;
};

// The arguments of a step, by value: a vector store might alias any in memory.
struct Job {
  View in;
  const std::byte* table;
  Extent extent;
  View out;
  Prefetch& prefetch;

  const std::byte* From(int64_t c) const { return in.data + c * in.column; }
  std::byte* To(int64_t c) const { return out.data + c * out.column; }
};

template <typename Pairer>
HWY_INLINE void PairColumns(const Pairer& pairer, const Job& job) {
  for (int64_t c = 0; c < job.extent.columns; ++c) {
    pairer.PairEdges(job.From(c), job.table, job.To(c));
  }
  for (int64_t k = 1; 2 * k <= pairer.half; ++k) {
    const std::byte* const entry = job.table + k * Pairer::kEntryBytes;
    for (int64_t c = 0; c < job.extent.columns; ++c) {
      job.prefetch.Step<4>(c, job.extent.columns);
      pairer.Pair(job.From(c), k, entry, job.To(c));
    }
  }
}

template <typename T, typename Pairer>
HWY_INLINE void PairLines(const Pairer& pairer, const Job& job) {
  const int64_t last = HWY_MAX(1, pairer.half / 2 + 1 - kLanes<T>);
  const int64_t turns = (last + 2 * kLanes<T> - 2) / kLanes<T>;
  for (int64_t c = 0; c < job.extent.columns; ++c) {
    pairer.PairEdges(job.From(c), job.table, job.To(c));
    for (int64_t i = 0; i < turns; ++i) {
      job.prefetch.Step<4>(i, turns);
      pairer.Pair(job.From(c), HWY_MIN(1 + i * kLanes<T>, last),
                  job.table + (i + 1) * Pairer::kEntryBytes, job.To(c));
    }
  }
}

// The packed points are split, or along a line may be interleaved.
template <template <typename, bool, bool, typename> typename Step, typename T,
          bool kAlong, bool kUnpack, typename Bins>
HWY_INLINE void PairWith(const Bins& bins, int64_t half, const Job& job) {
  using P = Step<T, kAlong, kUnpack, Bins>;
  const View& packed = kUnpack ? job.in : job.out;
  if constexpr (!kAlong) {
    PairColumns(P{{packed, Format::kSplit}, bins, half}, job);
  } else if (packed.format == Format::kSplit) {
    PairLines<T>(P{{packed, Format::kSplit}, bins, half}, job);
  } else {
    PairLines<T>(P{{packed, Format::kInterleaved}, bins, half}, job);
  }
}

template <typename T, bool kAlong, bool kUnpack>
void PairComplex(const View& in, const std::byte* table, Extent extent,
                 const View& out, Prefetch& prefetch) {
  const Job job = {in, table, extent, out, prefetch};
  const View& bins = kUnpack ? out : in;
  WithFormat<T>(bins.format, [&](Format format) HWY_ATTR NDFFT_INLINE_LAMBDA {
    PairWith<Pairer, T, kAlong, kUnpack>(ComplexBins<T, kAlong>(bins, format),
                                         extent.packs, job);
  });
}

template <typename T, bool kAlong, bool kUnpack>
void PairCosines(const View& in, const std::byte* table, Extent extent,
                 const View& out, Prefetch& prefetch) {
  const Job job = {in, table, extent, out, prefetch};
  const View& bins = kUnpack ? out : in;
  const int64_t half = extent.packs;
  if (kAlong && bins.next < 0) {
    PairWith<Pairer, T, kAlong, kUnpack>(
        CosineBins<T, kAlong, kDown>(bins, half), half, job);
  } else {
    PairWith<Pairer, T, kAlong, kUnpack>(CosineBins<T, kAlong, kUp>(bins, half),
                                         half, job);
  }
}

template <typename T, bool kAlong, bool kOdd>
void UnpackSymmetric(const View& in, const std::byte* table, Extent extent,
                     const View& out, Prefetch& prefetch) {
  PairWith<Pairer, T, kAlong, true>(SymmetricBins<T, kAlong, kOdd>(out),
                                    extent.packs,
                                    {in, table, extent, out, prefetch});
}

template <typename T, bool kAlong, bool kUnpack>
void Reflect(const View& in, const std::byte* table, Extent extent,
             const View& out, Prefetch& prefetch) {
  const ComplexBins<T, kAlong> reals(
      kUnpack ? out : in, kAlong ? Format::kInterleaved : Format::kSplit);
  PairWith<Reflector, T, kAlong, kUnpack>(reals, extent.packs + 1,
                                          {in, table, extent, out, prefetch});
}

template <typename T, Lanes kLanesLie>
void AddPairingsOf(Kernels& kernels) {
  constexpr bool kAlong = kLanesLie == Lanes::kAlong;
  kernels.pairings[kLanesLie] = {PairComplex<T, kAlong, true>,
                                 PairComplex<T, kAlong, false>};
  kernels.cosine_pairings[kLanesLie] = {PairCosines<T, kAlong, true>,
                                        PairCosines<T, kAlong, false>};
  kernels.even_pairings[kLanesLie] = {UnpackSymmetric<T, kAlong, false>};
  kernels.odd_pairings[kLanesLie] = {UnpackSymmetric<T, kAlong, true>};
  kernels.reflections[kLanesLie] = {Reflect<T, kAlong, true>,
                                    Reflect<T, kAlong, false>};
}

}  // namespace

void AddPairings(Kernels& kernels) {
  if (kernels.precision == internal::Precision::kF64) {
    AddPairingsOf<double, Lanes::kAcross>(kernels);
    AddPairingsOf<double, Lanes::kAlong>(kernels);
  } else {
    AddPairingsOf<float, Lanes::kAcross>(kernels);
    AddPairingsOf<float, Lanes::kAlong>(kernels);
  }
}

}  // namespace ndfft::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
