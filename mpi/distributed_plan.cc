#include "ndfft/mpi/distributed_plan.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_format.h"
#include "ndfft/mpi/agreement.h"
#include "ndfft/mpi/communicator.h"
#include "ndfft/mpi/connect.h"
#include "ndfft/mpi/operands.h"
#include "ndfft/mpi/pipeline.h"
#include "ndfft/mpi/problem.h"
#include "ndfft/mpi/route.h"
#include "ndfft/runtime/status_macros.h"

namespace ndfft {
namespace {

using mpi::Communicator;
using mpi::Flow;
using mpi::Pipeline;
using mpi::Problem;
using mpi::Route;

// Each call opens by agreeing on its number, which says what is called on what.
enum Function { kCreate, kExecute, kInverse, kAdjoint, kFunctions };

// All that the ranks must agree on.
std::string Describe(Device device, const Problem& problem,
                     const Distribution& distribution) {
  return absl::StrFormat(
      "{%v of %v with %v, on a %s, %s input box, %s output box}", problem.kind,
      problem.input.global, problem.options, device.is_cuda() ? "GPU" : "CPU",
      distribution.input ? "an" : "no", distribution.output ? "an" : "no");
}

// Sets the boxes of both sides, and returns the route between them.
absl::StatusOr<Route> Distribute(const Communicator& communicator,
                                 const Distribution& distribution,
                                 Problem& problem) {
  if (distribution.input) {
    NDFFT_ASSIGN_OR_RETURN(problem.input.boxes,
                           GatherTiling(communicator, *distribution.input,
                                        problem.input.global.shape, "input"));
  } else {
    problem.input.boxes = DefaultInput(problem, communicator.size());
  }
  if (distribution.output) {
    NDFFT_ASSIGN_OR_RETURN(problem.output.boxes,
                           GatherTiling(communicator, *distribution.output,
                                        problem.output.global.shape, "output"));
  }
  Route route = ChooseRoute(problem);
  if (!distribution.output) {
    problem.output.boxes = DefaultOutput(problem, route);
  }
  return route;
}

// The most by which any rank's scratch exceeds its bound, or any rank's error.
absl::StatusOr<int64_t> WorstExcess(const Communicator& communicator,
                                    const absl::StatusOr<Pipeline>& pipeline) {
  NDFFT_RETURN_IF_ERROR(communicator.Agree(pipeline.status()));
  NDFFT_ASSIGN_OR_RETURN(
      const std::vector<int64_t> all,
      communicator.AllGather({static_cast<int64_t>(pipeline->excess_bytes())}));
  return std::ranges::max(all);
}

// Runs in chunks, unless that breaks the bound on scratch and whole parts do
// better.
absl::StatusOr<Pipeline> ChoosePipeline(
    const Communicator& communicator,
    const std::shared_ptr<mpi::Transport>& transport, Device device,
    const Problem& problem, const Route& route) {
  const auto create = [&](Flow flow) {
    return Pipeline::Create(device, problem, route, communicator.rank(),
                            transport, transport->granularity(), flow);
  };
  absl::StatusOr<Pipeline> chunked = create(Flow::kChunked);
  NDFFT_ASSIGN_OR_RETURN(const int64_t excess,
                         WorstExcess(communicator, chunked));
  if (excess == 0) return chunked;
  // This may fail where chunks did not: cuFFT cannot widen halves for the way
  // between two axes.
  absl::StatusOr<Pipeline> whole = create(Flow::kWhole);
  if (WorstExcess(communicator, whole).value_or(excess) < excess) return whole;
  return chunked;
}

}  // namespace

struct DistributedFftPlan::State {
  // What a plan hands on to its inverse and its adjoint.
  struct Context {
    std::shared_ptr<Communicator> communicator;
    std::shared_ptr<mpi::Transport> transport;
    Device device;
  };

  static absl::StatusOr<DistributedFftPlan> Build(const Context& context,
                                                  Problem problem,
                                                  Route route) {
    Communicator& communicator = *context.communicator;
    NDFFT_ASSIGN_OR_RETURN(Pipeline pipeline,
                           ChoosePipeline(communicator, context.transport,
                                          context.device, problem, route));
    return DistributedFftPlan(std::make_shared<const State>(
        State{context, communicator.NextId(), std::move(problem),
              std::move(route), std::move(pipeline)}));
  }

