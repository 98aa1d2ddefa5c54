#ifndef NDFFT_RUNTIME_CUDA_CUDA_BACKEND_H_
#define NDFFT_RUNTIME_CUDA_CUDA_BACKEND_H_

#include "ndfft/runtime/backend.h"

namespace ndfft::gpu {

// `ordinal` is a usable GPU's.
internal::Backend& GetBackend(int ordinal);

}  // namespace ndfft::gpu

#endif  // NDFFT_RUNTIME_CUDA_CUDA_BACKEND_H_
