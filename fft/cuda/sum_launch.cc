#include "ndfft/fft/cuda/sum_launch.h"

#include <cmath>
#include <cstddef>
#include <cstdint>

#include "ndfft/fft/cuda/spelling.h"

namespace ndfft::gpu {
namespace {

using internal::Memory;
using internal::Overlap;
using internal::Strides;
using internal::Sum;

constexpr int kBlockThreads = 256;
// Threads share the terms of a point if the points alone cannot fill a GPU.
constexpr int kShares = 32;
constexpr int64_t kFewPoints = 1 << 16;
constexpr int64_t kManyTerms = 64;

bool NeedsWideIndices(const Sum& sum) {
  // A place is at most as far from 0 as the samples and the frames reach.
  double places = SpanOf(sum.points, &Strides::origin);
  if (sum.overlap) {
    places += static_cast<double>(sum.overlap->hop) *
                  static_cast<double>(sum.over.extent) +
              static_cast<double>(sum.overlap->length);
  }
  const auto wide = [&](const Memory& memory, int64_t Strides::* role) {
    return SpanOf(sum.points, role) + SpanOf({sum.over}, role) +
               2 * places *
                   (1 + std::abs(static_cast<double>(memory.stride))) >=
           kNarrowIndices;
  };
  return static_cast<double>(Count(sum.points)) >= kNarrowIndices ||
         wide(sum.terms, &Strides::source) ||
         wide(sum.target, &Strides::target) ||
         (sum.weights && wide(*sum.weights, &Strides::filter));
}

OverlapArguments Spell(const Overlap& overlap, const Sum& sum) {
  OverlapArguments arguments = {
      .hop = gpu::Spell(internal::Loop{overlap.hop}),
      .length = overlap.length,
      .term_stride = sum.terms.stride,
      .weight_stride = sum.weights ? sum.weights->stride : 0};
  for (size_t i = 0; i < overlap.runs.size(); ++i) {
    const internal::Run& run = overlap.runs[i];
    arguments.runs[i] = {run.low, run.high, run.base};
    arguments.slopes[i] = run.slope;
  }
  return arguments;
}

}  // namespace

SumLaunch PlanLaunch(const Sum& sum) {
  const auto& [precision, terms, weights, gains, target, conjugate_terms,
               conjugate_weights, accumulates, inverts, overlap, over, points,
               turns] = sum;
  const int64_t count = Count(points);
  const int64_t each = overlap ? overlap->length / overlap->hop : over.extent;
  const int shares = count < kFewPoints && each >= kManyTerms ? kShares : 1;
  SumLaunch launch = {
      .config = {.precision = precision,
                 .wide = NeedsWideIndices(sum),
                 .terms = terms.element,
                 .weights = weights.value_or(terms).element,
                 .target = target.element,
                 .weighted = weights.has_value(),
                 .gained = gains.has_value(),
                 .conjugate_terms = conjugate_terms,
                 .conjugate_weights = conjugate_weights,
                 .accumulates = accumulates,
                 .inverts = inverts,
                 .runs = overlap ? static_cast<int>(overlap->runs.size()) : 0,
                 .loops = static_cast<int>(points.size()),
                 .points = kBlockThreads / shares,
                 .shares = shares},
      .arguments = {count, gpu::Spell(over)}};
  if (overlap) launch.overlap = Spell(*overlap, sum);
  for (const internal::Loop& loop : points) {
    launch.loops.push_back(gpu::Spell(loop));
  }
  launch.grid.blocks = (count - 1) / launch.config.points + 1;
  launch.grid.threads = kBlockThreads;
  launch.grid.shared_bytes =
      shares == 1 ? 0 : kBlockThreads * Element{precision}.bytes();
  launch.grid.overlaps_previous = true;
  return launch;
}

SumPointers PointersOf(const Sum& sum, const internal::Addresses& addresses,
                       const Strides& turn) {
  return {.terms = addresses.Real(sum.terms, turn.source),
          .weights =
              sum.weights ? addresses.Real(*sum.weights, turn.filter) : nullptr,
          .gains = sum.gains ? addresses.Real(*sum.gains) : nullptr,
          .target = addresses.Real(sum.target, turn.target)};
}

}  // namespace ndfft::gpu
