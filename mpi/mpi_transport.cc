#include "ndfft/mpi/mpi_transport.h"

#include <mpi.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "absl/cleanup/cleanup.h"
#include "absl/status/status.h"
#include "ndfft/mpi/geometry.h"

namespace ndfft::mpi {
namespace {

// As MPI_Type_create_hvector, which in Open MPI takes a stride of -1 for the
// default.
int CreateStrided(int extent, int count, MPI_Aint stride, MPI_Datatype type,
                  MPI_Datatype* result) {
  if (stride != -1) {
    return MPI_Type_create_hvector(extent, count, stride, type, result);
  }
  std::vector<MPI_Aint> offsets(extent);
  for (int i = 0; i < extent; ++i) offsets[i] = -i;
  return MPI_Type_create_hindexed_block(extent, count, offsets.data(), type,
                                        result);
}

}  // namespace

Granularity MpiTransport::granularity() const {
  // A chunk stays in cache, unless its messages would then be too short to hide
  // their latency.
  constexpr int64_t kRunBytes = int64_t{32} << 10;
  return {.chunk_bytes = std::max(int64_t{1} << 20, ranks_ * kRunBytes),
          .run_bytes = kRunBytes};
}

template <typename Function>
absl::Status MpiTransport::Post(Function send_or_receive,
                                const Parcel& parcel) {
  const View& view = parcel.view;
  const auto element = static_cast<int>(SizeOf(view.dtype));
  MPI_Datatype type = MPI_BYTE;
  int count = element;
  // MPI keeps a type for as long as a message or another type needs it.
  const auto release = [&] {
    if (type != MPI_BYTE) MPI_Type_free(&type);
  };
  const absl::Cleanup cleanup = release;
  for (size_t dim = view.strides.size(); dim-- > 0;) {
    const auto extent = static_cast<int>(view.box.shape[dim]);
    const int64_t stride = view.strides[dim] * element;
    if (extent == 1) continue;
    if (type == MPI_BYTE && stride == count) {
      count *= extent;
      continue;
    }
    MPI_Datatype outer = MPI_DATATYPE_NULL;
    NDFFT_RETURN_IF_MPI_ERROR(
        CreateStrided(extent, count, stride, type, &outer));
    release();
    type = outer;
    count = 1;
  }
  if (type != MPI_BYTE) NDFFT_RETURN_IF_MPI_ERROR(MPI_Type_commit(&type));
  NDFFT_RETURN_IF_MPI_ERROR(
      send_or_receive(view.data, count, type, parcel.peer, /*tag=*/0, comm_,
                      &requests_.emplace_back(MPI_REQUEST_NULL)));
  return absl::OkStatus();
}

absl::Status MpiTransport::Start(const Stream& stream, const Round& round) {
  absl::Status status = stream.Synchronize();
  for (const Parcel& parcel : round.receives) {
    status.Update(Post(MPI_Irecv, parcel));
  }
  for (const Parcel& parcel : round.sends) {
    status.Update(Post(MPI_Isend, parcel));
  }
  // Answers the peers that have already asked, so that a network card can move
  // their data during the next pass.
  int done = 0;
  NDFFT_RETURN_IF_MPI_ERROR(MPI_Testall(static_cast<int>(requests_.size()),
                                        requests_.data(), &done,
                                        MPI_STATUSES_IGNORE));
  return status;
}

absl::Status MpiTransport::Finish(const Stream& /*stream*/) {
  const absl::Cleanup cleanup = [&] { requests_.clear(); };
  NDFFT_RETURN_IF_MPI_ERROR(MPI_Waitall(static_cast<int>(requests_.size()),
                                        requests_.data(), MPI_STATUSES_IGNORE));
  return absl::OkStatus();
}

}  // namespace ndfft::mpi
