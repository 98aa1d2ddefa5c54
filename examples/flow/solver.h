// A pseudo-spectral solver for incompressible flow on a periodic square of side
// 2 pi. The vorticity w obeys
//
//   dw/dt = -(u dw/dx + v dw/dy) + viscosity * laplacian(w).
//
// Derivatives are taken among the Fourier modes and products on the grid. Only
// wave numbers below a third of the grid's size are ever stored, so products do
// not alias. FftOptions::modes does that inside the transforms.
//
// The products are host loops, so it runs on the CPU.

#ifndef NDFFT_EXAMPLES_FLOW_SOLVER_H_
#define NDFFT_EXAMPLES_FLOW_SOLVER_H_

#include <complex>
#include <cstdint>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "ndfft/fft/nd_fft_plan.h"
#include "ndfft/runtime/stream.h"
#include "ndfft/tensor/tensor.h"

namespace ndfft::examples {

struct FlowOptions {
  int64_t size = 64;  // Grid points along a side.
  double viscosity = 0;
  double mean_u = 0;  // The velocity of the fluid as a whole.
  double mean_v = 0;
};

using Field = absl::FunctionRef<double(double x, double y)>;

// Returns `field` at the grid's points, with y fastest.
std::vector<double> Sample(int64_t size, Field field);

class FlowSolver {
 public:
  static absl::StatusOr<FlowSolver> Create(const FlowOptions& options,
                                           Field vorticity);

  // Takes one fourth-order Runge-Kutta step. It plans nothing, and reuses every
  // input and output.
  absl::Status Step(double dt);

  // Returns the values at the points of Sample.
  absl::StatusOr<std::vector<double>> Vorticity();

 private:
  using Complex = std::complex<double>;
  using Modes = std::vector<Complex>;

  // A plan with operands of its own.
  struct Transform {
    static absl::StatusOr<Transform> Create(const Stream& stream,
                                            const TensorSpec& input,
                                            FftKind kind,
                                            const FftOptions& options);
    absl::Status Run() const { return plan.ExecuteInto(input, output); }

    NdFftPlan plan;
    Tensor input;
    Tensor output;
  };

  struct WaveVector {
    double x;
    double y;

    double norm() const { return x * x + y * y; }
  };

  FlowSolver(const FlowOptions& options, Transform to_grid, Transform to_modes);

  // Sets `slope_` to the rate of change of `vorticity`.
  absl::Status Differentiate(const Modes& vorticity);

  FlowOptions options_;
  Transform to_grid_;   // Of u, v, dw/dx and dw/dy, as one batch.
  Transform to_modes_;  // Of one field.
  std::vector<WaveVector> waves_;
  Modes vorticity_, stage_, slope_, next_;
};

}  // namespace ndfft::examples

#endif  // NDFFT_EXAMPLES_FLOW_SOLVER_H_
