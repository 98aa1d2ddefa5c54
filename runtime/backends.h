#ifndef NDFFT_RUNTIME_BACKENDS_H_
#define NDFFT_RUNTIME_BACKENDS_H_

#include "ndfft/runtime/backend.h"
#include "ndfft/runtime/device.h"

namespace ndfft::internal {

Backend& BackendOf(Device device);

}  // namespace ndfft::internal

#endif  // NDFFT_RUNTIME_BACKENDS_H_
