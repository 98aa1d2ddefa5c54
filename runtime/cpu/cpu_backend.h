#ifndef NDFFT_RUNTIME_CPU_CPU_BACKEND_H_
#define NDFFT_RUNTIME_CPU_CPU_BACKEND_H_

#include "ndfft/runtime/backend.h"

namespace ndfft::cpu {

// Streams that queue nothing: each call has done its work when it returns.
internal::Backend& GetBackend();

}  // namespace ndfft::cpu

#endif  // NDFFT_RUNTIME_CPU_CPU_BACKEND_H_
