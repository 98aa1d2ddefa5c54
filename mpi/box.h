#ifndef NDFFT_MPI_BOX_H_
#define NDFFT_MPI_BOX_H_

#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "ndfft/tensor/tensor_spec.h"

namespace ndfft {

// One rank's part of a global array. It may be empty.
struct Box {
  Dims start = {};
  Dims shape = {};

  bool operator==(const Box&) const = default;

  // Prints "[4, 8] at [12, 0]".
  template <typename Sink>
  friend void AbslStringify(Sink& sink, const Box& box) {
    absl::Format(&sink, "[%s] at [%s]", absl::StrJoin(box.shape, ", "),
                 absl::StrJoin(box.start, ", "));
  }
};

}  // namespace ndfft

#endif  // NDFFT_MPI_BOX_H_
