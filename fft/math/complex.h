// Complex arithmetic on scalars or on SIMD vectors.
//
// NVRTC compiles this header, so it includes no standard one.

#ifndef NDFFT_FFT_MATH_COMPLEX_H_
#define NDFFT_FFT_MATH_COMPLEX_H_

#include "ndfft/fft/math/unroll.h"

namespace ndfft::internal {

// T is float, double or a compiler vector of them, with one value per lane.
template <typename T>
struct Complex {
  T re;
  T im;
};

template <typename T>
NDFFT_INLINE Complex<T> operator+(const Complex<T>& a, const Complex<T>& b) {
  return {a.re + b.re, a.im + b.im};
}

template <typename T>
NDFFT_INLINE Complex<T> operator-(const Complex<T>& a, const Complex<T>& b) {
  return {a.re - b.re, a.im - b.im};
}

// `b` may hold scalars where `a` holds vectors.
template <typename T, typename U>
NDFFT_INLINE Complex<T> operator*(const Complex<T>& a, const Complex<U>& b) {
  return {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
}

template <typename T, typename Real>
NDFFT_INLINE Complex<T> Scaled(const Complex<T>& a, const Real& factor) {
  return {a.re * factor, a.im * factor};
}

template <typename T>
NDFFT_INLINE Complex<T> Conj(const Complex<T>& a) {
  return {a.re, -a.im};
}

template <typename T>
NDFFT_INLINE Complex<T> TimesMinusI(const Complex<T>& a) {
  return {a.im, -a.re};
}

}  // namespace ndfft::internal

#endif  // NDFFT_FFT_MATH_COMPLEX_H_
