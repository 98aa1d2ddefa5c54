// One FFT, described fully enough to run it and to check it.

#ifndef NDFFT_TESTING_SUITE_FFT_CASE_H_
#define NDFFT_TESTING_SUITE_FFT_CASE_H_

#include <optional>
#include <string>

#include "ndfft/fft/options.h"
#include "ndfft/tensor/dtype.h"
#include "ndfft/tensor/tensor_spec.h"
#include "ndfft/testing/layouts.h"
#include "ndfft/testing/random.h"

namespace ndfft::testing {

// How a case calls the library.
enum class Route {
  kOperator,     // Fftn and its kin.
  kOtherLayout,  // Execute, on a plan for a row-major interleaved input.
  kInto,         // ExecuteInto with a workspace, and a random output layout.
  kInPlace,      // ExecuteInto, with the input as the output.
  kOverwriting,  // As kInto, with overwrite_input and its smaller workspace.
};

struct FftCase {
  FftKind kind = FftKind::kComplexForward;
  DType dtype = DType::kC64;
  Layout layout = {};
  FftOptions options = {};
  Route route = Route::kOperator;
  // If set, complex values are planar. A complex input's imaginary plane has
  // this layout.
  std::optional<Layout> imag_layout = {};
  // To spare the reference, only every `checked_step`-th item of this batch
  // dimension is checked, ending with the last.
  int checked_dim = 0;
  int64_t checked_step = 1;
};

// Draws every field. Most cases are small, and some have up to about 2^18
// points, in one long axis, several axes or a large batch.
FftCase RandomFftCase(Random& random);

// The same, with centring, integers or a precision, which kCufft does not take.
FftCase RandomFusedFftCase(Random& random);

// Draws a count of points, mostly small, and at times up to about 2^18.
int64_t RandomVolume(Random& random);

// Draws some of the dimensions, the later ones more often, at times shuffled.
Dims RandomAxes(int64_t rank, Random& random);

// Draws a length near `target`: a power of two, a smooth length or any.
int64_t RandomLength(int64_t target, Random& random);

// Draws `rank` extents with a product near `volume`, some far above the others.
Dims RandomShape(int64_t rank, int64_t volume, Random& random);

// Draws a real type. The half types are rarer.
DType RandomPrecision(Random& random);

// Draws the type of an operand, which is at times one of integers.
DType RandomType(bool complex, Random& random);

// Returns the real type of the result that an operator must give.
DType ResultPrecision(DType first_operand, std::optional<DType> precision);

std::string ToString(Route route);
std::string ToString(const FftCase& fft);

}  // namespace ndfft::testing

#endif  // NDFFT_TESTING_SUITE_FFT_CASE_H_
