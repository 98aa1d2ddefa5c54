// The kernel of a sum: each point gathers its own terms.

#ifndef NDFFT_FFT_CUDA_KERNEL_SUM_H_
#define NDFFT_FFT_CUDA_KERNEL_SUM_H_

#include "ndfft/fft/cuda/kernel/arguments.h"
#include "ndfft/fft/cuda/kernel/lines.h"
#include "ndfft/fft/cuda/kernel/machine.h"
#include "ndfft/fft/cuda/kernel/sum_config.h"
#include "ndfft/fft/cuda/kernel/values.h"

namespace ndfft::gpu {

template <Element kElement, typename Real, typename Index>
NDFFT_INLINE Complex<Real> ReadElement(const void* data, Index offset) {
  using Stored = TypeOf<kElement.precision>;
  if constexpr (kElement.parts == Parts::kInterleaved) {
    return Cast<Real>(ReadTwo<Space::kGlobal>(
        static_cast<const Pair<Stored>*>(data) + offset));
  } else {
    return {static_cast<Real>(ReadOne<Space::kGlobal>(
                static_cast<const Stored*>(data) + offset)),
            0};
  }
}

template <Element kElement, Space kSpace, typename Real, typename Index>
NDFFT_INLINE void WriteElement(void* data, Index offset,
                               const Complex<Real>& z) {
  using Stored = TypeOf<kElement.precision>;
  if constexpr (kElement.parts == Parts::kInterleaved) {
    WriteTwo<kSpace>(static_cast<Pair<Stored>*>(data) + offset, z);
  } else {
    WriteOne<kSpace>(static_cast<Stored*>(data) + offset, z.re);
  }
}

template <typename Real>
NDFFT_INLINE Real IfFinite(Real x) {
  return x * 0 == 0 ? x : 0;
}

// One thread's share of the terms of one point.
template <SumConfig kSum>
class Summer {
 public:
  using Real = TypeOf<kSum.precision>;
  using Index = IndexOf<kSum.wide>;
  using Value = Complex<Real>;

  NDFFT_INLINE Summer(const SumPointers& pointers, const LoopArguments& over,
                      int share)
      : pointers_(pointers), over_(over), share_(share) {}

  NDFFT_INLINE void AddAll(const Offsets<Index>& point) {
    Add(0, static_cast<Index>(over_.extent), point, 0, 0);
  }

  // Adds the frames that hold `place`.
  NDFFT_INLINE void AddFrames(Offsets<Index> point, Index place,
                              const OverlapArguments& overlap) {
    if (place < 0) return;
    const auto hop = static_cast<Index>(overlap.hop.extent);
    const Index early = place - static_cast<Index>(overlap.length);
    const Index begin = early < 0 ? 0 : Quotient(early, overlap.hop) + 1;
    const Index end = Quotient(place, overlap.hop) + 1;
    const auto frames = static_cast<Index>(over_.extent);
    const auto term_stride = static_cast<Index>(overlap.term_stride);
    const auto weight_stride = static_cast<Index>(overlap.weight_stride);
    point.source += place * term_stride;
    point.filter += place * weight_stride;
    Add(begin, end < frames ? end : frames, point, hop * term_stride,
        hop * weight_stride);
  }

  NDFFT_INLINE Value total() const { return total_; }

 private:
  // Loads in flight at once. They are added plainly, and their groups by
  // Kahan's summation.
  static constexpr int kGroup = 4;
  static constexpr int kShares = kSum.shares;

  // Each turn steps back by `term_hop` and `weight_hop`, too.
  NDFFT_INLINE void Add(Index begin, Index end, const Offsets<Index>& point,
                        Index term_hop, Index weight_hop) {
    const Index term_step = static_cast<Index>(over_.strides.source) - term_hop;
    const Index weight_step =
        static_cast<Index>(over_.strides.filter) - weight_hop;
    for (Index first = begin + share_ * kGroup; first < end;
         first += kShares * kGroup) {
      Value terms[kGroup] = {};
      NDFFT_UNROLL
      for (int i = 0; i < kGroup; ++i) {
        const Index t = first + i;
        if (t >= end) continue;
        terms[i] =
            Term(point.source + t * term_step, point.filter + t * weight_step);
      }
      const Value group = (terms[0] + terms[1]) + (terms[2] + terms[3]) - lost_;
      const Value next = total_ + group;
      const Value lost = (next - total_) - group;
      // An infinity would otherwise come back as a NaN.
      lost_ = {IfFinite(lost.re), IfFinite(lost.im)};
      total_ = next;
    }
  }

