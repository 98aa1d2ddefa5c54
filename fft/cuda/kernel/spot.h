// Which digits of a tile a thread works on, and what follows from them.

#ifndef NDFFT_FFT_CUDA_KERNEL_SPOT_H_
#define NDFFT_FFT_CUDA_KERNEL_SPOT_H_

#include "ndfft/fft/cuda/kernel/arguments.h"
#include "ndfft/fft/cuda/kernel/slab_config.h"
#include "ndfft/fft/cuda/kernel/values.h"

namespace ndfft::gpu {

// Takes the digits off thread + turn * threads, lowest first. It keeps the two
// terms apart for as long as it can, so that the turns of an unrolled loop
// share their divisions and differ by constants.
class Odometer {
 public:
  NDFFT_INLINE Odometer(unsigned thread, unsigned turn)
      : low_(thread), turn_(turn) {}

  // What a turn adds to the rest of the number when `taken` digits are off. It
  // is 0 once the terms are joined.
  static constexpr int Step(const Walk& walk, int threads, int taken) {
    int step = threads;
    for (int i = 0; i < taken; ++i) {
      const int extent = walk.extents[i];
      step = step % extent == 0 ? step / extent : extent % step == 0 ? 1 : 0;
    }
    return step;
  }

  template <unsigned kStep, unsigned kExtent>
  NDFFT_INLINE int Take() {
    unsigned number = low_;
    if constexpr (kStep % kExtent == 0) {
      low_ /= kExtent;
    } else if constexpr (kExtent % kStep == 0) {
      number += turn_ % (kExtent / kStep) * kStep;
      turn_ /= kExtent / kStep;
      low_ = 0;
      return static_cast<int>(number);
    } else {
      number += turn_ * kStep;
      low_ = number / kExtent;
    }
    return static_cast<int>(number % kExtent);
  }

 private:
  unsigned low_;  // Less than the step, unless that is 0.
  unsigned turn_;
};

// A position on each axis.
using Point = Array<int, kMostAxes>;

// The digits that a walk leaves out are zero. Sums over digits expand packs,
// which NVRTC compiles much faster than loops or lambdas.
template <const SlabConfig& kConfig, bool kInHead>
class Spot {
 public:
  // `thread` is one of `kThreads` that share the walk.
  template <Walk kWalk, int kThreads>
  static NDFFT_INLINE Spot Find(unsigned thread, int turn, int part) {
    constexpr int kCount = kWalk.count;
    Spot spot;
    spot.Read<kWalk, kThreads>(Odometer(thread, turn), Range<kWalk.size>());
    spot.lane_ = part * kBlockLanes + spot.digits_[kLane];
    spot.exists_ = ((turn + 1) * kThreads <= kCount ||
                    static_cast<int>(thread) + turn * kThreads < kCount) &&
                   (kLanes % kBlockLanes == 0 || spot.lane_ < kLanes);
    if constexpr (kCut > 0) spot.SpellLane(Digits<!kInHead>());
    return spot;
  }

  NDFFT_INLINE bool exists() const { return exists_; }

  NDFFT_INLINE Point Sample() const {
    return Position<&Digit::sample>(Range<kEnd>());
  }

  NDFFT_INLINE Point Bin() const {
    return Position<&Digit::bin>(Range<kEnd>());
  }

  // An entry of the target that the later half will overwrite.
  NDFFT_INLINE Point Parked() const {
    return Interleaved(Position<&Digit::sample>(Digits<false>()),
                       Position<&Digit::bin>(Digits<true>()),
                       Range<kConfig.axes>());
  }

  // The part of the sample's position that the stages after `kStage` take.
  template <int kStage>
  NDFFT_INLINE int Phase() const {
    constexpr int kAxis = kConfig.digits[kStage].axis;
    using Later = Range<kEnd - kStage - 1, kStage + 1>;
    return Position<&Digit::sample>(Later()).at[kAxis];
  }

  // Its offset in the block's shared memory.
  NDFFT_INLINE int Shared() const {
    return digits_[kLane] * kLaneStride +
           Sum<&Digit::shared>(Digits<kInHead>());
  }

  // Its offset within a slab in shared memory.
  NDFFT_INLINE int InSlab() const {
    return Sum<&Digit::shared>(Digits<false>());
  }

  NDFFT_INLINE int InRing() const {
    constexpr int kPitch = kConfig.ring_pitch();
    const int own = Sum<&Digit::flat>(Digits<kInHead>());
    if constexpr (kInHead) return own * kPitch + lane_;
    if constexpr (!kInHead) return Slab() * kPitch + own;
  }

  // What a bin on one axis adds to an offset in the body's shared memory.
  template <int kAxis>
  static NDFFT_INLINE int SharedAlong(unsigned bin) {
    Point point = {};
    point.at[kAxis] = static_cast<int>(bin);
    return SharedAt(point, Digits<false>());
  }

  // The offset in shared memory of `bin`, which lies in the slab that is the
  // mirror image of this one.
  NDFFT_INLINE int SharedInMirror(const Point& bin) const {
    constexpr SlabOrder kOrder = OrderOfSlabs(kConfig);
    const bool beside = kOrder.HasNeighbouringImage(lane_);
    return (digits_[kLane] ^ (beside ? 1 : 0)) * kLaneStride +
           SharedAt(bin, Digits<false>());
  }

