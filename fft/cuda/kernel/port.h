// The load and the store of one line. Padding, cropping, reordering, framing,
// conjugation, chirps and conversion all happen here, on the way through
// registers.

#ifndef NDFFT_FFT_CUDA_KERNEL_PORT_H_
#define NDFFT_FFT_CUDA_KERNEL_PORT_H_

#include "ndfft/fft/cuda/kernel/arguments.h"
#include "ndfft/fft/cuda/kernel/port_config.h"
#include "ndfft/fft/cuda/kernel/values.h"

namespace ndfft::gpu {

// The start of a line, `offset` elements of `kWidth` numbers on. If this did
// not count in bytes, the compiler would add the offset anew for every entry.
template <typename Stored, int kWidth>
NDFFT_INLINE Stored* LineStart(const void* data, Int64 offset) {
  constexpr Int64 kBytes = kWidth * sizeof(Stored);
  return reinterpret_cast<Stored*>(static_cast<char*>(const_cast<void*>(data)) +
                                   offset * kBytes);
}

// Finds the entries that hold a point: Placement of fft/ir/port.h.
template <PortConfig kPort, typename Index>
class Locator {
 public:
  struct Place {
    Index position;
    Index entry;
    bool held;
    bool negated;
  };

  static constexpr bool kApart = kPort.first_imag_run() < kPort.run_count;

  NDFFT_INLINE Locator(const PortArguments& port, const Offsets<Index>& line)
      : port_(port), phase_(line.phase), origin_(line.origin) {}

  // The entry of the whole point or of its real part.
  NDFFT_INLINE Place Find(int point) const {
    return FindIn<0, kPort.first_imag_run()>(point);
  }

  NDFFT_INLINE Place FindImag(int point) const {
    return FindIn<kPort.first_imag_run(), kPort.run_count>(point);
  }

  NDFFT_INLINE bool IsMirrored(const Place& place) const {
    return 2 * place.position > static_cast<Index>(port_.length);
  }

  template <typename Real>
  NDFFT_INLINE Complex<Real> TreatEdges(Complex<Real> z, Index p) const {
    if constexpr (kPort.edged) {
      if (p == 0 || 2 * p == static_cast<Index>(port_.length)) {
        z = Scaled(z, As<Real>(port_.edge_weight));
        if constexpr (kPort.real_edges) z.im = 0;
      }
    }
    return z;
  }

  // What a negated run does to the value of an entry, in and out alike.
  template <typename Real>
  static NDFFT_INLINE Complex<Real> Signed(Complex<Real> z,
                                           const Place& place) {
    if constexpr (kPort.runs[0].part == Part::kBoth) {
      return place.negated ? Conj(z) : z;
    } else {
      return {place.negated ? -z.re : z.re, 0};
    }
  }

  NDFFT_INLINE Index Offset(const Place& place) const {
    if constexpr (kPort.stride != 0) return place.entry * kStride;
    return place.entry * static_cast<Index>(port_.stride);
  }

  NDFFT_INLINE Index ImagOffset(const Place& place) const {
    if constexpr (kPort.stride != 0) return place.entry * kStride;
    return place.entry * static_cast<Index>(port_.imag_stride);
  }

  template <typename Real>
  NDFFT_INLINE Complex<Real> Chirp(Index position) const {
    return ReadTable<Real>(port_.table, position);
  }

 private:
  static constexpr int kReach = kPort.reach;
  static constexpr int kStride = kPort.stride;

  // The last run that starts at or before the point decides.
  template <int kBegin, int kEnd>
  NDFFT_INLINE Place FindIn(int point) const {
    Index p = point;
    if constexpr (kPort.split) p = p * static_cast<Index>(port_.step) + phase_;
    Index at = p;
    if constexpr (kPort.framed) at += origin_;
    Place place = {p, 0, false, false};
    Unroll<kEnd - kBegin, kBegin>([&](auto run) NDFFT_INLINE_LAMBDA {
      Enter<run.value, run.value == kBegin>(at, place);
    });
    place.held &= point < kReach;
    if constexpr (kPort.overhangs) {
      place.held &= p < static_cast<Index>(port_.length);
    }
    return place;
  }

