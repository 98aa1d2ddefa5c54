#include "ndfft/examples/flow/solver.h"

#include <algorithm>
#include <numbers>
#include <utility>

#include "absl/types/span.h"
#include "ndfft/runtime/status_macros.h"

namespace ndfft::examples {
namespace {

enum Quantity { kU, kV, kSlopeX, kSlopeY, kQuantities };

// One item of a batch in CPU memory.
template <typename T>
absl::Span<T> Item(const Tensor& batch, int64_t item = 0) {
  const int64_t size = batch.strides().front();
  return absl::MakeSpan(static_cast<T*>(batch.data()) + item * size, size);
}

}  // namespace

std::vector<double> Sample(int64_t size, Field field) {
  const double spacing = 2 * std::numbers::pi / static_cast<double>(size);
  std::vector<double> values;
  values.reserve(size * size);
  for (int i = 0; i < size; ++i) {
    for (int j = 0; j < size; ++j) {
      values.push_back(field(i * spacing, j * spacing));
    }
  }
  return values;
}

absl::StatusOr<FlowSolver::Transform> FlowSolver::Transform::Create(
    const Stream& stream, const TensorSpec& input, FftKind kind,
    const FftOptions& options) {
  NDFFT_ASSIGN_OR_RETURN(Tensor x,
                         Tensor::Zeros(stream, input.dtype, input.shape));
  NDFFT_ASSIGN_OR_RETURN(NdFftPlan plan, NdFftPlan::Create(x, kind, options));
  NDFFT_ASSIGN_OR_RETURN(Tensor y, plan.Execute(x));
  return Transform{std::move(plan), std::move(x), std::move(y)};
}

absl::StatusOr<FlowSolver> FlowSolver::Create(const FlowOptions& options,
                                              Field vorticity) {
  const int64_t n = options.size;
  const int64_t highest = (n - 1) / 3;
  const FftOptions fft = {.lengths = {n, n},
                          .modes = {2 * highest + 1, highest + 1},
                          .norm = FftNorm::kForward};
  NDFFT_ASSIGN_OR_RETURN(const Stream stream, Stream::Create(Device::Cpu()));
  NDFFT_ASSIGN_OR_RETURN(
      Transform to_grid,
      Transform::Create(
          stream, {DType::kC128, {kQuantities, fft.modes[0], fft.modes[1]}},
          FftKind::kRealInverse, fft));
  NDFFT_ASSIGN_OR_RETURN(Transform to_modes,
                         Transform::Create(stream, {DType::kF64, {1, n, n}},
                                           FftKind::kRealForward, fft));
  std::ranges::copy(Sample(n, vorticity), Item<double>(to_modes.input).begin());
  NDFFT_RETURN_IF_ERROR(to_modes.Run());
  return FlowSolver(options, std::move(to_grid), std::move(to_modes));
}

FlowSolver::FlowSolver(const FlowOptions& options, Transform to_grid,
                       Transform to_modes)
    : options_(options),
      to_grid_(std::move(to_grid)),
      to_modes_(std::move(to_modes)) {
  const auto modes = Item<Complex>(to_modes_.output);
  vorticity_ = stage_ = slope_ = next_ = Modes(modes.begin(), modes.end());
  const int64_t rows = to_modes_.output.shape()[1];
  for (int64_t row = 0; row < rows; ++row) {
    const auto x = static_cast<double>(2 * row < rows ? row : row - rows);
    for (int y = 0; y < to_modes_.output.shape()[2]; ++y) {
      waves_.push_back({x, static_cast<double>(y)});
    }
  }
}

absl::Status FlowSolver::Differentiate(const Modes& vorticity) {
  const auto modes = [&](Quantity q) {
    return Item<Complex>(to_grid_.input, q);
  };
  const auto u = modes(kU), v = modes(kV), wx = modes(kSlopeX),
             wy = modes(kSlopeY);
  // The velocity is the curl of the stream function, w / |k|^2.
  for (size_t i = 1; i < waves_.size(); ++i) {
    const WaveVector& k = waves_[i];
    const Complex iw(-vorticity[i].imag(), vorticity[i].real());
    wx[i] = k.x * iw;
    wy[i] = k.y * iw;
    u[i] = wy[i] / k.norm();
    v[i] = -wx[i] / k.norm();
  }
  u[0] = options_.mean_u;
  v[0] = options_.mean_v;
  wx[0] = wy[0] = 0;
  NDFFT_RETURN_IF_ERROR(to_grid_.Run());

  const auto product = Item<double>(to_modes_.input);
  const auto* grid = static_cast<const double*>(to_grid_.output.data());
  for (size_t i = 0; i < product.size(); ++i) {
    const auto at = [&](Quantity q) { return grid[q * product.size() + i]; };
    product[i] = at(kU) * at(kSlopeX) + at(kV) * at(kSlopeY);
  }
  NDFFT_RETURN_IF_ERROR(to_modes_.Run());

  const auto advection = Item<Complex>(to_modes_.output);
  for (size_t i = 0; i < waves_.size(); ++i) {
    slope_[i] =
        -advection[i] - options_.viscosity * waves_[i].norm() * vorticity[i];
  }
  return absl::OkStatus();
}

absl::Status FlowSolver::Step(double dt) {
  // Each slope's share of the step, and how far ahead the next is taken.
  constexpr std::pair<double, double> kStages[] = {
      {1.0 / 6, 0.5}, {1.0 / 3, 0.5}, {1.0 / 3, 1}, {1.0 / 6, 0}};
  stage_ = next_ = vorticity_;
  for (const auto& [share, ahead] : kStages) {
    NDFFT_RETURN_IF_ERROR(Differentiate(stage_));
    for (size_t i = 0; i < waves_.size(); ++i) {
      next_[i] += share * dt * slope_[i];
      stage_[i] = vorticity_[i] + ahead * dt * slope_[i];
    }
  }
  std::swap(vorticity_, next_);
  return absl::OkStatus();
}

absl::StatusOr<std::vector<double>> FlowSolver::Vorticity() {
  std::ranges::copy(vorticity_, Item<Complex>(to_grid_.input).begin());
  NDFFT_RETURN_IF_ERROR(to_grid_.Run());
  const auto grid = Item<double>(to_grid_.output);
  return std::vector<double>(grid.begin(), grid.end());
}

}  // namespace ndfft::examples