 private:
  static constexpr int kCut = kConfig.head_stages;
  static constexpr int kEnd = kConfig.stages + 1;
  static constexpr Half kHalf = kInHead ? kConfig.head : kConfig.body;
  static constexpr int kLanes = kHalf.lanes;
  static constexpr int kBlockLanes = kHalf.block_lanes;
  static constexpr int kLaneStride = kHalf.shared;

  template <bool kOfHead>
  using Digits = Range<kOfHead ? kCut : kEnd - kCut, kOfHead ? 0 : kCut>;

  template <Walk kWalk, int kThreads, int... i>
  NDFFT_INLINE void Read([[maybe_unused]] Odometer odometer, Indices<i...>) {
    ((digits_[kFixed<kWalk.digits[i]>] =
          odometer
              .Take<Odometer::Step(kWalk, kThreads, i), kWalk.extents[i]>()),
     ...);
  }

  NDFFT_INLINE int Slab() const {
    constexpr bool kReal = kConfig.real();
    constexpr SlabOrder kOrder = OrderOfSlabs(kConfig);
    return kReal ? kOrder.SlabOf(lane_) : lane_;
  }

  // Fills in the other half's digits.
  template <int... d>
  NDFFT_INLINE void SpellLane(Indices<d...>) {
    constexpr auto kExtent = kInHead ? &Digit::live : &Digit::radix;
    const unsigned number = kInHead ? lane_ : Slab();
    ((digits_[d] = static_cast<int>(number / kFixed<kConfig.digits[d].flat> %
                                    kFixed<kConfig.digits[d].*kExtent>)),
     ...);
  }

  template <int Digit::* kWeight, int... d>
  NDFFT_INLINE int Sum(Indices<d...>) const {
    return (0 + ... + (digits_[d] * kFixed<kConfig.digits[d].*kWeight>));
  }

  template <int Digit::* kWeight, int... d>
  NDFFT_INLINE Point Position(Indices<d...>) const {
    Point point = {};
    ((point.at[kFixed<kConfig.digits[d].axis>] +=
      digits_[d] * kFixed<kConfig.digits[d].*kWeight>),
     ...);
    return point;
  }

  template <int... a>
  static NDFFT_INLINE Point Interleaved(const Point& point, const Point& slab,
                                        Indices<a...>) {
    return {{(point.at[a] * kFixed<kConfig.ParkedPoint(a)> +
              slab.at[a] * kFixed<kConfig.ParkedSlab(a)>)...}};
  }

  template <int... d>
  static NDFFT_INLINE int SharedAt(const Point& bin, Indices<d...>) {
    return static_cast<int>(
        (0U + ... +
         (static_cast<unsigned>(bin.at[kFixed<kConfig.digits[d].axis>]) /
          kFixed<kConfig.digits[d].bin> % kFixed<kConfig.digits[d].radix> *
          kFixed<kConfig.digits[d].shared>)));
  }

  int digits_[kLane + 1] = {};
  int lane_ = 0;
  bool exists_ = true;
};

// A hook that does nothing.
struct Nothing {
  NDFFT_INLINE void operator()() const {}
};

template <typename Hook>
inline constexpr bool kIsNothing = false;
template <>
inline constexpr bool kIsNothing<Nothing> = true;

// Takes a thread's turns of a walk in batches, so that `kHeld` points are in
// flight. A turn calls load, work and store with its spot and its `kPoints`.
// All threads call one hook: `loading` after the first loads, or else `loaded`
// before the last stores.
template <typename Here, typename Value, Walk kWalk, int kThreads, int kPoints,
          int kHeld, typename Loading, typename Loaded>
NDFFT_INLINE void TakeTurns(unsigned thread, int part, const auto& load,
                            const auto& work, const auto& store,
                            const Loading& loading, const Loaded& loaded) {
  constexpr int kTurns = (kWalk.count - 1) / kThreads + 1;
  constexpr int kBatch = kHeld > kPoints && kTurns > 1 ? kHeld / kPoints : 1;
  constexpr int kBatches = (kTurns - 1) / kBatch + 1;
  NDFFT_UNROLL
  for (int batch = 0; batch < kBatches; ++batch) {
    Value x[kBatch][kPoints];
    Here spots[kBatch];
    NDFFT_UNROLL
    for (int i = 0; i < kBatch; ++i) {
      spots[i] = Here::template Find<kWalk, kThreads>(thread,
                                                      batch * kBatch + i, part);
    }
    const auto each = [&](const auto&... steps) NDFFT_INLINE_LAMBDA {
      NDFFT_UNROLL
      for (int i = 0; i < kBatch; ++i) {
        if (batch * kBatch + i < kTurns && spots[i].exists()) {
          (steps(spots[i], x[i]), ...);
        }
      }
    };
    // Steps under one condition need the fewest registers.
    if constexpr (!kIsNothing<Loaded>) {
      each(load);
      each(work);
      if (batch + 1 == kBatches) loaded();
      each(store);
    } else if constexpr (!kIsNothing<Loading> || kBatch > 1) {
      each(load);
      if (batch == 0) loading();
      each(work, store);
    } else {
      each(load, work, store);
    }
  }
}

}  // namespace ndfft::gpu

#endif  // NDFFT_FFT_CUDA_KERNEL_SPOT_H_
