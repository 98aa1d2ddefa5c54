#include "ndfft/examples/op_graph/cuda/backend.h"

#include "absl/cleanup/cleanup.h"
#include "cuda_runtime_api.h"
#include "ndfft/runtime/cuda/api.h"
#include "ndfft/runtime/cuda/kernel.h"
#include "ndfft/runtime/status_macros.h"

namespace ndfft::examples {
namespace {

using gpu::ToStatus;

// A real framework builds its kernels with nvcc. This build has no rule for
// that, so the example borrows ndfft's private run-time compiler.
constexpr gpu::SourceFile kFiles[] = {
#include "ndfft/examples/op_graph/cuda/multiply_files.inc"
};
constexpr int kThreads = 256;
constexpr char kKernelName[] = "ndfft::examples::MultiplyKernel<256>";

class CudaBackend final : public Backend {
 public:
  CudaBackend(cudaStream_t stream, const gpu::Kernel* multiply)
      : stream_(stream), multiply_(multiply) {}
  ~CudaBackend() override { cudaStreamDestroy(stream_); }

  void Deallocate(void* data, size_t, StreamId) override {
    cudaFreeAsync(data, stream_);
  }

  void* native_stream() override { return stream_; }

  absl::Status Enqueue(const Stream& stream, Multiply multiply) override {
    void* arguments[] = {&multiply};
    const int blocks = (multiply.out_size + kThreads - 1) / kThreads;
    return multiply_->Launch(stream, {.blocks = blocks, .threads = kThreads},
                             arguments);
  }

  absl::StatusOr<Work> Record(const Work& work) override {
    NDFFT_RETURN_IF_ERROR(
        ToStatus(cudaStreamBeginCapture(stream_, cudaStreamCaptureModeGlobal),
                 "cudaStreamBeginCapture"));
    absl::Status status = work();
    cudaGraph_t graph = nullptr;
    status.Update(ToStatus(cudaStreamEndCapture(stream_, &graph),
                           "cudaStreamEndCapture"));
    const absl::Cleanup destroy = [graph] {
      if (graph != nullptr) cudaGraphDestroy(graph);
    };
    NDFFT_RETURN_IF_ERROR(status);

    cudaGraphExec_t handle = nullptr;
    NDFFT_RETURN_IF_ERROR(ToStatus(cudaGraphInstantiate(&handle, graph, 0),
                                   "cudaGraphInstantiate"));
    const std::shared_ptr<CUgraphExec_st> instance(handle,
                                                   cudaGraphExecDestroy);
    return [instance, stream = stream_] {
      return ToStatus(cudaGraphLaunch(instance.get(), stream),
                      "cudaGraphLaunch");
    };
  }

 private:
  absl::StatusOr<void*> AllocateBlock(size_t bytes) override {
    void* data = nullptr;
    NDFFT_RETURN_IF_ERROR(
        ToStatus(cudaMallocAsync(&data, bytes, stream_), "cudaMallocAsync"));
    return data;
  }

  cudaStream_t stream_;
  const gpu::Kernel* multiply_;
};

}  // namespace

absl::StatusOr<std::shared_ptr<Backend>> MakeCudaBackend(Device device) {
  NDFFT_RETURN_IF_ERROR(
      ToStatus(cudaSetDevice(device.ordinal()), "cudaSetDevice"));
  const gpu::KernelSource source = {
      kFiles, "ndfft/examples/op_graph/multiply.h", kKernelName};
  NDFFT_ASSIGN_OR_RETURN(const auto kernels, gpu::GetKernels(device, {source}));
  cudaStream_t stream = nullptr;
  NDFFT_RETURN_IF_ERROR(
      ToStatus(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking),
               "cudaStreamCreateWithFlags"));
  return std::make_shared<CudaBackend>(stream, kernels.front());
}

}  // namespace ndfft::examples
