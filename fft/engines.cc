#include "ndfft/fft/engines.h"

#include <atomic>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "ndfft/fft/call/invalid.h"
#include "ndfft/fft/cpu/engine.h"

#ifdef NDFFT_HAS_CUDA
#include "ndfft/fft/cuda/cufft/engine.h"
#include "ndfft/fft/cuda/engine.h"
#endif

namespace ndfft::internal {
namespace {

constinit std::atomic<Engine> cpu_engine = &cpu::CompileFused;

}  // namespace

absl::StatusOr<Engine> ChooseEngine(Device device, FftEngine requested) {
  const bool wants_cufft = requested == FftEngine::kCufft;
#ifdef NDFFT_HAS_CUDA
  if (device.is_cuda()) {
    return wants_cufft ? &gpu::CompileCufft : &gpu::CompileFused;
  }
#endif
  if (wants_cufft) {
    return Invalid("engine is kCufft, which needs a GPU, but the device is %v",
                   device);
  }
  return cpu_engine.load();
}

ScopedCpuEngine::ScopedCpuEngine(Engine engine)
    : previous_(cpu_engine.exchange(engine)) {}

ScopedCpuEngine::~ScopedCpuEngine() { cpu_engine = previous_; }

}  // namespace ndfft::internal
