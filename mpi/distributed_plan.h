// One transform of an array that is spread over the ranks of an MPI
// communicator, on CPUs or on GPUs.
//
//   auto plan = DistributedFftPlan::Create(MPI_COMM_WORLD, device, DType::kF64,
//                                          {n, n, n}, FftKind::kRealForward);
//   Tensor field = ...;  // The entries in plan->input_box().
//   auto spectrum = plan->Execute(field);  // Those in plan->output_box().

#ifndef NDFFT_MPI_DISTRIBUTED_PLAN_H_
#define NDFFT_MPI_DISTRIBUTED_PLAN_H_

#include <mpi.h>

#include <cstddef>
#include <memory>
#include <optional>
#include <string>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "ndfft/fft/options.h"
#include "ndfft/mpi/box.h"
#include "ndfft/runtime/device.h"
#include "ndfft/tensor/tensor.h"
#include "ndfft/tensor/tensor_spec.h"

namespace ndfft {

// This rank's boxes. Those of all ranks must tile the global array, in any way.
// Either every rank gives a box, or none does.
struct Distribution {
  // If absent: slabs, or pencils where there are more ranks than planes.
  std::optional<Box> input = {};
  // If absent: wherever the last pass leaves the data.
  std::optional<Box> output = {};
};

// Has the values of an NdFftPlan of the global array.
//
// Every function that returns a status is collective. All ranks of the
// communicator must call it on the same plan, and calls on one communicator's
// plans must come one at a time and in the same order. They all get the same
// status: if one rank has a bad argument or no memory, the others get its error
// and do not wait for it. The plan and the communicator stay usable.
//
// Cheap to copy. It may outlive the communicator, and ranks may drop it at
// different times.
class DistributedFftPlan {
 public:
  // `dtype` and `global_shape` are the input's. The devices must be all CPUs or
  // all GPUs, which ranks may share.
  //
  // Returns the errors of NdFftPlan::Create, and InvalidArgument if the ranks
  // disagree, or if boxes overlap or leave a gap.
  static absl::StatusOr<DistributedFftPlan> Create(
      MPI_Comm comm, Device device, DType dtype, DimSpan global_shape,
      FftKind kind, const FftOptions& options = {},
      const Distribution& distribution = {});

  // `local` holds the entries in input_box(), with any strides. Returns a new
  // row-major tensor of those in output_box(), on its stream.
  absl::StatusOr<Tensor> Execute(const Tensor& local) const;

  // As NdFftPlan::ExecuteInto, except that any overlap of input and output
  // costs a copy, and that a CUDA graph cannot capture it.
  absl::Status ExecuteInto(const Tensor& input, const Tensor& output,
                           const ExecuteOptions& options = {}) const;

  // The transform of the opposite kind, with the boxes swapped. It drops what
  // this plan pads, and gives zeros for what this plan cuts.
  absl::StatusOr<DistributedFftPlan> Inverse() const;

  // As NdFftPlan::Adjoint, with the boxes swapped.
  absl::StatusOr<DistributedFftPlan> Adjoint() const;

  // The type and the shape of the whole arrays.
  const TensorSpec& global_input() const;
  const TensorSpec& global_output() const;

  const Box& input_box() const;
  const Box& output_box() const;

  // The scratch that one call needs on this rank.
  size_t workspace_bytes() const;

  // This rank's passes, and the bytes that it sends in each exchange. For
  // people to read.
  std::string Explain() const;

 private:
  struct State;

  explicit DistributedFftPlan(std::shared_ptr<const State> state);

  std::shared_ptr<const State> state_;
};

}  // namespace ndfft

#endif  // NDFFT_MPI_DISTRIBUTED_PLAN_H_
