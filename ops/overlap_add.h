// The last step of Istft, as the CPU and the GPU both compute it.
//
// NVRTC compiles this header, so it includes no standard one.

#ifndef NDFFT_OPS_OVERLAP_ADD_H_
#define NDFFT_OPS_OVERLAP_ADD_H_

#include "ndfft/tensor/half.h"

namespace ndfft::internal {

using Count = long long;  // NOLINT(google-runtime-int): there is no <cstdint>.

// Frame f of a signal starts at its sample f * hop - margin.
struct OverlapAdd {
  const void* frames = nullptr;  // [signals, frame_count, frame_length]
  const void* window = nullptr;  // [frame_length]
  void* output = nullptr;        // [signals, length]
  Count signals = 0;
  Count length = 0;
  Count frame_count = 0;
  Count frame_length = 0;
  Count hop = 1;
  Count margin = 0;
};

// Calls visit(frame, point) for each point that is `sample`, last frame first.
template <typename Visitor>
void ForEachPoint(const OverlapAdd& job, Count sample, Visitor visit) {
  const Count place = sample + job.margin;
  const Count begun = place / job.hop;
  Count frame = begun < job.frame_count ? begun : job.frame_count - 1;
  for (Count point = place - frame * job.hop;
       frame >= 0 && point < job.frame_length; --frame, point += job.hop) {
    visit(frame, point);
  }
}

// Writes one sample: the sum of the windowed frames that hold it over the sum
// of their squared windows, or zero if none does. Frames and window are `Real`.
template <typename Real, typename Stored>
void WriteSample(const OverlapAdd& job, Count signal, Count sample) {
  const Real* window = static_cast<const Real*>(job.window);
  const Real* frames = static_cast<const Real*>(job.frames) +
                       signal * job.frame_count * job.frame_length;
  Real sum = 0;
  Real envelope = 0;
  ForEachPoint(job, sample, [&](Count frame, Count point) {
    sum += frames[frame * job.frame_length + point] * window[point];
    envelope += window[point] * window[point];
  });
  const Real value = envelope == 0 ? 0 : sum / envelope;
  Stored& stored =
      static_cast<Stored*>(job.output)[signal * job.length + sample];
  if constexpr (sizeof(Stored) == sizeof(Real)) {
    stored = value;
  } else {
    stored = Narrow<Stored>(value);
  }
}

}  // namespace ndfft::internal

#endif  // NDFFT_OPS_OVERLAP_ADD_H_
