#include "ndfft/examples/spectrum/analysis.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <numbers>
#include <utility>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/numeric/bits.h"
#include "absl/status/status.h"
#include "absl/strings/str_format.h"
#include "absl/time/clock.h"
#include "absl/types/span.h"
#include "ndfft/fft/nd_fft_plan.h"
#include "ndfft/ops/fft.h"
#include "ndfft/ops/frequencies.h"
#include "ndfft/ops/stft.h"
#include "ndfft/runtime/status_macros.h"
#include "ndfft/tensor/tensor.h"

namespace ndfft::examples {
namespace {

constexpr int64_t kShortestWindow = 16;
constexpr int64_t kStretchValues = 1 << 20;

// In decibels. A large image's mean towers over the rest of its spectrum.
constexpr float kSoundFloor = -100;
constexpr float kImageFloor = -140;

// Runs `transform` twice, and adds the second call to `time`. The first plans,
// and on a GPU it may compile.
absl::StatusOr<Tensor> Timed(
    absl::FunctionRef<absl::StatusOr<Tensor>()> transform, const Stream& stream,
    absl::Duration& time) {
  NDFFT_RETURN_IF_ERROR(transform().status());
  NDFFT_RETURN_IF_ERROR(stream.Synchronize());
  const absl::Time start = absl::Now();
  NDFFT_ASSIGN_OR_RETURN(Tensor result, transform());
  NDFFT_RETURN_IF_ERROR(stream.Synchronize());
  time += absl::Now() - start;
  return result;
}

// The relative L2 error of all that is added.
class Error {
 public:
  absl::Status Add(const Tensor& actual, absl::Span<const float> expected) {
    NDFFT_ASSIGN_OR_RETURN(const auto values, actual.ToHost<float>());
    for (size_t i = 0; i < values.size(); ++i) {
      difference_ += std::pow(values[i] - expected[i], 2);
      norm_ += std::pow(expected[i], 2);
    }
    return absl::OkStatus();
  }

  double Relative() const {
    return difference_ == 0 ? 0 : std::sqrt(difference_ / norm_);
  }

 private:
  double difference_ = 0;
  double norm_ = 0;
};

std::vector<float> HannWindow(int64_t length) {
  std::vector<float> window(length);
  for (int64_t i = 0; i < length; ++i) {
    const double share = static_cast<double>(i) / static_cast<double>(length);
    window[i] =
        static_cast<float>(std::pow(std::sin(std::numbers::pi * share), 2));
  }
  return window;
}

// Frames of 20 to 40 ms, close enough for a short sound to fill the picture.
StftOptions ChooseFrames(const Sound& sound) {
  const auto length = static_cast<int64_t>(absl::bit_floor<uint64_t>(
      std::clamp(sound.rate / 25, kShortestWindow, sound.length())));
  return {.hop = std::clamp(sound.length() / 1000, length / 16, length / 4),
          .fft_length = length};
}

// The frames are an overlapping view. PowerSpectrogram runs the passes of this
// plan, with the window in the first load and the square in the last store.
absl::StatusOr<std::string> ExplainFrames(const Tensor& signal,
                                          const StftOptions& options) {
  NDFFT_ASSIGN_OR_RETURN(const Tensor frames,
                         signal.Unfold(-1, options.fft_length, options.hop));
  NDFFT_ASSIGN_OR_RETURN(
      const NdFftPlan plan,
      NdFftPlan::Create(frames, FftKind::kRealForward, {.axes = {-1}}));
  return absl::StrFormat("the frames as the view %v\n%s", frames.spec(),
                         plan.Explain());
}

// Takes a sound a stretch at a time, so that a long one needs little memory.
class Spectrogram {
 public:
  Spectrogram(const Sound& sound, const StftOptions& options, Tensor window)
      : sound_(sound),
        options_(options),
        window_(std::move(window)),
        frames_(1 + sound.length() / options.hop),
        grid_(frames_, options.fft_length / 2 + 1, kSoundGrid) {}

  absl::StatusOr<Analysis> Run() {
    const int64_t count =
        std::max<int64_t>(1, kStretchValues / sound_.channels / options_.hop);
    for (int64_t first = 0; first < frames_; first += count) {
      NDFFT_RETURN_IF_ERROR(AddFrames(first, std::min(count, frames_ - first)));
    }
    NDFFT_ASSIGN_OR_RETURN(analysis_.spectrum, grid_.ToDecibels(kSoundFloor));
    analysis_.spectrum.x = {0, sound_.seconds(), "s"};
    analysis_.spectrum.y = {0, static_cast<double>(sound_.rate) / 2000, "kHz"};
    analysis_.round_trip_error = error_.Relative();
    return analysis_;
  }

