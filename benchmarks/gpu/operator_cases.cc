#include "ndfft/benchmarks/gpu/operator_cases.h"

#include <algorithm>
#include <cmath>
#include <complex>
#include <cstdint>
#include <cstdlib>
#include <functional>
#include <numbers>

#include "ndfft/benchmarks/gpu/transform_cases.h"
#include "ndfft/benchmarks/random_input.h"
#include "ndfft/benchmarks/spot_check.h"
#include "ndfft/benchmarks/workload.h"
#include "ndfft/ops/convolve.h"
#include "ndfft/ops/stft.h"

namespace ndfft::benchmarks {
namespace {

using Operator = absl::StatusOr<Tensor> (*)(const Tensor&, const Tensor&);

absl::StatusOr<Measurement> Prepare(const Timer& timer, Operator apply,
                                    const RandomInput& first,
                                    const RandomInput& second,
                                    const SpotCheck& check) {
  NDFFT_ASSIGN_OR_RETURN(const Tensor a, first.On(timer.stream));
  NDFFT_ASSIGN_OR_RETURN(const Tensor b, second.On(timer.stream));
  NDFFT_RETURN_IF_ERROR(apply(a, b).status());  // Fills the plan cache.
  return [=] { return timer.CheckAndTime(check, [&] { return apply(a, b); }); };
}

// A long convolution layer, with one filter per channel.
absl::StatusOr<Measurement> PrepareConvolution(const Timer& timer,
                                               DType dtype) {
  constexpr int64_t kBatch = 64;
  constexpr int64_t kChannels = 256;
  constexpr int64_t kLength = 2048;
  const RandomInput signals({dtype, {kBatch, kChannels, kLength}});
  const RandomInput filters({dtype, {1, kChannels, kLength}}, /*seed=*/1);
  const auto expected = [&](DimSpan at) {
    const int64_t signal = (at[0] * kChannels + at[1]) * kLength;
    const int64_t filter = at[1] * kLength;
    std::complex<double> sum = 0;
    for (int64_t j = std::max<int64_t>(0, at[2] - kLength + 1);
         j <= std::min(at[2], kLength - 1); ++j) {
      sum += signals.At(signal + j) * filters.At(filter + at[2] - j);
    }
    return sum;
  };
  const auto convolve = [](const Tensor& a, const Tensor& b) {
    return Convolve(a, b, {.axes = {2}});
  };
  const TensorSpec output = {dtype, {kBatch, kChannels, 2 * kLength - 1}};
  return Prepare(timer, convolve, signals, filters,
                 SpotCheck(output, kLength, expected));
}

// Half-minute clips at 16 kHz, framed as for speech recognition.
absl::StatusOr<Measurement> PrepareSpectrogram(const Timer& timer) {
  constexpr int64_t kClips = 64;
  constexpr int64_t kSamples = 480'000;
  constexpr int64_t kWindow = 400;
  constexpr int64_t kHop = 160;
  const RandomInput clips({DType::kF32, {kClips, kSamples}});
  const RandomInput window({DType::kF32, {kWindow}}, /*seed=*/1);
  const auto expected = [&](DimSpan at) {
    std::complex<double> sum = 0;
    for (int64_t p = 0; p < kWindow; ++p) {
      const int64_t sample = std::abs(at[1] * kHop + p - kWindow / 2);
      const int64_t reflected = std::min(sample, 2 * (kSamples - 1) - sample);
      const double turns = static_cast<double>(p * at[2]) / kWindow;
      sum += clips.At(at[0] * kSamples + reflected) * window.At(p) *
             std::polar(1.0, -2 * std::numbers::pi * turns);
    }
    return std::complex<double>(std::norm(sum));
  };
  const auto spectrogram = [](const Tensor& signal, const Tensor& taper) {
    return PowerSpectrogram(signal, taper, {.hop = kHop});
  };
  const TensorSpec output = {DType::kF32,
                             {kClips, kSamples / kHop + 1, kWindow / 2 + 1}};
  return Prepare(timer, spectrogram, clips, window,
                 SpotCheck(output, kWindow, expected));
}

// The two halves of a Fourier layer.
Case ModesCase(const Timer& timer, const char* name, FftKind kind,
               const TensorSpec& input) {
  const FftOptions options = {.lengths = {256, 256}, .modes = {32, 17}};
  const Workload workload = {
      .name = name, .kind = kind, .input = input, .options = options};
  return TransformCase(timer, Resolve(workload).value(), FftEngine::kAuto);
}

}  // namespace

std::vector<Case> OperatorCases(const Timer& timer) {
  return {{"convolve_f32", "default",
           std::bind_front(PrepareConvolution, timer, DType::kF32)},
          {"convolve_bf16", "default",
           std::bind_front(PrepareConvolution, timer, DType::kBF16)},
          {"power_spectrogram", "default",
           std::bind_front(PrepareSpectrogram, timer)},
          ModesCase(timer, "images_to_modes", FftKind::kRealForward,
                    {DType::kF32, {1024, 256, 256}}),
          ModesCase(timer, "modes_to_images", FftKind::kRealInverse,
                    {DType::kC64, {1024, 32, 17}})};
}

}  // namespace ndfft::benchmarks
