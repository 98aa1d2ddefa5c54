// A split axis of length f0 f1 ... is a row-major array of that shape, and each
// step transforms one of its digits in place. On the way to the spectrum the
// digits go from first to last, and bin k0 + f0 (k1 + ...) ends at (k0, k1,
// ...). On the way back they go from last to first. For real data the first
// digit is a real DFT, so only f0 / 2 + 1 of its bins are kept.

#include "ndfft/fft/planner/axis_steps.h"

#include <cstdint>
#include <optional>
#include <utility>

#include "ndfft/fft/ir/pass.h"
#include "ndfft/fft/planner/chip.h"
#include "ndfft/fft/planner/placements.h"

namespace ndfft::internal {
namespace {

int64_t Product(const Factors& factors, size_t begin, size_t end) {
  int64_t product = 1;
  for (size_t i = begin; i < end; ++i) product *= factors[i];
  return product;
}

// How far apart the samples of the first digit lie, and the bins of the last.
int64_t SampleSpacing(const Factors& factors) {
  return Product(factors, 1, factors.size());
}
int64_t BinSpacing(const Factors& factors) {
  return Product(factors, 0, factors.size() - 1);
}

// What a step's phase counts: the digits before its own, as a part of a bin's
// index, or those after it, as a part of a sample's.
enum class Phase { kBin, kSample };

// The step that transforms one digit in place, without its twiddles.
Step DigitStep(const AxisJob& job, const Factors& factors, size_t digit,
               Phase phase) {
  const size_t count = factors.size();
  const auto stride = [&](size_t i) { return Product(factors, i + 1, count); };
  const auto extent = [&](size_t i) {
    return i == 0 && job.lines.real ? factors[0] / 2 + 1 : factors[i];
  };
  const auto loop = [](int64_t extent, int64_t stride, int64_t phase) {
    return Loop{extent, {.source = stride, .target = stride, .phase = phase}};
  };
  const Port port = {.memory = {.stride = stride(digit)},
                     .placement = Whole(extent(digit))};
  Sweep sweep = {.length = factors[digit], .source = port, .target = port};
  sweep.inner.push_back(
      loop(stride(digit), 1, phase == Phase::kSample ? 1 : 0));
  for (size_t i = 0; i < digit; ++i) {
    const int64_t weight = phase == Phase::kBin ? Product(factors, 0, i) : 0;
    sweep.inner.push_back(loop(extent(i), stride(i), weight));
  }
  return {.dim = job.dim, .sweep = sweep, .extent = extent(0) * stride(0)};
}

// `port`, for lines whose points lie `spacing` apart on an axis in natural
// order.
Port Spaced(Port port, int64_t spacing) {
  port.memory.stride = 1;
  port.placement.step = spacing;
  return port;
}

// The same for a port that moves with `role`, which is left to say what strides
// can.
Port Place(Sweep& sweep, Port port, int64_t Strides::* role, int64_t spacing) {
  port = Spaced(port, spacing);
  const int64_t ordered = OrderedPositions(port);
  const bool fold = spacing > 1 && ordered > 0 && ordered % spacing == 0;
  if (fold) {
    port.memory.stride = spacing;
    port.placement = Band(sweep.length, ordered / spacing);
  }
  for (Loop& loop : sweep.inner) {
    loop.strides.*role = fold ? loop.strides.phase : 0;
  }
  return port;
}

// Whether a split placement leaves each point in its own entry, or in none.
bool StaysPut(const Placement& placement) {
  const Runs& runs = placement.runs;
  return runs.size() == 1 && runs[0].base == 0 && runs[0].slope == 1;
}

void PlaceSource(Step& step, const AxisJob::Side& side, int64_t spacing) {
  Sweep& sweep = step.sweep;
  sweep.source = Place(sweep, side.port, &Strides::source, spacing);
  if (side.weights) sweep.source_weights = Spaced(*side.weights, spacing);
  step.in_place &= spacing == 1 || StaysPut(side.port.placement);
}

void PlaceTarget(Step& step, const AxisJob::Side& side, int64_t spacing) {
  Sweep& sweep = step.sweep;
  sweep.target = Place(sweep, side.port, &Strides::target, spacing);
  if (side.weights) sweep.target_weights = Spaced(*side.weights, spacing);
  step.in_place &= spacing == 1 || StaysPut(side.port.placement);
  step.extent = side.entries;
}

// A side that holds the spectrum, as the last digit sees it.
AxisJob::Side SpectrumSide(AxisJob::Side side, const AxisJob& job,
                           const Factors& factors) {
  if (!job.lines.real) return side;
  side.port.gains.edge_weight = job.edge_weight;
  // A whole real sweep treats its edges as real anyway.
  if (factors.size() == 1) return side;
  side.port.gains.real_edges = job.real_edges;
  side.port.placement = Hermitian(side.port.placement);
  side.port.placement.mirror = factors[0];
  if (side.weights) {
    side.weights->placement = Hermitian(side.weights->placement);
  }
  return side;
}

Steps SmoothSteps(const AxisJob& job, const Chip& chip) {
  const Factors factors = chip.Split(job.lines);
  const bool back = job.lines.real && job.domain == Domain::kComplexToReal;
  Steps steps =
      back ? FromSpectrumSteps(job, factors) : ToSpectrumSteps(job, factors);
  Step& step = back ? steps.front() : steps.back();
  if (back) {
    PlaceSource(step, SpectrumSide(job.input, job, factors),
                BinSpacing(factors));
  } else {
    PlaceTarget(step, SpectrumSide(job.output, job, factors),
                BinSpacing(factors));
  }
  step.in_place = factors.size() == 1;
  return steps;
}

// Half a spectrum at either end shortens the convolution by a quarter.
Steps BluesteinSteps(AxisJob job, const Chip& chip) {
  const int64_t n = job.lines.length;
  ChirpSpectrum table = {
      .length = n,
      .inputs = job.domain == Domain::kComplexToReal ? n / 2 + 1 : n,
      .outputs = job.domain == Domain::kRealToComplex ? n / 2 + 1 : n};
  job.lines.filtered = true;
  job.lines.length = table.inputs + table.outputs - 1;
  job.lines.length = chip.FastLength(job.lines);
  table.factors = chip.Split(job.lines);
  job.input.port.gains.chirp = job.output.port.gains.chirp = true;
  // The weights meet the conjugate of the result.
  if (job.output.weights) job.output.weights->gains.conjugate ^= true;
  return JoinByFilter(ToSpectrumSteps(job, table.factors),
                      {.slot = Slot::kTable, .table = table},
                      FromSpectrumSteps(job, table.factors));
}

Steps Joined(Steps forward, const Steps& back) {
  Step& joint = forward.back();
  joint.sweep.twiddle_length = back[0].sweep.twiddle_length;
  joint.sweep.target_weights = back[0].sweep.target_weights;
  joint.sweep.target = back[0].sweep.target;
  joint.extent = back[0].extent;
  forward.insert(forward.end(), back.begin() + 1, back.end());
  return forward;
}

}  // namespace

Steps TransformSteps(const AxisJob& job, const Chip& chip) {
  const bool smooth = chip.IsSmooth(job.lines);
  AxisJob plain = job;
  plain.lines.real =
      job.domain != Domain::kComplex && smooth && job.lines.length % 2 == 0;

  // Other real lengths run as complex ones. A real result is then twice the
  // real part of the DFT of the half spectrum, with its edges halved.
  const bool doubled =
      !plain.lines.real && job.domain == Domain::kComplexToReal;
  if (!plain.lines.real && job.domain != Domain::kComplex) {
    Gains& gains = (doubled ? plain.input : plain.output).port.gains;
    gains.edge_weight = job.edge_weight / (doubled ? 2 : 1);
    gains.real_edges = job.real_edges;
  }
  Steps steps = smooth ? SmoothSteps(plain, chip) : BluesteinSteps(plain, chip);
  if (doubled) steps.back().sweep.scale = 2;
  return steps;
}

Steps ToSpectrumSteps(const AxisJob& job, const Factors& factors) {
  Steps steps;
  const size_t count = factors.size();
  for (size_t digit = 0; digit < count; ++digit) {
    const bool last = digit + 1 == count;
    steps.push_back(
        DigitStep(job, factors, digit, last ? Phase::kBin : Phase::kSample));
    if (!last) {
      steps.back().sweep.twiddle_length = Product(factors, digit, count);
    }
  }
  if (job.lines.real) steps[0].sweep.domain = Domain::kRealToComplex;
  PlaceSource(steps[0], job.input, SampleSpacing(factors));
  return steps;
}

Steps FromSpectrumSteps(const AxisJob& job, const Factors& factors) {
  Steps steps;
  for (size_t digit = factors.size() - 1; digit > 0; --digit) {
    steps.push_back(DigitStep(job, factors, digit, Phase::kBin));
    steps.back().sweep.twiddle_length = Product(factors, 0, digit + 1);
  }
  Step& last = steps.emplace_back(DigitStep(job, factors, 0, Phase::kSample));
  if (job.lines.real) last.sweep.domain = Domain::kComplexToReal;
  PlaceTarget(last, job.output, SampleSpacing(factors));
  return steps;
}

Steps JoinByFilter(Steps forward, const Memory& filter, const Steps& back) {
  Sweep& joint = forward.back().sweep;
  Port& port = joint.filter.emplace(Port{filter, Whole(joint.bins())});
  port.memory.stride = 1;
  // The spectrum would be stored just where the filter's lies.
  for (Loop& loop : joint.inner) {
    loop.strides.*FactorRole(port) = loop.strides.target;
  }
  return Joined(std::move(forward), back);
}

Steps ResponseSteps(AxisJob job, const Chip& chip) {
  const int64_t n = job.lines.length;
  const bool halved = job.domain != Domain::kComplex;
  job.lines.real = halved && n % 2 == 0;
  job.lines.filtered = true;
  const Factors factors = chip.Split(job.lines);
  Port response = {.memory = {.slot = Slot::kFilter},
                   .placement = Band(n, halved ? n / 2 + 1 : n),
                   .gains = {.edge_weight = job.edge_weight}};
  if (halved && (!job.lines.real || factors.size() > 1)) {
    response.placement = Hermitian(response.placement);
  }
  Steps forward = ToSpectrumSteps(job, factors);
  Sweep& joint = forward.back().sweep;
  joint.filter = Place(joint, response, &Strides::filter, BinSpacing(factors));
  return Joined(std::move(forward), FromSpectrumSteps(job, factors));
}

void Append(Steps& steps, const Steps& more) {
  steps.insert(steps.end(), more.begin(), more.end());
}

}  // namespace ndfft::internal
