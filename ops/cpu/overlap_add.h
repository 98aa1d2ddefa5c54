#ifndef NDFFT_OPS_CPU_OVERLAP_ADD_H_
#define NDFFT_OPS_CPU_OVERLAP_ADD_H_

#include "ndfft/ops/overlap_add.h"
#include "ndfft/runtime/stream.h"
#include "ndfft/tensor/dtype.h"

namespace ndfft::cpu {

// Writes every sample of `job`, whose output has the real type `dtype`.
void RunOverlapAdd(const Stream& stream, DType dtype,
                   const internal::OverlapAdd& job);

}  // namespace ndfft::cpu

#endif  // NDFFT_OPS_CPU_OVERLAP_ADD_H_
