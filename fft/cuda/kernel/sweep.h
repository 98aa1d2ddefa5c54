// One sweep of one block: a load, a DFT and a store.
//
// A real line of 2 n points is a complex one of n. One more step, on bins k and
// n - k together, leads from that line's spectrum to the real one's or back.
// Its pairs meet in shared memory, but bin k stays in its register if the same
// thread has it in the DFT.

#ifndef NDFFT_FFT_CUDA_KERNEL_SWEEP_H_
#define NDFFT_FFT_CUDA_KERNEL_SWEEP_H_

#include "ndfft/fft/cuda/kernel/arguments.h"
#include "ndfft/fft/cuda/kernel/config.h"
#include "ndfft/fft/cuda/kernel/lines.h"
#include "ndfft/fft/cuda/kernel/port.h"
#include "ndfft/fft/cuda/kernel/stockham.h"
#include "ndfft/fft/cuda/kernel/twiddles.h"
#include "ndfft/fft/cuda/kernel/values.h"
#include "ndfft/fft/math/butterfly.h"

namespace ndfft::gpu {

// The turns of the step on pairs in which a thread has bin k in the DFT too.
constexpr int KeptTurns(const SweepConfig& sweep) {
  const bool from_half = sweep.domain == Domain::kComplexToReal;
  const int next_to_pairs = from_half ? 0 : sweep.joint();
  const Stage& stage = sweep.stages[next_to_pairs];
  const bool across =
      from_half        ? sweep.source.across
      : sweep.filtered ? sweep.stages[next_to_pairs + 1].across
                       : sweep.target.across && sweep.target.gather.pairs == 0;
  const bool same_seats =
      stage.across == across && sweep.points / stage.radix % sweep.threads == 0;
  return same_seats ? sweep.points / 2 / sweep.threads : 0;
}

template <const PassConfig& kPass, int kIndex,
          const SweepConfig& kSweep = kPass.sweeps[kIndex]>
class SweepRunner {
 public:
  NDFFT_INLINE explicit SweepRunner(const Job& job)
      : job_(job), dft_(job.sweep.twiddles) {}

  // Calls `before_store` when the results are ready.
  NDFFT_INLINE void Run(const auto& before_store) {
    constexpr int kJoint = kSweep.joint();
    constexpr bool kFromHalf = kSweep.domain == Domain::kComplexToReal;
    constexpr bool kReal = kSweep.domain == Domain::kRealToComplex;
    if constexpr (kFromHalf) {
      LoadHalfSpectrum();
    } else {
      Load();
    }
    dft_.template Run<kFromHalf>(Range<kJoint + 1>());
    if constexpr (kReal) SendNatural<kJoint, kJoint != 0, kKept>();
    if constexpr (kSweep.filtered) {
      if constexpr (kReal) FilterHalfSpectrum<kJoint>();
      if constexpr (!kReal) Filter<kJoint>();
      dft_.template Run<true>(Range<kLast - kJoint, kJoint + 1>());
    }
    before_store();
    constexpr bool kToHalf = kReal && !kSweep.filtered;
    if constexpr (kSweep.target.gather.pairs > 0) {
      static_assert(!kSweep.twiddled);
      if constexpr (kToHalf) UnpackInPlace();
      if constexpr (!kToHalf) SendWeighted();
      Gather();
    } else if constexpr (kToHalf) {
      StoreHalfSpectrum();
    } else {
      Store();
    }
  }

 private:
  using Real = TypeOf<kPass.precision>;
  using Index = IndexOf<kPass.wide>;
  using Value = Complex<Real>;
  using Dft = Stockham<kSweep, kPass.threads, Real>;
  using From = Source<kSweep.source, Real, Index>;
  using To = Target<kSweep.target, Real, Index>;

  static constexpr int kPoints = kSweep.points;
  static constexpr int kThreads = kSweep.threads;
  static constexpr int kLast = kSweep.stage_count - 1;
  static constexpr int kPairs = kPoints / 2 + 1;
  static constexpr int kTurns = (kPairs + kThreads - 1) / kThreads;
  static constexpr int kKept = KeptTurns(kSweep);

