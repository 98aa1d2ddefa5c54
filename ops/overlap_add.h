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

// The frames from `first` to `last` hold a sample, frame `last` at `point`.
struct Cover {
  Count first;
  Count last;
  Count point;
};

inline Cover CoverOf(const OverlapAdd& job, Count sample) {
  const Count place = sample + job.margin;
  const Count begun = place / job.hop;
  const Count last = begun < job.frame_count ? begun : job.frame_count - 1;
  return {.first = place < job.frame_length
                       ? 0
                       : (place - job.frame_length) / job.hop + 1,
          .last = last,
          .point = place - last * job.hop};
}

// Writes one sample: the sum of the windowed frames that hold it over the sum
// of their squared windows, or zero if none does. Frames and window are `Real`.
template <typename Real, typename Stored>
void WriteSample(const OverlapAdd& job, Count signal, Count sample) {
  const Real* window = static_cast<const Real*>(job.window);
  const Real* frames = static_cast<const Real*>(job.frames) +
                       signal * job.frame_count * job.frame_length;
  const Cover cover = CoverOf(job, sample);
  Real sum = 0;
  Real envelope = 0;
  for (Count f = cover.last, p = cover.point; f >= cover.first;
       --f, p += job.hop) {
    sum += frames[f * job.frame_length + p] * window[p];
    envelope += window[p] * window[p];
  }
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
