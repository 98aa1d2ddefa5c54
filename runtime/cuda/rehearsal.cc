#include "ndfft/runtime/cuda/rehearsal.h"

#include <optional>

#include "ndfft/runtime/cpu/process_lock.h"

namespace ndfft::gpu {
namespace {

constinit std::optional<GpuLimits> rehearsed;  // Guarded by ProcessLock.

}  // namespace

bool BeginRehearsal(const GpuLimits& gpu) {
  const cpu::ProcessLock lock;
  if (rehearsed) return false;
  rehearsed = gpu;
  return true;
}

void EndRehearsal() {
  const cpu::ProcessLock lock;
  rehearsed.reset();
}

std::optional<GpuLimits> RehearsedGpu() {
  const cpu::ProcessLock lock;
  return rehearsed;
}

}  // namespace ndfft::gpu