  // A cell in shared memory lies where the exchanges do, so the one must be
  // read before the other is written.
  template <Space kCell>
  static NDFFT_INLINE void AwaitReaders() {
    if constexpr (kCell == Space::kShared) Barrier();
  }

  NDFFT_INLINE Line<Index> LineAt(const Seat& seat) const {
    return FindLine<kPass, kIndex>(job_, seat);
  }

  // Returns a function from a point k and its value z to z times the factor.
  // `kPacked` says that z is real points 2 k and 2 k + 1.
  template <PortConfig kFactor, bool kPacked = false>
  NDFFT_INLINE auto Multiplier(const PortArguments& port,
                               const Offsets<Index>& line) const {
    const Source<kFactor, Real, Index> factor(port, job_.pointers, line);
    return [factor](int k, const Value& z) NDFFT_INLINE_LAMBDA {
      if constexpr (kFactor.run_count == 0) {
        return z;
      } else if constexpr (kPacked) {
        return factor.TimesPair(z, k);
      } else {
        return factor.Times(z, k);
      }
    };
  }

  NDFFT_INLINE auto TargetWeights(const Offsets<Index>& line) const {
    return Multiplier<kSweep.target_weights>(job_.sweep.target_weights, line);
  }

  NDFFT_INLINE void Load() {
    constexpr bool kPacked = kSweep.domain != Domain::kComplex;
    const Offsets<Index> line = LineAt(Dft::template SeatIn<0>()).offsets;
    const From source(job_.sweep.source, job_.pointers, line);
    const auto weigh = Multiplier<kSweep.source_weights, kPacked>(
        job_.sweep.source_weights, line);
    dft_.template ForPoints<0>([&](int p, Value& x) NDFFT_INLINE_LAMBDA {
      if constexpr (kPacked) {
        x = weigh(p, source.LoadPair(p));
      } else {
        x = weigh(p, source.Load(p));
      }
    });
    AwaitReaders<kSweep.source.space>();
  }

  NDFFT_INLINE void Store() {
    const Line<Index> line = LineAt(Dft::template SeatIn<kLast>());
    if constexpr (kSweep.twiddled) Twiddle(line.offsets.phase);
    AwaitReaders<kSweep.target.space>();
    if (!line.exists) return;
    const To target(job_.sweep.target, job_.pointers, line.offsets);
    const auto weigh = TargetWeights(line.offsets);
    dft_.template ForPoints<kLast>([&](int p, Value& x) NDFFT_INLINE_LAMBDA {
      if constexpr (kSweep.domain == Domain::kComplex) {
        target.Store(p, weigh(p, Scale(x)));
      } else {
        target.StorePair(p, Scale(x));
      }
    });
  }

  NDFFT_INLINE Value Scale(const Value& z) const {
    if constexpr (kSweep.scaled) return Scaled(z, As<Real>(job_.sweep.scale));
    return z;
  }

  NDFFT_INLINE void Twiddle(Index phase) {
    constexpr int kRadix = kSweep.stages[kLast].radix;
    const Index step = phase * (kPoints / kRadix);
    const auto coarse = [&](int r) NDFFT_INLINE_LAMBDA {
      return LongRoot<Real>(r * step, job_.sweep);
    };
    dft_.template ForButterflies<kLast>(
        [&](int j, Value* x) NDFFT_INLINE_LAMBDA {
          const auto fine = [&](int r) NDFFT_INLINE_LAMBDA {
            return LongRoot<Real>(j * phase + r * step, job_.sweep);
          };
          MultiplyByRoots<kRadix, false>(x, fine, coarse);
        });
  }

  // Returns a function from a bin k and its value z to conj(z * filter[k]).
  NDFFT_INLINE auto FilterOf(const Seat& seat) const {
    const auto times =
        Multiplier<kSweep.filter>(job_.sweep.filter, LineAt(seat).offsets);
    return [times](int k, const Value& z)
               NDFFT_INLINE_LAMBDA { return Conj(times(k, z)); };
  }

