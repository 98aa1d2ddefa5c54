// A split axis of length f0 f1 ... is a row-major array of that shape, and each
// step transforms one of its digits in place. On the way to the spectrum the
// digits go from first to last, and bin k0 + f0 (k1 + ...) ends at (k0, k1,
// ...). On the way back they go from last to first. For real data the first
// digit is a real DFT, so only f0 / 2 + 1 of its bins are kept.

#include "ndfft/fft/planner/axis_steps.h"

#include <cstdint>
#include <utility>

#include "ndfft/fft/ir/pass.h"
#include "ndfft/fft/planner/chip.h"

namespace ndfft::internal {
namespace {

int64_t Product(const Factors& factors, size_t begin, size_t end) {
  int64_t product = 1;
  for (size_t i = begin; i < end; ++i) product *= factors[i];
  return product;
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
    return Loop{
        extent,
        {.source = stride, .target = stride, .filter = stride, .phase = phase}};
  };
  const Port port = {.stride = stride(digit),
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

// Whether a split placement says no more than strides can.
bool IsAffine(const Port& port) {
  const Placement& at = port.placement;
  return !port.chirp && !at.framed && at.mirror == 0 && at.edge_weight == 0 &&
         at.first == 0 && at.tail == 0 && at.head % at.step == 0;
}

// Points one end of `step` at an axis in natural order, in which the points of
// a line lie `spacing` apart.
void Place(Step& step, Port Sweep::* end, const Placement& placement,
           int64_t spacing, bool chirp) {
  Port& port = step.sweep.*end;
  port = {.stride = 1, .placement = placement, .chirp = chirp};
  port.placement.step = spacing;
  const bool fold = spacing > 1 && IsAffine(port);
  if (fold) {
    port.stride = spacing;
    port.placement = {.length = step.sweep.length,
                      .head = placement.head / spacing};
  }
  const bool source = end == &Sweep::source;
  for (Loop& loop : step.sweep.inner) {
    (source ? loop.strides.source : loop.strides.target) =
        fold ? loop.strides.phase : 0;
  }
  if (!source) step.extent = placement.head + placement.tail;
  if (spacing > 1 && (placement.first != 0 || placement.tail != 0)) {
    step.in_place = false;
  }
}

Steps ToSpectrum(const AxisJob& job, const Factors& factors, bool chirp) {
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
  Place(steps[0], &Sweep::source, job.input, Product(factors, 1, count), chirp);
  return steps;
}

Steps FromSpectrum(const AxisJob& job, const Factors& factors, bool chirp) {
  Steps steps;
  const size_t count = factors.size();
  for (size_t digit = count - 1; digit > 0; --digit) {
    steps.push_back(DigitStep(job, factors, digit, Phase::kBin));
    steps.back().sweep.twiddle_length = Product(factors, 0, digit + 1);
  }
  Step& last = steps.emplace_back(DigitStep(job, factors, 0, Phase::kSample));
  if (job.lines.real) last.sweep.domain = Domain::kComplexToReal;
  Place(last, &Sweep::target, job.output, Product(factors, 1, count), chirp);
  return steps;
}

// Points the step for the last digit at the spectrum in natural order.
void PlaceSpectrum(Step& step, Port Sweep::* end, Placement spectrum,
                   const AxisJob& job, const Factors& factors) {
  const bool split = factors.size() > 1;
  if (job.lines.real && split) spectrum.mirror = factors[0];
  if (job.lines.real && (split || job.edge_weight != 1)) {
    spectrum.edge_weight = job.edge_weight;
  }
  Place(step, end, spectrum, Product(factors, 0, factors.size() - 1),
        /*chirp=*/false);
  step.in_place = !split;
}

Steps SmoothSteps(const AxisJob& job, const Chip& chip) {
  const Factors factors = chip.Split(job.lines);
  if (job.lines.real && job.domain == Domain::kComplexToReal) {
    Steps steps = FromSpectrum(job, factors, /*chirp=*/false);
    PlaceSpectrum(steps.front(), &Sweep::source, job.input, job, factors);
    return steps;
  }
  Steps steps = ToSpectrum(job, factors, /*chirp=*/false);
  PlaceSpectrum(steps.back(), &Sweep::target, job.output, job, factors);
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
  return JoinByFilter(ToSpectrum(job, table.factors, /*chirp=*/true),
                      {.table = table},
                      FromSpectrum(job, table.factors, /*chirp=*/true));
}

}  // namespace

Steps TransformSteps(const AxisJob& job, const Chip& chip) {
  const int64_t n = job.lines.length;
  const bool smooth = chip.IsSmooth(job.lines);
  AxisJob plain = job;
  plain.lines.real = job.domain != Domain::kComplex && smooth && n % 2 == 0;

  // Other real lengths run as complex ones. A real result is then twice the
  // real part of the DFT of the half spectrum, with its edges halved.
  const bool doubled =
      !plain.lines.real && job.domain == Domain::kComplexToReal;
  if (doubled) plain.input.edge_weight = job.edge_weight / 2;
  if (!plain.lines.real && job.domain == Domain::kRealToComplex) {
    plain.output.edge_weight = job.edge_weight;
  }
  Steps steps = smooth ? SmoothSteps(plain, chip) : BluesteinSteps(plain, chip);
  if (doubled) steps.back().sweep.scale = 2;
  return steps;
}

Steps ToSpectrumSteps(const AxisJob& job, const Factors& factors) {
  return ToSpectrum(job, factors, /*chirp=*/false);
}

Steps FromSpectrumSteps(const AxisJob& job, const Factors& factors) {
  return FromSpectrum(job, factors, /*chirp=*/false);
}

Steps JoinByFilter(Steps forward, const SweepFilter& filter,
                   const Steps& back) {
  Step& joint = forward.back();
  joint.sweep.filter = filter;
  joint.sweep.target = back[0].sweep.target;
  joint.sweep.twiddle_length = back[0].sweep.twiddle_length;
  joint.extent = back[0].extent;
  forward.insert(forward.end(), back.begin() + 1, back.end());
  return forward;
}

}  // namespace ndfft::internal
