// Checks the flow solver against two known solutions, then draws two shear
// layers as they roll up into vortices.

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <numbers>
#include <string>
#include <vector>

#include "absl/flags/flag.h"
#include "absl/status/status.h"
#include "absl/strings/str_format.h"
#include "absl/time/clock.h"
#include "absl/time/time.h"
#include "ndfft/examples/common/heat_map.h"
#include "ndfft/examples/common/image.h"
#include "ndfft/examples/common/program.h"
#include "ndfft/examples/flow/solver.h"
#include "ndfft/runtime/status_macros.h"

ABSL_FLAG(std::string, device, "best", "best, cpu or cuda.");
ABSL_FLAG(int, size, 256, "Grid points along a side, from 32 to 4096.");
ABSL_FLAG(std::string, output, "flow.png", "The PNG to write.");

namespace ndfft::examples {
namespace {

using std::numbers::pi;

absl::StatusOr<std::vector<double>> Simulate(const FlowOptions& options,
                                             Field start, double time,
                                             int steps) {
  NDFFT_ASSIGN_OR_RETURN(FlowSolver solver, FlowSolver::Create(options, start));
  for (int step = 0; step < steps; ++step) {
    NDFFT_RETURN_IF_ERROR(solver.Step(time / steps));
  }
  return solver.Vorticity();
}

double RmsDifference(const std::vector<double>& a,
                     const std::vector<double>& b) {
  double sum = 0;
  for (size_t i = 0; i < a.size(); ++i) sum += std::pow(a[i] - b[i], 2);
  return std::sqrt(sum / static_cast<double>(a.size()));
}

// Waves of one length do not disturb each other, however strong. They only
// drift with the fluid and fade.
absl::Status CheckDriftingEddies(Device device) {
  const FlowOptions options = {.device = device,
                               .size = 32,
                               .viscosity = 0.02,
                               .mean_u = 1,
                               .mean_v = 0.3};
  const auto exact = [&](double t) {
    return [=](double x, double y) {
      x -= options.mean_u * t;
      y -= options.mean_v * t;
      return 5 * std::exp(-25 * options.viscosity * t) *
             (std::cos(3 * x) * std::sin(4 * y) - std::cos(5 * y) +
              std::sin(5 * x));
    };
  };
  NDFFT_ASSIGN_OR_RETURN(const auto end, Simulate(options, exact(0), 1, 500));
  return ReportError("Error of drifting eddies after 500 steps",
                     RmsDifference(end, Sample(options.size, exact(1))), 1e-8);
}

// Waves of two lengths make new ones at their sum and difference, at a known
// rate. Here the sum, (5, 1), is beyond the modes that 12 points keep, so only
// the difference may appear.
absl::Status CheckInteraction(Device device) {
  constexpr double kTime = 1e-6;
  const auto waves = [](double t) {
    return [=](double x, double y) {
      return std::cos(3 * x) + std::cos(2 * x + y) -
             t * 1.5 * (1.0 / 5 - 1.0 / 9) * std::cos(x - y);
    };
  };
  NDFFT_ASSIGN_OR_RETURN(
      const auto end,
      Simulate({.device = device, .size = 12}, waves(0), kTime, 1));
  return ReportError("Error of the rate at which two waves interact",
                     RmsDifference(end, Sample(12, waves(kTime))) / kTime,
                     1e-6);
}

absl::Status DrawShearLayers(Device device, int size,
                             const std::string& output) {
  const auto layers = [](double x, double y) {
    constexpr double kThickness = 0.2;
    const auto sheet = [&](double middle) {
      return std::pow(std::cosh((y - middle) / kThickness), -2) / kThickness;
    };
    return sheet(1.5 * pi) - sheet(0.5 * pi) + 0.05 * std::cos(x);
  };
  // A finer grid resolves a less viscous fluid, in shorter steps.
  const FlowOptions options = {
      .device = device, .size = size, .viscosity = 20.0 / size / size};
  const int steps = 2 * size;
  const absl::Time start = absl::Now();
  NDFFT_ASSIGN_OR_RETURN(const auto end, Simulate(options, layers, 8, steps));
  absl::PrintF("Shear layers on %d x %d points, on %v: %d steps of %.2f ms\n",
               size, size, device, steps,
               absl::ToDoubleMilliseconds(absl::Now() - start) / steps);
  if (!std::ranges::all_of(end, [](double w) { return std::isfinite(w); })) {
    return absl::InternalError("the simulation became unstable");
  }
  const HeatMap map = {.columns = size,
                       .rows = size,
                       .values = {end.begin(), end.end()},
                       .x = {0, 2 * pi},
                       .y = {0, 2 * pi},
                       .colour = {-5, 5},
                       .is_signed = true};
  NDFFT_RETURN_IF_ERROR(WritePng(Draw(map, 800, 800), output));
  absl::PrintF("Wrote %s\n", output);
  return absl::OkStatus();
}

absl::Status Run(const Arguments&) {
  const int size = absl::GetFlag(FLAGS_size);
  if (size < 32 || size > 4096) {
    return absl::InvalidArgumentError(
        absl::StrFormat("--size is %d, but must be from 32 to 4096", size));
  }
  NDFFT_ASSIGN_OR_RETURN(const Device device,
                         ChooseDevice(absl::GetFlag(FLAGS_device)));
  NDFFT_RETURN_IF_ERROR(CheckDriftingEddies(device));
  NDFFT_RETURN_IF_ERROR(CheckInteraction(device));
  return DrawShearLayers(device, size, absl::GetFlag(FLAGS_output));
}

}  // namespace
}  // namespace ndfft::examples

int main(int argc, char** argv) {
  return ndfft::examples::Main(
      argc, argv, "[FLAG...]\nSolves the 2-D Navier-Stokes equations.",
      /*max_arguments=*/0, ndfft::examples::Run);
}
