#include "ndfft/testing/suite/fft_case.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <optional>
#include <string>
#include <vector>

#include "absl/strings/str_format.h"

namespace ndfft::testing {
namespace {

using enum FftKind;

bool TakesHalfSpectrum(FftKind kind) {
  return kind == kRealInverse || kind == kHermitianForward;
}

bool TakesReal(FftKind kind) {
  return kind == kRealForward || kind == kHermitianInverse;
}

// Takes the extents along the axes as lengths, and draws the input's extents,
// the lengths and the modes around them.
void DrawSizes(FftKind kind, Dims& shape, FftOptions& options, Random& random) {
  const bool inverse = kind == kComplexInverse || kind == kRealInverse;
  const bool has_modes = kind <= kRealInverse && random.OneIn(4);
  const bool resized = random.OneIn(3);
  bool needs_lengths = resized || (has_modes && inverse);
  for (const int64_t& axis : options.axes) {
    const bool halved = &axis == &options.axes.back() && kind >= kRealForward;
    const int64_t length = shape[axis];
    const int64_t bins = halved ? length / 2 + 1 : length;
    options.lengths.push_back(length);
    if (halved && TakesHalfSpectrum(kind)) {
      shape[axis] = bins;
      needs_lengths |= length % 2 == 1;
    }
    if (resized && !random.OneIn(4)) {
      shape[axis] =
          random.OneIn(40) ? 0 : random.Between(1, shape[axis] * 3 / 2);
    }
    if (has_modes) {
      options.modes.push_back(random.OneIn(5) ? bins : random.Between(1, bins));
      if (inverse) shape[axis] = options.modes.back();
    }
  }
  if (!needs_lengths) options.lengths.clear();
}

Route RandomRoute(const FftCase& fft, Random& random) {
  const bool keeps_spec = fft.kind <= kComplexInverse && IsComplex(fft.dtype) &&
                          fft.options.lengths.empty() &&
                          fft.options.modes.empty();
  if (keeps_spec && random.OneIn(3)) return Route::kInPlace;
  if (random.OneIn(3)) return Route::kInto;
  if (random.OneIn(4)) return Route::kOverwriting;
  return random.OneIn(16) ? Route::kOtherLayout : Route::kOperator;
}

}  // namespace

int64_t RandomVolume(Random& random) {
  if (random.OneIn(16)) return random.LogBetween(20'000, 260'000);
  if (random.OneIn(3)) return random.LogBetween(1000, 20'000);
  return random.LogBetween(4, 1000);
}

Dims RandomAxes(int64_t rank, Random& random) {
  Dims axes(rank);
  std::iota(axes.begin(), axes.end(), 0);
  if (random.OneIn(2)) random.Shuffle(axes);
  axes.erase(axes.begin(), axes.end() - random.LogBetween(1, rank));
  return axes;
}

int64_t RandomLength(int64_t target, Random& random) {
  if (random.OneIn(3)) return target;
  if (random.OneIn(2)) {
    return static_cast<int64_t>(std::bit_floor<uint64_t>(target * 3 / 2));
  }
  int64_t length = 1;
  while (3 * length <= 2 * target) {
    const int64_t factor = random.OneOf({2, 2, 2, 3, 3, 5, 5, 7, 11, 13});
    if (2 * length * factor <= 3 * target) length *= factor;
  }
  return length;
}

Dims RandomShape(int64_t rank, int64_t volume, Random& random) {
  std::vector<double> weights(rank);
  for (double& weight : weights) weight = std::pow(random.Signed() + 1.1, 1.5);
  const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
  Dims shape;
  for (const double weight : weights) {
    shape.push_back(
        RandomLength(std::llround(std::pow(volume, weight / total)), random));
  }
  return shape;
}

DType RandomPrecision(Random& random) {
  using enum DType;
  return random.OneOf({kF16, kBF16, kF32, kF32, kF32, kF64, kF64});
}

DType RandomType(bool complex, Random& random) {
  using enum DType;
  if (random.OneIn(5)) {
    return complex ? random.OneOf({kCI8, kCI16})
                   : random.OneOf({kI8, kU8, kI16, kU16});
  }
  const DType real = RandomPrecision(random);
  return complex ? ComplexDType(real) : real;
}

DType ResultPrecision(DType first_operand, std::optional<DType> precision) {
  return precision.value_or(
      IsInteger(first_operand) ? DType::kF32 : RealDType(first_operand));
}

FftCase RandomFftCase(Random& random) {
  FftCase fft = {.kind = static_cast<FftKind>(random.Between(0, 5)),
                 .dtype = RandomPrecision(random)};
  const int64_t rank = random.OneOf({1, 2, 2, 2, 3, 3, 3, 4, 5});
  const int64_t volume = RandomVolume(random);
  Dims shape = RandomShape(rank, volume, random);
  Dims& axes = fft.options.axes = RandomAxes(rank, random);
  DrawSizes(fft.kind, shape, fft.options, random);
  for (int64_t& axis : axes) axis -= random.OneIn(3) ? rank : 0;

  fft.options.norm = static_cast<FftNorm>(random.Between(0, 3));
  // Any other scale takes a large transform out of the range of f16.
  if (fft.dtype == DType::kF16 && volume > 1000) {
    fft.options.norm = FftNorm::kOrtho;
  }
  const bool real = TakesReal(fft.kind) || random.OneIn(8);
  if (!real) fft.dtype = ComplexDType(fft.dtype);
  fft.route = RandomRoute(fft, random);

  const bool dense = random.OneIn(3);
  const auto draw_layout = [&] {
    return dense                          ? RowMajorLayout(shape)
           : fft.route == Route::kInPlace ? RandomOutputLayout(shape, random)
                                          : RandomInputLayout(shape, random);
  };
  fft.layout = draw_layout();
  if (real == TakesReal(fft.kind) && random.OneIn(4)) {
    fft.imag_layout = random.OneIn(2) ? fft.layout : draw_layout();
  }
  return fft;
}

FftCase RandomFusedFftCase(Random& random) {
  using enum DType;
  FftCase fft = RandomFftCase(random);
  FftOptions& options = fft.options;
  if (fft.kind <= kRealInverse && !random.OneIn(4)) {
    options.centering = static_cast<FftCentering>(random.Between(1, 3));
  }
  if (fft.route == Route::kInPlace) return fft;
  if (random.OneIn(3)) {
    fft.dtype = IsComplex(fft.dtype) ? random.OneOf({kCI8, kCI16})
                                     : random.OneOf({kI8, kU8, kI16, kU16});
  }
  if (random.OneIn(2)) {
    // Only an orthonormal transform of small values surely fits in f16.
    const bool fits = options.norm == FftNorm::kOrtho && !IsInteger(fft.dtype);
    options.precision = random.OneOf({fits ? kF16 : kBF16, kF32, kF64});
  }
  return fft;
}

std::string ToString(Route route) {
  constexpr const char* kNames[] = {"kOperator", "kOtherLayout", "kInto",
                                    "kInPlace", "kOverwriting"};
  return kNames[static_cast<int>(route)];
}

std::string ToString(const FftCase& fft) {
  return absl::StrFormat(
      "%v of %v, %v, %v, route %s%s", fft.kind, fft.dtype, fft.layout,
      fft.options, ToString(fft.route),
      fft.imag_layout ? ", planar with " + ToString(*fft.imag_layout) : "");
}

}  // namespace ndfft::testing
