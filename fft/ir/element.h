// How values lie in memory, and what a line's DFT takes and gives.
//
// NVRTC compiles this header, so it includes no standard one.

#ifndef NDFFT_FFT_IR_ELEMENT_H_
#define NDFFT_FFT_IR_ELEMENT_H_

namespace ndfft::internal {

enum class Precision { kF16, kBF16, kF32, kF64 };

enum class Parts {
  kReal,         // Loads with a zero imaginary part; stores the real part.
  kInterleaved,  // One element holds both parts.
  kPlanar,       // Two real arrays, each with its own strides.
  kPower,        // Stores only: the squared magnitude, as a real element.
};

struct Element {
  Precision precision = Precision::kF32;
  Parts parts = Parts::kInterleaved;

  // The size of what a stride of 1 steps over.
  constexpr int bytes() const {
    const int real = precision == Precision::kF64   ? 8
                     : precision == Precision::kF32 ? 4
                                                    : 2;
    return parts == Parts::kInterleaved ? 2 * real : real;
  }

  bool operator==(const Element&) const = default;
};

// The precision of arithmetic, tables and intermediates.
constexpr Precision ComputePrecision(Precision stored) {
  return stored == Precision::kF64 ? Precision::kF64 : Precision::kF32;
}

inline constexpr int kMostSweeps = 3;  // In one pass.

enum class Domain {
  kComplex,        // n complex points to n.
  kRealToComplex,  // n real points to the first n / 2 + 1 of their spectrum.
  kComplexToReal,  // The first n / 2 + 1 of n Hermitian points to n real ones.
};

}  // namespace ndfft::internal

#endif  // NDFFT_FFT_IR_ELEMENT_H_