  absl::Status Open(Function function, const absl::Status& local) const {
    return context.communicator->Agree(local, id * kFunctions + function);
  }

  absl::StatusOr<DistributedFftPlan> Backwards(
      Function function, absl::StatusOr<Problem> opposite) const {
    NDFFT_RETURN_IF_ERROR(Open(function, opposite.status()));
    return Build(context, *std::move(opposite), {route.rbegin(), route.rend()});
  }

  const Box& BoxOf(const mpi::Side& side) const {
    return side.boxes[context.communicator->rank()];
  }

  absl::StatusOr<Tensor> Run(const Tensor& input, const Tensor* output,
                             const ExecuteOptions& options) const {
    const mpi::Signature signature = {
        context.device,
        {problem.input.global.dtype, BoxOf(problem.input).shape},
        {problem.output.global.dtype, BoxOf(problem.output).shape},
        pipeline.workspace_bytes()};
    const absl::StatusOr<mpi::Operands> operands =
        PrepareOperands(signature, input, output, options.workspace);
    NDFFT_RETURN_IF_ERROR(Open(kExecute, operands.status()));
    NDFFT_RETURN_IF_ERROR(context.communicator->Agree(
        pipeline.Run(operands->input, operands->output, operands->workspace)));
    return operands->output;
  }

  Context context;
  int64_t id;
  Problem problem;
  Route route;
  Pipeline pipeline;
};

DistributedFftPlan::DistributedFftPlan(std::shared_ptr<const State> state)
    : state_(std::move(state)) {}

absl::StatusOr<DistributedFftPlan> DistributedFftPlan::Create(
    MPI_Comm comm, Device device, DType dtype, DimSpan global_shape,
    FftKind kind, const FftOptions& options, const Distribution& distribution) {
  NDFFT_ASSIGN_OR_RETURN(const std::shared_ptr<Communicator> communicator,
                         Communicator::Of(comm));
  absl::StatusOr<Problem> problem = mpi::Resolve(
      {dtype, Dims(global_shape.begin(), global_shape.end())}, kind, options);
  NDFFT_RETURN_IF_ERROR(communicator->Agree(problem.status(), kCreate));
  NDFFT_RETURN_IF_ERROR(CheckSameArguments(
      *communicator, Describe(device, *problem, distribution)));
  NDFFT_ASSIGN_OR_RETURN(Route route,
                         Distribute(*communicator, distribution, *problem));
  NDFFT_ASSIGN_OR_RETURN(const std::shared_ptr<mpi::Transport> transport,
                         Connect(*communicator, device));
  return State::Build({communicator, transport, device}, *std::move(problem),
                      std::move(route));
}

absl::StatusOr<Tensor> DistributedFftPlan::Execute(const Tensor& local) const {
  return state_->Run(local, nullptr, {});
}

absl::Status DistributedFftPlan::ExecuteInto(
    const Tensor& input, const Tensor& output,
    const ExecuteOptions& options) const {
  return state_->Run(input, &output, options).status();
}

absl::StatusOr<DistributedFftPlan> DistributedFftPlan::Inverse() const {
  return state_->Backwards(kInverse, InverseOf(state_->problem));
}

absl::StatusOr<DistributedFftPlan> DistributedFftPlan::Adjoint() const {
  if (IsInteger(global_input().dtype)) {
    return state_->Backwards(
        kAdjoint,
        absl::InvalidArgumentError(absl::StrFormat(
            "the input is %v, but integers have no gradient", global_input())));
  }
  return state_->Backwards(kAdjoint, AdjointOf(state_->problem));
}

const TensorSpec& DistributedFftPlan::global_input() const {
  return state_->problem.input.global;
}

const TensorSpec& DistributedFftPlan::global_output() const {
  return state_->problem.output.global;
}

const Box& DistributedFftPlan::input_box() const {
  return state_->BoxOf(state_->problem.input);
}

const Box& DistributedFftPlan::output_box() const {
  return state_->BoxOf(state_->problem.output);
}

size_t DistributedFftPlan::workspace_bytes() const {
  return state_->pipeline.workspace_bytes();
}

std::string DistributedFftPlan::Explain() const {
  const Communicator& communicator = *state_->context.communicator;
  return absl::StrFormat(
      "rank %d of %d: %v %v to %v %v\n%s", communicator.rank(),
      communicator.size(), global_input().dtype, input_box(),
      global_output().dtype, output_box(), state_->pipeline.Explain());
}

}  // namespace ndfft
