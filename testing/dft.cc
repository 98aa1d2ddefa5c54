#include "ndfft/testing/dft.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <complex>
#include <cstdint>
#include <memory>
#include <numbers>
#include <utility>
#include <vector>

#include "ndfft/testing/host_array.h"

namespace ndfft::testing {
namespace {

constexpr int64_t kLargestFactor = 31;

// exp(-2 pi i k / n), for k from 0 to n - 1.
Value Root(uint64_t k, uint64_t n) {
  if (2 * k > n) return std::conj(Root(n - k, n));
  if (4 * k > n) return -std::conj(Root(n - 2 * k, 2 * n));
  if (4 * k == n) return {0, -1};
  return std::polar(Real{1}, -2 * std::numbers::pi_v<Real> * k / n);
}

// Returns 0 if there is none up to kLargestFactor.
int64_t LeastFactor(int64_t n) {
  if (n % 2 == 0) return 2;
  for (int64_t factor = 3; factor <= kLargestFactor; factor += 2) {
    if (n % factor == 0) return factor;
  }
  return 0;
}

bool HasOnlySmallFactors(int64_t n) {
  for (int64_t factor = LeastFactor(n); factor != 0; factor = LeastFactor(n)) {
    n /= factor;
  }
  return n == 1;
}

}  // namespace

Dft::Dft(int64_t length) : length_(length) {
  const auto n = static_cast<uint64_t>(length);
  if (HasOnlySmallFactors(length)) {
    roots_.reserve(n);
    for (uint64_t k = 0; k < n; ++k) {
      roots_.push_back(2 * k > n ? std::conj(roots_[n - k]) : Root(k, n));
    }
    return;
  }
  std::vector<Value> kernel(std::bit_ceil(2 * n - 1));
  chirp_.reserve(n);
  for (uint64_t k = 0; k < n; ++k) {
    chirp_.push_back(Root(k * k % (2 * n), 2 * n));
    kernel[k] = kernel[(kernel.size() - k) % kernel.size()] =
        std::conj(chirp_[k]);
  }
  padded_ = std::make_unique<Dft>(std::ssize(kernel));
  kernel_spectrum_ = padded_->Forward(std::move(kernel));
}

std::vector<Value> Dft::operator()(std::vector<Value> points,
                                   bool inverse) const {
  points = Forward(std::move(points));
  if (inverse) std::reverse(points.begin() + 1, points.end());
  return points;
}

std::vector<Value> Dft::Forward(std::vector<Value> points) const {
  if (padded_ != nullptr) return ByChirp(std::move(points));
  std::vector<Value> spectrum(length_);
  Decimate(points.data(), 1, spectrum.data());
  return spectrum;
}

std::vector<Value> Dft::ByChirp(std::vector<Value> points) const {
  const int64_t padded = padded_->length_;
  for (int64_t k = 0; k < length_; ++k) points[k] *= chirp_[k];
  points.resize(padded);
  points = padded_->Forward(std::move(points));
  for (int64_t k = 0; k < padded; ++k) points[k] *= kernel_spectrum_[k];
  points = (*padded_)(std::move(points), /*inverse=*/true);
  points.resize(length_);
  for (int64_t k = 0; k < length_; ++k) {
    points[k] *= chirp_[k] / static_cast<Real>(padded);
  }
  return points;
}

// Transforms the length_ / step points in[0], in[step], ... into `out`.
void Dft::Decimate(const Value* in, int64_t step, Value* out) const {
  if (step == length_) {
    *out = *in;
    return;
  }
  const int64_t radix = LeastFactor(length_ / step);
  const int64_t part = length_ / step / radix;
  for (int64_t r = 0; r < radix; ++r) {
    Decimate(in + r * step, step * radix, out + r * part);
  }
  if (radix == 2) {
    for (int64_t k = 0; k < part; ++k) {
      const Value odd = out[part + k] * roots_[k * step];
      out[part + k] = out[k] - odd;
      out[k] += odd;
    }
    return;
  }
  std::vector<Value> terms(radix);
  for (int64_t k = 0; k < part; ++k) {
    for (int64_t r = 0; r < radix; ++r) {
      terms[r] = out[r * part + k] * roots_[r * k * step];
    }
    for (int64_t q = 0; q < radix; ++q) {
      Value sum = terms[0];
      for (int64_t r = 1; r < radix; ++r) {
        sum += terms[r] * roots_[r * q % radix * part * step];
      }
      out[q * part + k] = sum;
    }
  }
}

}  // namespace ndfft::testing
