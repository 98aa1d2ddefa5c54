// Loops that the compiler must unroll, so that arrays stay in registers.
//
// NVRTC compiles this header, so it includes no standard one.

#ifndef NDFFT_FFT_MATH_UNROLL_H_
#define NDFFT_FFT_MATH_UNROLL_H_

#define NDFFT_INLINE inline __attribute__((always_inline))
#define NDFFT_INLINE_LAMBDA __attribute__((always_inline))

// Goes before a loop that must be unrolled on a GPU. NVRTC optimizes a body
// again in each function that it is inlined into, so this compiles faster than
// the functions below.
#ifdef __CUDA_ARCH__
#define NDFFT_UNROLL _Pragma("unroll")
#else
#define NDFFT_UNROLL
#endif

namespace ndfft::internal {

// An int that is still a constant expression when passed to a generic lambda.
template <int kValue>
struct Constant {
  static constexpr int value = kValue;
  // NOLINTNEXTLINE(google-explicit-constructor): it stands in for an int.
  NDFFT_INLINE constexpr operator int() const { return kValue; }
};

template <int... kIndices>
struct Indices {
  template <typename Body>
  static NDFFT_INLINE void Run([[maybe_unused]] const Body& body) {
    (body(Constant<kIndices>()), ...);
  }
};

template <int kCount, int kFirst, int... kRest>
struct Counted : Counted<kCount - 1, kFirst, kFirst + kCount - 1, kRest...> {};

template <int kFirst, int... kIndices>
struct Counted<0, kFirst, kIndices...> {
  using Type = Indices<kIndices...>;
};

// Indices<kFirst, kFirst + 1, ...>, with kCount of them.
template <int kCount, int kFirst = 0>
using Range = typename Counted<kCount, kFirst>::Type;

// Calls body(Constant<kFirst>()), body(Constant<kFirst + 1>()) and so on,
// kCount times.
template <int kCount, int kFirst = 0, typename Body>
NDFFT_INLINE void Unroll(const Body& body) {
  Range<kCount, kFirst>::Run(body);
}

// Likewise for a body that takes a plain int.
template <int kCount, typename Body>
NDFFT_INLINE void Repeat(const Body& body) {
#ifdef __CUDA_ARCH__
  NDFFT_UNROLL
  for (int i = 0; i < kCount; ++i) body(i);
#else
  Unroll<kCount>(body);
#endif
}

}  // namespace ndfft::internal

#endif  // NDFFT_FFT_MATH_UNROLL_H_
