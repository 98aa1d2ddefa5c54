#include "ndfft/fft/cpu/run/program_runner.h"

#include <cstddef>
#include <memory>
#include <string>
#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "absl/types/span.h"
#include "ndfft/fft/cpu/kernel/kernels.h"
#include "ndfft/fft/cpu/model/chip.h"
#include "ndfft/fft/cpu/run/pass_runner.h"
#include "ndfft/fft/planner/planner.h"
#include "ndfft/runtime/status_macros.h"

namespace ndfft::cpu {

absl::StatusOr<std::unique_ptr<ProgramRunner>> ProgramRunner::Create(
    const internal::Transform& transform) {
  const absl::Span<const Kernels> kernels =
      SupportedKernels(ComputePrecision(transform.input.element.precision));
  NDFFT_ASSIGN_OR_RETURN(const internal::Program program,
                         PlanProgram(transform, CpuChip(kernels)));
  return Create(kernels, program);
}

absl::StatusOr<std::unique_ptr<ProgramRunner>> ProgramRunner::Create(
    absl::Span<const Kernels> kernels, const internal::Program& program) {
  auto runner = std::make_unique<ProgramRunner>();
  runner->workspace_bytes_ = program.scratch_bytes;
  runner->passes_.reserve(program.passes.size());
  for (const internal::Pass& pass : program.passes) {
    NDFFT_ASSIGN_OR_RETURN(PassRunner one, PassRunner::Create(kernels, pass));
    runner->passes_.push_back(std::move(one));
  }
  if (program.passes.size() == 1) {
    runner->tiny_pass_ = runner->passes_[0].FindTinyPass();
  }
  return runner;
}

absl::Status ProgramRunner::Run(const internal::Addresses& addresses,
                                int threads) const {
  if (tiny_pass_) {
    tiny_pass_->Run(addresses.input, addresses.output);
    return absl::OkStatus();
  }
  for (const PassRunner& pass : passes_) {
    NDFFT_RETURN_IF_ERROR(pass.Run(addresses, threads));
  }
  return absl::OkStatus();
}

size_t ProgramRunner::retained_bytes() const {
  TableSizes sizes;
  for (const PassRunner& pass : passes_) pass.ListTables(sizes);
  size_t total = 0;
  for (const auto& [table, bytes] : sizes) total += bytes;
  return total;
}

std::string ProgramRunner::Explain() const {
  std::string text = "fused CPU kernels";
  for (const PassRunner& pass : passes_) {
    absl::StrAppend(&text, "\n  ", pass.Explain());
  }
  return text;
}

}  // namespace ndfft::cpu
