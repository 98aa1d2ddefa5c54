#include "ndfft/testing/reference.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <complex>
#include <cstdint>
#include <cstdlib>
#include <numeric>
#include <utility>
#include <vector>

#include "absl/functional/function_ref.h"
#include "ndfft/testing/dft.h"
#include "ndfft/testing/host_array.h"

namespace ndfft::testing {
namespace {

using Line = std::vector<Value>;

// Replaces each line along `axis` by `map` of it, cut or padded to `extent`.
HostArray MapLines(const HostArray& array, int64_t axis, int64_t extent,
                   absl::FunctionRef<Line(Line)> map) {
  Dims shape = array.shape;
  const int64_t old_extent = std::exchange(shape[axis], extent);
  HostArray result = Zeros(shape);
  if (result.values.empty()) return result;
  int64_t inner = 1;
  for (int64_t d = axis + 1; d < std::ssize(shape); ++d) inner *= shape[d];
  for (int64_t n = 0; n < std::ssize(result.values) / extent; ++n) {
    const int64_t before = n / inner;
    const int64_t after = n % inner;
    Line line(old_extent);
    for (int64_t i = 0; i < old_extent; ++i) {
      line[i] = array.values[(before * old_extent + i) * inner + after];
    }
    line = map(std::move(line));
    for (int64_t i = 0; i < std::min(extent, std::ssize(line)); ++i) {
      result.values[(before * extent + i) * inner + after] = line[i];
    }
  }
  return result;
}

// Makes `axes` explicit and not negative. By default they are the last `count`.
Dims ExplicitAxes(Dims axes, int64_t rank, int64_t count) {
  if (axes.empty()) {
    axes.resize(count == 0 ? rank : count);
    std::iota(axes.begin(), axes.end(), rank - std::ssize(axes));
  }
  for (int64_t& axis : axes) axis = (axis + rank) % rank;
  return axes;
}

// The bin of an n-point spectrum that entry i of m modes holds.
int64_t BinOfMode(int64_t i, int64_t m, int64_t n) {
  return 2 * i < m ? i : i - m + n;
}

Line KeepModes(const Line& spectrum, int64_t m) {
  Line modes(m);
  for (int64_t i = 0; i < m; ++i) {
    modes[i] = spectrum[BinOfMode(i, m, std::ssize(spectrum))];
  }
  return modes;
}

Line SpreadModes(const Line& modes, int64_t n) {
  Line spectrum(n);
  for (int64_t i = 0; i < std::ssize(modes); ++i) {
    spectrum[BinOfMode(i, std::ssize(modes), n)] = modes[i];
  }
  return spectrum;
}

struct AxisJob {
  int64_t axis;
  int64_t length;
  int64_t modes;  // 0 if there are none.
  bool inverse;
};

HostArray ComplexAlong(const HostArray& array, const AxisJob& job) {
  const Dft dft(job.length);
  const bool keeps = job.modes != 0 && !job.inverse;
  const bool spreads = job.modes != 0 && job.inverse;
  return MapLines(array, job.axis, keeps ? job.modes : job.length,
                  [&](Line line) {
                    if (spreads) line = SpreadModes(line, job.length);
                    line.resize(job.length);
                    line = dft(std::move(line), job.inverse);
                    if (keeps) line = KeepModes(line, job.modes);
                    return line;
                  });
}

HostArray ToHalfAlong(const HostArray& array, const AxisJob& job) {
  const Dft dft(job.length);
  const int64_t bins = job.modes != 0 ? job.modes : job.length / 2 + 1;
  return MapLines(array, job.axis, bins, [&](Line line) {
    line.resize(job.length);
    return dft(std::move(line), job.inverse);
  });
}

HostArray FromHalfAlong(const HostArray& array, const AxisJob& job) {
  const int64_t n = job.length;
  const Dft dft(n);
  return MapLines(array, job.axis, n, [&](Line line) {
    line.resize(n);
    for (int64_t k = n / 2 + 1; k < n; ++k) line[k] = std::conj(line[n - k]);
    line = dft(std::move(line), job.inverse);
    for (Value& value : line) value.imag(0);
    return line;
  });
}

Real Divisor(FftNorm norm, bool inverse, Real points) {
  if (norm == FftNorm::kOrtho) return std::sqrt(points);
  return norm == (inverse ? FftNorm::kBackward : FftNorm::kForward) ? points
                                                                    : 1;
}

// Multiplies, broadcasting every extent of 1.
HostArray Product(const HostArray& a, const HostArray& b) {
  Dims shape = a.shape;
  for (size_t d = 0; d < shape.size(); ++d) {
    if (shape[d] == 1) shape[d] = b.shape[d];
  }
  HostArray product = Zeros(shape);
  for (int64_t i = 0; i < std::ssize(product.values); ++i) {
    const Dims index = IndexOf(i, shape);
    int64_t in_a = 0;
    int64_t in_b = 0;
    for (size_t d = 0; d < shape.size(); ++d) {
      in_a = in_a * a.shape[d] + index[d] % a.shape[d];
      in_b = in_b * b.shape[d] + index[d] % b.shape[d];
    }
    product.values[i] = a.values[in_a] * b.values[in_b];
  }
  return product;
}

struct Frame {
  Line window;  // Padded to the frame's length.
  int64_t length;
  int64_t hop;
  int64_t margin;
};

Frame FrameOf(const HostArray& window, const StftOptions& options) {
  const int64_t n =
      options.fft_length != 0 ? options.fft_length : window.shape[0];
  Line padded(n);
  std::ranges::copy(window.values, padded.begin() + (n - window.shape[0]) / 2);
  return {padded, n,
          options.hop != 0 ? options.hop : std::max<int64_t>(n / 4, 1),
          options.center ? n / 2 : 0};
}

}  // namespace

HostArray ReferenceFft(HostArray input, FftKind kind,
                       const FftOptions& options) {
  using enum FftKind;
  const bool inverse = kind == kComplexInverse || kind == kRealInverse ||
                       kind == kHermitianInverse;
  const bool to_half = kind == kRealForward || kind == kHermitianInverse;
  const bool from_half = kind == kRealInverse || kind == kHermitianForward;
  const Dims axes = ExplicitAxes(options.axes, std::ssize(input.shape),
                                 std::ssize(options.lengths));
  Real points = 1;
  for (size_t i = 0; i < axes.size(); ++i) {
    const bool last = i + 1 == axes.size();
    const int64_t extent = input.shape[axes[i]];
    const int64_t natural = last && from_half ? 2 * (extent - 1) : extent;
    const AxisJob job = {
        .axis = axes[i],
        .length = options.lengths.empty() ? natural : options.lengths[i],
        .modes = options.modes.empty() ? 0 : options.modes[i],
        .inverse = inverse};
    points *= job.length;
    input = last && to_half     ? ToHalfAlong(input, job)
            : last && from_half ? FromHalfAlong(input, job)
                                : ComplexAlong(input, job);
  }
  const Real divisor = Divisor(options.norm, inverse, points);
  for (Value& value : input.values) value /= divisor;
  return input;
}

HostArray ReferenceConvolve(const HostArray& a, const HostArray& b,
                            const ConvolveOptions& options) {
  FftOptions padded = {.axes =
                           ExplicitAxes(options.axes, std::ssize(a.shape), 0)};
  for (const int64_t axis : padded.axes) {
    padded.lengths.push_back(static_cast<int64_t>(
        std::bit_ceil<uint64_t>(a.shape[axis] + b.shape[axis] - 1)));
  }
  HostArray result =
      ReferenceFft(Product(ReferenceFft(a, FftKind::kComplexForward, padded),
                           ReferenceFft(b, FftKind::kComplexForward, padded)),
                   FftKind::kComplexInverse, padded);
  for (const int64_t axis : padded.axes) {
    const int64_t full = a.shape[axis] + b.shape[axis] - 1;
    int64_t kept = full;
    if (options.mode == ConvolveMode::kSame) kept = a.shape[axis];
    if (options.mode == ConvolveMode::kValid) {
      kept = std::abs(a.shape[axis] - b.shape[axis]) + 1;
    }
    result = MapLines(result, axis, kept, [&](const Line& line) {
      return Line(line.begin() + (full - kept) / 2, line.end());
    });
  }
  return result;
}

HostArray ReferenceCorrelate(const HostArray& a, const HostArray& b,
                             const ConvolveOptions& options) {
  HostArray flipped = b;
  for (Value& value : flipped.values) value = std::conj(value);
  for (const int64_t axis :
       ExplicitAxes(options.axes, std::ssize(b.shape), 0)) {
    flipped = MapLines(flipped, axis, b.shape[axis], [](const Line& line) {
      return Line(line.rbegin(), line.rend());
    });
  }
  return ReferenceConvolve(a, flipped, options);
}

HostArray ReferenceStft(const HostArray& signal, const HostArray& window,
                        const StftOptions& options) {
  const Frame frame = FrameOf(window, options);
  const int64_t last = signal.shape.back() - 1;
  const int64_t frames =
      (last + 1 + 2 * frame.margin - frame.length) / frame.hop + 1;
  HostArray framed = MapLines(
      signal, std::ssize(signal.shape) - 1, frames * frame.length,
      [&](const Line& samples) {
        Line points;
        for (int64_t f = 0; f < frames; ++f) {
          for (int64_t p = 0; p < frame.length; ++p) {
            const int64_t t = std::abs(f * frame.hop + p - frame.margin);
            points.push_back(samples[last - std::abs(last - t)] *
                             frame.window[p]);
          }
        }
        return points;
      });
  framed.shape.back() = frames;
  framed.shape.push_back(frame.length);
  return ReferenceFft(std::move(framed), FftKind::kRealForward, {.axes = {-1}});
}

HostArray ReferencePowerSpectrogram(const HostArray& signal,
                                    const HostArray& window,
                                    const StftOptions& options) {
  HostArray spectra = ReferenceStft(signal, window, options);
  for (Value& value : spectra.values) value = std::norm(value);
  return spectra;
}

HostArray ReferenceIstft(const HostArray& frames, const HostArray& window,
                         const StftOptions& options, int64_t length) {
  const Frame frame = FrameOf(window, options);
  HostArray pieces =
      ReferenceFft(frames, FftKind::kRealInverse, {.lengths = {frame.length}});
  pieces.shape.pop_back();
  pieces.shape.back() *= frame.length;
  return MapLines(
      pieces, std::ssize(pieces.shape) - 1, length, [&](const Line& points) {
        Line sum(length);
        std::vector<Real> envelope(length);
        for (int64_t i = 0; i < std::ssize(points); ++i) {
          const int64_t p = i % frame.length;
          const int64_t t = i / frame.length * frame.hop + p - frame.margin;
          if (t < 0 || t >= length) continue;
          sum[t] += points[i] * frame.window[p];
          envelope[t] += std::norm(frame.window[p]);
        }
        for (int64_t t = 0; t < length; ++t) {
          if (envelope[t] != 0) sum[t] /= envelope[t];
        }
        return sum;
      });
}

}  // namespace ndfft::testing
