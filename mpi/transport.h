#ifndef NDFFT_MPI_TRANSPORT_H_
#define NDFFT_MPI_TRANSPORT_H_

#include <cstddef>
#include <memory>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "ndfft/mpi/schedule.h"
#include "ndfft/mpi/view.h"
#include "ndfft/runtime/stream.h"

namespace ndfft::mpi {

struct Parcel {
  int peer;
  View view;
};

// Messages that travel at the same time.
struct Round {
  std::vector<Parcel> sends;
  std::vector<Parcel> receives;
};

// Which parcels must be copied to row-major staging memory to travel.
enum class Staging { kNone, kStrided, kAll };

// Carries one round at a time.
class Transport {
 public:
  virtual ~Transport() = default;

  virtual std::string_view name() const = 0;
  virtual Granularity granularity() const = 0;
  virtual Staging staging() const = 0;

  // Returns null if the device's memory will do.
  virtual absl::StatusOr<std::shared_ptr<void>> AllocateStaging(
      size_t /*bytes*/) {
    return nullptr;
  }

  // Starts a round after the work queued on `stream`. Call Finish even if this
  // fails.
  virtual absl::Status Start(const Stream& stream, const Round& round) = 0;

  // Orders the stream's later work after the round.
  virtual absl::Status Finish(const Stream& stream) = 0;
};

}  // namespace ndfft::mpi

#endif  // NDFFT_MPI_TRANSPORT_H_
