// Each type is one DFT between a load and a store that reorder and weigh.
//
// Type 1 is the real DFT of the line's even or odd extension. Type 2 is
// Makhoul's: the real DFT of the even entries followed by the odd ones in
// reverse, whose bin k, turned by a quarter wave, has results k and n - k as
// its parts. Type 3 is its transpose. Type 4 is a complex DFT between two
// turns, of half the length if that is whole.
//
// A DST of type 2 to 4 is the DCT with the odd samples negated and the
// frequencies in reverse.

#include "ndfft/fft/planner/cosine_steps.h"

#include <cstdint>
#include <utility>

#include "ndfft/fft/ir/port.h"
#include "ndfft/fft/planner/placements.h"

namespace ndfft::internal {
namespace {

// A cosine transform as a DFT, before it is cut to its operands' extents.
struct Recipe {
  Domain domain;
  int64_t length;
  Runs input;
  Runs output;
  std::optional<Wave> input_wave = {};
  std::optional<Wave> output_wave = {};
  double scale = 1;
};

// The even entries, then the odd ones in reverse.
Runs Shuffled(int64_t n, bool negates_odd) {
  const int64_t half = (n + 1) / 2;
  return {{0, half, 0, 2, Part::kReal},
          {half, n, 2 * n - 1, -2, Part::kReal, negates_odd}};
}

Runs Frequencies(Runs runs, int64_t n, bool sine) {
  if (!sine) return runs;
  for (Run& run : runs) {
    run.base = n - 1 - run.base;
    run.slope = -run.slope;
  }
  return runs;
}

Recipe TypeOne(int64_t n, bool sine) {
  const int64_t length = 2 * (sine ? n + 1 : n - 1);
  if (sine) {
    return {Domain::kRealToComplex,
            length,
            {{1, n + 1, -1, 1, Part::kReal},
             {n + 2, length, length - 1, -1, Part::kReal, true}},
            {{1, n + 1, -1, 1, Part::kImag, true}}};
  }
  return {Domain::kRealToComplex,
          length,
          {{0, n, 0, 1, Part::kReal}, {n, length, length, -1, Part::kReal}},
          {{0, n, 0, 1, Part::kReal}}};
}

Wave QuarterWave(int64_t n, double edge) {
  return {.count = n / 2 + 1, .period = 4 * n, .first_gain = edge};
}

Recipe TypeTwo(int64_t n, const Cosine& cosine) {
  const Runs bins = {{0, n / 2 + 1, 0, 1, Part::kReal},
                     {1, (n + 1) / 2, n, -1, Part::kImag, true}};
  return {.domain = Domain::kRealToComplex,
          .length = n,
          .input = Shuffled(n, cosine.sine),
          .output = Frequencies(bins, n, cosine.sine),
          .output_wave = QuarterWave(n, cosine.output_edge),
          .scale = 2};
}

// The DFT is a forward one, so it takes the conjugate of the spectrum.
Recipe TypeThree(int64_t n, const Cosine& cosine) {
  const Runs bins = {{0, n / 2 + 1, 0, 1, Part::kReal},
                     {1, n / 2 + 1, n, -1, Part::kImag}};
  return {.domain = Domain::kComplexToReal,
          .length = n,
          .input = Frequencies(bins, n, cosine.sine),
          .output = Shuffled(n, cosine.sine),
          .input_wave = QuarterWave(n, cosine.input_edge)};
}

Recipe TypeFour(int64_t n, bool sine) {
  if (n % 2 != 0) {
    return {Domain::kComplex,
            n,
            Shuffled(n, !sine),
            Frequencies({{0, n, 0, 1, Part::kReal}}, n, sine),
            Wave{.count = n, .period = 2 * n},
            Wave{.count = n, .start = 1, .step = 2, .period = 8 * n},
            2};
  }
  const auto pairs = [n](bool negates_odd) {
    return Runs{{0, n / 2, 0, 2, Part::kReal},
                {0, n / 2, n - 1, -2, Part::kImag, negates_odd}};
  };
  return {Domain::kComplex,
          n / 2,
          pairs(sine),
          Frequencies(pairs(true), n, sine),
          Wave{.count = n / 2, .start = 1, .step = 4, .period = 8 * n},
          Wave{.count = n / 2, .period = 2 * n},
          2};
}

Recipe RecipeFor(int64_t n, const Cosine& cosine) {
  if (cosine.type == 1) return TypeOne(n, cosine.sine);
  if (cosine.type == 2) return TypeTwo(n, cosine);
  return cosine.type == 3 ? TypeThree(n, cosine) : TypeFour(n, cosine.sine);
}

AxisJob::Side WeightedSide(int64_t length, const Runs& runs,
                           const std::optional<Wave>& wave, int64_t entries) {
  AxisJob::Side side = {{.placement = Within(length, runs, entries)}, entries};
  if (wave) {
    side.weights = {.memory = {.slot = Slot::kTable, .table = *wave},
                    .placement = Band(length, wave->count)};
  }
  return side;
}

}  // namespace

Steps CosineSteps(const AxisJob& job, const Cosine& cosine, const Chip& chip) {
  const auto [domain, length, input, output, input_wave, output_wave, scale] =
      RecipeFor(job.lines.length, cosine);
  AxisJob dft = {
      .dim = job.dim,
      .domain = domain,
      .lines = job.lines,
      .input = WeightedSide(length, input, input_wave, job.input.entries),
      .output = WeightedSide(length, output, output_wave, job.output.entries),
      .real_edges = false};
  dft.lines.length = length;
  if (cosine.type == 1 && !cosine.sine) {
    dft.input.port.gains.edge_weight = cosine.input_edge;
    dft.edge_weight = cosine.output_edge;
  }
  Steps steps = TransformSteps(dft, chip);
  steps.back().sweep.scale *= scale;
  steps.back().parts = Parts::kReal;
  return steps;
}

}  // namespace ndfft::internal
