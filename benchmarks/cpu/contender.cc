#include "ndfft/benchmarks/cpu/contender.h"

#include <cstddef>

#include "ndfft/benchmarks/workload.h"
#include "ndfft/tensor/dtype.h"

namespace ndfft::benchmarks {

bool IsOrdinary(const Workload& workload) {
  const DType real = RealDType(workload.input.dtype);
  return (real == DType::kF32 || real == DType::kF64) &&
         workload.kind != FftKind::kHermitianForward &&
         workload.kind != FftKind::kHermitianInverse &&
         IsComplex(workload.input.dtype) != HasRealInput(workload.kind);
}

Dims FullShape(const Workload& workload) {
  const Dims& axes = workload.options.axes;
  const Dims& lengths = workload.options.lengths;
  Dims shape = workload.input.shape;
  for (size_t i = 0; i < axes.size(); ++i) shape[axes[i]] = lengths[i];
  if (HasRealOutput(workload.kind)) shape[axes.back()] = lengths.back() / 2 + 1;
  return shape;
}

}  // namespace ndfft::benchmarks
