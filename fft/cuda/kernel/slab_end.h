// The slab kernel's loads and stores of a tensor.

#ifndef NDFFT_FFT_CUDA_KERNEL_SLAB_END_H_
#define NDFFT_FFT_CUDA_KERNEL_SLAB_END_H_

#include "ndfft/fft/cuda/kernel/arguments.h"
#include "ndfft/fft/cuda/kernel/lines.h"
#include "ndfft/fft/cuda/kernel/slab_config.h"
#include "ndfft/fft/cuda/kernel/spot.h"
#include "ndfft/fft/cuda/kernel/values.h"

namespace ndfft::gpu {

// What a block does in the head or the body: one part of the lanes of one tile.
struct SlabJob {
  const LoopArguments* outer;
  const SlabArguments& arguments;
  const TileArguments& tiles;
  Pointers pointers;  // To the tile, if that is one item.
  void* ring;         // The tile's slot.
  int tile;
  int part;
};

template <const SlabConfig& kConfig>
NDFFT_INLINE Pointers PointersAt(int tile, Pointers at,
                                 const LoopArguments* outer) {
  if constexpr (kConfig.items() == 1) {
    const auto by =
        OffsetsOf<kConfig.outer_loops>(IndexOf<kConfig.wide>{tile}, outer);
    constexpr Int64 kIn = kConfig.source.element.bytes();
    constexpr Int64 kOut = kConfig.target.element.bytes();
    at.source = static_cast<const char*>(at.source) + by.source * kIn;
    at.source_imag =
        static_cast<const char*>(at.source_imag) + by.source_imag * kIn;
    at.target = static_cast<char*>(at.target) + by.target * kOut;
    at.target_imag = static_cast<char*>(at.target_imag) + by.target_imag * kOut;
  }
  return at;
}

template <const SlabConfig& kConfig, typename Real>
NDFFT_INLINE Complex<Real> ScaledFor(const SlabJob& job,
                                     const Complex<Real>& z) {
  if constexpr (!kConfig.scaled) return z;
  return Scaled(z, As<Real>(job.arguments.scale));
}

// A point of the source or the target, and those after it along `kAxis`. A
// point of a real tensor is two entries of the halved axis.
template <const SlabConfig& kConfig, EndConfig kEnd, bool kIsSource, int kAxis>
class Cursor {
 public:
  using Real = TypeOf<kConfig.precision>;
  using Value = Complex<Real>;

  NDFFT_INLINE Cursor(const SlabJob& job, const Point& point)
      : end_(kIsSource ? job.arguments.source : job.arguments.target),
        point_(point) {
    constexpr int kItems = kConfig.items();
    Index real = 0;
    Index imag = 0;
    if constexpr (kItems > 1) {
      const Index item = Index{job.tile} * kItems + point.at[kItemAxis];
      exists_ = item < static_cast<Index>(job.tiles.items);
      const auto outer = OffsetsOf<kConfig.outer_loops>(item, job.outer);
      real = kIsSource ? outer.source : outer.target;
      imag = kIsSource ? outer.source_imag : outer.target_imag;
    }
    if constexpr (kPacked) point_.at[kHalved] *= 2;
    entries_ = EntriesOf(point_, Range<kConfig.axes>());
    NDFFT_UNROLL
    for (int a = 0; a < kConfig.axes; ++a) {
      if (a == kItemAxis) continue;
      real += entries_.at[a] * Stride(a);
      imag += entries_.at[a] * static_cast<Index>(end_.imag_strides[a]);
      if (a != kAxis) exists_ &= IsWithin(a, 0, 0);
    }
    const Pointers& at = job.pointers;
    real_ = AsStored(kIsSource ? at.source : at.target) + Int64{real} * kWidth;
    imag_ = AsStored(kIsSource ? at.source_imag : at.target_imag) + imag;
  }

  NDFFT_INLINE Value Load(int step) const {
    Value z = {0, 0};
    if (!HoldsFirst(step)) return z;
    if constexpr (kOneAccess) {
      z = Cast<Real>(
          ReadTwo<kSpace>(reinterpret_cast<Pair<Stored>*>(First(step))));
    } else {
      z.re = ReadOne<kSpace>(First(step));
      if (HoldsSecond(step)) z.im = ReadOne<kSpace>(Second(step));
    }
    return kConjugate ? Conj(z) : z;
  }

