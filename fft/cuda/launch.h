// A pass in a shape, spelled out for the kernel. Plain data: no device is
// called.

#ifndef NDFFT_FFT_CUDA_LAUNCH_H_
#define NDFFT_FFT_CUDA_LAUNCH_H_

#include <cstdint>
#include <variant>
#include <vector>

#include "ndfft/fft/cuda/kernel/arguments.h"
#include "ndfft/fft/cuda/kernel/config.h"
#include "ndfft/fft/cuda/kernel/slab_config.h"
#include "ndfft/fft/cuda/model/shape.h"
#include "ndfft/fft/ir/pass.h"
#include "ndfft/runtime/cuda/kernel_source.h"
#include "ndfft/runtime/cuda/limits.h"

namespace ndfft::gpu {

// What only one of the two kernels has. The arguments' tables are left null.
struct SweepKernel {
  PassConfig config = {};
  std::vector<SweepArguments> sweeps = {};
};

struct SlabKernel {
  SlabConfig config = {};
  SlabArguments arguments = {};
};

struct Launch {
  std::variant<SweepKernel, SlabKernel> kernel = {};
  LaunchShape grid = {};
  TileArguments tiles = {};
  std::vector<LoopArguments> loops = {};
  // The scratch of a chain: its counters, which must be zero, then its rings.
  int64_t counter_bytes = 0;
  int64_t ring_bytes = 0;
};

Launch PlanLaunch(const internal::Pass& pass, const PassShape& shape,
                  const GpuLimits& limits);

}  // namespace ndfft::gpu

#endif  // NDFFT_FFT_CUDA_LAUNCH_H_
