// A distributed transform as a whole. Every rank holds the same description.

#ifndef NDFFT_MPI_PROBLEM_H_
#define NDFFT_MPI_PROBLEM_H_

#include "absl/status/statusor.h"
#include "ndfft/fft/options.h"
#include "ndfft/mpi/geometry.h"
#include "ndfft/tensor/tensor_spec.h"

namespace ndfft::mpi {

// The caller's input or output.
struct Side {
  TensorSpec global;
  Tiling boxes = {};

  // The entries that the transform reaches. The rest of an input is never read,
  // and the rest of an output is zero. All other boxes inside the library count
  // from its start.
  Box used = {};

  // The entries that a local plan loads or stores. They are more than `used`
  // where an inverse drops the padding that the forward plan added.
  Box span = {};

  // `boxes`, counted from the start of `used`, and not cut to it.
  Tiling Held() const;
};

struct Problem {
  FftKind kind;
  FftOptions options;  // With axes that are not negative, and with lengths.
  // If so, `kind` and `options` describe the transform from `output` to `input`
  // whose adjoint this is.
  bool adjoint = false;
  Side input;
  Side output;

  // The type of the values between two stages.
  DType intermediate() const;
};

// Returns the errors of InferFftOutput. Leaves the boxes to the caller.
absl::StatusOr<Problem> Resolve(const TensorSpec& input, FftKind kind,
                                const FftOptions& options);

absl::StatusOr<Problem> InverseOf(const Problem& problem);
Problem AdjointOf(Problem problem);

// Whether the last of the axes is halved, with real values before or after it.
bool TakesReal(FftKind kind);
bool GivesReal(FftKind kind);

// The factor of a problem's transform that runs along some of its axes.
struct Factor {
  FftKind kind;
  FftOptions options;
};
Factor FactorAlong(const Problem& problem, DimSpan axes);

}  // namespace ndfft::mpi

#endif  // NDFFT_MPI_PROBLEM_H_
