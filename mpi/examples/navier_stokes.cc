#include "ndfft/mpi/examples/navier_stokes.h"

#include <cstddef>
#include <numbers>
#include <utility>

#include "ndfft/runtime/status_macros.h"

namespace ndfft::examples {
namespace {

using Complex = std::complex<double>;

// The global indices of a box's entries, in row-major order.
std::vector<Vector> Indices(const Box& box) {
  std::vector<Vector> indices;
  for (int64_t x = 0; x < box.shape[0]; ++x) {
    for (int64_t y = 0; y < box.shape[1]; ++y) {
      for (int64_t z = 0; z < box.shape[2]; ++z) {
        indices.push_back({static_cast<double>(box.start[0] + x),
                           static_cast<double>(box.start[1] + y),
                           static_cast<double>(box.start[2] + z)});
      }
    }
  }
  return indices;
}

template <typename T>
std::array<T, 3> At(const std::array<std::vector<T>, 3>& field, size_t i) {
  return {field[0][i], field[1][i], field[2][i]};
}

template <typename T>
T Dot(const Vector& a, const std::array<T, 3>& b) {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

template <typename T>
std::array<T, 3> Cross(const Vector& a, const std::array<T, 3>& b) {
  return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2],
          a[0] * b[1] - a[1] * b[0]};
}

}  // namespace

template <typename From, typename To>
absl::Status NavierStokes::Transform(const DistributedFftPlan& plan,
                                     Field<From>& from, Field<To>& to) const {
  const TensorSpec input = {kDTypeOf<From>, plan.input_box().shape};
  const TensorSpec output = {kDTypeOf<To>, plan.output_box().shape};
  for (int c = 0; c < 3; ++c) {
    to[c].resize(output.shape[0] * output.shape[1] * output.shape[2]);
    NDFFT_ASSIGN_OR_RETURN(const Tensor x,
                           Tensor::Wrap(stream_, input, from[c].data()));
    NDFFT_ASSIGN_OR_RETURN(const Tensor y,
                           Tensor::Wrap(stream_, output, to[c].data()));
    NDFFT_RETURN_IF_ERROR(plan.ExecuteInto(x, y));
  }
  return absl::OkStatus();
}

absl::StatusOr<NavierStokes> NavierStokes::Create(
    MPI_Comm comm, int64_t size, double viscosity,
    absl::FunctionRef<Vector(const Vector&)> velocity) {
  const int64_t highest = (size - 1) / 3;
  const int64_t modes = 2 * highest + 1;
  NDFFT_ASSIGN_OR_RETURN(
      const auto to_modes,
      DistributedFftPlan::Create(
          comm, Device::Cpu(), DType::kF64, {size, size, size},
          FftKind::kRealForward,
          {.modes = {modes, modes, highest + 1}, .norm = FftNorm::kForward}));
  NDFFT_ASSIGN_OR_RETURN(const auto to_grid, to_modes.Inverse());
  NDFFT_ASSIGN_OR_RETURN(const Stream stream,
                         Stream::Create(Device::Cpu(), {.cpu_threads = 1}));
  NavierStokes flow(comm, viscosity, stream, to_modes, to_grid);

  const double spacing = 2 * std::numbers::pi / static_cast<double>(size);
  for (const auto& [x, y, z] : Indices(to_modes.input_box())) {
    const Vector u = velocity({x * spacing, y * spacing, z * spacing});
    for (int c = 0; c < 3; ++c) flow.grid_velocity_[c].push_back(u[c]);
  }
  NDFFT_RETURN_IF_ERROR(
      flow.Transform(to_modes, flow.grid_velocity_, flow.velocity_));
  return flow;
}

NavierStokes::NavierStokes(MPI_Comm comm, double viscosity, Stream stream,
                           DistributedFftPlan to_modes,
                           DistributedFftPlan to_grid)
    : comm_(comm),
      viscosity_(viscosity),
      stream_(std::move(stream)),
      to_modes_(std::move(to_modes)),
      to_grid_(std::move(to_grid)),
      waves_(Indices(to_modes_.output_box())) {
  const auto modes = static_cast<double>(to_modes_.global_output().shape[0]);
  for (Vector& k : waves_) {
    for (const int c : {0, 1}) k[c] -= 2 * k[c] > modes ? modes : 0;
  }
}

absl::Status NavierStokes::Differentiate() {
  slope_ = stage_;
  for (size_t i = 0; i < waves_.size(); ++i) {
    const auto curl = Cross(waves_[i], At(stage_, i));
    for (int c = 0; c < 3; ++c) slope_[c][i] = Complex(0, 1) * curl[c];
  }
  NDFFT_RETURN_IF_ERROR(Transform(to_grid_, stage_, grid_velocity_));
  NDFFT_RETURN_IF_ERROR(Transform(to_grid_, slope_, grid_vorticity_));
  for (size_t i = 0; i < grid_velocity_[0].size(); ++i) {
    const Vector force = Cross(At(grid_velocity_, i), At(grid_vorticity_, i));
    for (int c = 0; c < 3; ++c) grid_velocity_[c][i] = force[c];
  }
  NDFFT_RETURN_IF_ERROR(Transform(to_modes_, grid_velocity_, slope_));

  // The pressure takes away the part of the force that is along the wave.
  for (size_t i = 0; i < waves_.size(); ++i) {
    const Vector& k = waves_[i];
    const double k2 = Dot(k, k);
    const Complex pressure = k2 == 0 ? 0 : Dot(k, At(slope_, i)) / k2;
    for (int c = 0; c < 3; ++c) {
      slope_[c][i] -= k[c] * pressure + viscosity_ * k2 * stage_[c][i];
    }
  }
  return absl::OkStatus();
}

absl::Status NavierStokes::Step(double dt) {
  const Modes start = stage_ = velocity_;
  for (int stage = 0; stage < 4; ++stage) {
    NDFFT_RETURN_IF_ERROR(Differentiate());
    const double share = stage % 3 == 0 ? dt / 6 : dt / 3;
    const double ahead = stage < 2 ? dt / 2 : dt;
    for (int c = 0; c < 3; ++c) {
      for (size_t i = 0; i < waves_.size(); ++i) {
        velocity_[c][i] += share * slope_[c][i];
        stage_[c][i] = start[c][i] + ahead * slope_[c][i];
      }
    }
  }
  return absl::OkStatus();
}

NavierStokes::Totals NavierStokes::Measure() const {
  double sums[2] = {};
  for (size_t i = 0; i < waves_.size(); ++i) {
    const Vector& k = waves_[i];
    // A mode off the plane k[2] = 0 also stands for its mirror image.
    double energy = 0;
    for (const Complex u : At(velocity_, i)) energy += std::norm(u);
    if (k[2] == 0) energy /= 2;
    sums[0] += energy;
    sums[1] += 2 * viscosity_ * Dot(k, k) * energy;
  }
  MPI_Allreduce(MPI_IN_PLACE, sums, 2, MPI_DOUBLE, MPI_SUM, comm_);
  return {sums[0], sums[1]};
}

}  // namespace ndfft::examples
