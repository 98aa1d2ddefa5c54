#ifndef NDFFT_BENCHMARKS_GPU_CUDA_EMPTY_LAUNCH_H_
#define NDFFT_BENCHMARKS_GPU_CUDA_EMPTY_LAUNCH_H_

#include "ndfft/benchmarks/gpu/case.h"
#include "ndfft/runtime/stream.h"

namespace ndfft::benchmarks {

// The time that the launch of an empty kernel takes to return: the floor of the
// other enqueue times, which differs much between machines.
Case EmptyLaunchCase(const Stream& stream);

}  // namespace ndfft::benchmarks

#endif  // NDFFT_BENCHMARKS_GPU_CUDA_EMPTY_LAUNCH_H_
