// Runs the GPU's kernels, from their very source, on host memory.
//
// The host's compiler instantiates each kernel as NVRTC would. Every access is
// checked against the operands, the workspace, the tables and shared memory,
// and races between barriers are found. A fault is an Internal error of the
// call.

#ifndef NDFFT_TESTING_EMULATOR_EMULATOR_H_
#define NDFFT_TESTING_EMULATOR_EMULATOR_H_

#include <memory>

#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "ndfft/fft/cuda/model/shape.h"
#include "ndfft/fft/ir/executable.h"
#include "ndfft/fft/ir/program.h"
#include "ndfft/fft/ir/transform.h"
#include "ndfft/runtime/cuda/limits.h"
#include "ndfft/runtime/device.h"

namespace ndfft::testing {

// A GPU so small that modest tensors need long lines and chains.
inline constexpr gpu::GpuLimits kEmulatedGpu = {
    .sm = 90,
    .multiprocessors = 1,
    .shared_bytes_per_block = 24 << 10,
    .shared_bytes_per_multiprocessor = 25 << 10,
    .threads_per_multiprocessor = 1024,
    .registers_per_multiprocessor = 1 << 16,
    .l2_bytes = 256 << 10,
    .fp64_ratio = 2,
    .memory_bytes_per_cycle = 8};

// An engine for the CPU device that behaves as gpu::CompileFused would on
// kEmulatedGpu.
absl::StatusOr<std::unique_ptr<internal::Executable>> CompileEmulated(
    Device device, const internal::Transform& transform);

// Likewise, but for a given program of `transform`, in given shapes.
absl::StatusOr<std::unique_ptr<internal::Executable>> CompileEmulatedShapes(
    const internal::Transform& transform, const internal::Program& program,
    absl::Span<const gpu::PassShape> shapes);

}  // namespace ndfft::testing

#endif  // NDFFT_TESTING_EMULATOR_EMULATOR_H_
