#include "ndfft/fft/cuda/sum_launch.h"

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>

#include "absl/types/span.h"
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

// Makes `memory` pairs of its reals, and returns whether it can be.
bool Pair(Memory& memory) {
  const bool can = memory.element.parts == Parts::kReal &&
                   memory.alignment >= 2 * memory.element.bytes();
  memory.element.parts = Parts::kInterleaved;
  return can;
}

// The same sum of frames with two samples to a point, if everything is dense
// and even. Such sums are short, so finding a point costs as much as its terms.
std::optional<Sum> InPairs(Sum sum) {
  if (!sum.overlap || !sum.weights) return std::nullopt;
  Overlap& overlap = *sum.overlap;
  bool can = Pair(sum.terms) && Pair(*sum.weights) && Pair(sum.target) &&
             sum.terms.stride == 1 && sum.weights->stride == 1 &&
             sum.points[0].strides.target == 1 && overlap.runs.size() == 1;
  const auto halve = [&](int64_t& number) {
    can &= number % 2 == 0;
    number /= 2;
  };
  internal::Run& run = overlap.runs[0];
  for (int64_t* number :
       {&overlap.hop, &overlap.length, &run.low, &run.high, &run.base,
        &sum.points[0].extent, &sum.over.strides.source}) {
    halve(*number);
  }
  for (internal::Loop& loop : absl::MakeSpan(sum.points).subspan(1)) {
    halve(loop.strides.source);
    halve(loop.strides.target);
  }
  if (!can) return std::nullopt;
  return sum;
}

SumLaunch LaunchOf(const Sum& sum, bool paired) {
  const auto& [precision, terms, weights, gains, target, conjugate_terms,
               conjugate_weights, accumulates, inverts, overlap, over, points,
               turns] = sum;
  const int64_t count = Count(points);
  const int64_t each = overlap ? overlap->length / overlap->hop : over.extent;
  const int shares = count < kFewPoints && each >= kManyTerms ? kShares : 1;
  // The chunks of terms are to stay in L2.
  const bool streams = terms.slot == internal::Slot::kScratch &&
                       target.slot == internal::Slot::kOutput && !accumulates;
  SumLaunch launch = {
      .config = {.precision = precision,
                 .wide = NeedsWideIndices(sum),
                 .paired = paired,
                 .terms = terms.element,
                 .weights = weights.value_or(terms).element,
                 .target = target.element,
                 .target_space = streams ? Space::kStreamed : Space::kGlobal,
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

}  // namespace

SumLaunch PlanLaunch(const Sum& sum) {
  const std::optional<Sum> pairs = InPairs(sum);
  return pairs ? LaunchOf(*pairs, true) : LaunchOf(sum, false);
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
