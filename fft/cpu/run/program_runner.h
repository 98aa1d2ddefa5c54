#ifndef NDFFT_FFT_CPU_RUN_PROGRAM_RUNNER_H_
#define NDFFT_FFT_CPU_RUN_PROGRAM_RUNNER_H_

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "ndfft/fft/cpu/kernel/kernels.h"
#include "ndfft/fft/cpu/model/pass_tiling.h"
#include "ndfft/fft/cpu/run/pass_runner.h"
#include "ndfft/fft/cpu/run/sum_runner.h"
#include "ndfft/fft/cpu/run/tiny_pass.h"
#include "ndfft/fft/ir/executable.h"
#include "ndfft/fft/ir/program.h"
#include "ndfft/fft/ir/transform.h"
#include "ndfft/runtime/stream.h"

namespace ndfft::cpu {

// A program bound to kernels. It runs before Run returns.
class ProgramRunner : public internal::Executable {
 public:
  // Plans `transform` for the kernels of this processor.
  static absl::StatusOr<std::unique_ptr<ProgramRunner>> Create(
      const internal::Transform& transform);

  // Each sweep takes one of `kernels`, which are in the precision of the
  // passes.
  using Tiler = absl::FunctionRef<PassTiling(absl::Span<const Kernels>,
                                             const internal::Pass&)>;
  static absl::StatusOr<std::unique_ptr<ProgramRunner>> Create(
      absl::Span<const Kernels> kernels, internal::Program program,
      Tiler tile = TilePass);

  absl::Status Run(const internal::Addresses& addresses, int threads) const {
    if (!tiny_pass_) return RunTasks(addresses, threads);
    tiny_pass_->Run(addresses.input, addresses.output);
    return absl::OkStatus();
  }
  absl::Status Run(const Stream& stream,
                   const internal::Addresses& addresses) const override {
    return Run(addresses, stream.cpu_threads());
  }

  size_t workspace_bytes() const override { return program_.scratch_bytes; }
  size_t retained_bytes() const override;
  std::string Explain() const override;

 private:
  absl::Status RunTasks(const internal::Addresses& addresses,
                        int threads) const;

  internal::Program program_;
  std::vector<PassRunner> passes_;
  std::vector<SumRunner> sums_;
  std::optional<TinyPass> tiny_pass_;  // For the only pass.
};

}  // namespace ndfft::cpu

#endif  // NDFFT_FFT_CPU_RUN_PROGRAM_RUNNER_H_
