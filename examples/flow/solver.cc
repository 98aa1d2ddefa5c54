#include "ndfft/examples/flow/solver.h"

#include <numbers>
#include <utility>

#include "ndfft/examples/flow/loops.h"
#include "ndfft/runtime/status_macros.h"

#ifdef NDFFT_HAS_CUDA
#include "ndfft/examples/flow/cuda/launch.h"
#endif

namespace ndfft::examples {
namespace {

enum State { kStart, kStage, kEnd, kStates };

// The first element of one item of a batch.
template <typename T>
T* Item(const Tensor& batch, int64_t item = 0) {
  return static_cast<T*>(batch.data()) + item * batch.strides().front();
}

template <typename Loop>
absl::Status Enqueue([[maybe_unused]] const Stream& stream, Loop loop) {
#ifdef NDFFT_HAS_CUDA
  if (stream.device().is_cuda()) {
    return LaunchLoop(stream, Loop::kName, loop.count, &loop);
  }
#endif
  for (int i = 0; i < loop.count; ++i) loop(i);
  return absl::OkStatus();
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
  NDFFT_ASSIGN_OR_RETURN(const Stream stream, Stream::Create(options.device));
  NDFFT_ASSIGN_OR_RETURN(
      Transform to_grid,
      Transform::Create(
          stream, {DType::kC128, {kQuantities, fft.modes[0], fft.modes[1]}},
          FftKind::kRealInverse, fft));
  NDFFT_ASSIGN_OR_RETURN(Transform to_modes,
                         Transform::Create(stream, {DType::kF64, {1, n, n}},
                                           FftKind::kRealForward, fft));
  NDFFT_ASSIGN_OR_RETURN(
      const Tensor grid,
      Tensor::FromHost(stream, {1, n, n}, Sample(n, vorticity)));
  NDFFT_ASSIGN_OR_RETURN(Tensor states, to_modes.plan.Execute(grid));
  NDFFT_ASSIGN_OR_RETURN(
      states, states.BroadcastTo({kStates, fft.modes[0], fft.modes[1]}));
  NDFFT_ASSIGN_OR_RETURN(states, states.Contiguous());
  return FlowSolver(options, std::move(to_grid), std::move(to_modes),
                    std::move(states));
}

FlowSolver::FlowSolver(const FlowOptions& options, Transform to_grid,
                       Transform to_modes, Tensor states)
    : options_(options),
      to_grid_(std::move(to_grid)),
      to_modes_(std::move(to_modes)),
      states_(std::move(states)) {}

absl::Status FlowSolver::Stage(double share, double ahead) {
  const Stream& stream = states_.stream();
  const Waves waves = {static_cast<int>(states_.shape()[1]),
                       static_cast<int>(states_.shape()[2])};
  const int modes = waves.rows * waves.columns;
  const auto points = static_cast<int>(options_.size * options_.size);
  NDFFT_RETURN_IF_ERROR(Enqueue(
      stream,
      Differentiate{modes, waves, options_.mean_u, options_.mean_v,
                    Item<Mode>(states_, kStage), Item<Mode>(to_grid_.input)}));
  NDFFT_RETURN_IF_ERROR(to_grid_.Run());
  NDFFT_RETURN_IF_ERROR(
      Enqueue(stream, Advect{points, Item<double>(to_grid_.output),
                             Item<double>(to_modes_.input)}));
  NDFFT_RETURN_IF_ERROR(to_modes_.Run());
  return Enqueue(
      stream, Advance{modes, waves, options_.viscosity, share, ahead,
                      Item<Mode>(to_modes_.output), Item<Mode>(states_, kStart),
                      Item<Mode>(states_, kStage), Item<Mode>(states_, kEnd)});
}

absl::Status FlowSolver::Step(double dt) {
  // Each slope's share of the step, and how far ahead the next is taken.
  constexpr std::pair<double, double> kStages[] = {
      {1.0 / 6, 0.5}, {1.0 / 3, 0.5}, {1.0 / 3, 1}, {1.0 / 6, 0}};
  for (const auto& [share, ahead] : kStages) {
    NDFFT_RETURN_IF_ERROR(Stage(share * dt, ahead * dt));
  }
  return absl::OkStatus();
}

absl::StatusOr<std::vector<double>> FlowSolver::Vorticity() {
  NDFFT_ASSIGN_OR_RETURN(const Tensor modes,
                         states_.Slice(0, kStart, kStart + 1));
  NDFFT_ASSIGN_OR_RETURN(const Tensor first, to_grid_.input.Slice(0, 0, 1));
  NDFFT_RETURN_IF_ERROR(first.CopyFrom(modes));
  NDFFT_RETURN_IF_ERROR(to_grid_.Run());
  NDFFT_ASSIGN_OR_RETURN(const Tensor grid, to_grid_.output.Slice(0, 0, 1));
  return grid.ToHost<double>();
}

}  // namespace ndfft::examples
