#include "ndfft/mpi/communicator.h"

#include <mpi.h>

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_format.h"
#include "ndfft/runtime/status_macros.h"

namespace ndfft::mpi {
namespace {

using Attribute = std::shared_ptr<Communicator>;

absl::Status CheckRunning() {
  int initialized = 0;
  int finalized = 0;
  MPI_Initialized(&initialized);
  MPI_Finalized(&finalized);
  if (initialized != 0 && finalized == 0) return absl::OkStatus();
  return absl::FailedPreconditionError(
      "the call must come after MPI_Init and before MPI_Finalize");
}

int DeleteAttribute(MPI_Comm, int, void* attribute, void*) {
  delete static_cast<Attribute*>(attribute);
  return MPI_SUCCESS;
}

int AttributeKey() {
  static const int key = [] {
    int created = MPI_KEYVAL_INVALID;
    MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, DeleteAttribute, &created,
                           nullptr);
    return created;
  }();
  return key;
}

}  // namespace

absl::Status MpiError(int error, std::string_view call) {
  char text[MPI_MAX_ERROR_STRING] = {};
  int length = 0;
  MPI_Error_string(error, text, &length);
  return absl::InternalError(
      absl::StrFormat("%s failed: %s", call.substr(0, call.find('(')), text));
}

absl::StatusOr<std::shared_ptr<Communicator>> Communicator::Of(MPI_Comm comm) {
  NDFFT_RETURN_IF_ERROR(CheckRunning());
  int inter = 0;
  if (comm != MPI_COMM_NULL) {
    NDFFT_RETURN_IF_MPI_ERROR(MPI_Comm_test_inter(comm, &inter));
  }
  if (comm == MPI_COMM_NULL || inter != 0) {
    return absl::InvalidArgumentError(
        absl::StrFormat("comm is %s, but must be an intracommunicator",
                        inter != 0 ? "an intercommunicator" : "MPI_COMM_NULL"));
  }
  void* attribute = nullptr;
  int found = 0;
  NDFFT_RETURN_IF_MPI_ERROR(MPI_Comm_get_attr(
      comm, AttributeKey(), static_cast<void*>(&attribute), &found));
  if (found != 0) return *static_cast<Attribute*>(attribute);

  MPI_Comm duplicate = MPI_COMM_NULL;
  NDFFT_RETURN_IF_MPI_ERROR(MPI_Comm_dup(comm, &duplicate));
  auto communicator = std::make_shared<Communicator>(duplicate);
  NDFFT_RETURN_IF_MPI_ERROR(
      MPI_Comm_set_attr(comm, AttributeKey(), new Attribute(communicator)));
  return communicator;
}

Communicator::Communicator(MPI_Comm owned) : comm_(owned) {
  MPI_Comm_set_errhandler(comm_, MPI_ERRORS_RETURN);
  MPI_Comm_rank(comm_, &rank_);
  MPI_Comm_size(comm_, &size_);
}

Communicator::~Communicator() {
  if (CheckRunning().ok()) MPI_Comm_free(&comm_);
}

absl::Status Communicator::Agree(const absl::Status& local,
                                 int64_t call) const {
  NDFFT_RETURN_IF_ERROR(CheckRunning());
  int64_t least[] = {call, -call, local.ok() ? size_ : rank_};
  NDFFT_RETURN_IF_MPI_ERROR(
      MPI_Allreduce(MPI_IN_PLACE, least, 3, MPI_INT64_T, MPI_MIN, comm_));
  if (least[0] != -least[1]) {
    return absl::InvalidArgumentError(
        "the ranks have called different plans or functions, but must all make "
        "the same calls in the same order");
  }
  const auto failed = static_cast<int>(least[2]);
  if (failed == size_) return absl::OkStatus();
  int code = local.raw_code();
  NDFFT_RETURN_IF_MPI_ERROR(MPI_Bcast(&code, 1, MPI_INT, failed, comm_));
  NDFFT_ASSIGN_OR_RETURN(const std::string message,
                         Broadcast(std::string(local.message()), failed));
  return {static_cast<absl::StatusCode>(code),
          absl::StrFormat("rank %d: %s", failed, message)};
}

absl::StatusOr<std::string> Communicator::Broadcast(std::string text,
                                                    int root) const {
  auto size = static_cast<int>(text.size());
  NDFFT_RETURN_IF_MPI_ERROR(MPI_Bcast(&size, 1, MPI_INT, root, comm_));
  text.resize(size);
  NDFFT_RETURN_IF_MPI_ERROR(
      MPI_Bcast(text.data(), size, MPI_BYTE, root, comm_));
  return text;
}

absl::StatusOr<std::vector<int64_t>> Communicator::AllGather(
    absl::Span<const int64_t> values) const {
  std::vector<int64_t> all(values.size() * size_);
  const auto count = static_cast<int>(values.size());
  NDFFT_RETURN_IF_MPI_ERROR(MPI_Allgather(values.data(), count, MPI_INT64_T,
                                          all.data(), count, MPI_INT64_T,
                                          comm_));
  return all;
}

}  // namespace ndfft::mpi