  NDFFT_INLINE void Store(int step, Value z) const {
    if (!HoldsFirst(step)) return;
    if constexpr (kConjugate) z = Conj(z);
    if constexpr (kOneAccess) {
      WriteTwo<kSpace>(reinterpret_cast<Pair<Stored>*>(First(step)), z);
    } else {
      WriteOne<kSpace>(First(step), z.re);
      if (HoldsSecond(step)) WriteOne<kSpace>(Second(step), z.im);
    }
  }

 private:
  using Stored = TypeOf<kEnd.element.precision>;
  using Index = IndexOf<kConfig.wide>;

  static constexpr Space kSpace = kEnd.space;
  static constexpr int kItemAxis = kConfig.item_axis;
  static constexpr int kHalved = kConfig.halved;
  static constexpr int kBounded = kEnd.bounded;
  static constexpr bool kConjugate = kEnd.conjugate;
  static constexpr bool kPaired = kEnd.paired;
  static constexpr bool kPacked = kEnd.element.parts == Parts::kReal;
  static constexpr int kWidth = kEnd.element.bytes() / sizeof(Stored);
  static constexpr bool kOneAccess = kPaired || kWidth == 2;
  static constexpr int kEntries = kPacked && kAxis == kHalved ? 2 : 1;

  static NDFFT_INLINE Stored* AsStored(const void* address) {
    return static_cast<Stored*>(const_cast<void*>(address));
  }

  NDFFT_INLINE Index Stride(int axis) const {
    if (kPaired && axis == kHalved) return 1;
    return static_cast<Index>(end_.strides[axis]);
  }

  template <int kAlong>
  static NDFFT_INLINE int EntryOf(int position) {
    constexpr int kShift = kEnd.shifts[kAlong];
    constexpr int kLength =
        kConfig.Points(kAlong) * (kPacked && kAlong == kHalved ? 2 : 1);
    const bool wraps = kShift != 0 && position >= kLength - kShift;
    return position + (wraps ? kShift - kLength : kShift);
  }

  template <int... a>
  static NDFFT_INLINE Point EntriesOf(const Point& point, Indices<a...>) {
    if constexpr (((kEnd.shifts[a] == 0) && ...)) {
      return point;
    } else {
      return {{EntryOf<a>(point.at[a])...}};
    }
  }

  // How many entries lie between the first point and a later one.
  NDFFT_INLINE int Distance(int step) const {
    if constexpr (kEnd.shifts[kAxis] == 0) {
      return step * kEntries;
    } else {
      return EntryOf<kAxis>(point_.at[kAxis] + step * kEntries) -
             entries_.at[kAxis];
    }
  }

  // Whether a point has an entry on `axis`, `further` on from its first.
  NDFFT_INLINE bool IsWithin(int axis, int step, int further) const {
    if ((kBounded >> axis & 1) == 0) return true;
    if (axis == kAxis) further += Distance(step);
    return entries_.at[axis] < end_.entries[axis] - further;
  }

  NDFFT_INLINE bool HoldsFirst(int step) const {
    return exists_ & IsWithin(kAxis, step, 0);
  }

  NDFFT_INLINE bool HoldsSecond(int step) const {
    if constexpr (kPacked) return IsWithin(kHalved, step, 1);
    return true;
  }

  // The two parts of a point.
  NDFFT_INLINE Stored* First(int step) const {
    return real_ + Int64{Stride(kAxis)} * (Distance(step) * kWidth);
  }

  NDFFT_INLINE Stored* Second(int step) const {
    if constexpr (kPacked) return First(step) + Stride(kHalved);
    return imag_ +
           Int64{static_cast<Index>(end_.imag_strides[kAxis])} * Distance(step);
  }

  const EndArguments& end_;
  Point point_;
  Point entries_;  // Of the first point.
  Stored* real_;
  Stored* imag_;
  bool exists_ = true;
};

}  // namespace ndfft::gpu

#endif  // NDFFT_FFT_CUDA_KERNEL_SLAB_END_H_
