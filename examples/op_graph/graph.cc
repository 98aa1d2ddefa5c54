#include "ndfft/examples/op_graph/graph.h"

#include <algorithm>
#include <cstdint>

#include "ndfft/runtime/status_macros.h"

namespace ndfft::examples {

absl::StatusOr<Graph> Graph::Create(Device device,
                                    std::shared_ptr<Backend> backend) {
  NDFFT_ASSIGN_OR_RETURN(
      Stream stream,
      Stream::Borrow(device, backend->native_stream(), {.allocator = backend}));
  return Graph(std::move(backend), std::move(stream));
}

Value Graph::Add(Node node) {
  nodes_.push_back(std::move(node));
  return nodes_.size() - 1;
}

Value Graph::Input(TensorSpec spec) { return Add({std::move(spec)}); }

absl::StatusOr<Value> Graph::Fft(Value x, FftKind kind,
                                 const FftOptions& options) {
  NDFFT_ASSIGN_OR_RETURN(TensorSpec output,
                         InferFftOutput(spec(x), kind, options));
  NDFFT_ASSIGN_OR_RETURN(
      NdFftPlan plan,
      NdFftPlan::Create(stream_.device(), spec(x), kind, options));
  return Add({std::move(output), std::move(plan), {x}});
}

absl::StatusOr<Value> Graph::FftGradient(Value fft, Value gradient) {
  const Node& forward = nodes_[fft];
  NDFFT_ASSIGN_OR_RETURN(NdFftPlan adjoint,
                         std::get<NdFftPlan>(forward.operation).Adjoint());
  return Add({spec(forward.inputs[0]), std::move(adjoint), {gradient}});
}

Value Graph::Product(Value a, Value b, Value like, bool conjugate_b) {
  return Add({spec(like), Multiply{.conjugate_b = conjugate_b}, {a, b}});
}

absl::StatusOr<Work> Graph::Compile() {
  size_t workspace_bytes = 0;
  for (const Node& node : nodes_) {
    NDFFT_ASSIGN_OR_RETURN(
        Tensor value, Tensor::Empty(stream_, node.spec.dtype, node.spec.shape));
    tensors_.push_back(std::move(value));
    if (const auto* plan = std::get_if<NdFftPlan>(&node.operation)) {
      workspace_bytes = std::max(workspace_bytes, plan->workspace_bytes());
    }
  }
  // Nodes run one after another, so they can share it.
  const auto floats = static_cast<int64_t>(workspace_bytes / sizeof(float) + 1);
  NDFFT_ASSIGN_OR_RETURN(const Tensor workspace,
                         Tensor::Empty(stream_, DType::kF32, {floats}));
  tensors_.push_back(workspace);
  const ExecuteOptions options = {
      .workspace = {static_cast<std::byte*>(workspace.data()),
                    workspace_bytes}};
  return backend_->Record([this, options] {
    for (Value value = 0; value < nodes_.size(); ++value) {
      NDFFT_RETURN_IF_ERROR(Enqueue(value, options));
    }
    return absl::OkStatus();
  });
}

absl::Status Graph::Enqueue(Value value, const ExecuteOptions& options) const {
  const auto& [spec, operation, inputs] = nodes_[value];
  const Tensor& out = tensor(value);
  if (const auto* plan = std::get_if<NdFftPlan>(&operation)) {
    return plan->ExecuteInto(tensor(inputs[0]), out, options);
  }
  if (const auto* multiply = std::get_if<Multiply>(&operation)) {
    const Tensor& a = tensor(inputs[0]);
    const Tensor& b = tensor(inputs[1]);
    return backend_->Enqueue(stream_,
                             {.a = static_cast<const float*>(a.data()),
                              .b = static_cast<const float*>(b.data()),
                              .out = static_cast<float*>(out.data()),
                              .a_size = static_cast<int>(a.element_count()),
                              .b_size = static_cast<int>(b.element_count()),
                              .out_size = static_cast<int>(out.element_count()),
                              .conjugate_b = multiply->conjugate_b});
  }
  return absl::OkStatus();
}

}  // namespace ndfft::examples
