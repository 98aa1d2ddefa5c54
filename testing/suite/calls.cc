#include "ndfft/testing/suite/calls.h"

#include <cstdint>

#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "ndfft/fft/nd_fft_plan.h"
#include "ndfft/ops/convolve.h"
#include "ndfft/ops/dct.h"
#include "ndfft/ops/fft.h"
#include "ndfft/ops/frequencies.h"
#include "ndfft/ops/planar_fft.h"
#include "ndfft/ops/spectral_filter.h"
#include "ndfft/ops/stft.h"
#include "ndfft/runtime/status_macros.h"
#include "ndfft/testing/layouts.h"
#include "ndfft/testing/random.h"

namespace ndfft::testing {
namespace {

using Result = absl::StatusOr<Tensor>;

// Shorter than the frame, so that it is copied.
Tensor Window(const Tensor& rows) { return *rows.AsStrided({20}, {1}); }
constexpr StftOptions kFrames = {.hop = 4, .fft_length = 32};

// Four axes take two passes, and the prime length takes tables.
Result WithScratch(const Tensor& rows) {
  return Irfftn(*rows.Reshape({-1, 4, 4, 6}), {.lengths = {3, 4, 101, 10}});
}

Result Planar(const Tensor& rows) {
  NDFFT_ASSIGN_OR_RETURN(const PlanarTensor spectra,
                         planar::Rfftn(rows, {.axes = {1}}));
  return planar::Irfftn(spectra, {.axes = {1}});
}

Result Gradient(const Tensor& rows) {
  NDFFT_ASSIGN_OR_RETURN(
      const NdFftPlan plan,
      NdFftPlan::Create(rows, FftKind::kRealForward, {.axes = {1}}));
  NDFFT_ASSIGN_OR_RETURN(const NdFftPlan adjoint, plan.Adjoint());
  NDFFT_ASSIGN_OR_RETURN(const Tensor spectra, plan.Execute(rows));
  return adjoint.Execute(spectra);
}

Result FilterGradient(const Tensor& rows) {
  const Tensor filter = *rows.AsStrided({1, 8}, {});
  NDFFT_ASSIGN_OR_RETURN(
      const ConvolvePlan plan,
      ConvolvePlan::Create(rows.device(), rows.spec(), filter.spec(),
                           ConvolveKind::kConvolve,
                           {{1}, ConvolveMode::kSame}));
  return plan.Gradient(1, rows, rows, filter);
}

Result Overlapping(const Tensor& rows) {
  NDFFT_ASSIGN_OR_RETURN(Tensor data, rows.Cast(DType::kC64));
  NDFFT_ASSIGN_OR_RETURN(
      const NdFftPlan plan,
      NdFftPlan::Create(data, FftKind::kComplexForward, {.axes = {1}}));
  NDFFT_RETURN_IF_ERROR(plan.ExecuteInto(*data.Flip({1}), data));
  return data;
}

Result ThereAndBack(const Tensor& rows) {
  NDFFT_ASSIGN_OR_RETURN(const Tensor frames,
                         Stft(rows, Window(rows), kFrames));
  return Istft(frames, Window(rows), kFrames, 96);
}

constexpr Call kCalls[] = {
    {"Fft", [](const Tensor& rows) { return Fft(rows); }},
    {"Ihfft2",
     [](const Tensor& rows) { return Ihfft2(rows, {.lengths = {8, 96}}); }},
    {"Irfftn with scratch", WithScratch},
    {"planar", Planar},
    {"Adjoint", Gradient, true},
    {"ExecuteInto with overlap", Overlapping, true},
    {"FftShift", [](const Tensor& rows) { return FftShift(rows); }},
    {"FftFreq", [](const Tensor& rows) { return FftFreq(rows.stream(), 9); }},
    {"Convolve",
     [](const Tensor& rows) { return Convolve(rows, rows, {.axes = {1}}); }},
    {"Correlate",
     [](const Tensor& rows) { return Correlate(rows, rows, {.axes = {1}}); }},
    {"Gradient of a filter", FilterGradient, true},
    {"Dctn", [](const Tensor& rows) { return Dctn(rows); }},
    {"SpectralFilter",
     [](const Tensor& rows) {
       return SpectralFilter(rows, *rows.AsStrided({1, 49}, {}), {.axes = {1}});
     }},
    {"PowerSpectrogram",
     [](const Tensor& rows) {
       return PowerSpectrogram(rows, Window(rows), kFrames);
     }},
    {"Stft and Istft", ThereAndBack},
};

}  // namespace

absl::Span<const Call> EveryCall() { return kCalls; }

absl::StatusOr<Tensor> RandomRows(const Stream& stream, int64_t count) {
  Random random(count);
  return RandomTensor(stream, DType::kF32, RowMajorLayout({count, 96}), random);
}

}  // namespace ndfft::testing
