#include "ndfft/examples/spectrum/analysis.h"

#include <algorithm>
#include <cmath>
#include <complex>
#include <cstdint>
#include <numbers>
#include <utility>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/numeric/bits.h"
#include "absl/status/status.h"
#include "absl/strings/str_format.h"
#include "absl/time/clock.h"
#include "ndfft/fft/nd_fft_plan.h"
#include "ndfft/ops/fft.h"
#include "ndfft/ops/frequencies.h"
#include "ndfft/ops/stft.h"
#include "ndfft/runtime/status_macros.h"
#include "ndfft/tensor/tensor.h"

namespace ndfft::examples {
namespace {

constexpr int64_t kShortestWindow = 16;

// In decibels. A large image's mean towers over the rest of its spectrum.
constexpr float kSoundFloor = -100;
constexpr float kImageFloor = -140;

// Runs `transform` twice: the first call plans, and on a GPU it may compile.
absl::StatusOr<Tensor> Timed(
    absl::FunctionRef<absl::StatusOr<Tensor>()> transform, const Stream& stream,
    absl::Duration& time) {
  NDFFT_RETURN_IF_ERROR(transform().status());
  NDFFT_RETURN_IF_ERROR(stream.Synchronize());
  const absl::Time start = absl::Now();
  NDFFT_ASSIGN_OR_RETURN(Tensor result, transform());
  NDFFT_RETURN_IF_ERROR(stream.Synchronize());
  time = absl::Now() - start;
  return result;
}

absl::StatusOr<double> RelativeError(const Tensor& actual,
                                     const std::vector<float>& expected) {
  NDFFT_ASSIGN_OR_RETURN(const auto values, actual.ToHost<float>());
  double difference = 0;
  double norm = 0;
  for (size_t i = 0; i < values.size(); ++i) {
    difference += std::pow(values[i] - expected[i], 2);
    norm += std::pow(expected[i], 2);
  }
  return difference == 0 ? 0 : std::sqrt(difference / norm);
}

float Power(float power) { return power; }
float Power(std::complex<float> amplitude) { return std::norm(amplitude); }

// Takes [channels, columns, rows] to decibels, and colours the levels that
// occur, less a few outliers.
template <typename T>
absl::StatusOr<HeatMap> ToDecibels(const Tensor& spectra, float floor) {
  NDFFT_ASSIGN_OR_RETURN(const std::vector<T> all, spectra.ToHost<T>());
  HeatMap map = {.columns = spectra.shape()[1], .rows = spectra.shape()[2]};
  map.values.resize(map.columns * map.rows);
  for (size_t i = 0; i < all.size(); ++i) {
    map.values[i % map.values.size()] += Power(all[i]);
  }
  const float peak = std::ranges::max(map.values);
  if (!std::isfinite(peak)) {
    return absl::OutOfRangeError("the power is too great for a float");
  }
  for (float& value : map.values) {
    const float level = 10 * std::log10(peak > 0 ? value / peak : 0);
    value = std::max(level, floor);
  }
  auto quantile = [levels = map.values](double share) mutable {
    const auto last = static_cast<double>(levels.size() - 1);
    const auto at = levels.begin() + std::lround(share * last);
    std::ranges::nth_element(levels, at);
    return double{*at};
  };
  const double low = std::min(quantile(0.1), -40.0);
  map.colour = {low, std::max(quantile(0.9995), low + 40), "dB"};
  return map;
}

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
  // The channels stay interleaved: a view puts time last.
  NDFFT_ASSIGN_OR_RETURN(
      Tensor signal,
      Tensor::FromHost(stream, {sound.length(), sound.channels}, sound.values));
  NDFFT_ASSIGN_OR_RETURN(signal, signal.Permute({1, 0}));

  Analysis analysis;
  NDFFT_ASSIGN_OR_RETURN(analysis.plan, ExplainFrames(signal, options));
  NDFFT_ASSIGN_OR_RETURN(
      const Tensor power,
      Timed([&] { return PowerSpectrogram(signal, window, options); }, stream,
            analysis.time));
  NDFFT_ASSIGN_OR_RETURN(analysis.spectrum,
                         ToDecibels<float>(power, kSoundFloor));
  analysis.spectrum.x = {0, sound.seconds(), "s"};
  analysis.spectrum.y = {0, static_cast<double>(sound.rate) / 2000, "kHz"};

  NDFFT_ASSIGN_OR_RETURN(Tensor back, Stft(signal, window, options));
  NDFFT_ASSIGN_OR_RETURN(back, Istft(back, window, options, sound.length()));
  NDFFT_ASSIGN_OR_RETURN(back, back.Permute({1, 0}));
  NDFFT_ASSIGN_OR_RETURN(analysis.round_trip_error,
                         RelativeError(back, sound.values));
  return analysis;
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
  NDFFT_ASSIGN_OR_RETURN(analysis.spectrum,
                         ToDecibels<std::complex<float>>(centred, kImageFloor));
  analysis.spectrum.x = CentredFrequencies(image.width);
  analysis.spectrum.y = CentredFrequencies(image.height);

  NDFFT_ASSIGN_OR_RETURN(Tensor back, Ifft2(spectra, options));
  NDFFT_ASSIGN_OR_RETURN(back, back.Real());
  NDFFT_ASSIGN_OR_RETURN(back, back.Flip({0}));
  NDFFT_ASSIGN_OR_RETURN(analysis.round_trip_error,
                         RelativeError(back, image.values));
  return analysis;
}

}  // namespace ndfft::examples
