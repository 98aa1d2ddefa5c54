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

// Calls body(Constant<kFirst>()), body(Constant<kFirst + 1>()) and so on,
// kCount times.
template <int kCount, int kFirst = 0, typename Body>
NDFFT_INLINE void Unroll(const Body& body) {
  if constexpr (kCount == 1) {
    body(Constant<kFirst>());
  } else if constexpr (kCount > 1) {
    Unroll<kCount / 2, kFirst>(body);
    Unroll<kCount - kCount / 2, kFirst + kCount / 2>(body);
  }
}

}  // namespace ndfft::internal

#endif  // NDFFT_FFT_MATH_UNROLL_H_
