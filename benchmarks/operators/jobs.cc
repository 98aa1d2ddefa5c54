#include "ndfft/benchmarks/operators/jobs.h"

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "ndfft/fft/nd_fft_plan.h"
#include "ndfft/ops/convolve.h"
#include "ndfft/ops/dct.h"
#include "ndfft/ops/spectral_filter.h"
#include "ndfft/ops/stft.h"

namespace ndfft::benchmarks {
namespace {

using enum DType;
using enum FftKind;

std::string Named(const std::string& call, const TensorSpec& x, DimSpan axes) {
  return absl::StrCat(call, "/", x.dtype, "/", absl::StrJoin(x.shape, "x"), "/",
                      absl::StrJoin(axes, ","));
}

Subject Fft(const std::string& call, const TensorSpec& x, FftKind kind,
            const FftOptions& options, Memory memory = Memory::kApart,
            const Dims& strides = {}) {
  return {Named(call, x, options.axes),
          {x},
          [=](Device device) {
            return NdFftPlan::Create(device, x, kind, options, strides);
          },
          memory,
          strides};
}

void AddLoads(int64_t points, std::vector<Job>& jobs) {
  const std::pair<Dims, Dims> layouts[] = {
      {{points / 1024, 1024}, {1}}, {{points / 320 / 320, 320, 320}, {1, 2}}};
  for (const auto& [shape, axes] : layouts) {
    const Subject complex = Fft("fftn", {kC64, shape}, kComplexForward, {axes});
    const Subject real = Fft("rfftn", {kF32, shape}, kRealForward, {axes});
    const FftOptions both = {.axes = axes, .centering = FftCentering::kBoth};
    jobs.push_back(
        {Fft("centred_fftn", {kC64, shape}, kComplexForward, both), {complex}});
    jobs.push_back(
        {Fft("centred_rfftn", {kF32, shape}, kRealForward, both), {real}});
    jobs.push_back(
        {Fft("fftn", {kCI16, shape}, kComplexForward, {axes}), {complex}});
    for (const DType integer : {kI16, kU8}) {
      jobs.push_back(
          {Fft("rfftn", {integer, shape}, kRealForward, {axes}), {real}});
    }
  }
}

// Type 1 gets the extents at which it is as smooth as the baseline.
Job Cosines(DctKind kind, int type, TensorSpec x, const Dims& axes) {
  const Subject baseline = Fft("rfftn", x, kRealForward, {axes});
  const bool sine = kind == DctKind::kDst;
  for (const int64_t axis : axes) x.shape[axis] += type > 1 ? 0 : sine ? -1 : 1;
  return {{Named(absl::StrCat(sine ? "dst" : "dct", type), x, axes),
           {x},
           [=](Device device) {
             return DctPlan::Create(device, x, kind, {type, axes});
           }},
          {baseline}};
}

void AddCosines(int64_t points, std::vector<Job>& jobs) {
  for (const DctKind kind : {DctKind::kDct, DctKind::kDst}) {
    for (int type = 1; type <= 4; ++type) {
      jobs.push_back(Cosines(kind, type, {kF32, {points / 1024, 1024}}, {1}));
      jobs.push_back(
          Cosines(kind, type, {kF32, {points >> 18, 512, 512}}, {1, 2}));
    }
  }
  const std::pair<TensorSpec, Dims> others[] = {
      {{kF64, {points >> 17, 256, 256}}, {0, 1, 2}},
      {{kF32, {points / 64, 8, 8}}, {1, 2}},
      {{kF32, {points >> 16, 8, 1024, 8}}, {1, 3}},
      {{kF32, {points / 8, 8}}, {1}},
      {{kF32, {points >> 16, 8, 8192}}, {1}}};
  for (const auto& [x, axes] : others) {
    jobs.push_back(Cosines(DctKind::kDct, 2, x, axes));
  }
}

Job FilterLayer(int64_t points) {
  const TensorSpec x = {kF32, {points >> 17, 64, 2048}};
  const TensorSpec response = {kC64, {1, 64, 1025}};
  return {{Named("spectral_filter", x, {2}),
           {x, response},
           [=](Device device) {
             return SpectralFilterPlan::Create(device, x, response, {{2}});
           }},
          {Fft("rfftn", x, kRealForward, {{2}})}};
}

// By hand, overlap-save is Unfold and then kValid.
Job LongSignal() {
  constexpr int64_t kSamples = 28'800'000;
  constexpr int64_t kTaps = 255;
  const auto valid = [](const std::string& call,
                        const TensorSpec& x) -> Subject {
    const TensorSpec taps = {kF32, {1, kTaps}};
    return {Named(call, x, {1}), {x, taps}, [=](Device device) {
              return ConvolvePlan::Create(device, x, taps,
                                          ConvolveKind::kConvolve,
                                          {{1}, ConvolveMode::kValid});
            }};
  };
  Job job = {valid("convolve255", {kF32, {1, kSamples}}), {}};
  for (const int64_t block : {1024, 2048, 4096, 8192}) {
    const int64_t step = block - kTaps + 1;
    job.baselines.push_back(valid(
        "by_hand", {kF32, {(kSamples - block) / step + 1, block}, {step, 1}}));
  }
  return job;
}

Job Vocoder(int64_t points, int64_t n, int64_t hop) {
  const int64_t count = points / 16 / n;
  const TensorSpec frames = {kC64, {16, count, n / 2 + 1}};
  const TensorSpec window = {kF32, {n}};
  return {{Named(absl::StrCat("istft_hop", hop), frames, {2}),
           {frames, window},
           [=](Device device) {
             return IstftPlan::Create(device, frames, window, {hop},
                                      count * hop);
           }},
          {Fft("irfftn", frames, kRealInverse, {{2}})}};
}

void AddSavers(int64_t points, std::vector<Job>& jobs) {
  const TensorSpec bins = {kC64, {points >> 16, 256, 129}};
  const TensorSpec reals = {kF32, {points >> 16, 256, 256}};
  const Dims padded = {int64_t{256} * 258, 258, 1};
  // Orthonormal, since each call takes what the last one left.
  const FftOptions all = {.axes = {0, 1, 2}, .norm = FftNorm::kOrtho};
  const Subject inverse = Fft("irfftn", bins, kRealInverse, all);
  jobs.push_back(
      {Fft("overwriting_irfftn", bins, kRealInverse, all, Memory::kOverwriting),
       {inverse}});
  jobs.push_back({Fft("in_place_irfftn", bins, kRealInverse, all,
                      Memory::kInPlace, padded),
                  {inverse}});
  jobs.push_back({Fft("in_place_rfftn", {kF32, reals.shape, padded},
                      kRealForward, all, Memory::kInPlace),
                  {Fft("rfftn", reals, kRealForward, all)}});
}

}  // namespace

std::vector<Job> JobsFor(Device device) {
  const int64_t points = device.is_cuda() ? 1 << 25 : 1 << 23;
  std::vector<Job> jobs;
  AddLoads(points, jobs);
  AddCosines(points, jobs);
  jobs.push_back(FilterLayer(points));
  jobs.push_back(LongSignal());
  jobs.push_back(Vocoder(points, 1024, 256));
  jobs.push_back(Vocoder(points, 400, 160));
  AddSavers(points, jobs);
  return jobs;
}

}  // namespace ndfft::benchmarks
