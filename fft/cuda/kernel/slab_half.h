// The head or the body of the slab kernel, in one block.

#ifndef NDFFT_FFT_CUDA_KERNEL_SLAB_HALF_H_
#define NDFFT_FFT_CUDA_KERNEL_SLAB_HALF_H_

#include "ndfft/fft/cuda/kernel/slab_config.h"
#include "ndfft/fft/cuda/kernel/slab_end.h"
#include "ndfft/fft/cuda/kernel/slab_pairs.h"
#include "ndfft/fft/cuda/kernel/spot.h"
#include "ndfft/fft/cuda/kernel/twiddles.h"
#include "ndfft/fft/cuda/kernel/values.h"
#include "ndfft/fft/math/butterfly.h"

namespace ndfft::gpu {

template <const SlabConfig& kConfig, bool kInHead>
class HalfRunner {
 public:
  NDFFT_INLINE explicit HalfRunner(const SlabJob& job) : job_(job) {}

  // Calls `loading` before any store, once the first loads are under way, and
  // `loaded` when the thread has all that it needs from outside the block.
  NDFFT_INLINE void Run(const auto& loading, const auto& loaded) const {
    RunStep<kBackwards ? kLast : kFirst>(loading, loaded);
    RunLaterSteps(Range<kLast - kFirst, 1>());
  }

 private:
  using Real = TypeOf<kConfig.precision>;
  using Value = Complex<Real>;
  using Here = Spot<kConfig, kInHead>;
  template <int kAxis>
  using Source = Cursor<kConfig, kConfig.source, true, kAxis>;
  template <int kAxis>
  using Target = Cursor<kConfig, kConfig.target, false, kAxis>;

  static constexpr bool kBackwards = kConfig.backwards;
  static constexpr bool kReal = kConfig.real();
  static constexpr Route kRoute = kConfig.route;
  static constexpr int kCut = kConfig.head_stages;
  static constexpr int kStages = kConfig.stages;
  // The steps are the stages, and then the pairing of a real tile's bins.
  static constexpr int kFirst = kInHead ? 0 : kCut;
  static constexpr int kLast = kInHead ? kCut - 1 : kStages - (kReal ? 0 : 1);

  template <int... kDone>
  NDFFT_INLINE void RunLaterSteps(Indices<kDone...>) const {
    ((Barrier(), RunStep<kBackwards ? kLast - kDone : kFirst + kDone>(
                     Nothing(), Nothing())),
     ...);
  }

  template <int kStep>
    requires(kStep == kStages)
  NDFFT_INLINE void RunStep(const auto& loading, const auto&) const {
    PairBins<kConfig>(job_, loading);
  }

  template <int kStage>
    requires(kStage < kStages)
  NDFFT_INLINE void RunStep(const auto& loading, const auto& loaded) const {
    constexpr int kRadix = kConfig.digits[kStage].radix;
    constexpr bool kFromAfar = kStage == (kBackwards ? kLast : kFirst) &&
                               (kInHead || kRoute != Route::kCluster);
    TakeTurns<Here, Value, kConfig.Butterflies(kStage), kConfig.threads, kRadix,
              kFromAfar ? kConfig.held : 1>(
        ThreadIndex(), job_.part,
        [&](const Here& spot, Value* x) NDFFT_INLINE_LAMBDA {
          NDFFT_UNROLL
          for (int r = 0; r < kRadix; ++r) x[r] = {0, 0};
          Move<kStage, /*kLoad=*/true>(spot, x);
        },
        [&](const Here& spot, Value* x) NDFFT_INLINE_LAMBDA {
          if constexpr (kBackwards) Twiddle<kStage>(spot, x);
          internal::Butterfly<kRadix, Real>(x);
          if constexpr (!kBackwards) Twiddle<kStage>(spot, x);
        },
        [&](const Here& spot, Value* x)
            NDFFT_INLINE_LAMBDA { Move<kStage, /*kLoad=*/false>(spot, x); },
        loading, loaded);
  }

  template <int kStage>
  NDFFT_INLINE void Twiddle(const Here& spot, Value* x) const {
    constexpr Digit kDigit = kConfig.digits[kStage];
    constexpr int kPhases = kDigit.sample;
    constexpr int kTable = kDigit.twiddles;
    if constexpr (kPhases > 1) {
      const auto* column =
          static_cast<const Pair<Real>*>(job_.arguments.twiddles) +
          spot.template Phase<kStage>();
      const auto root = [&](int r) NDFFT_INLINE_LAMBDA {
        return ReadTable<Real>(column, kTable + (r - 1) * kPhases);
      };
      MultiplyByRoots<kDigit.radix, true>(x, root, root);
    }
  }

