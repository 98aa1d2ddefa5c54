// cuFFT with nothing around it, as a C++ program would call it at best.

#ifndef NDFFT_BENCHMARKS_GPU_CUDA_RAW_CUFFT_H_
#define NDFFT_BENCHMARKS_GPU_CUDA_RAW_CUFFT_H_

#include <optional>

#include "ndfft/benchmarks/gpu/case.h"
#include "ndfft/benchmarks/workload.h"
#include "ndfft/fft/cuda/cufft/batch.h"

namespace ndfft::benchmarks {

// Returns the one call to cuFFT that takes the workload's input to its
// row-major output, but for the scale, if there is one.
std::optional<gpu::cufft::Batch> AsOneCall(const Workload& workload);

// The subject "cufft": the allocation of the output, and that call. It does
// less than the other subjects: it never scales, keeps its work area, computes
// half types in half precision, and may overwrite the input of a real output.
Case RawCufftCase(const Timer& timer, Workload workload);

}  // namespace ndfft::benchmarks

#endif  // NDFFT_BENCHMARKS_GPU_CUDA_RAW_CUFFT_H_
