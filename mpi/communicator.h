#ifndef NDFFT_MPI_COMMUNICATOR_H_
#define NDFFT_MPI_COMMUNICATOR_H_

#include <mpi.h>

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "ndfft/mpi/transport.h"

// Returns from the calling function if a call to MPI fails.
#define NDFFT_RETURN_IF_MPI_ERROR(call)                               \
  do {                                                                \
    if (const int ndfft_error = (call); ndfft_error != MPI_SUCCESS) { \
      return ::ndfft::mpi::MpiError(ndfft_error, #call);              \
    }                                                                 \
  } while (false)

namespace ndfft::mpi {

absl::Status MpiError(int error, std::string_view call);

// The library's duplicate of a caller's communicator, so that their messages
// never meet. All plans on that communicator share it, which lets ranks notice
// that they have called different ones. Its functions are collective.
class Communicator {
 public:
  static absl::StatusOr<std::shared_ptr<Communicator>> Of(MPI_Comm comm);

  explicit Communicator(MPI_Comm owned);
  Communicator(const Communicator&) = delete;
  Communicator& operator=(const Communicator&) = delete;
  ~Communicator();

  MPI_Comm handle() const { return comm_; }
  int rank() const { return rank_; }
  int size() const { return size_; }

  // Returns, on every rank, the error of the lowest rank that has one, or an
  // error if the ranks are not all in the same `call`.
  absl::Status Agree(const absl::Status& local, int64_t call = 0) const;

  absl::StatusOr<std::string> Broadcast(std::string text, int root) const;

  // The values of all ranks, in their order. Each gives as many.
  absl::StatusOr<std::vector<int64_t>> AllGather(
      absl::Span<const int64_t> values) const;

  // A new positive number, the same on every rank.
  int64_t NextId() { return ++last_id_; }

  // Transports that are costly to set up, by the devices that they join.
  std::map<std::vector<int64_t>, std::shared_ptr<Transport>>& transports() {
    return transports_;
  }

 private:
  MPI_Comm comm_;
  int rank_ = 0;
  int size_ = 1;
  int64_t last_id_ = 0;
  std::map<std::vector<int64_t>, std::shared_ptr<Transport>> transports_;
};

}  // namespace ndfft::mpi

#endif  // NDFFT_MPI_COMMUNICATOR_H_
