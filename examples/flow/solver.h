// A pseudo-spectral solver for incompressible flow on a periodic square of side
// 2 pi. The vorticity w obeys
//
//   dw/dt = -(u dw/dx + v dw/dy) + viscosity * laplacian(w).
//
// Derivatives are taken among the Fourier modes and products on the grid. Only
// wave numbers below a third of the grid's size are ever stored, so products do
// not alias. FftOptions::modes does that inside the transforms.

#ifndef NDFFT_EXAMPLES_FLOW_SOLVER_H_
#define NDFFT_EXAMPLES_FLOW_SOLVER_H_

#include <cstdint>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "ndfft/fft/nd_fft_plan.h"
#include "ndfft/runtime/device.h"
#include "ndfft/runtime/stream.h"
#include "ndfft/tensor/tensor.h"

namespace ndfft::examples {

struct FlowOptions {
  Device device;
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

  // Enqueues one fourth-order Runge-Kutta step. It plans nothing, and reuses
  // every input and output.
  absl::Status Step(double dt);

  // Returns the values at the points of Sample.
  absl::StatusOr<std::vector<double>> Vorticity();

 private:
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

  FlowSolver(const FlowOptions& options, Transform to_grid, Transform to_modes,
             Tensor states);

  // Takes one stage of a step. The arguments are those of Advance in loops.h.
  absl::Status Stage(double share, double ahead);

  FlowOptions options_;
  Transform to_grid_;   // Of u, v, dw/dx and dw/dy, as one batch.
  Transform to_modes_;  // Of one field.
  Tensor states_;       // The modes of the vorticity at three times.
};

}  // namespace ndfft::examples

#endif  // NDFFT_EXAMPLES_FLOW_SOLVER_H_
