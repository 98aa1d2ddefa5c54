// The complex DFT of a block's lines, by Stockham's algorithm.
//
// The lines live in registers, spread over their threads. A stage of radix R
// has n / R butterflies. Butterfly j takes points j + r n / R, multiplies them
// by twiddles, and hands its results to the next stage through shared memory.
// After the last stage it holds bins j + r n / R: the order needs no repair,
// and neighbouring threads touch neighbouring points at both ends.

#ifndef NDFFT_FFT_CUDA_KERNEL_STOCKHAM_H_
#define NDFFT_FFT_CUDA_KERNEL_STOCKHAM_H_

#include "ndfft/fft/cuda/kernel/config.h"
#include "ndfft/fft/cuda/kernel/lines.h"
#include "ndfft/fft/cuda/kernel/twiddles.h"
#include "ndfft/fft/cuda/kernel/values.h"
#include "ndfft/fft/math/butterfly.h"

namespace ndfft::gpu {

template <bool kNeeded>
NDFFT_INLINE void BarrierIf() {
  if constexpr (kNeeded) Barrier();
}

// The most points that a thread holds in any stage.
constexpr int HeldPoints(const SweepConfig& sweep) {
  int most = 1;
  for (int s = 0; s < sweep.stage_count; ++s) {
    const int per_turn = sweep.stages[s].radix * sweep.threads;
    const int held =
        (sweep.points + per_turn - 1) / per_turn * sweep.stages[s].radix;
    if (held > most) most = held;
  }
  return most;
}

template <const SweepConfig& kSweep, int kBlockThreads, typename Real>
class Stockham {
 public:
  NDFFT_INLINE explicit Stockham(const void* twiddles) : twiddles_(twiddles) {}

  template <bool kAcross>
  static NDFFT_INLINE Seat MySeat() {
    Seat seat = SeatOf(ThreadIndex(), kLines, kThreads, kAcross);
    seat.taken |= kLines * kThreads == kBlockThreads;
    // Nothing else bounds the rank, and every access would test its point.
    if constexpr (kAcross) Assume(ThreadIndex() < kBlockThreads);
    return seat;
  }

  template <int kStage>
  static NDFFT_INLINE Seat SeatIn() {
    return MySeat<kSweep.stages[kStage].across>();
  }

  // Calls body(j, x) for each of this thread's butterflies in a stage.
  template <int kStage>
  NDFFT_INLINE void ForButterflies(const auto& body) {
    Share<kPoints / kRadix<kStage>, kThreads>(
        SeatIn<kStage>(), [&](int turn, int j) NDFFT_INLINE_LAMBDA {
          body(j, held_ + turn * kRadix<kStage>);
        });
  }

  // Calls body(p, x) for each point that this thread holds before a stage, or
  // after it if it is a last one. It skips the first `kSkipped` of Held.
  template <int kStage, int kSkipped = 0>
  NDFFT_INLINE void ForPoints(const auto& body) {
    constexpr int kCount = kPoints / kRadix<kStage>;
    Share<kCount, kThreads>(
        SeatIn<kStage>(), [&](int turn, int j) NDFFT_INLINE_LAMBDA {
          NDFFT_UNROLL
          for (int r = 0; r < kRadix<kStage>; ++r) {
            if (turn + r * (kCount / kThreads) < kSkipped) continue;
            body(j + r * kCount, held_[turn * kRadix<kStage> + r]);
          }
        });
  }

  // Point rank + i * threads, if the threads divide the stage's butterflies.
  template <int kStage>
  NDFFT_INLINE Complex<Real>& Held(int i) {
    constexpr int kTurns = (kPoints / kRadix<kStage> - 1) / kThreads + 1;
    return held_[i % kTurns * kRadix<kStage> + i / kTurns];
  }

