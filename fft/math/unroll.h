// Loops that the compiler must unroll, so that arrays stay in registers.
//
// NVRTC compiles this header, so it includes no standard one.

#ifndef NDFFT_FFT_MATH_UNROLL_H_
#define NDFFT_FFT_MATH_UNROLL_H_

#define NDFFT_INLINE inline __attribute__((always_inline))
#define NDFFT_INLINE_LAMBDA __attribute__((always_inline))

namespace ndfft::internal {

// An int that is still a constant expression when passed to a generic lambda.
template <int kValue>
struct Constant {
  static constexpr int value = kValue;
  // NOLINTNEXTLINE(google-explicit-constructor): it stands in for an int.
  NDFFT_INLINE constexpr operator int() const { return kValue; }
};

template <int kCount, int kFirst, int... kRest>
struct Unroller : Unroller<kCount - 1, kFirst, kFirst + kCount - 1, kRest...> {
};

template <int kFirst, int... kIndices>
struct Unroller<0, kFirst, kIndices...> {
  template <typename Body>
  static NDFFT_INLINE void Run([[maybe_unused]] const Body& body) {
    (body(Constant<kIndices>()), ...);
  }
};

// Calls body(Constant<kFirst>()), body(Constant<kFirst + 1>()) and so on,
// kCount times.
template <int kCount, int kFirst = 0, typename Body>
NDFFT_INLINE void Unroll(const Body& body) {
  Unroller<kCount, kFirst>::Run(body);
}

// Likewise for a body that takes a plain int. NVRTC unrolls a loop reliably,
// and compiles it twice as fast as the calls of Unroll.
template <int kCount, int kFirst = 0, typename Body>
NDFFT_INLINE void Repeat(const Body& body) {
#ifdef __CUDA_ARCH__
#pragma unroll
  for (int i = kFirst; i < kFirst + kCount; ++i) body(i);
#else
  Unroll<kCount, kFirst>(body);
#endif
}

}  // namespace ndfft::internal

#endif  // NDFFT_FFT_MATH_UNROLL_H_