  // The second DFT has the radices in reverse, so it starts from the very
  // registers in which the first one ends.
  template <int kStage>
  NDFFT_INLINE void Filter() {
    const auto filter = FilterOf(Dft::template SeatIn<kStage>());
    dft_.template ForPoints<kStage>(
        [&](int k, Value& x) NDFFT_INLINE_LAMBDA { x = filter(k, x); });
  }

  // A half spectrum, or a line that the store gathers, waits in natural order
  // in shared memory.

  static NDFFT_INLINE Pair<Real>* NaturalRow(const Seat& seat) {
    constexpr int kPitch = kSweep.natural_pitch;
    return static_cast<Pair<Real>*>(SharedMemory()) + seat.line * kPitch;
  }

  template <int kStage, bool kSharedInUse, int kSkipped>
  NDFFT_INLINE void SendNatural() {
    Pair<Real>* row = NaturalRow(Dft::template SeatIn<kStage>());
    if constexpr (kSharedInUse) Barrier();
    dft_.template ForPoints<kStage, kSkipped>(
        [&](int k, Value& x)
            NDFFT_INLINE_LAMBDA { WriteTwo<Space::kShared>(row + k, x); });
    Barrier();
  }

  template <int kStage>
  NDFFT_INLINE void ReceiveNatural() {
    const Pair<Real>* row = NaturalRow(Dft::template SeatIn<kStage>());
    Barrier();
    dft_.template ForPoints<kStage, kKept>(
        [&](int k, Value& x)
            NDFFT_INLINE_LAMBDA { x = ReadTwo<Space::kShared>(row + k); });
  }

  NDFFT_INLINE Value RealRoot(int k) const {
    constexpr int kTable = kSweep.real_twiddles;
    return ReadTable<Real>(job_.sweep.twiddles, kTable + k);
  }

  // Bins k and kPoints - k, each doubled.
  NDFFT_INLINE void ReadBins(const Pair<Real>* row, int turn, int k, Value& low,
                             Value& high) {
    low = turn < kKept ? dft_.template Held<kSweep.joint()>(turn)
                       : ReadTwo<Space::kShared>(row + k);
    high = low;
    if (turn > 0 || k > 0) high = ReadTwo<Space::kShared>(row + (kPoints - k));
    internal::UnpackSpectrum(low, high, RealRoot(k));
  }

  // For the DFT that starts with `kStage`.
  template <int kStage>
  NDFFT_INLINE void WriteBins(Pair<Real>* row, int turn, int k, Value low,
                              Value high) {
    if (k == 0) low.im = high.im = 0;
    internal::PackSpectrum(low, high, RealRoot(k));
    if (turn < kKept) dft_.template Held<kStage>(turn) = low;
    if (turn >= kKept) WriteTwo<Space::kShared>(row + k, low);
    WriteTwo<Space::kShared>(row + (kPoints - k), high);
  }

  NDFFT_INLINE void LoadHalfSpectrum() {
    const Seat seat = Dft::template MySeat<kSweep.source.across>();
    const Offsets<Index> line = LineAt(seat).offsets;
    const From source(job_.sweep.source, job_.pointers, line);
    const auto weigh =
        Multiplier<kSweep.source_weights>(job_.sweep.source_weights, line);
    Value low[kTurns];
    Value high[kTurns];
    Share<kPairs, kThreads>(seat, [&](int turn, int k) NDFFT_INLINE_LAMBDA {
      low[turn] = weigh(k, source.Load(k));
      high[turn] = weigh(kPoints - k, source.Load(kPoints - k));
    });
    AwaitReaders<kSweep.source.space>();
    Share<kPairs, kThreads>(seat, [&](int turn, int k) NDFFT_INLINE_LAMBDA {
      WriteBins<0>(NaturalRow(seat), turn, k, low[turn], high[turn]);
    });
    ReceiveNatural<0>();
  }

