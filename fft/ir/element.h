// How values lie in memory, and what a line's DFT takes and gives.
//
// NVRTC compiles this header, so it includes no standard one.

#ifndef NDFFT_FFT_IR_ELEMENT_H_
#define NDFFT_FFT_IR_ELEMENT_H_

namespace ndfft::internal {

// The type of a real number in memory. Integers are only loaded.
enum class Precision { kF16, kBF16, kF32, kF64, kI8, kU8, kI16, kU16 };

constexpr int BytesOf(Precision precision) {
  switch (precision) {
    case Precision::kI8:
    case Precision::kU8:
      return 1;
    case Precision::kF16:
    case Precision::kBF16:
    case Precision::kI16:
    case Precision::kU16:
      return 2;
    case Precision::kF32:
      return 4;
    case Precision::kF64:
      break;
  }
  return 8;
}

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
    return BytesOf(precision) * (parts == Parts::kInterleaved ? 2 : 1);
  }

  bool operator==(const Element&) const = default;
};

// The least precision in which to compute on `stored` values.
constexpr Precision ComputePrecision(Precision stored) {
  return stored == Precision::kF64 ? Precision::kF64 : Precision::kF32;
}

inline constexpr int kMostSweeps = 3;  // In one pass.

// What of a point an entry holds. The last two are for real elements.
enum class Part { kBoth, kReal, kImag };

inline constexpr int kMostRuns = 4;  // In one placement.

// An envelope of windows up to this has no reciprocal, as for torch.istft.
inline constexpr double kLeastEnvelope = 1e-11;

template <typename Real>
constexpr Real Reciprocal(Real envelope) {
  return envelope <= static_cast<Real>(kLeastEnvelope) ? 0 : 1 / envelope;
}

enum class Domain {
  kComplex,        // n complex points to n.
  kRealToComplex,  // n real points to the first n / 2 + 1 of their spectrum.
  kComplexToReal,  // The first n / 2 + 1 of n Hermitian points to n real ones.
};

}  // namespace ndfft::internal

#endif  // NDFFT_FFT_IR_ELEMENT_H_
