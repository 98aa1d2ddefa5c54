#ifndef NDFFT_MPI_MPI_TRANSPORT_H_
#define NDFFT_MPI_MPI_TRANSPORT_H_

#include <mpi.h>

#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "ndfft/mpi/communicator.h"
#include "ndfft/mpi/transport.h"

namespace ndfft::mpi {

// Sends host memory. MPI's datatypes describe any strides.
class MpiTransport : public Transport {
 public:
  explicit MpiTransport(const Communicator& communicator)
      : comm_(communicator.handle()), ranks_(communicator.size()) {}

  std::string_view name() const override { return "MPI"; }
  Granularity granularity() const override;
  Staging staging() const override { return Staging::kNone; }
  absl::Status Start(const Stream& stream, const Round& round) override;
  absl::Status Finish(const Stream& stream) override;

 private:
  template <typename Function>
  absl::Status Post(Function send_or_receive, const Parcel& parcel);

  MPI_Comm comm_;
  int ranks_;
  std::vector<MPI_Request> requests_;
};

}  // namespace ndfft::mpi

#endif  // NDFFT_MPI_MPI_TRANSPORT_H_
