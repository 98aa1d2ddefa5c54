#include "ndfft/mpi/agreement.h"

#include <cstddef>
#include <cstdint>
#include <iterator>
#include <string>
#include <string_view>
#include <vector>

#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "ndfft/runtime/status_macros.h"

namespace ndfft::mpi {
namespace {

absl::Status CheckInside(const Box& box, DimSpan shape, std::string_view name) {
  bool inside =
      box.start.size() == shape.size() && box.shape.size() == shape.size();
  for (size_t dim = 0; inside && dim < shape.size(); ++dim) {
    inside = box.start[dim] >= 0 && box.shape[dim] >= 0 &&
             box.shape[dim] <= shape[dim] - box.start[dim];
  }
  if (inside) return absl::OkStatus();
  return absl::InvalidArgumentError(
      absl::StrFormat("the %s box is %v, but must lie inside shape [%s]", name,
                      box, absl::StrJoin(shape, ", ")));
}

// Each rank checks its own box, so that the work is linear in the ranks.
absl::Status CheckApart(const Tiling& boxes, int rank, std::string_view name) {
  for (int other = rank + 1; other < std::ssize(boxes); ++other) {
    if (IsEmpty(Intersect(boxes[rank], boxes[other]))) continue;
    return absl::InvalidArgumentError(
        absl::StrFormat("the %s box is %v, which overlaps that of rank %d, %v",
                        name, boxes[rank], other, boxes[other]));
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status CheckSameArguments(const Communicator& communicator,
                                const std::string& arguments) {
  NDFFT_ASSIGN_OR_RETURN(const std::string first,
                         communicator.Broadcast(arguments, 0));
  return communicator.Agree(
      arguments == first
          ? absl::OkStatus()
          : absl::InvalidArgumentError(absl::StrFormat(
                "the arguments are %s, but must agree with those of rank 0, %s",
                arguments, first)));
}

absl::StatusOr<Tiling> GatherTiling(const Communicator& communicator,
                                    const Box& mine, DimSpan shape,
                                    std::string_view name) {
  NDFFT_RETURN_IF_ERROR(communicator.Agree(CheckInside(mine, shape, name)));
  Dims packed = mine.start;
  packed.insert(packed.end(), mine.shape.begin(), mine.shape.end());
  NDFFT_ASSIGN_OR_RETURN(const std::vector<int64_t> all,
                         communicator.AllGather(packed));
  Tiling boxes;
  const auto dims = std::ssize(shape);
  for (auto at = all.begin(); at != all.end(); at += 2 * dims) {
    boxes.push_back({Dims(at, at + dims), Dims(at + dims, at + 2 * dims)});
  }
  NDFFT_RETURN_IF_ERROR(
      communicator.Agree(CheckApart(boxes, communicator.rank(), name)));

  int64_t covered = 0;
  for (const Box& box : boxes) covered += Volume(box);
  if (covered == Volume(shape)) return boxes;
  return absl::InvalidArgumentError(absl::StrFormat(
      "the %s boxes leave a gap: they hold %d of the %d elements of shape [%s]",
      name, covered, Volume(shape), absl::StrJoin(shape, ", ")));
}

}  // namespace ndfft::mpi
