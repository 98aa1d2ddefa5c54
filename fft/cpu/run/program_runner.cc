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
#include "ndfft/fft/cpu/run/chirp_spectrum.h"
#include "ndfft/fft/cpu/run/pass_runner.h"
#include "ndfft/fft/ir/explain.h"
#include "ndfft/fft/planner/planner.h"
#include "ndfft/runtime/status_macros.h"

namespace ndfft::cpu {

absl::StatusOr<std::unique_ptr<ProgramRunner>> ProgramRunner::Create(
    const internal::Transform& transform) {
  const absl::Span<const Kernels> kernels =
      SupportedKernels(transform.precision());
  NDFFT_ASSIGN_OR_RETURN(internal::Program program,
                         PlanProgram(transform, CpuChip(kernels)));
  return Create(kernels, std::move(program));
}

absl::StatusOr<std::unique_ptr<ProgramRunner>> ProgramRunner::Create(
    absl::Span<const Kernels> kernels, internal::Program program, Tiler tile) {
  NDFFT_RETURN_IF_ERROR(CheckChirpSpectra(program));
  auto runner = std::make_unique<ProgramRunner>();
  runner->passes_.reserve(program.passes.size());
  for (const internal::Pass& pass : program.passes) {
    NDFFT_ASSIGN_OR_RETURN(PassRunner one,
                           PassRunner::Create(pass, tile(kernels, pass)));
    runner->passes_.push_back(std::move(one));
  }
  for (const internal::Sum& sum : program.sums) {
    const bool own = sum.precision == kernels[0].precision;
    runner->sums_.emplace_back(
        (own ? kernels : SupportedKernels(sum.precision)).front(), sum);
  }
  if (program.passes.size() == 1 && program.sums.empty()) {
    runner->tiny_pass_ = runner->passes_[0].FindTinyPass();
  }
  runner->program_ = std::move(program);
  return runner;
}

absl::Status ProgramRunner::RunTasks(const internal::Addresses& addresses,
                                     int threads) const {
  return ForEachTurn(
      program_, [&](internal::Task task, const internal::Strides& turn) {
        return task.is_sum ? sums_[task.index].Run(addresses, turn, threads)
                           : passes_[task.index].Run(addresses, turn, threads);
      });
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
  for (const internal::Round& round : program_.rounds) {
    for (const auto [is_sum, index] : round) {
      absl::StrAppend(&text, "\n  ",
                      is_sum ? internal::Explain(program_.sums[index])
                             : passes_[index].Explain());
    }
  }
  return text;
}

}  // namespace ndfft::cpu
