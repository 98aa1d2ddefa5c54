#ifndef NDFFT_TENSOR_CPU_COPY_H_
#define NDFFT_TENSOR_CPU_COPY_H_

#include "ndfft/tensor/tensor_spec.h"

namespace ndfft::cpu {

// internal::CopyStrided for host memory and a shape that is not empty.
void CopyStrided(int threads, const TensorSpec& from, const void* from_first,
                 const TensorSpec& to, void* to_first, DimSpan rotations);

}  // namespace ndfft::cpu

#endif  // NDFFT_TENSOR_CPU_COPY_H_
