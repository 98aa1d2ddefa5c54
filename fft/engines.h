// Which engine runs a transform.

#ifndef NDFFT_FFT_ENGINES_H_
#define NDFFT_FFT_ENGINES_H_

#include "absl/status/statusor.h"
#include "ndfft/fft/ir/executable.h"
#include "ndfft/fft/options.h"
#include "ndfft/runtime/device.h"

namespace ndfft::internal {

// Returns InvalidArgument if `device` has no such engine.
absl::StatusOr<Engine> ChooseEngine(Device device, FftEngine requested);

// While it lives, `engine` is the CPU's, on every thread. Plans keep the
// engine that they were created with.
class ScopedCpuEngine {
 public:
  explicit ScopedCpuEngine(Engine engine);
  ScopedCpuEngine(const ScopedCpuEngine&) = delete;
  ScopedCpuEngine& operator=(const ScopedCpuEngine&) = delete;
  ~ScopedCpuEngine();

 private:
  Engine previous_;
};

}  // namespace ndfft::internal

#endif  // NDFFT_FFT_ENGINES_H_
