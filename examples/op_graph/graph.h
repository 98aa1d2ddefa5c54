// A toy graph framework, to show ndfft as a guest in one. Adding a node infers
// its shape and plans it. Compile then takes all the memory, once.

#ifndef NDFFT_EXAMPLES_OP_GRAPH_GRAPH_H_
#define NDFFT_EXAMPLES_OP_GRAPH_GRAPH_H_

#include <cstddef>
#include <memory>
#include <utility>
#include <variant>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "ndfft/examples/op_graph/backend.h"
#include "ndfft/fft/nd_fft_plan.h"
#include "ndfft/runtime/stream.h"
#include "ndfft/tensor/tensor.h"

namespace ndfft::examples {

// The result of a node.
using Value = size_t;

class Graph {
 public:
  // Lends the backend's stream and memory to ndfft.
  static absl::StatusOr<Graph> Create(Device device,
                                      std::shared_ptr<Backend> backend);

  Value Input(TensorSpec spec);
  absl::StatusOr<Value> Fft(Value x, FftKind kind, const FftOptions& options);

  // Takes the gradient of `fft`, a result of Fft, to the gradient of its input.
  absl::StatusOr<Value> FftGradient(Value fft, Value gradient);

  // See Multiply. The result has the shape of `like`.
  Value Product(Value a, Value b, Value like, bool conjugate_b);

  // Allocates every value and one workspace, and returns a way to run all
  // nodes. That is valid while the graph stays where and as it is.
  absl::StatusOr<Work> Compile();

  const TensorSpec& spec(Value value) const { return nodes_[value].spec; }
  const Tensor& tensor(Value value) const { return tensors_[value]; }
  const Stream& stream() const { return stream_; }

 private:
  struct Node {
    TensorSpec spec;
    std::variant<std::monostate, NdFftPlan, Multiply> operation = {};
    std::vector<Value> inputs = {};
  };

  Graph(std::shared_ptr<Backend> backend, Stream stream)
      : backend_(std::move(backend)), stream_(std::move(stream)) {}

  Value Add(Node node);
  absl::Status Enqueue(Value value, const ExecuteOptions& options) const;

  std::shared_ptr<Backend> backend_;
  Stream stream_;
  std::vector<Node> nodes_;
  std::vector<Tensor> tensors_;  // One per node, and then the workspace.
};

}  // namespace ndfft::examples

#endif  // NDFFT_EXAMPLES_OP_GRAPH_GRAPH_H_
