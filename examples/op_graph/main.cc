// Runs a Fourier layer forward and backward in a small graph framework that has
// its own allocator and stream. On a GPU each step replays one CUDA graph.

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <memory>
#include <numeric>
#include <random>
#include <string>
#include <vector>

#include "absl/flags/flag.h"
#include "absl/status/status.h"
#include "absl/strings/str_format.h"
#include "ndfft/examples/common/program.h"
#include "ndfft/examples/op_graph/backend.h"
#include "ndfft/examples/op_graph/graph.h"
#include "ndfft/runtime/status_macros.h"

#ifdef NDFFT_HAS_CUDA
#include "ndfft/examples/op_graph/cuda/backend.h"
#endif

ABSL_FLAG(std::string, device, "best", "best, cpu or cuda.");

namespace ndfft::examples {
namespace {

// y = Irfft2(weights * Rfft2(x)), on a few low modes. dy, dx and dweights are
// the gradients of a loss.
struct FourierLayer {
  Value x, weights, dy;
  Value y, dx, dweights;
};

absl::StatusOr<FourierLayer> AddFourierLayer(Graph& graph) {
  const FftOptions options = {
      .lengths = {96, 128}, .modes = {24, 13}, .norm = FftNorm::kOrtho};
  FourierLayer layer = {};
  layer.x = graph.Input({DType::kF32, {8, 16, 96, 128}});
  layer.weights = graph.Input({DType::kC64, {16, 24, 13}});
  NDFFT_ASSIGN_OR_RETURN(const Value modes,
                         graph.Fft(layer.x, FftKind::kRealForward, options));
  const Value weighted =
      graph.Product(modes, layer.weights, modes, /*conjugate_b=*/false);
  NDFFT_ASSIGN_OR_RETURN(layer.y,
                         graph.Fft(weighted, FftKind::kRealInverse, options));

  layer.dy = graph.Input(graph.spec(layer.y));
  NDFFT_ASSIGN_OR_RETURN(const Value dweighted,
                         graph.FftGradient(layer.y, layer.dy));
  layer.dweights =
      graph.Product(dweighted, modes, layer.weights, /*conjugate_b=*/true);
  const Value dmodes =
      graph.Product(dweighted, layer.weights, modes, /*conjugate_b=*/true);
  NDFFT_ASSIGN_OR_RETURN(layer.dx, graph.FftGradient(modes, dmodes));
  absl::PrintF("Layer: %v -> %v -> %v\n", graph.spec(layer.x),
               graph.spec(modes), graph.spec(layer.y));
  return layer;
}

// A complex element counts as two floats.
std::vector<float> FloatsFor(const Tensor& tensor) {
  return std::vector<float>(tensor.element_count() * SizeOf(tensor.dtype()) /
                            sizeof(float));
}

absl::Status Randomize(const Tensor& tensor, std::mt19937& random) {
  std::vector<float> values = FloatsFor(tensor);
  std::uniform_real_distribution<float> uniform(-1, 1);
  std::ranges::generate(values, [&] { return uniform(random); });
  NDFFT_ASSIGN_OR_RETURN(
      const Tensor source,
      Tensor::FromHost(tensor.stream(), tensor.dtype(), tensor.shape(),
                       values.data(), values.size() * sizeof(float)));
  return tensor.CopyFrom(source);
}

absl::StatusOr<double> Dot(const Tensor& a, const Tensor& b) {
  std::vector<float> x = FloatsFor(a);
  std::vector<float> y = FloatsFor(b);
  NDFFT_RETURN_IF_ERROR(a.ToHost(x.data(), x.size() * sizeof(float)));
  NDFFT_RETURN_IF_ERROR(b.ToHost(y.data(), y.size() * sizeof(float)));
  return std::inner_product(x.begin(), x.end(), y.begin(), 0.0);
}

// The layer is linear in x and in the weights. So if the gradients are right,
// y . dy equals both x . dx and weights . dweights.
absl::Status CheckGradients(const Graph& graph, const FourierLayer& layer) {
  const auto dot = [&](Value a, Value b) {
    return Dot(graph.tensor(a), graph.tensor(b));
  };
  NDFFT_ASSIGN_OR_RETURN(const double by_y, dot(layer.y, layer.dy));
  NDFFT_ASSIGN_OR_RETURN(const double by_x, dot(layer.x, layer.dx));
  NDFFT_ASSIGN_OR_RETURN(const double by_weights,
                         dot(layer.weights, layer.dweights));
  NDFFT_ASSIGN_OR_RETURN(const double energy, dot(layer.y, layer.y));
  const double error = std::hypot(by_x - by_y, by_weights - by_y);
  return ReportError("Error of the gradients", error / std::sqrt(energy), 1e-5);
}

absl::StatusOr<std::shared_ptr<Backend>> MakeBackend(
    [[maybe_unused]] Device device) {
#ifdef NDFFT_HAS_CUDA
  if (device.is_cuda()) return MakeCudaBackend(device);
#endif
  return MakeCpuBackend();
}

absl::Status Run(const Arguments&) {
  NDFFT_ASSIGN_OR_RETURN(const Device device,
                         ChooseDevice(absl::GetFlag(FLAGS_device)));
  NDFFT_ASSIGN_OR_RETURN(const auto backend, MakeBackend(device));
  NDFFT_ASSIGN_OR_RETURN(Graph graph, Graph::Create(device, backend));
  NDFFT_ASSIGN_OR_RETURN(const FourierLayer layer, AddFourierLayer(graph));
  NDFFT_ASSIGN_OR_RETURN(const Work step, graph.Compile());
  absl::PrintF("Compiled for %v, with %d allocations\n", device,
               backend->allocations());

  std::mt19937 random(1);
  for (int i = 0; i < 3; ++i) {
    for (const Value input : {layer.x, layer.weights, layer.dy}) {
      NDFFT_RETURN_IF_ERROR(Randomize(graph.tensor(input), random));
    }
    const int allocations = backend->allocations();
    NDFFT_RETURN_IF_ERROR(step());
    if (backend->allocations() != allocations) {
      return absl::InternalError("a step allocated memory");
    }
    NDFFT_RETURN_IF_ERROR(CheckGradients(graph, layer));
  }
  absl::PrintF("No step allocated memory\n");
  return absl::OkStatus();
}

}  // namespace
}  // namespace ndfft::examples

int main(int argc, char** argv) {
  return ndfft::examples::Main(
      argc, argv, "[FLAG...]\nRuns a Fourier layer in a small op graph.",
      /*max_arguments=*/0, ndfft::examples::Run);
}