 private:
  absl::Status AddFrames(int64_t first, int64_t count) {
    // Further frames on either side take the reflection at the stretch's ends.
    const int64_t hop = options_.hop;
    const int64_t margin = options_.fft_length / hop + 1;
    const int64_t lead = std::min(first, margin);
    const int64_t start = (first - lead) * hop;
    const auto values =
        absl::MakeConstSpan(sound_.values)
            .subspan(start * sound_.channels,
                     (lead + count + margin) * hop * sound_.channels);
    const int64_t length = std::ssize(values) / sound_.channels;

    // The channels stay interleaved: a view puts time last.
    const Stream& stream = window_.stream();
    NDFFT_ASSIGN_OR_RETURN(
        Tensor signal,
        Tensor::FromHost(stream, {length, sound_.channels}, values));
    NDFFT_ASSIGN_OR_RETURN(signal, signal.Permute({1, 0}));
    if (first == 0) {
      NDFFT_ASSIGN_OR_RETURN(analysis_.plan, ExplainFrames(signal, options_));
    }
    NDFFT_ASSIGN_OR_RETURN(
        Tensor power,
        Timed([&] { return PowerSpectrogram(signal, window_, options_); },
              stream, analysis_.time));
    NDFFT_ASSIGN_OR_RETURN(power, power.Slice(1, lead, lead + count));
    NDFFT_RETURN_IF_ERROR(grid_.Add(power, first));

    NDFFT_ASSIGN_OR_RETURN(Tensor back, Stft(signal, window_, options_));
    NDFFT_ASSIGN_OR_RETURN(back, Istft(back, window_, options_, length));
    NDFFT_ASSIGN_OR_RETURN(back, back.Permute({1, 0}));
    return error_.Add(back, values);
  }

  const Sound& sound_;
  const StftOptions options_;
  const Tensor window_;
  const int64_t frames_;
  PowerGrid grid_;
  Error error_;
  Analysis analysis_;
};

// An even number of bins has one more below frequency 0 than above.
Scale CentredFrequencies(int64_t bins) {
  const double shift = bins % 2 == 0 ? 0.5 / static_cast<double>(bins) : 0;
  return {-0.5 - shift, 0.5 - shift, "1/px"};
}

}  // namespace

absl::StatusOr<Analysis> Analyze(const Stream& stream, const Sound& sound) {
  if (sound.length() < kShortestWindow) {
    return absl::InvalidArgumentError(absl::StrFormat(
        "the sound has %d sample(s), but a spectrogram needs at least %d",
        sound.length(), kShortestWindow));
  }
  const StftOptions options = ChooseFrames(sound);
  NDFFT_ASSIGN_OR_RETURN(const Tensor window,
                         Tensor::FromHost(stream, {options.fft_length},
                                          HannWindow(options.fft_length)));
  return Spectrogram(sound, options, window).Run();
}

absl::StatusOr<Analysis> Analyze(const Stream& stream, const Image& image) {
  NDFFT_ASSIGN_OR_RETURN(
      Tensor pixels,
      Tensor::FromHost(stream, {image.height, image.width, image.channels},
                       image.values));
  // A view with the bottom row first, so that frequencies run up as y does.
  NDFFT_ASSIGN_OR_RETURN(pixels, pixels.Flip({0}));
  const FftOptions options = {.axes = {0, 1}};
  NDFFT_ASSIGN_OR_RETURN(
      const NdFftPlan plan,
      NdFftPlan::Create(pixels, FftKind::kComplexForward, options));

  Analysis analysis = {.plan = absl::StrFormat("the pixels as the view %v\n%s",
                                               pixels.spec(), plan.Explain())};
  NDFFT_ASSIGN_OR_RETURN(
      const Tensor spectra,
      Timed([&] { return plan.Execute(pixels); }, stream, analysis.time));
  NDFFT_ASSIGN_OR_RETURN(Tensor centred, FftShift(spectra, options.axes));
  NDFFT_ASSIGN_OR_RETURN(centred, centred.Permute({2, 1, 0}));
  PowerGrid grid(image.width, image.height, kImageGrid);
  NDFFT_RETURN_IF_ERROR(grid.Add(centred, 0));
  NDFFT_ASSIGN_OR_RETURN(analysis.spectrum, grid.ToDecibels(kImageFloor));
  analysis.spectrum.x = CentredFrequencies(image.width);
  analysis.spectrum.y = CentredFrequencies(image.height);

  NDFFT_ASSIGN_OR_RETURN(Tensor back, Ifft2(spectra, options));
  NDFFT_ASSIGN_OR_RETURN(back, back.Real());
  NDFFT_ASSIGN_OR_RETURN(back, back.Flip({0}));
  Error error;
  NDFFT_RETURN_IF_ERROR(error.Add(back, image.values));
  analysis.round_trip_error = error.Relative();
  return analysis;
}

}  // namespace ndfft::examples
