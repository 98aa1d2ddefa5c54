#include "ndfft/fft/cpu/engine.h"

#include <memory>

#include "absl/status/statusor.h"
#include "ndfft/fft/cpu/run/program_runner.h"

namespace ndfft::cpu {

absl::StatusOr<std::unique_ptr<internal::Executable>> CompileFused(
    Device /*device*/, const internal::Transform& transform) {
  return ProgramRunner::Create(transform);
}

}  // namespace ndfft::cpu