  NDFFT_INLINE Value Term(Index term, Index weight) const {
    Value z = ReadElement<kSum.terms, Real>(pointers_.terms, term);
    if constexpr (kSum.conjugate_terms) z = Conj(z);
    if constexpr (kSum.weighted) {
      Value w = ReadElement<kSum.weights, Real>(pointers_.weights, weight);
      if constexpr (kSum.conjugate_weights) w = Conj(w);
      if constexpr (kSum.paired) return {z.re * w.re, z.im * w.im};
      if constexpr (kSum.weights.parts == Parts::kReal) return Scaled(z, w.re);
      if constexpr (kSum.terms.parts == Parts::kReal) return Scaled(w, z.re);
      z = z * w;
    }
    return z;
  }

  const SumPointers& pointers_;
  const LoopArguments& over_;
  int share_;
  Value total_ = {0, 0};
  Value lost_ = {0, 0};
};

// Returns to the first share of each point the sum of all shares, pair by pair.
template <int kPoints, int kShares, typename Real>
NDFFT_INLINE Complex<Real> JoinShares(Complex<Real> z) {
  Pair<Real>* own = static_cast<Pair<Real>*>(SharedMemory()) + ThreadIndex();
  for (unsigned half = kShares / 2 * kPoints; half >= kPoints; half /= 2) {
    if (ThreadIndex() / half == 1) WriteTwo<Space::kShared>(own, z);
    Barrier();
    if (ThreadIndex() < half) z = z + ReadTwo<Space::kShared>(own + half);
  }
  return z;
}

template <SumConfig kSum>
NDFFT_KERNEL(kSum.points* kSum.shares, 4)
void RunSum(NDFFT_PARAMETER SumPointers pointers,
            NDFFT_PARAMETER SumArguments sum,
            NDFFT_PARAMETER OverlapArguments overlap,
            NDFFT_PARAMETER Array<LoopArguments, kSum.loops> loops) {
  using Real = TypeOf<kSum.precision>;
  using Index = IndexOf<kSum.wide>;
  constexpr int kPoints = kSum.points;
  AdmitNextKernel();
  AwaitEarlierKernels();
  const int share = kSum.shares == 1 ? 0 : ThreadIndex() / kPoints;
  const Index index =
      static_cast<Index>(BlockIndex()) * kPoints + ThreadIndex() % kPoints;
  const bool exists = index < static_cast<Index>(sum.points);
  const Offsets<Index> point =
      OffsetsOf<kSum.loops>(exists ? index : 0, loops.at);

  Complex<Real> gain = {1, 1};  // Its load is in flight with the others.
  if constexpr (kSum.gained) {
    constexpr Element kGain = {
        kSum.precision, kSum.paired ? Parts::kInterleaved : Parts::kReal};
    gain = ReadElement<kGain, Real>(pointers.gains, point.origin);
    if constexpr (!kSum.paired) gain.im = gain.re;
  }
  Summer<kSum> summer(pointers, sum.over, share);
  if constexpr (kSum.runs == 0) summer.AddAll(point);
  NDFFT_UNROLL
  for (int i = 0; i < kSum.runs; ++i) {
    const RunArguments& run = overlap.runs[i];
    if (point.origin < run.low || point.origin >= run.high) continue;
    summer.AddFrames(
        point, static_cast<Index>(run.base) + overlap.slopes[i] * point.origin,
        overlap);
  }
  Complex<Real> z = JoinShares<kPoints, kSum.shares>(summer.total());
  if (!exists || share != 0) return;

  z = {z.re * gain.re, z.im * gain.im};
  if constexpr (kSum.inverts) {
    z = {internal::Reciprocal(z.re), internal::Reciprocal(z.im)};
  }
  if constexpr (kSum.accumulates) {
    z = z + ReadElement<kSum.target, Real>(pointers.target, point.target);
  }
  WriteElement<kSum.target, kSum.target_space>(pointers.target, point.target,
                                               z);
}

}  // namespace ndfft::gpu

#endif  // NDFFT_FFT_CUDA_KERNEL_SUM_H_
