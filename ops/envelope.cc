#include "ndfft/ops/envelope.h"

#include <algorithm>
#include <cstdint>

#include "absl/status/status.h"
#include "absl/types/span.h"
#include "ndfft/fft/call/invalid.h"
#include "ndfft/runtime/status_macros.h"
#include "ndfft/runtime/stream.h"

namespace ndfft::internal {
namespace {

// The sum of the squared windows at each place, where frame f starts at place
// f * hop.
class Envelope {
 public:
  // It turns `window` into the sums of its squares a hop apart.
  Envelope(absl::Span<double> window, int64_t hop, int64_t frames)
      : sums_(window), hop_(hop), frames_(frames) {
    for (int64_t i = 0; i < taps(); ++i) {
      window[i] = window[i] * window[i] + (i < hop ? 0 : window[i - hop]);
    }
  }

  int64_t taps() const { return std::ssize(sums_); }
  int64_t end() const { return (frames_ - 1) * hop_ + taps(); }

  bool IsEmptyAt(int64_t place) const {
    return UpTo(place) - UpTo(place - frames_ * hop_) <= kLeastEnvelope;
  }

 private:
  // The envelope if the frames never ended.
  double UpTo(int64_t place) const {
    if (place >= taps()) place -= ((place - taps()) / hop_ + 1) * hop_;
    return place < 0 ? 0 : sums_[place];
  }

  absl::Span<const double> sums_;
  int64_t hop_;
  int64_t frames_;
};

absl::Status Gap(int64_t hop, int64_t sample) {
  return Invalid(
      "window cannot be inverted at hop %d: its squares must add up to more "
      "than %g at every sample, but do not at sample %d",
      hop, kLeastEnvelope, sample);
}

}  // namespace

absl::Status CheckEnvelope(const Transform& istft, const Tensor& window) {
  const Framing& framing = *istft.framing;  // NOLINT: an Istft has one.
  NDFFT_ASSIGN_OR_RETURN(const Stream host, Stream::Create(Device::Cpu()));
  NDFFT_ASSIGN_OR_RETURN(const Tensor near, window.To(host));
  NDFFT_ASSIGN_OR_RETURN(const Tensor wide, near.Cast(DType::kF64));
  const int64_t hop = framing.hop;
  const int64_t taps = window.element_count();
  const int64_t length = istft.axes[0].length;
  const int64_t samples = istft.output.shape.back();
  // Frames far past the last sample change nothing, and might overflow.
  const int64_t frames = std::min(istft.input.shape[istft.axes[0].dim - 1],
                                  (samples + 2 * length) / hop + 2);
  const Envelope envelope(
      absl::MakeSpan(static_cast<double*>(wide.data()), taps), hop, frames);

  int64_t begin = 0;
  while (begin < taps && envelope.IsEmptyAt(begin)) ++begin;
  if (begin == taps) return Gap(hop, 0);
  int64_t end = envelope.end();
  while (envelope.IsEmptyAt(end - 1)) --end;
  const int64_t zero = framing.margin - (length - taps) / 2;  // Sample 0.
  begin = std::max(begin, zero);
  end = std::min(end, zero + samples);
  // Further than this from both ends, the envelope repeats with each hop.
  const int64_t edge = taps + hop;
  for (int64_t place = begin; place < end; ++place) {
    if (place == begin + edge) place = std::max(place, end - edge);
    if (envelope.IsEmptyAt(place)) return Gap(hop, place - zero);
  }
  return absl::OkStatus();
}

}  // namespace ndfft::internal
