#ifndef NDFFT_MPI_WHOLE_RUNNER_H_
#define NDFFT_MPI_WHOLE_RUNNER_H_

#include <cstddef>

#include "absl/status/status.h"
#include "ndfft/mpi/local_pass.h"
#include "ndfft/mpi/schedule.h"
#include "ndfft/mpi/transport.h"
#include "ndfft/mpi/view.h"
#include "ndfft/tensor/tensor.h"

namespace ndfft::mpi {

// One run of the phases of Flow::kWhole. Each pass and each exchange takes the
// rank's values from one of two buffers to the other.
class WholeRunner {
 public:
  struct Memory {
    // The two buffers, and then the passes' scratch.
    std::byte* workspace;
    size_t buffer_bytes;
    // Room for two more, or null if messages are staged in the buffers.
    std::byte* staging;
  };

  // `input` is the source of the first phase.
  WholeRunner(Transport& transport, View input, const Tensor& output,
              const Memory& memory);

  // Collective, even after an error. Returns the first error of any phase.
  absl::Status Run(const Phase& phase, const LocalPass& pass);

 private:
  void Transform(const LocalPass& pass, const Chunk& part, const View& to);
  void Redistribute(const Exchange& exchange, const View& to, bool pads);
  void SendDirectly(const Exchange& exchange, const View& to, bool pads);
  void SendStaged(const Exchange& exchange, const View& to, bool pads);
  void Travel(const Round& round);
  void Move(const View& from, const View& to);

  // Where the next step may leave its result.
  View Spare(DType dtype, const Box& box) const;
  View Target(const Operand& operand) const;

  // Ends a step that has left the values in `result`.
  void Advance(const View& result);

  Transport& transport_;
  const Tensor& output_;
  const Stream& stream_;
  const Memory memory_;
  View values_;  // In the caller's input, or else in the busy buffer.
  std::byte* busy_;
  std::byte* spare_;
  absl::Status status_;
};

}  // namespace ndfft::mpi

#endif  // NDFFT_MPI_WHOLE_RUNNER_H_
