// The two 16-bit formats, as storage. Arithmetic is done in float.
//
// NVRTC compiles this header, so it includes no standard one.

#ifndef NDFFT_TENSOR_HALF_H_
#define NDFFT_TENSOR_HALF_H_

namespace ndfft::internal {

// NOLINTBEGIN(google-runtime-int): there is no <cstdint>.
using HalfBits = unsigned short;
// NOLINTEND(google-runtime-int)

struct Float16 {  // IEEE 754 binary16.
  HalfBits bits;
};

struct BFloat16 {  // The upper half of a float.
  HalfBits bits;
};

#ifdef __CUDA_ARCH__
inline unsigned BitsOf(float value) { return __float_as_uint(value); }
inline float FloatWithBits(unsigned bits) { return __uint_as_float(bits); }
#else
inline unsigned BitsOf(float value) {
  return __builtin_bit_cast(unsigned, value);
}
inline float FloatWithBits(unsigned bits) {
  return __builtin_bit_cast(float, bits);
}
#endif

// Exact.
inline float Widen(BFloat16 value) {
  return FloatWithBits(unsigned{value.bits} << 16);
}

inline float Widen(Float16 value) {
#ifdef __CUDA_ARCH__
  float wide;
  asm("cvt.f32.f16 %0, %1;" : "=f"(wide) : "h"(value.bits));
  return wide;
#else
  const unsigned sign = (value.bits & 0x8000U) << 16;
  const unsigned rest = value.bits & 0x7fffU;
  if (rest >= 0x7c00) return FloatWithBits(sign | 0x7f800000 | rest << 13);
  if (rest >= 0x0400) return FloatWithBits(sign | ((rest << 13) + (112 << 23)));
  return FloatWithBits(sign | BitsOf(static_cast<float>(rest) * 0x1p-24F));
#endif
}

// Rounds to the nearest Float16 or BFloat16, ties to even. NaN stays NaN.
template <typename Half>
Half Narrow(float value);

template <>
inline Float16 Narrow<Float16>(float value) {
  Float16 narrow;
#ifdef __CUDA_ARCH__
  asm("cvt.rn.f16.f32 %0, %1;" : "=h"(narrow.bits) : "f"(value));
#else
  const unsigned magnitude = BitsOf(value) & 0x7fffffff;
  unsigned rest = 0;
  if (magnitude > 0x7f800000) {
    rest = 0x7e00;
  } else if (magnitude >= BitsOf(65520.0F)) {
    rest = 0x7c00;
  } else if (magnitude >= BitsOf(0x1p-14F)) {
    rest = (magnitude - (112 << 23) + 0xfff + (magnitude >> 13 & 1)) >> 13;
  } else {
    // Floats near 0.5 are 2^-24 apart, as subnormal halves are: the sum rounds.
    rest = BitsOf(FloatWithBits(magnitude) + 0.5F) - BitsOf(0.5F);
  }
  narrow.bits = static_cast<HalfBits>((BitsOf(value) >> 16 & 0x8000) | rest);
#endif
  return narrow;
}

template <>
inline BFloat16 Narrow<BFloat16>(float value) {
  BFloat16 narrow;
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
  asm("cvt.rn.bf16.f32 %0, %1;" : "=h"(narrow.bits) : "f"(value));
#else
  const unsigned bits = BitsOf(value);
  const bool is_nan = (bits & 0x7fffffff) > 0x7f800000;
  narrow.bits = static_cast<HalfBits>(
      is_nan ? bits >> 16 | 0x40 : (bits + 0x7fff + (bits >> 16 & 1)) >> 16);
#endif
  return narrow;
}

#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
inline unsigned NarrowPacked(float low, float high, Float16) {
  unsigned packed;
  asm("cvt.rn.f16x2.f32 %0, %1, %2;" : "=r"(packed) : "f"(high), "f"(low));
  return packed;
}

inline unsigned NarrowPacked(float low, float high, BFloat16) {
  unsigned packed;
  asm("cvt.rn.bf16x2.f32 %0, %1, %2;" : "=r"(packed) : "f"(high), "f"(low));
  return packed;
}
#endif

// Narrows into pair[0] and pair[1], with one instruction from sm_80 on.
template <typename Half>
inline void NarrowPair(float first, float second, Half* pair) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
  const unsigned packed = NarrowPacked(first, second, Half{});
  asm("mov.b32 {%0, %1}, %2;"
      : "=h"(pair[0].bits), "=h"(pair[1].bits)
      : "r"(packed));
#else
  pair[0] = Narrow<Half>(first);
  pair[1] = Narrow<Half>(second);
#endif
}

}  // namespace ndfft::internal

#endif  // NDFFT_TENSOR_HALF_H_
