#include "ndfft/testing/reference.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <complex>
#include <cstdint>
#include <cstdlib>
#include <numbers>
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

bool HasImaginaryParts(const HostArray& array) {
  return std::ranges::any_of(array.values,
                             [](Value value) { return value.imag() != 0; });
}

bool IsInverse(FftKind kind) {
  return kind == FftKind::kComplexInverse || kind == FftKind::kRealInverse ||
         kind == FftKind::kHermitianInverse;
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

// Returns n points in their natural order. Entry i of `centred` has coordinate
// i - size / 2, and the points reach from -(n / 2) to (n - 1) / 2.
Line FromCentred(const Line& centred, int64_t n) {
  Line points(n);
  for (int64_t i = 0; i < std::ssize(centred); ++i) {
    const int64_t at = i - std::ssize(centred) / 2;
    if (at >= -(n / 2) && at <= (n - 1) / 2) points[(at + n) % n] = centred[i];
  }
  return points;
}

Line ToCentred(const Line& points, int64_t m) {
  const int64_t n = std::ssize(points);
  Line centred(m);
  for (int64_t i = 0; i < m; ++i) centred[i] = points[(i - m / 2 + n) % n];
  return centred;
}

// How one side of a transform holds the points of an axis.
enum class Order { kPlain, kModes, kCentred, kHalf };

Line ToPoints(Line entries, Order order, int64_t n) {
  if (order == Order::kModes) return SpreadModes(entries, n);
  if (order == Order::kCentred) return FromCentred(entries, n);
  entries.resize(n);
  if (order == Order::kHalf) {
    for (int64_t k = n / 2 + 1; k < n; ++k) {
      entries[k] = std::conj(entries[n - k]);
    }
  }
  return entries;
}

// The caller cuts the result to `extent`.
Line ToEntries(Line points, Order order, int64_t extent) {
  if (order == Order::kModes) return KeepModes(points, extent);
  if (order == Order::kCentred) return ToCentred(points, extent);
  return points;
}

struct AxisJob {
  int64_t axis;
  int64_t length;
  int64_t extent;  // Of the result.
  bool inverse;
  Order from;
  Order to;
};

// Describes the i-th of `axes`.
AxisJob JobOf(FftKind kind, const FftOptions& options, DimSpan axes, size_t i,
              int64_t extent) {
  using enum FftKind;
  using enum FftCentering;
  const bool inverse = IsInverse(kind);
  const bool halved = i + 1 == axes.size() && kind >= kRealForward;
  const bool from_half =
      halved && (kind == kRealInverse || kind == kHermitianForward);
  const auto centred = [&](FftCentering side) {
    return options.centering == side || options.centering == kBoth;
  };
  const Order signal = centred(kSignal) ? Order::kCentred : Order::kPlain;
  const Order spectrum = halved                  ? Order::kHalf
                         : centred(kSpectrum)    ? Order::kCentred
                         : options.modes.empty() ? Order::kPlain
                                                 : Order::kModes;
  int64_t n = from_half ? 2 * (extent - 1) : extent;
  if (!options.lengths.empty()) n = options.lengths[i];
  if (halved ? from_half : inverse) {
    return {axes[i], n, n, inverse, spectrum, signal};
  }
  int64_t bins = halved ? n / 2 + 1 : n;
  if (!options.modes.empty()) bins = options.modes[i];
  return {axes[i], n, bins, inverse, signal, spectrum};
}

HostArray FftAlong(const HostArray& array, const AxisJob& job) {
  const Dft dft(job.length);
  return MapLines(array, job.axis, job.extent, [&](Line line) {
    line = dft(ToPoints(std::move(line), job.from, job.length), job.inverse);
    if (job.from == Order::kHalf) {
      for (Value& value : line) value.imag(0);
    }
    return ToEntries(std::move(line), job.to, job.extent);
  });
}

// y[k] = 2 sum_j x[j] f(pi (j + a) (k + b) / m), where f is a cosine or a sine.
// An entry that lies on a mirror, at 0 or m, counts half.
struct Basis {
  bool sine;
  Real a;
  Real b;
  int64_t m;

  bool OnMirror(Real at) const { return at == 0 || at == m; }
  Value Turn(Real by) const {
    return std::polar<Real>(1, -std::numbers::pi_v<Real> * by / m);
  }
};

Basis BasisOf(bool sine, int type, int64_t n) {
  const Real whole = sine ? 1 : 0;
  if (type == 1) return {sine, whole, whole, sine ? n + 1 : n - 1};
  return {sine, type == 3 ? whole : 0.5, type == 2 ? whole : 0.5, n};
}

// The sums are parts of a DFT of 2 m points, between two rows of factors.
HostArray DctAlong(const HostArray& array, int64_t axis, int64_t n,
                   const Basis& basis, bool orthogonalize) {
  const Real edge = orthogonalize ? std::numbers::sqrt2_v<Real> : 1;
  Line before(n);
  Line after(n);
  for (int64_t i = 0; i < n; ++i) {
    before[i] =
        basis.Turn(i * basis.b) * (basis.OnMirror(i + basis.a) ? edge : 2);
    after[i] = basis.Turn(basis.a * (i + basis.b)) /
               (basis.OnMirror(i + basis.b) ? edge : 1);
  }
  const Dft dft(2 * basis.m);
  const bool complex = HasImaginaryParts(array);
  return MapLines(array, axis, n, [&](Line line) {
    line.resize(n);
    Line sums(n);
    for (const Value unit : {Value(1), Value(0, 1)}) {
      Line part(2 * basis.m);
      for (int64_t j = 0; j < n; ++j) {
        part[j] = (line[j] * std::conj(unit)).real() * before[j];
      }
      part = dft(std::move(part), /*inverse=*/false);
      for (int64_t k = 0; k < n; ++k) {
        const Value sum = part[k] * after[k];
        sums[k] += unit * (basis.sine ? -sum.imag() : sum.real());
      }
      if (!complex) break;
    }
    return sums;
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
  const Dims axes = ExplicitAxes(options.axes, std::ssize(input.shape),
                                 std::ssize(options.lengths));
  Real points = 1;
  for (size_t i = 0; i < axes.size(); ++i) {
    const AxisJob job = JobOf(kind, options, axes, i, input.shape[axes[i]]);
    points *= job.length;
    input = FftAlong(input, job);
  }
  const Real divisor = Divisor(options.norm, IsInverse(kind), points);
  for (Value& value : input.values) value /= divisor;
  return input;
}

HostArray ReferenceDct(HostArray input, DctKind kind,
                       const DctOptions& options) {
  const bool sine = kind == DctKind::kDst || kind == DctKind::kIdst;
  const bool inverse = kind == DctKind::kIdct || kind == DctKind::kIdst;
  constexpr int kInverseTypes[] = {1, 3, 2, 4};
  const int type = inverse ? kInverseTypes[options.type - 1] : options.type;
  const Dims axes = ExplicitAxes(options.axes, std::ssize(input.shape),
                                 std::ssize(options.lengths));
  Real points = 1;
  for (size_t i = 0; i < axes.size(); ++i) {
    const int64_t n =
        options.lengths.empty() ? input.shape[axes[i]] : options.lengths[i];
    const Basis basis = BasisOf(sine, type, n);
    points *= 2 * basis.m;
    input = DctAlong(
        input, axes[i], n, basis,
        options.orthogonalize.value_or(options.norm == FftNorm::kOrtho));
  }
  const Real divisor = Divisor(options.norm, inverse, points);
  for (Value& value : input.values) value /= divisor;
  return input;
}

HostArray ReferenceSpectralFilter(const HostArray& x, const HostArray& response,
                                  const SpectralFilterOptions& options) {
  using enum FftKind;
  FftOptions fft = {.axes = ExplicitAxes(options.axes, std::ssize(x.shape),
                                         std::ssize(options.lengths)),
                    .lengths = options.lengths};
  if (options.lengths.empty()) {
    for (const int64_t axis : fft.axes) fft.lengths.push_back(x.shape[axis]);
  }
  const bool half = options.onesided.value_or(!HasImaginaryParts(x));
  HostArray result = ReferenceFft(
      Product(ReferenceFft(x, half ? kRealForward : kComplexForward, fft),
              response),
      half ? kRealInverse : kComplexInverse, fft);
  for (const int64_t axis : fft.axes) {
    if (result.shape[axis] <= x.shape[axis]) continue;
    result =
        MapLines(result, axis, x.shape[axis], [](Line line) { return line; });
  }
  return result;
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
            const int64_t t = f * frame.hop + p - frame.margin;
            const bool is_zero =
                options.edges == StftEdges::kZero && (t < 0 || t > last);
            points.push_back(
                is_zero ? 0
                        : samples[last - std::abs(last - std::abs(t))] *
                              frame.window[p]);
          }
        }
        return points;
      });
  framed.shape.back() = frames;
  framed.shape.push_back(frame.length);
  const bool half = options.onesided.value_or(!HasImaginaryParts(signal));
  return ReferenceFft(std::move(framed),
                      half ? FftKind::kRealForward : FftKind::kComplexForward,
                      {.axes = {-1}});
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
  const bool half = options.onesided.value_or(true);
  HostArray pieces = ReferenceFft(
      frames, half ? FftKind::kRealInverse : FftKind::kComplexInverse,
      {.lengths = {frame.length}});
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
          sum[t] = envelope[t] > 1e-11 ? sum[t] / envelope[t] : 0;
        }
        return sum;
      });
}

}  // namespace ndfft::testing
