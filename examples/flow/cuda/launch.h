// Runs the loops of loops.h on a GPU.

#ifndef NDFFT_EXAMPLES_FLOW_CUDA_LAUNCH_H_
#define NDFFT_EXAMPLES_FLOW_CUDA_LAUNCH_H_

#include <string_view>

#include "absl/status/status.h"
#include "ndfft/runtime/stream.h"

namespace ndfft::examples {

// `loop` points to the struct whose kName is `name`, and has `count` turns.
absl::Status LaunchLoop(const Stream& stream, std::string_view name, int count,
                        void* loop);

}  // namespace ndfft::examples

#endif  // NDFFT_EXAMPLES_FLOW_CUDA_LAUNCH_H_
