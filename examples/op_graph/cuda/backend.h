#ifndef NDFFT_EXAMPLES_OP_GRAPH_CUDA_BACKEND_H_
#define NDFFT_EXAMPLES_OP_GRAPH_CUDA_BACKEND_H_

#include <memory>

#include "absl/status/statusor.h"
#include "ndfft/examples/op_graph/backend.h"
#include "ndfft/runtime/device.h"

namespace ndfft::examples {

// Makes `device` the thread's current GPU. The backend records CUDA graphs.
absl::StatusOr<std::shared_ptr<Backend>> MakeCudaBackend(Device device);

}  // namespace ndfft::examples

#endif  // NDFFT_EXAMPLES_OP_GRAPH_CUDA_BACKEND_H_