  // Runs these stages. `kSharedInUse` says that another thread may still be
  // reading shared memory.
  template <bool kSharedInUse, int kFirst, int... kLater>
  NDFFT_INLINE void Run(Indices<kFirst, kLater...>) {
    Combine<kFirst>();
    ((BarrierIf<kSharedInUse || kLater - 1 != kFirst>(), Send<kLater - 1>(),
      Barrier(), Receive<kLater - 1>(), Combine<kLater>()),
     ...);
  }

 private:
  static constexpr int kPoints = kSweep.points;
  static constexpr int kThreads = kSweep.threads;
  static constexpr int kLines = kSweep.lines;
  template <int kStage>
  static constexpr int kRadix = kSweep.stages[kStage].radix;
  template <int kStage>
  static constexpr unsigned kDone = kSweep.stages[kStage].done;

  // It has most of the code, which would compile again in ForButterflies.
  template <int kStage>
  NDFFT_INLINE void Combine() {
    constexpr int kCount = kPoints / kRadix<kStage>;
    constexpr int kTable = kSweep.stages[kStage].twiddles;
    const Seat seat = SeatIn<kStage>();
    if (!seat.taken) return;
    NDFFT_UNROLL
    for (int turn = 0; turn * kThreads < kCount; ++turn) {
      const int j = seat.rank + turn * kThreads;
      if ((turn + 1) * kThreads > kCount && j >= kCount) continue;
      Complex<Real>* x = held_ + turn * kRadix<kStage>;
      if constexpr (kDone<kStage> > 1) {
        const auto* column =
            static_cast<const Pair<Real>*>(twiddles_) + j % kDone<kStage>;
        const auto root = [&](int r) NDFFT_INLINE_LAMBDA {
          return ReadTable<Real>(column, kTable + (r - 1) * kDone<kStage>);
        };
        MultiplyByRoots<kRadix<kStage>, true>(x, root, root);
      }
      internal::Butterfly<kRadix<kStage>, Real>(x);
    }
  }

  // A line's part of the exchange after a stage.
  template <int kStage>
  static NDFFT_INLINE Pair<Real>* Row(const Seat& seat) {
    constexpr int kPitch = kSweep.stages[kStage].exchange.pitch;
    return static_cast<Pair<Real>*>(SharedMemory()) + seat.line * kPitch;
  }

  template <int kStage>
  NDFFT_INLINE void Send() {
    constexpr int kStep = kDone<kStage>;
    constexpr int kPadded =
        kStep * kRadix<kStage> + kSweep.stages[kStage].exchange.pad;
    Pair<Real>* row = Row<kStage>(SeatIn<kStage>());
    ForButterflies<kStage>([&](int j, Complex<Real>* x) NDFFT_INLINE_LAMBDA {
      Pair<Real>* first =
          row + (j / kDone<kStage> * kPadded + j % kDone<kStage>);
      NDFFT_UNROLL
      for (int r = 0; r < kRadix<kStage>; ++r) {
        WriteTwo<Space::kShared>(first + r * kStep, x[r]);
      }
    });
  }

  template <int kStage>
  NDFFT_INLINE void Receive() {
    constexpr unsigned kRun = kDone<kStage + 1>;
    constexpr int kPad = kSweep.stages[kStage].exchange.pad;
    constexpr int kStep = kPoints / kRadix<kStage + 1> / kRun * (kRun + kPad);
    const Pair<Real>* row = Row<kStage>(SeatIn<kStage + 1>());
    ForButterflies<kStage + 1>(
        [&](int j, Complex<Real>* x) NDFFT_INLINE_LAMBDA {
          const Pair<Real>* first = row + (j + j / kRun * kPad);
          NDFFT_UNROLL
          for (int r = 0; r < kRadix<kStage + 1>; ++r) {
            x[r] = ReadTwo<Space::kShared>(first + r * kStep);
          }
        });
  }

  static constexpr int kHeld = HeldPoints(kSweep);

  const void* twiddles_;
  Complex<Real> held_[kHeld];
};

}  // namespace ndfft::gpu

#endif  // NDFFT_FFT_CUDA_KERNEL_STOCKHAM_H_
