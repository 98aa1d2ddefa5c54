// Seeded random requests, for tests of the planner and of engines.

#ifndef NDFFT_FFT_TESTING_RANDOM_TRANSFORMS_H_
#define NDFFT_FFT_TESTING_RANDOM_TRANSFORMS_H_

#include <cstdint>
#include <random>

#include "ndfft/fft/ir/element.h"
#include "ndfft/fft/ir/transform.h"

namespace ndfft::testing {

using internal::Shape;

// A row-major operand in kF64.
internal::Operand Dense(const Shape& shape,
                        internal::Parts parts = internal::Parts::kInterleaved);

// The size of a request. Its extents along the axes are left to chance.
struct Outline {
  Shape shape;
  internal::Axes axes = {};
};

// Its transforms are in kF64. Equal operands stand for one in place.
class RandomTransforms {
 public:
  enum class Layouts {
    kRowMajor,
    kAny,  // Planar, permuted, stepped, reversed or broadcast too.
  };

  explicit RandomTransforms(Layouts layouts) : layouts_(layouts) {}

  int64_t Draw(int64_t low, int64_t high) {
    return std::uniform_int_distribution<int64_t>(low, high)(engine_);
  }
  bool OneIn(int64_t n) { return Draw(1, n) == 1; }
  std::mt19937_64& engine() { return engine_; }

  // Of any domain, and often padded, cut, centred or with kept modes.
  internal::Transform Dft(const Outline& outline);

  // Of any domain, on whole axes, and row-major more often than not.
  internal::Transform WholeDft(const Outline& outline);

  internal::Transform Cosine(const Outline& outline);

  // These two are often broadcast or summed.
  internal::Transform Convolution(const Outline& outline);
  internal::Transform Filtering(const Outline& outline);  // Of the other kinds.

  // It cuts, joins or does both.
  internal::Transform Framing(int64_t frames, int64_t length);

 private:
  internal::Transform Unplaced(const Outline& outline);
  void Broadcast(const Outline& outline, Shape& in, Shape& filter, Shape& out);
  internal::Operand Whole(const Shape& shape, bool real, bool is_input);
  Shape Strides(const Shape& shape, bool may_broadcast);
  internal::Operand Place(const Shape& shape, internal::Parts parts,
                          bool is_input);

  Layouts layouts_;
  std::mt19937_64 engine_{1};  // NOLINT: the seed is fixed on purpose.
};

}  // namespace ndfft::testing

#endif  // NDFFT_FFT_TESTING_RANDOM_TRANSFORMS_H_
