#ifndef NDFFT_MPI_LOCAL_PASS_H_
#define NDFFT_MPI_LOCAL_PASS_H_

#include <cstddef>
#include <map>
#include <string>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "ndfft/fft/nd_fft_plan.h"
#include "ndfft/mpi/problem.h"
#include "ndfft/mpi/schedule.h"
#include "ndfft/mpi/view.h"

namespace ndfft::mpi {

// The transforms of one phase's chunks, which come in a few shapes.
class LocalPass {
 public:
  // Plans for row-major operands and buffers.
  static absl::StatusOr<LocalPass> Create(Device device, const Problem& problem,
                                          const Phase& phase);

  absl::Status Run(const Stream& stream, const View& from, const View& to,
                   absl::Span<std::byte> workspace) const;

  size_t workspace_bytes() const;

  // That of the largest chunk's plan.
  std::string Explain() const;

 private:
  std::map<Dims, NdFftPlan> plans_;  // By the shape that they load.
};

}  // namespace ndfft::mpi

#endif  // NDFFT_MPI_LOCAL_PASS_H_
