// The Taylor-Green vortex: one smooth eddy that breaks down into turbulence.

#include <mpi.h>

#include <cmath>
#include <cstdint>

#include "absl/flags/flag.h"
#include "absl/status/status.h"
#include "absl/strings/str_format.h"
#include "ndfft/examples/common/program.h"
#include "ndfft/mpi/examples/navier_stokes.h"
#include "ndfft/runtime/status_macros.h"

ABSL_FLAG(int64_t, size, 48, "Grid points along each axis.");
ABSL_FLAG(double, reynolds, 100, "The inverse of the viscosity.");
ABSL_FLAG(int, time, 10, "When to stop.");

namespace ndfft::examples {
namespace {

Vector TaylorGreen(const Vector& at) {
  const auto [x, y, z] = at;
  return {std::sin(x) * std::cos(y) * std::cos(z),
          -std::cos(x) * std::sin(y) * std::cos(z), 0};
}

absl::Status Run(const Arguments&) {
  const int64_t size = absl::GetFlag(FLAGS_size);
  const double reynolds = absl::GetFlag(FLAGS_reynolds);
  if (size < 4 || !(reynolds >= 1)) {
    return absl::InvalidArgumentError(
        "--size must be at least 4, and --reynolds at least 1");
  }
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  NDFFT_ASSIGN_OR_RETURN(
      NavierStokes flow,
      NavierStokes::Create(MPI_COMM_WORLD, size, 1 / reynolds, TaylorGreen));
  // Steps per unit of time, enough for both advection and diffusion.
  const auto points = static_cast<double>(size);
  const double steps = std::ceil(points / 2 + points * points / 6 / reynolds);

  if (rank == 0) absl::PrintF("time  energy          dissipation\n");
  for (int time = 0; time <= absl::GetFlag(FLAGS_time); ++time) {
    for (int64_t i = 0; time > 0 && i < static_cast<int64_t>(steps); ++i) {
      NDFFT_RETURN_IF_ERROR(flow.Step(1 / steps));
    }
    const auto [energy, dissipation] = flow.Measure();
    if (rank == 0) {
      absl::PrintF("%4d  %.12f  %.12f\n", time, energy, dissipation);
    }
  }
  return absl::OkStatus();
}

}  // namespace
}  // namespace ndfft::examples

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  const int status = ndfft::examples::Main(
      argc, argv, "Prints the energy of a Taylor-Green vortex as it decays.", 0,
      ndfft::examples::Run);
  MPI_Finalize();
  return status;
}
