#include "ndfft/mpi/cuda/nccl_transport.h"

#include <mpi.h>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string_view>
#include <utility>

#include "absl/base/no_destructor.h"
#include "absl/strings/str_format.h"
#include "ndfft/mpi/geometry.h"
#include "ndfft/runtime/cuda/api.h"
#include "ndfft/runtime/cuda/shared_library.h"
#include "ndfft/runtime/status_macros.h"

// The part of NCCL 2's interface that is used here. Its header does not come
// with the CUDA Toolkit, and a build should not need it.
extern "C" {
struct ncclComm;
struct ncclUniqueId {
  char internal[128];
};
const char* ncclGetErrorString(int result);
int ncclGetUniqueId(ncclUniqueId* id);
int ncclCommInitRank(ncclComm** comm, int ranks, ncclUniqueId id, int rank);
int ncclCommDestroy(ncclComm* comm);
int ncclGroupStart();
int ncclGroupEnd();
int ncclSend(const void* data, size_t count, int type, int peer, ncclComm* comm,
             void* stream);
int ncclRecv(void* data, size_t count, int type, int peer, ncclComm* comm,
             void* stream);
}

namespace ndfft::mpi {
namespace {

constexpr int kNcclInt8 = 0;

struct Nccl {
  gpu::SharedLibrary library{"libnccl.so.2"};
  NDFFT_IMPORT(ncclGetErrorString);
  NDFFT_IMPORT(ncclGetUniqueId);
  NDFFT_IMPORT(ncclCommInitRank);
  NDFFT_IMPORT(ncclCommDestroy);
  NDFFT_IMPORT(ncclGroupStart);
  NDFFT_IMPORT(ncclGroupEnd);
  NDFFT_IMPORT(ncclSend);
  NDFFT_IMPORT(ncclRecv);
};

const Nccl& Api() {
  static const absl::NoDestructor<Nccl> nccl;
  return *nccl;
}

absl::Status Checked(int result, std::string_view call) {
  if (result == 0) return absl::OkStatus();
  return absl::InternalError(
      absl::StrFormat("%s failed: %s", call, Api().ncclGetErrorString(result)));
}

// Rounds run on a stream of their own, beside the passes. The host never waits.
class NcclTransport : public Transport {
 public:
  explicit NcclTransport(Stream stream) : stream_(std::move(stream)) {}
  NcclTransport(const NcclTransport&) = delete;
  NcclTransport& operator=(const NcclTransport&) = delete;

  ~NcclTransport() override {
    if (comm_ == nullptr) return;
    stream_.Synchronize().IgnoreError();
    const gpu::DeviceScope scope(stream_.device().ordinal());
    Api().ncclCommDestroy(comm_);
  }

  absl::Status Join(const Communicator& communicator, const ncclUniqueId& id) {
    const gpu::DeviceScope scope(stream_.device().ordinal());
    return Checked(Api().ncclCommInitRank(&comm_, communicator.size(), id,
                                          communicator.rank()),
                   "ncclCommInitRank");
  }

  std::string_view name() const override { return "NCCL"; }

  Granularity granularity() const override {
    return {.chunk_bytes = int64_t{64} << 20, .run_bytes = int64_t{1} << 20};
  }

  Staging staging() const override { return Staging::kStrided; }

  absl::Status Start(const Stream& stream, const Round& round) override {
    absl::Status status = stream_.WaitFor(stream);
    const gpu::DeviceScope scope(stream_.device().ordinal());
    const auto post = [&](auto send_or_receive, const Parcel& parcel) {
      const View& view = parcel.view;
      return send_or_receive(view.data, Bytes(view.box, view.dtype), kNcclInt8,
                             parcel.peer, comm_, stream_.native_handle());
    };
    status.Update(Checked(Api().ncclGroupStart(), "ncclGroupStart"));
    for (const Parcel& parcel : round.sends) {
      status.Update(Checked(post(Api().ncclSend, parcel), "ncclSend"));
    }
    for (const Parcel& parcel : round.receives) {
      status.Update(Checked(post(Api().ncclRecv, parcel), "ncclRecv"));
    }
    status.Update(Checked(Api().ncclGroupEnd(), "ncclGroupEnd"));
    return status;
  }

  absl::Status Finish(const Stream& stream) override {
    return stream.WaitFor(stream_);
  }

 private:
  Stream stream_;
  ncclComm* comm_ = nullptr;
};

}  // namespace

absl::Status LoadNccl() { return Api().library.status(); }

absl::StatusOr<std::shared_ptr<Transport>> ConnectNccl(
    const Communicator& communicator, Device device) {
  const absl::StatusOr<Stream> stream = Stream::Create(device);
  absl::Status status = stream.status();
  ncclUniqueId id = {};
  if (communicator.rank() == 0) {
    status.Update(Checked(Api().ncclGetUniqueId(&id), "ncclGetUniqueId"));
  }
  NDFFT_RETURN_IF_ERROR(communicator.Agree(status));
  NDFFT_RETURN_IF_MPI_ERROR(
      MPI_Bcast(&id, sizeof(id), MPI_BYTE, 0, communicator.handle()));
  auto transport = std::make_shared<NcclTransport>(*stream);
  NDFFT_RETURN_IF_ERROR(communicator.Agree(transport->Join(communicator, id)));
  return transport;
}

}  // namespace ndfft::mpi
