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
  NDFFT_INLINE Odometer(unsigned thread, unsigned turn, unsigned threads)
      : low_(thread), turn_(turn), step_(threads) {}

  NDFFT_INLINE int Take(unsigned extent) {
    if (step_ % extent != 0 && extent % step_ == 0) {
      const unsigned turns = extent / step_;
      const unsigned digit = low_ + turn_ % turns * step_;
      *this = Odometer(0, turn_ / turns, 1);
      return static_cast<int>(digit);
    }
    if (step_ % extent != 0) *this = Odometer(low_ + turn_ * step_, 0, 0);
    const unsigned digit = low_ % extent;
    *this = Odometer(low_ / extent, turn_, step_ / extent);
    return static_cast<int>(digit);
  }

 private:
  unsigned low_;  // Less than step_, unless that is 0.
  unsigned turn_;
  unsigned step_;
};

// A position on each axis.
using Point = Array<int, kMostAxes>;

// The digits that a walk leaves out are zero.
template <SlabConfig kConfig, bool kInHead>
class Spot {
 public:
  // `thread` is one of `kThreads` that share the walk.
  template <Walk kWalk, int kThreads>
  static NDFFT_INLINE Spot Find(unsigned thread, int turn, int part) {
    constexpr int kCount = kWalk.count;
    Spot spot;
    Odometer odometer(thread, turn, kThreads);
    Unroll<kWalk.size>([&](auto i) NDFFT_INLINE_LAMBDA {
      constexpr int kDigit = kWalk.digits[i.value];
      constexpr int kExtent = kWalk.extents[i.value];
      spot.digits_[kDigit] = odometer.Take(kExtent);
    });
    spot.lane_ = part * kBlockLanes + spot.digits_[kLane];
    spot.exists_ = ((turn + 1) * kThreads <= kCount ||
                    static_cast<int>(thread) + turn * kThreads < kCount) &&
                   (kLanes % kBlockLanes == 0 || spot.lane_ < kLanes);
    if constexpr (kCut > 0) spot.SpellLane();
    return spot;
  }

  NDFFT_INLINE bool exists() const { return exists_; }

  NDFFT_INLINE Point Sample() const {
    return Position([](Digit digit, bool) { return digit.sample; });
  }

  NDFFT_INLINE Point Bin() const {
    return Position([](Digit digit, bool) { return digit.bin; });
  }

  // An entry of the target that its slab will overwrite.
  NDFFT_INLINE Point Parked() const {
    Point point = Position(
        [](Digit digit, bool in_head) { return in_head ? 0 : digit.sample; });
    const Point slab = Position(
        [](Digit digit, bool in_head) { return in_head ? digit.bin : 0; });
    Unroll<kConfig.axes>([&](auto a) NDFFT_INLINE_LAMBDA {
      constexpr int kSlabs = kConfig.Points(a.value, kCut);
      point.at[a] = point.at[a] * kSlabs + slab.at[a];
    });
    return point;
  }

  // The part of the sample's position that the stages after `kStage` take.
  template <int kStage>
  NDFFT_INLINE int Phase() const {
    constexpr int kAxis = kConfig.digits[kStage].axis;
    return Sum<kStage + 1, kEnd>([](Digit digit, bool) {
      return digit.axis == kAxis ? digit.sample : 0;
    });
  }

  // Its offset in the block's shared memory.
  NDFFT_INLINE int Shared() const {
    return digits_[kLane] * kLaneStride +
           Sum<kInHead ? 0 : kCut, kInHead ? kCut : kEnd>(
               [](Digit digit, bool) { return digit.shared; });
  }

  // Its offset within a slab in shared memory.
  NDFFT_INLINE int InSlab() const {
    return Sum<kCut, kEnd>([](Digit digit, bool) { return digit.shared; });
  }

  NDFFT_INLINE int InRing() const {
    constexpr int kPitch = kConfig.ring_pitch();
    const auto flat = [](Digit digit, bool) { return digit.flat; };
    return kInHead ? Sum<0, kCut>(flat) * kPitch + lane_
                   : Slab() * kPitch + Sum<kCut, kEnd>(flat);
  }

  // What a bin on one axis adds to an offset in the body's shared memory.
  template <int kAxis>
  static NDFFT_INLINE int SharedAlong(unsigned bin) {
    unsigned offset = 0;
    ForDigits<kCut, kEnd>([&](int, Digit digit) NDFFT_INLINE_LAMBDA {
      if (digit.axis != kAxis) return;
      offset += bin / digit.bin % digit.radix * digit.shared;
    });
    return static_cast<int>(offset);
  }

  // The offset in shared memory of `bin`, which lies in the slab that is the
  // mirror image of this one.
  NDFFT_INLINE int SharedInMirror(const Point& bin) const {
    constexpr SlabOrder kOrder = OrderOfSlabs(kConfig);
    const bool beside = kOrder.HasNeighbouringImage(lane_);
    int offset = (digits_[kLane] ^ (beside ? 1 : 0)) * kLaneStride;
    Unroll<kConfig.axes>([&](auto a) NDFFT_INLINE_LAMBDA {
      offset += SharedAlong<a.value>(bin.at[a]);
    });
    return offset;
  }

 private:
  static constexpr int kCut = kConfig.head_stages;
  static constexpr int kEnd = kConfig.stages + 1;
  static constexpr Half kHalf = kInHead ? kConfig.head : kConfig.body;
  static constexpr int kLanes = kHalf.lanes;
  static constexpr int kBlockLanes = kHalf.block_lanes;
  static constexpr int kLaneStride = kHalf.shared;

  template <int kFirst, int kLimit>
  static NDFFT_INLINE void ForDigits(const auto& body) {
    Unroll<kLimit - kFirst, kFirst>([&](auto d) NDFFT_INLINE_LAMBDA {
      constexpr Digit kDigit = kConfig.digits[d.value];
      body(d.value, kDigit);
    });
  }

  NDFFT_INLINE int Slab() const {
    constexpr bool kReal = kConfig.real();
    constexpr SlabOrder kOrder = OrderOfSlabs(kConfig);
    return kReal ? kOrder.SlabOf(lane_) : lane_;
  }

  // Fills in the other half's digits.
  NDFFT_INLINE void SpellLane() {
    const unsigned number = kInHead ? lane_ : Slab();
    ForDigits<kInHead ? kCut : 0, kInHead ? kEnd : kCut>(
        [&](int d, Digit digit) NDFFT_INLINE_LAMBDA {
          const int extent = kInHead ? digit.live : digit.radix;
          digits_[d] = static_cast<int>(number / digit.flat % extent);
        });
  }

  template <int kFirst, int kLimit>
  NDFFT_INLINE int Sum(const auto& weight) const {
    int sum = 0;
    ForDigits<kFirst, kLimit>([&](int d, Digit digit) NDFFT_INLINE_LAMBDA {
      sum += digits_[d] * weight(digit, d < kCut);
    });
    return sum;
  }

  NDFFT_INLINE Point Position(const auto& weight) const {
    Point point = {};
    ForDigits<0, kEnd>([&](int d, Digit digit) NDFFT_INLINE_LAMBDA {
      point.at[digit.axis] += digits_[d] * weight(digit, d < kCut);
    });
    return point;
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