  template <int kRun, bool kFirst>
  NDFFT_INLINE void Enter(Index at, Place& place) const {
    constexpr int kLow = kPort.runs[kRun].low;
    constexpr int kSlope = kPort.runs[kRun].slope;
    constexpr bool kBased = kPort.runs[kRun].based;
    constexpr bool kEnds = kPort.runs[kRun].ends;
    constexpr bool kNegated = kPort.runs[kRun].negated;
    const RunArguments& run = port_.runs[kRun];
    const bool begun = kLow == 0 || at >= (kLow == RunConfig::kArgument
                                               ? static_cast<Index>(run.low)
                                               : kLow);
    if (!kFirst && !begun) return;
    place.entry = kSlope * at + (kBased ? static_cast<Index>(run.base) : 0);
    place.held = begun && (!kEnds || at < static_cast<Index>(run.high));
    place.negated = kNegated;
  }

  const PortArguments& port_;
  Index phase_;
  Index origin_;
};

// Loads a sweep's points, its filter or its weights.
template <PortConfig kPort, typename Real, typename Index>
class Source {
 public:
  NDFFT_INLINE Source(const PortArguments& port, const Pointers& pointers,
                      const Offsets<Index>& line)
      : locator_(port, line),
        real_(First(port, pointers, line)),
        imag_(LineStart<Stored, 1>(pointers.source_imag, line.source_imag)) {}

  NDFFT_INLINE Complex<Real> Load(int point) const {
    const Place place = locator_.Find(point);
    Complex<Real> chirp = {0, 0};
    Complex<Real> z = {0, 0};
    // Only loads are conditional, so that all of a line's are in flight at
    // once. With a condition each, a thread would run out of predicates.
    if (place.held) {
      z = Entry(place);
      if constexpr (!kApart) chirp = ChirpAt(place);
    }
    z = locator_.Signed(z, place);
    if constexpr (kApart) {
      const Place imag = locator_.FindImag(point);
      z.im =
          locator_.Signed(imag.held ? Entry(imag) : Complex<Real>{}, imag).re;
      if (place.held || imag.held) chirp = ChirpAt(place);
    }
    z = locator_.TreatEdges(z, place.position);
    if constexpr (kPort.conjugate) z = Conj(z);
    if constexpr (kPort.chirp) z = z * chirp;
    return z;
  }

  // Real points 2 j and 2 j + 1, as one complex number.
  NDFFT_INLINE Complex<Real> LoadPair(int j) const {
    if constexpr (kPort.paired) {
      const Place place = locator_.Find(2 * j);
      if (!place.held) return {0, 0};
      return Cast<Real>(ReadTwo<kSpace>(AsPairs(real_ + place.entry)));
    } else {
      return {Load(2 * j).re, Load(2 * j + 1).re};
    }
  }

  // `z` times what it loads for a point.
  NDFFT_INLINE Complex<Real> Times(const Complex<Real>& z, int point) const {
    if constexpr (kPort.element.parts == Parts::kReal) {
      return Scaled(z, Load(point).re);
    } else {
      return z * Load(point);
    }
  }

  NDFFT_INLINE Complex<Real> TimesPair(const Complex<Real>& z, int j) const {
    const Complex<Real> pair = LoadPair(j);
    return {z.re * pair.re, z.im * pair.im};
  }

 private:
  using Place = typename Locator<kPort, Index>::Place;
  using Stored = TypeOf<kPort.element.precision>;
  static constexpr Space kSpace = kPort.space;
  static constexpr int kWidth = kPort.element.bytes() / sizeof(Stored);
  static constexpr bool kApart = Locator<kPort, Index>::kApart;

  static NDFFT_INLINE const Stored* First(const PortArguments& port,
                                          const Pointers& pointers,
                                          const Offsets<Index>& line) {
    if constexpr (kPort.supply == Supply::kSource) {
      return LineStart<Stored, kWidth>(pointers.source, line.source);
    } else if constexpr (kPort.supply == Supply::kFilter) {
      return LineStart<Stored, kWidth>(pointers.filter, line.filter);
    } else if constexpr (kPort.supply == Supply::kWindow) {
      return LineStart<Stored, kWidth>(pointers.window, 0);
    } else {
      return LineStart<Stored, kWidth>(port.table, line.table);
    }
  }

  static NDFFT_INLINE const Pair<Stored>* AsPairs(const Stored* address) {
    return reinterpret_cast<const Pair<Stored>*>(address);
  }

  NDFFT_INLINE Complex<Real> Entry(const Place& place) const {
    Complex<Real> z = {0, 0};
    const Index offset = locator_.Offset(place);
    if constexpr (kPort.element.parts == Parts::kInterleaved) {
      z = Cast<Real>(ReadTwo<kSpace>(AsPairs(real_) + offset));
    } else {
      z.re = static_cast<Real>(ReadOne<kSpace>(real_ + offset));
    }
    if constexpr (kPort.element.parts == Parts::kPlanar) {
      z.im = ReadOne<kSpace>(imag_ + locator_.ImagOffset(place));
    }
    return z;
  }

