#ifndef NDFFT_MPI_PIPELINE_H_
#define NDFFT_MPI_PIPELINE_H_

#include <cstddef>
#include <memory>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "ndfft/mpi/local_pass.h"
#include "ndfft/mpi/problem.h"
#include "ndfft/mpi/route.h"
#include "ndfft/mpi/schedule.h"
#include "ndfft/mpi/transport.h"
#include "ndfft/tensor/tensor.h"

namespace ndfft::mpi {

// One rank's share of a transform: its phases, their plans and their memory.
class Pipeline {
 public:
  // Involves no other rank.
  static absl::StatusOr<Pipeline> Create(Device device, const Problem& problem,
                                         const Route& route, int rank,
                                         std::shared_ptr<Transport> transport,
                                         const Granularity& granularity,
                                         Flow flow);

  // Collective. The caller has checked the operands and the workspace, which
  // all lie apart. After an error the rank still takes part in every exchange,
  // so that no other is left waiting.
  absl::Status Run(const Tensor& input, const Tensor& output,
                   std::byte* workspace) const;

  size_t workspace_bytes() const { return workspace_bytes_; }

  // By how much the workspace exceeds twice the rank's share.
  size_t excess_bytes() const;

  std::string Explain() const;

 private:
  // One or two places in the workspace, which chunks take in turn.
  struct Ring {
    size_t offset = 0;
    size_t slot_bytes = 0;
  };

  // A phase, and where Flow::kChunked has its memory in the workspace. The
  // array between the phases comes first.
  struct Step {
    Phase phase;
    LocalPass pass;
    Ring loaded = {};
    Ring stored = {};
    size_t staging_offset = 0;
    size_t pass_offset = 0;
  };

  class Runner;

  absl::Status AssignChunkedMemory();
  absl::Status AssignWholeMemory();
  absl::Status RunChunked(const Tensor& input, const Tensor& output,
                          std::byte* workspace) const;
  absl::Status RunWhole(const Tensor& input, const Tensor& output,
                        std::byte* workspace) const;

  Flow flow_ = Flow::kChunked;
  std::shared_ptr<Transport> transport_;
  std::shared_ptr<void> staging_;  // Null if it lies in the workspace.
  std::vector<Step> steps_;
  Box output_;
  bool zeroes_output_ = false;
  size_t share_bytes_ = 0;  // Rounded up as a buffer is.
  size_t workspace_bytes_ = 0;
};

}  // namespace ndfft::mpi

#endif  // NDFFT_MPI_PIPELINE_H_
