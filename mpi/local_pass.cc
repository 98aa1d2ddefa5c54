#include "ndfft/mpi/local_pass.h"

#include <algorithm>
#include <cstddef>
#include <string>
#include <utility>

#include "ndfft/mpi/geometry.h"
#include "ndfft/runtime/status_macros.h"

namespace ndfft::mpi {
namespace {

TensorSpec SpecOf(const Box& chunk, const Operand& operand, bool buffered) {
  const Box& memory = buffered ? chunk : operand.held;
  return {operand.dtype, chunk.shape,
          View::RowMajor(operand.dtype, memory, nullptr).strides};
}

absl::StatusOr<NdFftPlan> PlanChunk(Device device, const Problem& problem,
                                    const Phase& phase, const Chunk& chunk) {
  TensorSpec from = SpecOf(chunk.loaded, phase.source, phase.gathers);
  TensorSpec to = SpecOf(chunk.stored, phase.target, phase.scatters);
  if (problem.adjoint) std::swap(from, to);
  Factor factor = FactorAlong(problem, phase.axes);
  factor.options.precision = RealDType(to.dtype);
  NDFFT_ASSIGN_OR_RETURN(
      const NdFftPlan plan,
      NdFftPlan::Create(device, from, factor.kind, factor.options, to.strides));
  return problem.adjoint ? plan.Adjoint() : plan;
}

}  // namespace

absl::StatusOr<LocalPass> LocalPass::Create(Device device,
                                            const Problem& problem,
                                            const Phase& phase) {
  LocalPass pass;
  for (const Chunk& chunk : phase.chunks) {
    if (IsEmpty(chunk.loaded) || pass.plans_.contains(chunk.loaded.shape)) {
      continue;
    }
    NDFFT_ASSIGN_OR_RETURN(NdFftPlan plan,
                           PlanChunk(device, problem, phase, chunk));
    pass.plans_.emplace(chunk.loaded.shape, std::move(plan));
  }
  return pass;
}

absl::Status LocalPass::Run(const Stream& stream, const View& from,
                            const View& to,
                            absl::Span<std::byte> workspace) const {
  NDFFT_ASSIGN_OR_RETURN(const Tensor input, from.On(stream));
  NDFFT_ASSIGN_OR_RETURN(const Tensor output, to.On(stream));
  return plans_.at(from.box.shape)
      .ExecuteInto(input, output, {.workspace = workspace});
}

size_t LocalPass::workspace_bytes() const {
  size_t bytes = 0;
  for (const auto& [shape, plan] : plans_) {
    bytes = std::max(bytes, plan.workspace_bytes());
  }
  return bytes;
}

std::string LocalPass::Explain() const {
  return plans_.empty() ? "no passes: the part is empty"
                        : plans_.rbegin()->second.Explain();
}

}  // namespace ndfft::mpi