  NDFFT_INLINE Complex<Real> ChirpAt(const Place& place) const {
    if constexpr (!kPort.chirp) return {0, 0};
    return locator_.template Chirp<Real>(place.position);
  }

  Locator<kPort, Index> locator_;
  const Stored* real_;
  const Stored* imag_;
};

template <PortConfig kPort, typename Real, typename Index>
class Target {
 public:
  NDFFT_INLINE Target(const PortArguments& port, const Pointers& pointers,
                      const Offsets<Index>& line)
      : locator_(port, line),
        real_(LineStart<Stored, kWidth>(pointers.target, line.target)),
        imag_(LineStart<Stored, 1>(pointers.target_imag, line.target_imag)) {
    if constexpr (kPort.mirrored) {
      own_mirror_ = 2 * line.phase % static_cast<Index>(port.mirror) == 0;
    }
  }

  NDFFT_INLINE void Store(int point, Complex<Real> z) const {
    const Place place = locator_.Find(point);
    const Place imag = locator_.FindImag(point);
    if (!place.held && !imag.held) return;
    if (own_mirror_ && locator_.IsMirrored(place)) return;
    if constexpr (kPort.chirp) {
      z = Conj(z) * locator_.template Chirp<Real>(place.position);
    }
    if constexpr (kPort.conjugate) z = Conj(z);
    z = locator_.TreatEdges(z, place.position);
    if (place.held) SetEntry(place, z);
    if constexpr (Locator<kPort, Index>::kApart) {
      if (imag.held) SetEntry(imag, {z.im, 0});
    }
  }

  // The parts of `z` are real points 2 j and 2 j + 1.
  NDFFT_INLINE void StorePair(int j, const Complex<Real>& z) const {
    if constexpr (kPort.paired) {
      const Place place = locator_.Find(2 * j);
      if (place.held) WriteTwo<kSpace>(AsPairs(real_ + place.entry), z);
    } else {
      Store(2 * j, {z.re, 0});
      Store(2 * j + 1, {z.im, 0});
    }
  }

  // Stores entries 2 j and 2 j + 1, given the line's points in shared memory.
  NDFFT_INLINE void Gather(int j, const Real* reals) const {
    WriteTwo<kSpace>(AsPairs(real_) + j,
                     Complex<Real>{Fetch<0>(j, reals), Fetch<1>(j, reals)});
  }

 private:
  using Place = typename Locator<kPort, Index>::Place;
  using Stored = TypeOf<kPort.element.precision>;
  static constexpr Space kSpace = kPort.space;
  static constexpr int kWidth = kPort.element.bytes() / sizeof(Stored);

  static NDFFT_INLINE Pair<Stored>* AsPairs(Stored* address) {
    return reinterpret_cast<Pair<Stored>*>(address);
  }

  // Entry 2 j + kParity.
  template <int kParity>
  static NDFFT_INLINE Real Fetch(int j, const Real* reals) {
    constexpr int kSplit = kPort.gather.split;
    constexpr Strand kFirst = kPort.gather.strands[0];
    constexpr Strand kSecond = kPort.gather.strands[1];
    const int i = kSplit == 0 ? j : 2 * j + kParity;
    const bool second = kSplit == 0 ? kParity == 1 : i >= kSplit;
    const Real x =
        Read<Space::kShared>(reals + (second ? kSecond.base + kSecond.slope * i
                                             : kFirst.base + kFirst.slope * i));
    return (second ? kSecond.negated : kFirst.negated) ? -x : x;
  }

  NDFFT_INLINE void SetEntry(const Place& place, Complex<Real> z) const {
    z = locator_.Signed(z, place);
    const Index offset = locator_.Offset(place);
    if constexpr (kPort.element.parts == Parts::kInterleaved) {
      WriteTwo<kSpace>(AsPairs(real_) + offset, z);
    } else if constexpr (kPort.element.parts == Parts::kPower) {
      WriteOne<kSpace>(real_ + offset, z.re * z.re + z.im * z.im);
    } else {
      WriteOne<kSpace>(real_ + offset, z.re);
    }
    if constexpr (kPort.element.parts == Parts::kPlanar) {
      WriteOne<kSpace>(imag_ + locator_.ImagOffset(place), z.im);
    }
  }

  Locator<kPort, Index> locator_;
  Stored* real_;
  Stored* imag_;
  bool own_mirror_ = false;
};

}  // namespace ndfft::gpu

#endif  // NDFFT_FFT_CUDA_KERNEL_PORT_H_
