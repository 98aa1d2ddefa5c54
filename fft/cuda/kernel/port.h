// The load and the store of one line. Padding, cropping, framing, conjugation,
// chirps and conversion all happen here, on the way through registers.

#ifndef NDFFT_FFT_CUDA_KERNEL_PORT_H_
#define NDFFT_FFT_CUDA_KERNEL_PORT_H_

#include "ndfft/fft/cuda/kernel/arguments.h"
#include "ndfft/fft/cuda/kernel/config.h"
#include "ndfft/fft/cuda/kernel/values.h"

namespace ndfft::gpu {

// Finds the entry that holds a point: Placement of fft/ir/pass.h.
template <PortConfig kPort, typename Index>
class Locator {
 public:
  struct Place {
    Index position;
    Index entry;
    bool stored;
    bool mirrored;
  };

  NDFFT_INLINE Locator(const PortArguments& port, const Offsets<Index>& line)
      : port_(port), phase_(line.phase), origin_(line.origin) {}

  NDFFT_INLINE Place Find(int point) const {
    const auto length = static_cast<Index>(port_.length);
    const auto head = static_cast<Index>(port_.head);
    Index p = point;
    if constexpr (kPort.split) p = p * static_cast<Index>(port_.step) + phase_;
    Place place = {p, p, point < kReach, false};
    if constexpr (kPort.mirrored) {
      place.mirrored = 2 * p > length;
      if (place.mirrored) place.entry = length - p;
    }
    if constexpr (kPort.shifted) place.entry -= static_cast<Index>(port_.first);
    if constexpr (kPort.framed) {
      const Index sample = place.entry + origin_;
      place.entry = sample < 0 ? -sample : sample;
      if (place.entry >= head) place.entry = 2 * (head - 1) - place.entry;
      if constexpr (kPort.bounded) place.stored &= p < length;
    } else if constexpr (kPort.tailed) {
      const auto tail = static_cast<Index>(port_.tail);
      const bool in_tail = p >= length - tail;
      place.stored &= p < head || (in_tail && p < length);
      if (in_tail) place.entry -= length - tail - head;
    } else if constexpr (kPort.bounded) {
      place.stored &= place.entry < head;
      if constexpr (kPort.shifted) place.stored &= place.entry >= 0;
    }
    return place;
  }

  // What the placement does to a value, on the way in and out alike.
  template <typename Real>
  NDFFT_INLINE Complex<Real> Adjust(Complex<Real> z, const Place& place) const {
    if constexpr (kPort.edged) {
      const Index p = place.position;
      if (p == 0 || 2 * p == static_cast<Index>(port_.length)) {
        z = {z.re * port_.edge_weight, 0};
      }
    }
    return place.mirrored ? Conj(z) : z;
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
  NDFFT_INLINE Complex<Real> Chirp(const Place& place) const {
    return ReadTable<Real>(port_.chirp, place.position);
  }

 private:
  static constexpr int kReach = kPort.reach;
  static constexpr int kStride = kPort.stride;

  const PortArguments& port_;
  Index phase_;
  Index origin_;
};

template <PortConfig kPort, typename Real, typename Index>
class Source {
 public:
  NDFFT_INLINE Source(const PortArguments& port, const Pointers& pointers,
                      const Offsets<Index>& line)
      : locator_(port, line),
        real_(static_cast<const Stored*>(pointers.source) +
              Int64{line.source} * kWidth),
        imag_(static_cast<const Stored*>(pointers.source_imag) +
              line.source_imag),
        window_(static_cast<const Real*>(pointers.window)) {}

  NDFFT_INLINE Complex<Real> Load(int point) const {
    const auto place = locator_.Find(point);
    Complex<Real> z = {0, 0};
    Complex<Real> factor = {0, 0};
    // Only loads are conditional, so that all of a line's are in flight at
    // once.
    if (place.stored) {
      if constexpr (kPort.element.parts == Parts::kInterleaved) {
        z = ReadTwo<kSpace>(AsPairs(real_) + locator_.Offset(place));
      } else {
        z.re = ReadOne<kSpace>(real_ + locator_.Offset(place));
      }
      if constexpr (kPort.element.parts == Parts::kPlanar) {
        z.im = ReadOne<kSpace>(imag_ + locator_.ImagOffset(place));
      }
    }
    if constexpr (kPort.framed) {
      z.re *= place.stored ? Read<Space::kGlobal>(window_ + place.position) : 0;
    }
    z = locator_.Adjust(z, place);
    if constexpr (kPort.conjugate) z = Conj(z);
    if constexpr (kPort.chirp) {
      if (place.stored) factor = locator_.template Chirp<Real>(place);
      z = z * factor;
    }
    return z;
  }

  // Real points 2 j and 2 j + 1, as one complex number.
  NDFFT_INLINE Complex<Real> LoadPair(int j) const {
    if constexpr (kPort.paired) {
      const auto place = locator_.Find(2 * j);
      if (!place.stored) return {0, 0};
      return ReadTwo<kSpace>(AsPairs(real_ + place.entry));
    } else {
      return {Load(2 * j).re, Load(2 * j + 1).re};
    }
  }

 private:
  using Stored = TypeOf<kPort.element.precision>;
  static constexpr Space kSpace = kPort.space;
  static constexpr int kWidth = kPort.element.bytes() / sizeof(Stored);

  static NDFFT_INLINE const Pair<Stored>* AsPairs(const Stored* address) {
    return reinterpret_cast<const Pair<Stored>*>(address);
  }

  Locator<kPort, Index> locator_;
  const Stored* real_;
  const Stored* imag_;
  const Real* window_;
};

template <PortConfig kPort, typename Real, typename Index>
class Target {
 public:
  NDFFT_INLINE Target(const PortArguments& port, const Pointers& pointers,
                      const Offsets<Index>& line)
      : locator_(port, line),
        real_(static_cast<Stored*>(pointers.target) +
              Int64{line.target} * kWidth),
        imag_(static_cast<Stored*>(pointers.target_imag) + line.target_imag) {
    if constexpr (kPort.mirrored) {
      own_mirror_ = 2 * line.phase % static_cast<Index>(port.mirror) == 0;
    }
  }

  NDFFT_INLINE void Store(int point, Complex<Real> z) const {
    const auto place = locator_.Find(point);
    if (!place.stored || (place.mirrored && own_mirror_)) return;
    if constexpr (kPort.chirp) {
      z = Conj(z) * locator_.template Chirp<Real>(place);
    }
    if constexpr (kPort.conjugate) z = Conj(z);
    z = locator_.Adjust(z, place);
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

  // The parts of `z` are real points 2 j and 2 j + 1.
  NDFFT_INLINE void StorePair(int j, const Complex<Real>& z) const {
    if constexpr (kPort.paired) {
      const auto place = locator_.Find(2 * j);
      if (place.stored) WriteTwo<kSpace>(AsPairs(real_ + place.entry), z);
    } else {
      Store(2 * j, {z.re, 0});
      Store(2 * j + 1, {z.im, 0});
    }
  }

 private:
  using Stored = TypeOf<kPort.element.precision>;
  static constexpr Space kSpace = kPort.space;
  static constexpr int kWidth = kPort.element.bytes() / sizeof(Stored);

  static NDFFT_INLINE Pair<Stored>* AsPairs(Stored* address) {
    return reinterpret_cast<Pair<Stored>*>(address);
  }

  Locator<kPort, Index> locator_;
  Stored* real_;
  Stored* imag_;
  bool own_mirror_ = false;
};

}  // namespace ndfft::gpu

#endif  // NDFFT_FFT_CUDA_KERNEL_PORT_H_
