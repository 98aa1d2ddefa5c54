// Binds a program to the fused kernels.

#ifndef NDFFT_FFT_CUDA_FUSED_H_
#define NDFFT_FFT_CUDA_FUSED_H_

#include <memory>

#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "ndfft/fft/cuda/driver.h"
#include "ndfft/fft/cuda/model/shape.h"
#include "ndfft/fft/ir/executable.h"
#include "ndfft/fft/ir/program.h"
#include "ndfft/fft/ir/transform.h"

namespace ndfft::gpu {

// Plans `transform`, and runs each pass in the shape that the cost model picks.
absl::StatusOr<std::unique_ptr<internal::Executable>> CompileFor(
    const Driver& driver, const internal::Transform& transform);

// Runs the passes in the given shapes instead, one for each.
absl::StatusOr<std::unique_ptr<internal::Executable>> CompileShapes(
    const Driver& driver, const internal::Program& program,
    absl::Span<const PassShape> shapes);

}  // namespace ndfft::gpu

#endif  // NDFFT_FFT_CUDA_FUSED_H_