  template <int kStage>
  NDFFT_INLINE void FilterHalfSpectrum() {
    const Seat seat = Dft::template SeatIn<kStage>();
    const auto filter = FilterOf(seat);
    Share<kPairs, kThreads>(seat, [&](int turn, int k) NDFFT_INLINE_LAMBDA {
      Value low;
      Value high;
      ReadBins(NaturalRow(seat), turn, k, low, high);
      WriteBins<kStage + 1>(NaturalRow(seat), turn, k, filter(k, low),
                            filter(kPoints - k, high));
    });
    ReceiveNatural<kStage + 1>();
  }

  NDFFT_INLINE void StoreHalfSpectrum() {
    const Seat seat = Dft::template MySeat<kSweep.target.across>();
    const Line<Index> line = LineAt(seat);
    const Index phase = line.offsets.phase;
    Value low[kTurns];
    Value high[kTurns];
    Share<kPairs, kThreads>(seat, [&](int turn, int k) NDFFT_INLINE_LAMBDA {
      ReadBins(NaturalRow(seat), turn, k, low[turn], high[turn]);
      if constexpr (kSweep.twiddled) {
        const Value root = LongRoot<Real>(k * phase, job_.sweep);
        const Value whole = LongRoot<Real>(kPoints * phase, job_.sweep);
        low[turn] = low[turn] * root;
        high[turn] = high[turn] * (whole * Conj(root));
      }
    });
    AwaitReaders<kSweep.target.space>();
    if (!line.exists) return;
    const To target(job_.sweep.target, job_.pointers, line.offsets);
    const auto weigh = TargetWeights(line.offsets);
    Share<kPairs, kThreads>(seat, [&](int turn, int k) NDFFT_INLINE_LAMBDA {
      target.Store(k, weigh(k, Scale(low[turn])));
      target.Store(kPoints - k, weigh(kPoints - k, Scale(high[turn])));
    });
  }

  // A store that gathers.

  NDFFT_INLINE void UnpackInPlace() {
    const Seat seat = Dft::template MySeat<false>();
    const auto weigh = TargetWeights(LineAt(seat).offsets);
    Pair<Real>* row = NaturalRow(seat);
    Share<kPairs, kThreads>(seat, [&](int turn, int k) NDFFT_INLINE_LAMBDA {
      Value low;
      Value high;
      ReadBins(row, turn, k, low, high);
      WriteTwo<Space::kShared>(row + k, weigh(k, Scale(low)));
      WriteTwo<Space::kShared>(row + (kPoints - k),
                               weigh(kPoints - k, Scale(high)));
    });
    Barrier();
  }

  NDFFT_INLINE void SendWeighted() {
    const auto weigh =
        TargetWeights(LineAt(Dft::template SeatIn<kLast>()).offsets);
    dft_.template ForPoints<kLast>(
        [&](int p, Value& x) NDFFT_INLINE_LAMBDA { x = weigh(p, Scale(x)); });
    SendNatural<kLast, true, 0>();
  }

  // If a line has too few threads to fill a sector, they help one another.
  NDFFT_INLINE void Gather() const {
    constexpr int kWidth = GatheringThreads(kThreads, kPass.threads);
    constexpr int kAtOnce = kPass.threads / kWidth;
    constexpr int kLines = kSweep.lines;
    NDFFT_UNROLL
    for (int first = 0; first < kLines; first += kAtOnce) {
      Seat seat = SeatOf(ThreadIndex(), kAtOnce, kWidth, /*across=*/false);
      seat.line += first;
      const Line<Index> line = LineAt(seat);
      seat.taken &= seat.line < kLines && line.exists;
      const To target(job_.sweep.target, job_.pointers, line.offsets);
      Share<kSweep.target.gather.pairs, kWidth>(
          seat, [&](int, int j) NDFFT_INLINE_LAMBDA {
            target.Gather(j, reinterpret_cast<const Real*>(NaturalRow(seat)));
          });
    }
  }

  const Job& job_;
  Dft dft_;
};

}  // namespace ndfft::gpu

#endif  // NDFFT_FFT_CUDA_KERNEL_SWEEP_H_
