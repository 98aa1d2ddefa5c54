// The CPU engine.

#ifndef NDFFT_FFT_CPU_ENGINE_H_
#define NDFFT_FFT_CPU_ENGINE_H_

#include <memory>

#include "absl/status/statusor.h"
#include "ndfft/fft/ir/executable.h"
#include "ndfft/fft/ir/transform.h"
#include "ndfft/runtime/device.h"

namespace ndfft::cpu {

// Plans `transform` for the best vector instructions of this processor. Its
// results have the same bits at any number of threads.
//
// Returns ResourceExhausted if the tables do not fit in memory. Thread-safe.
absl::StatusOr<std::unique_ptr<internal::Executable>> CompileFused(
    Device device, const internal::Transform& transform);

}  // namespace ndfft::cpu

#endif  // NDFFT_FFT_CPU_ENGINE_H_
