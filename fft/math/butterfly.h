// Forward DFTs of a few points in registers, for the CPU and the GPU alike.
// Every size is derived at compile time from four rules, so a new radix needs
// no new code.
//
// NVRTC compiles this header, so it includes no standard one.

#ifndef NDFFT_FFT_MATH_BUTTERFLY_H_
#define NDFFT_FFT_MATH_BUTTERFLY_H_

#include "ndfft/fft/math/complex.h"
#include "ndfft/fft/math/unit_root.h"
#include "ndfft/fft/math/unroll.h"

namespace ndfft::internal {

// Replaces x[0] to x[n - 1] by their DFT. `Real` is the type of one lane of T.
template <int n, typename Real, typename T>
NDFFT_INLINE void Butterfly(Complex<T>* x);

constexpr int SmallestPrimeFactor(int n) {
  int p = 2;
  while (n % p != 0) ++p;
  return p;
}

// The largest power of n's smallest prime factor that divides n.
constexpr int LeadingPrimePower(int n) {
  const int p = SmallestPrimeFactor(n);
  int power = p;
  while (n / power % p == 0) power *= p;
  return power;
}

// Returns z exp(-2 pi i k / n). The root's larger part is factored out, so that
// the last product fuses into the addition that follows in a butterfly.
template <int k, int n, typename Real, typename T>
NDFFT_INLINE Complex<T> Rotated(const Complex<T>& z) {
  constexpr double kRe = kRootRe<k, n>;
  constexpr double kIm = kRootIm<k, n>;
  if constexpr (k == 0) {
    return z;
  } else if constexpr (kRe * kRe >= kIm * kIm) {
    constexpr Real kTan = static_cast<Real>(kIm / kRe);
    return Scaled(Complex<T>{z.re - z.im * kTan, z.im + z.re * kTan},
                  static_cast<Real>(kRe));
  } else {
    constexpr Real kCot = static_cast<Real>(kRe / kIm);
    return Scaled(Complex<T>{z.re * kCot - z.im, z.im * kCot + z.re},
                  static_cast<Real>(kIm));
  }
}

// NVRTC's time goes with the number of functions, and with the aggregates that
// pass between them. So these expand packs where a lambda would do, and the
// steps of a power of two work on plain numbers.

// The DFT of four samples that lie `step` apart.
template <int step, typename T>
NDFFT_INLINE void JoinFour(const Complex<T>* samples, Complex<T>* x) {
  const T a_re = samples[0].re + samples[2L * step].re;
  const T a_im = samples[0].im + samples[2L * step].im;
  const T b_re = samples[0].re - samples[2L * step].re;
  const T b_im = samples[0].im - samples[2L * step].im;
  const T c_re = samples[step].re + samples[3L * step].re;
  const T c_im = samples[step].im + samples[3L * step].im;
  const T d_re = samples[step].re - samples[3L * step].re;
  const T d_im = samples[step].im - samples[3L * step].im;
  x[0] = {a_re + c_re, a_im + c_im};
  x[2] = {a_re - c_re, a_im - c_im};
  x[1] = {b_re + d_im, b_im - d_re};
  x[3] = {b_re - d_im, b_im + d_re};
}

// Joins bin k of two DFTs of n / 2 points. It rotates as Rotated does.
template <int k, int n, typename Real, typename T>
NDFFT_INLINE void JoinHalves(const Complex<T>* halves, Complex<T>* x) {
  constexpr Complex<double> kRoot = UnitRoot(k, n);
  constexpr bool kFlat = 8 * k <= n || 8 * k >= 3 * n;
  constexpr auto kLarger = static_cast<Real>(kFlat ? kRoot.re : -kRoot.im);
  constexpr auto kTan =
      static_cast<Real>(kFlat ? kRoot.im / kRoot.re : -kRoot.re / kRoot.im);
  const T even_re = halves[k].re;
  const T even_im = halves[k].im;
  T re = kFlat ? halves[k + n / 2].re : halves[k + n / 2].im;
  T im = kFlat ? halves[k + n / 2].im : -halves[k + n / 2].re;
  if constexpr (4 * k % n != 0) {
    const T before = re;
    re = (re - im * kTan) * kLarger;
    im = (im + before * kTan) * kLarger;
  }
  x[k] = {even_re + re, even_im + im};
  x[k + n / 2] = {even_re - re, even_im - im};
}

// A power of two, by decimation in time (Cooley and Tukey).
template <int step, typename Real, typename T, int... k>
NDFFT_INLINE void PowerOfTwoButterfly(const Complex<T>* samples, Complex<T>* x,
                                      Indices<k...>) {
  constexpr int m = sizeof...(k);
  if constexpr (m == 1) {
    JoinHalves<0, 2, Real>(samples, x);
  } else if constexpr (m == 2) {
    JoinFour<step>(samples, x);
  } else {
    constexpr Range<m / 2> kBins;
    Complex<T> halves[2 * m];
    PowerOfTwoButterfly<2 * step, Real>(samples, halves, kBins);
    PowerOfTwoButterfly<2 * step, Real>(samples + step, halves + m, kBins);
    (JoinHalves<k, 2 * m, Real>(halves, x), ...);
  }
}

// Outputs k and n - k of an odd prime n.
template <int k, int n, typename Real, typename T, int... j>
NDFFT_INLINE void PrimeOutputs(const Complex<T>& first, const Complex<T>* sums,
                               const Complex<T>* differences, Complex<T>* x,
                               Indices<1, j...>) {
  Complex<T> even = first + Scaled(sums[0], static_cast<Real>(kRootRe<k, n>));
  Complex<T> odd = Scaled(differences[0], static_cast<Real>(-kRootIm<k, n>));
  ((even = even + Scaled(sums[j - 1], static_cast<Real>(kRootRe<j * k % n, n>)),
    odd = odd + Scaled(differences[j - 1],
                       static_cast<Real>(-kRootIm<j * k % n, n>))),
   ...);
  x[k] = even + TimesMinusI(odd);
  x[n - k] = even - TimesMinusI(odd);
}

// An odd prime: outputs k and n - k share their sums over x[j] +- x[n - j].
template <int n, typename Real, typename T, int... j>
NDFFT_INLINE void PrimeButterfly(Complex<T>* x, Indices<j...> pairs) {
  const Complex<T> first = x[0];
  Complex<T> sums[n / 2];
  Complex<T> differences[n / 2];
  ((sums[j - 1] = x[j] + x[n - j], differences[j - 1] = x[j] - x[n - j],
    x[0] = x[0] + sums[j - 1]),
   ...);
  (PrimeOutputs<j, n, Real>(first, sums, differences, x, pairs), ...);
}

// Joins bin k of the DFTs of m points that start at parts + r m.
template <int k, int m, typename Real, typename T, int... r>
NDFFT_INLINE void JoinParts(const Complex<T>* parts, Complex<T>* x,
                            Indices<r...>) {
  constexpr int p = sizeof...(r);
  Complex<T> column[] = {Rotated<r * k, p * m, Real>(parts[r * m + k])...};
  Butterfly<p, Real>(column);
  ((x[k + r * m] = column[r]), ...);
}

// A power of the odd prime p, by decimation in time.
template <int p, typename Real, typename T, int... k>
NDFFT_INLINE void PrimePowerButterfly(Complex<T>* x, Indices<k...>) {
  constexpr int m = sizeof...(k);
  Complex<T> parts[p * m];
  Repeat<p>([&](int r) NDFFT_INLINE_LAMBDA {
    ((parts[r * m + k] = x[r + k * p]), ...);
    Butterfly<m, Real>(parts + r * m);
  });
  (JoinParts<k, m, Real>(parts, x, Range<p>()), ...);
}

// Coprime factors a and b need no twiddles (Good and Thomas).
template <int a, int b, typename Real, typename T>
NDFFT_INLINE void CoprimeButterfly(Complex<T>* x) {
  Complex<T> rows[a][b];
  Complex<T> columns[b][a];
  Repeat<a * b>([&](int j) NDFFT_INLINE_LAMBDA {
    rows[j / b][j % b] = x[(j / b * b + j % b * a) % (a * b)];
  });
  Repeat<a>([&](int r) NDFFT_INLINE_LAMBDA { Butterfly<b, Real>(rows[r]); });
  Repeat<a * b>([&](int j) NDFFT_INLINE_LAMBDA {
    columns[j % b][j / b] = rows[j / b][j % b];
  });
  Repeat<b>([&](int c) NDFFT_INLINE_LAMBDA { Butterfly<a, Real>(columns[c]); });
  Repeat<a * b>([&](int k)
                    NDFFT_INLINE_LAMBDA { x[k] = columns[k % b][k % a]; });
}

template <int n, typename Real, typename T>
NDFFT_INLINE void Butterfly([[maybe_unused]] Complex<T>* x) {
  if constexpr (n > 1) {
    constexpr int kPrime = SmallestPrimeFactor(n);
    constexpr int kPower = LeadingPrimePower(n);
    if constexpr (kPrime == 2 && kPower == n) {
      PowerOfTwoButterfly<1, Real>(x, x, Range<n / 2>());
    } else if constexpr (kPrime == n) {
      PrimeButterfly<n, Real>(x, Range<n / 2, 1>());
    } else if constexpr (kPower == n) {
      PrimePowerButterfly<kPrime, Real>(x, Range<n / kPrime>());
    } else {
      CoprimeButterfly<kPower, n / kPower, Real>(x);
    }
  }
}

// The step between the DFT Z of n / 2 points z[j] = x[2j] + i x[2j + 1] and the
// DFT X of the n real points x. With root = exp(-2 pi i k / n), it turns Z[k]
// and Z[n / 2 - k] into 2 X[k] and 2 X[n / 2 - k]. Z[n / 2] is Z[0].
template <typename T, typename U>
NDFFT_INLINE void UnpackSpectrum(Complex<T>& low, Complex<T>& high,
                                 const Complex<U>& root) {
  const Complex<T> even = low + Conj(high);
  const Complex<T> odd = TimesMinusI(low - Conj(high)) * root;
  low = even + odd;
  high = Conj(even - odd);
}

// The way back. It turns X[k] and X[n / 2 - k] of a Hermitian sequence into the
// two points of a sequence whose forward DFT is y[2j] + i y[2j + 1], where y is
// the real forward DFT of X.
template <typename T, typename U>
NDFFT_INLINE void PackSpectrum(Complex<T>& low, Complex<T>& high,
                               const Complex<U>& root) {
  const Complex<T> even = low + Conj(high);
  const Complex<T> odd = TimesMinusI(low - Conj(high)) * root;
  low = even - odd;
  high = Conj(even + odd);
}

}  // namespace ndfft::internal

#endif  // NDFFT_FFT_MATH_BUTTERFLY_H_
