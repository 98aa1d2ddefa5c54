#ifndef NDFFT_MPI_EXAMPLES_NAVIER_STOKES_H_
#define NDFFT_MPI_EXAMPLES_NAVIER_STOKES_H_

#include <mpi.h>

#include <array>
#include <complex>
#include <cstdint>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "ndfft/mpi/distributed_plan.h"

namespace ndfft::examples {

using Vector = std::array<double, 3>;

// Incompressible flow in a periodic cube of side 2 pi, by the pseudo-spectral
// method. Products are taken on a grid of `size` points along each axis, and
// the two thirds of its modes that they do not alias are kept. All calls are
// collective.
class NavierStokes {
 public:
  static absl::StatusOr<NavierStokes> Create(
      MPI_Comm comm, int64_t size, double viscosity,
      absl::FunctionRef<Vector(const Vector&)> velocity);

  // One step of the classic Runge-Kutta method.
  absl::Status Step(double dt);

  // Means over the cube, of |u|^2 / 2 and of the rate at which it is lost.
  struct Totals {
    double energy = 0;
    double dissipation = 0;
  };
  Totals Measure() const;

 private:
  // This rank's part of a vector field, component by component.
  template <typename T>
  using Field = std::array<std::vector<T>, 3>;
  using Modes = Field<std::complex<double>>;

  NavierStokes(MPI_Comm comm, double viscosity, Stream stream,
               DistributedFftPlan to_modes, DistributedFftPlan to_grid);

  template <typename From, typename To>
  absl::Status Transform(const DistributedFftPlan& plan, Field<From>& from,
                         Field<To>& to) const;

  // Sets slope_ to the time derivative of stage_.
  absl::Status Differentiate();

  MPI_Comm comm_;
  double viscosity_;
  Stream stream_;
  DistributedFftPlan to_modes_;
  DistributedFftPlan to_grid_;
  std::vector<Vector> waves_;
  Modes velocity_, stage_, slope_;
  Field<double> grid_velocity_, grid_vorticity_;
};

}  // namespace ndfft::examples

#endif  // NDFFT_MPI_EXAMPLES_NAVIER_STOKES_H_
