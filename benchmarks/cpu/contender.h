// The libraries that the CPU benchmark times.

#ifndef NDFFT_BENCHMARKS_CPU_CONTENDER_H_
#define NDFFT_BENCHMARKS_CPU_CONTENDER_H_

#include <functional>

#include "absl/status/statusor.h"
#include "ndfft/benchmarks/workload.h"
#include "ndfft/tensor/tensor.h"

namespace ndfft::benchmarks {

// Transforms one input, which it leaves intact, and returns the row-major
// result, which lasts until the next call. All planning is done beforehand.
using Contender = std::function<absl::StatusOr<const Tensor*>()>;

// Each uses as many threads as the input's stream does, and returns
// Unimplemented for a workload that its library cannot do.

// NdFftPlan::ExecuteInto, with an output and a workspace that it reuses.
absl::StatusOr<Contender> MakeReusing(const Workload& workload,
                                      const Tensor& input);

// NdFftPlan::Execute, which allocates both.
absl::StatusOr<Contender> MakeAllocating(const Workload& workload,
                                         const Tensor& input);

// FFTW with FFTW_MEASURE, into an output that it reuses. It takes strides as
// they are, and pays for the copy, the zeros and the scaling that its users
// would have to write.
absl::StatusOr<Contender> MakeFftw(const Workload& workload,
                                   const Tensor& input);

// oneMKL, from the library that --mkl names, likewise. It gets the fastest of
// four ways: whole or axis by axis, and all items or one at a time.
absl::StatusOr<Contender> MakeMkl(const Workload& workload,
                                  const Tensor& input);

// Eigen's Tensor FFT, which has one thread, for dense and unpadded inputs. It
// computes whole spectra, and has no transform from half of one.
absl::StatusOr<Contender> MakeEigen(const Workload& workload,
                                    const Tensor& input);

// Whether `workload` is a complex or real transform in f32 or f64.
bool IsOrdinary(const Workload& workload);

// The shape of the input once it is padded.
Dims FullShape(const Workload& workload);

}  // namespace ndfft::benchmarks

#endif  // NDFFT_BENCHMARKS_CPU_CONTENDER_H_
