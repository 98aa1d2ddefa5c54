#include "ndfft/testing/suite/operations.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "ndfft/testing/reference.h"

namespace ndfft::testing {
namespace {

using Specs = Operation::Specs;
using Arrays = Operation::Arrays;
using Tensors = absl::Span<const Tensor>;

std::string Text(DimSpan list) { return "{" + absl::StrJoin(list, ", ") + "}"; }

std::string Text(std::optional<bool> flag) {
  return flag ? absl::StrFormat("%v", *flag) : "{}";
}

std::string Text(const StftOptions& options) {
  return absl::StrFormat(
      "{%d, %d, %v, %s, %s}", options.hop, options.fft_length, options.center,
      Text(options.onesided),
      options.edges == StftEdges::kZero ? "kZero" : "kReflect");
}

int64_t Extent(const HostArray& array, int64_t axis) {
  return array.shape[axis < 0 ? axis + std::ssize(array.shape) : axis];
}

Accuracy DctAccuracy(DctKind kind, const DctOptions& options,
                     const HostArray& x) {
  const bool sine = kind == DctKind::kDst || kind == DctKind::kIdst;
  const bool inverse = kind == DctKind::kIdct || kind == DctKind::kIdst;
  Accuracy accuracy = {.typical_rms = Rms(x)};
  for (size_t i = 0; i < options.axes.size(); ++i) {
    const int64_t extent = Extent(x, options.axes[i]);
    const int64_t n = options.lengths.empty() ? extent : options.lengths[i];
    const int64_t period = 2 * (options.type > 1 ? n : sine ? n + 1 : n - 1);
    accuracy.lengths.push_back(period);
    accuracy.typical_rms *=
        std::sqrt(2 * std::min(extent, n)) *
        NormScale(options.norm, inverse, static_cast<double>(period));
  }
  return accuracy;
}

Accuracy FilterAccuracy(const SpectralFilterOptions& options, Arrays x) {
  Accuracy accuracy = {.transforms = 2, .typical_rms = Rms(x[0]) * Rms(x[1])};
  for (size_t i = 0; i < options.axes.size(); ++i) {
    const int64_t extent = Extent(x[0], options.axes[i]);
    const int64_t n = options.lengths.empty() ? extent : options.lengths[i];
    accuracy.lengths.push_back(n);
    accuracy.typical_rms *= std::sqrt(std::min(extent, n)) / std::sqrt(n);
  }
  return accuracy;
}

Accuracy ConvolveAccuracy(const ConvolveOptions& options, Arrays x) {
  Accuracy accuracy = {.transforms = 2, .typical_rms = Rms(x[0]) * Rms(x[1])};
  for (const int64_t axis : options.axes) {
    accuracy.typical_rms *=
        std::sqrt(std::min(Extent(x[0], axis), Extent(x[1], axis)));
  }
  return accuracy;
}

}  // namespace

Operation DctOperation(DctKind kind, const DctOptions& options) {
  static constexpr decltype(&Dctn) kCalls[] = {Dctn, Idctn, Dstn, Idstn};
  constexpr const char* kNames[] = {"Dctn", "Idctn", "Dstn", "Idstn"};
  const int which = static_cast<int>(kind);
  return {
      .name = absl::StrFormat("%s {%d, %s, %s, %v, %s}", kNames[which],
                              options.type, Text(options.axes),
                              Text(options.lengths), options.norm,
                              Text(options.orthogonalize)),
      .precision = options.precision,
      .call = [=](Tensors x) { return kCalls[which](x[0], options); },
      .infer = [=](Specs x) { return InferDctOutput(x[0], kind, options); },
      .plan =
          [=](Device device, Specs x, DimSpan strides) {
            return DctPlan::Create(device, x[0], kind, options, strides);
          },
      .is_complex = [](Specs x) { return IsComplex(x[0].dtype); },
      .reference = [=](Arrays x) { return ReferenceDct(x[0], kind, options); },
      .accuracy = [=](Arrays x) { return DctAccuracy(kind, options, x[0]); }};
}

Operation FilterOperation(const SpectralFilterOptions& options) {
  return {
      .name = absl::StrFormat("SpectralFilter {%s, %s, %s}", Text(options.axes),
                              Text(options.lengths), Text(options.onesided)),
      .precision = options.precision,
      .call = [=](Tensors x) { return SpectralFilter(x[0], x[1], options); },
      .infer =
          [=](Specs x) {
            return InferSpectralFilterOutput(x[0], x[1], options);
          },
      .plan =
          [=](Device device, Specs x, DimSpan strides) {
            return SpectralFilterPlan::Create(device, x[0], x[1], options,
                                              strides);
          },
      .is_complex =
          [=](Specs x) {
            return !options.onesided.value_or(!IsComplex(x[0].dtype));
          },
      .reference =
          [=](Arrays x) {
            return ReferenceSpectralFilter(x[0], x[1], options);
          },
      .accuracy = [=](Arrays x) { return FilterAccuracy(options, x); }};
}

Operation ConvolveOperation(ConvolveKind kind, const ConvolveOptions& options) {
  const bool correlate = kind == ConvolveKind::kCorrelate;
  const auto call = correlate ? Correlate : Convolve;
  const auto reference = correlate ? ReferenceCorrelate : ReferenceConvolve;
  return {.name = absl::StrFormat("%s {%s, %v}",
                                  correlate ? "Correlate" : "Convolve",
                                  Text(options.axes), options.mode),
          .precision = options.precision,
          .call = [=](Tensors x) { return call(x[0], x[1], options); },
          .infer =
              [=](Specs x) { return InferConvolveOutput(x[0], x[1], options); },
          .plan =
              [=](Device device, Specs x, DimSpan strides) {
                return ConvolvePlan::Create(device, x[0], x[1], kind, options,
                                            strides);
              },
          .is_complex =
              [](Specs x) {
                return IsComplex(x[0].dtype) || IsComplex(x[1].dtype);
              },
          .reference = [=](Arrays x) { return reference(x[0], x[1], options); },
          .accuracy = [=](Arrays x) { return ConvolveAccuracy(options, x); }};
}

Operation StftOperation(StftKind kind, const StftOptions& options) {
  const bool power = kind == StftKind::kPower;
  const auto call = power ? PowerSpectrogram : Stft;
  const auto reference = power ? ReferencePowerSpectrogram : ReferenceStft;
  const auto accuracy = [=](Arrays x) -> Accuracy {
    const double exponent = power ? 2 : 1;
    const double rms = Rms(x[0]) * Rms(x[1]) * std::sqrt(x[1].values.size());
    return {.lengths = {options.fft_length},
            .transforms = exponent,
            .typical_rms = std::pow(rms, exponent)};
  };
  return {
      .name = (power ? "PowerSpectrogram " : "Stft ") + Text(options),
      .precision = options.precision,
      .has_window = true,
      .quadratic = power,
      .call = [=](Tensors x) { return call(x[0], x[1], options); },
      .infer =
          [=](Specs x) { return InferStftOutput(x[0], x[1], kind, options); },
      .plan =
          [=](Device device, Specs x, DimSpan strides) {
            return StftPlan::Create(device, x[0], x[1], kind, options, strides);
          },
      .is_complex = [=](Specs) { return !power; },
      .reference = [=](Arrays x) { return reference(x[0], x[1], options); },
      .accuracy = accuracy};
}

Operation IstftOperation(const StftOptions& options, int64_t length) {
  const auto accuracy = [=](Arrays x) -> Accuracy {
    return {
        .lengths = {options.fft_length},
        .transforms = 2,
        .typical_rms = Rms(x[0]) / Rms(x[1]) / std::sqrt(options.fft_length)};
  };
  return {
      .name = absl::StrCat("Istft ", Text(options), " to ", length),
      .precision = options.precision,
      .has_window = true,
      .call = [=](Tensors x) { return Istft(x[0], x[1], options, length); },
      .infer =
          [=](Specs x) {
            return InferIstftOutput(x[0], x[1], options, length);
          },
      .plan =
          [=](Device device, Specs x, DimSpan strides) {
            return IstftPlan::Create(device, x[0], x[1], options, length,
                                     strides);
          },
      .is_complex = [=](Specs) { return !options.onesided.value_or(true); },
      .reference =
          [=](Arrays x) { return ReferenceIstft(x[0], x[1], options, length); },
      .accuracy = accuracy};
}

}  // namespace ndfft::testing