  // Loads or stores the points of one butterfly.
  template <int kStage, bool kLoad>
  NDFFT_INLINE void Move(const Here& spot, Value* x) const {
    constexpr Digit kDigit = kConfig.digits[kStage];
    constexpr bool kBins = kLoad == kBackwards;
    constexpr int kCount = kBins ? kDigit.radix : kDigit.live;
    constexpr bool kAtEdge = kStage == (kBins ? kLast : kFirst);
    constexpr bool kAtCut = kAtEdge && kCut > 0 && kBins == kInHead;
    if constexpr (kAtEdge && !kAtCut) {
      MoveEntries<kDigit.axis, kLoad, kCount>(
          kBins ? spot.Bin() : spot.Sample(),
          internal::Constant<kBins ? kDigit.bin : kDigit.sample>(), x);
    } else if constexpr (kAtCut && kRoute == Route::kTarget) {
      constexpr int kStep =
          kInHead ? kDigit.bin * kConfig.ParkedSlab(kDigit.axis)
                  : kDigit.sample * kConfig.ParkedPoint(kDigit.axis);
      const Cursor<kConfig, kConfig.parking(), false, kDigit.axis> at(
          job_, spot.Parked());
      NDFFT_UNROLL
      for (int r = 0; r < kCount; ++r) {
        if constexpr (kLoad) x[r] = at.Load(r * kStep);
        if constexpr (!kLoad) at.Store(r * kStep, x[r]);
      }
    } else if constexpr (kAtCut && kRoute == Route::kRing) {
      constexpr int kStep = kDigit.flat * (kInHead ? kConfig.ring_pitch() : 1);
      MoveCells<Space::kRing, kLoad, kCount>(Cells(job_.ring) + spot.InRing(),
                                             kStep, x);
    } else if constexpr (kAtCut && kInHead) {
      NDFFT_UNROLL
      for (int slab = 0; slab < kCount; ++slab) {
        MoveInCluster<kLoad>(slab, spot.InSlab(), x[slab]);
      }
    } else {
      constexpr int kStep = kDigit.shared;
      MoveCells<Space::kShared, kLoad, kCount>(
          Cells(SharedMemory()) + spot.Shared(), kStep, x);
    }
  }

  template <int kAxis, bool kLoad, int kCount>
  NDFFT_INLINE void MoveEntries(const Point& first, int step, Value* x) const {
    if constexpr (kLoad) {
      const Source<kAxis> source(job_, first);
      NDFFT_UNROLL
      for (int r = 0; r < kCount; ++r) {
        x[r] = source.Load(r * step);
      }
    } else {
      const Target<kAxis> target(job_, first);
      NDFFT_UNROLL
      for (int r = 0; r < kCount; ++r) {
        target.Store(r * step, ScaledFor<kConfig>(job_, x[r]));
      }
    }
  }

  template <Space kSpace, bool kLoad, int kCount>
  static NDFFT_INLINE void MoveCells(Pair<Real>* first, int step, Value* x) {
    NDFFT_UNROLL
    for (int r = 0; r < kCount; ++r) {
      if constexpr (kLoad) x[r] = ReadTwo<kSpace>(first + r * step);
      if constexpr (!kLoad) WriteTwo<kSpace>(first + r * step, x[r]);
    }
  }

  static NDFFT_INLINE Pair<Real>* Cells(void* memory) {
    return static_cast<Pair<Real>*>(memory);
  }

  template <bool kLoad>
  static NDFFT_INLINE void MoveInCluster(int slab, int point, Value& z) {
    constexpr Half kBody = kConfig.body;
    const int lane = kReal ? SlabOrder::LaneAlong(slab, kBody.lanes) : slab;
    const unsigned block = lane / kBody.block_lanes;
    const int index = lane % kBody.block_lanes * kBody.shared + point;
    if constexpr (kLoad) {
      z = ReadTwo<Space::kCluster>(Cells(SharedMemoryOf(block)) + index);
    } else {
      Post(block, index, z.re, z.im);
    }
  }

  const SlabJob& job_;
};

}  // namespace ndfft::gpu

#endif  // NDFFT_FFT_CUDA_KERNEL_SLAB_HALF_H_
